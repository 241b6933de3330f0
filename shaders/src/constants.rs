//! Constants that Rust and GLSL share.

/// Declares constants once for both languages: as `pub const`s here, and in the GLSL include of the
/// named struct. Their types are `u32`, `i32` or `f32`.
///
/// ```text
/// shader_constants! { ShadowRay { /** Aimed at a point or spot light. */ SHADOW_IS_PUNCTUAL: u32 = 1; } }
/// ```
#[macro_export]
macro_rules! shader_constants {
    ($($owner:ident { $($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)* })*) => {$(
        $($(#[$doc])* pub const $name: $type = $value;)*

        impl $owner {
            fn glsl_constants() -> String {
                [$($crate::GlslConstant::declare($name, stringify!($name))),*].concat()
            }
        }
    )*};
}

/// What a struct has when [`shader_constants!`] does not name it.
pub trait NoConstants {
    /// Nothing.
    fn glsl_constants() -> String {
        String::new()
    }
}

impl<T> NoConstants for T {}

/// A type that [`shader_constants!`] can write in GLSL.
pub trait GlslConstant {
    /// A line that declares `name` with this value.
    fn declare(self, name: &str) -> String;
}

impl GlslConstant for u32 {
    fn declare(self, name: &str) -> String {
        format!("const uint {name} = {self}u;\n")
    }
}

impl GlslConstant for i32 {
    fn declare(self, name: &str) -> String {
        format!("const int {name} = {self};\n")
    }
}

impl GlslConstant for f32 {
    fn declare(self, name: &str) -> String {
        format!("const float {name} = {self:?};\n")
    }
}
