//! The memory layout of a type, in a form that both Rust and reflected SPIR-V can give.

use std::fmt;

use bytemuck::Pod;
use glam::{IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// A type with a twin in GLSL's scalar block layout: a number, a vector, an array, or a struct
/// that derives this trait.
pub trait ShaderStruct: Pod {
    /// Where everything in the type lies.
    fn layout() -> Layout;

    /// GLSL declarations of the constants that [`shader_constants!`](crate::shader_constants) gave it.
    fn constants() -> String {
        String::new()
    }
}

/// A kind of number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// Floating point, of this many bits.
    Float(u32),
    /// Signed, of this many bits.
    Int(u32),
    /// Unsigned, of this many bits.
    Uint(u32),
}

/// The shape of a type in memory. It displays as the type's name in GLSL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One number.
    Scalar(Scalar),
    /// Two to four numbers.
    Vector(Scalar, usize),
    /// Evenly spaced elements.
    Array {
        /// The type of each.
        element: Box<Layout>,
        /// How many; `None` if the buffer decides.
        len: Option<usize>,
        /// Bytes from one to the next.
        stride: usize,
    },
    /// Named fields.
    Struct {
        /// The type's name.
        name: String,
        /// In order of offset.
        fields: Vec<Field>,
    },
}

/// One member of a [`Layout::Struct`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The same in both languages.
    pub name: String,
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// Its type.
    pub layout: Layout,
}

impl Scalar {
    /// In bytes.
    pub fn size(self) -> usize {
        let (Self::Float(bits) | Self::Int(bits) | Self::Uint(bits)) = self;
        bits as usize / 8
    }
}

impl Layout {
    /// In bytes. An array whose length the buffer decides counts as empty.
    pub fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Vector(scalar, len) => scalar.size() * len,
            Self::Array { len, stride, .. } => len.unwrap_or(0) * stride,
            Self::Struct { fields, .. } => {
                fields.last().map_or(0, |last| last.offset + last.layout.size())
            }
        }
    }

    /// Checks that GLSL which declares `path` with this layout sees `rust` values as Rust does,
    /// either one of them or an array.
    ///
    /// # Errors
    /// The first difference, in words.
    pub fn check_holds(&self, rust: &Layout, path: &str) -> Result<(), String> {
        let whole = self.check_equals(rust, path);
        match self {
            Self::Array { element, stride, .. } if whole.is_err() => {
                element.check_equals(rust, &format!("{path}[]"))?;
                check_stride(*stride, rust.size(), path)
            }
            _ => whole,
        }
    }

    fn check_equals(&self, rust: &Layout, path: &str) -> Result<(), String> {
        match (self, rust) {
            (Self::Struct { fields, .. }, Self::Struct { fields: rust_fields, .. }) => {
                check_fields(fields, rust_fields, path)
            }
            (
                Self::Array { element, len, stride },
                Self::Array { element: rust_element, len: rust_len, stride: rust_stride },
            ) if len == rust_len => {
                element.check_equals(rust_element, &format!("{path}[]"))?;
                check_stride(*stride, *rust_stride, path)
            }
            _ if self == rust => Ok(()),
            _ => Err(format!("{path} is {self} in GLSL but {rust} in Rust")),
        }
    }
}

const SCALAR_HINT: &str = "is the block declared with layout(scalar)?";

fn check_fields(glsl: &[Field], rust: &[Field], path: &str) -> Result<(), String> {
    for (glsl, rust) in glsl.iter().zip(rust) {
        if glsl.name != rust.name {
            return Err(format!("{path} has {} in GLSL where Rust has {}", glsl.name, rust.name));
        }
        let path = format!("{path}.{}", glsl.name);
        glsl.layout.check_equals(&rust.layout, &path)?;
        if glsl.offset != rust.offset {
            return Err(format!(
                "{path} is at byte {} in GLSL but {} in Rust; {SCALAR_HINT}",
                glsl.offset, rust.offset
            ));
        }
    }
    if glsl.len() != rust.len() {
        return Err(format!("{path} has {} fields in GLSL but {} in Rust", glsl.len(), rust.len()));
    }
    Ok(())
}

fn check_stride(glsl: usize, rust: usize, path: &str) -> Result<(), String> {
    if glsl != rust {
        return Err(format!(
            "{path} has a stride of {glsl} bytes in GLSL but {rust} in Rust; {SCALAR_HINT}"
        ));
    }
    Ok(())
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(Scalar::Float(32)) => write!(f, "float"),
            Self::Scalar(Scalar::Int(32)) => write!(f, "int"),
            Self::Scalar(Scalar::Uint(32)) => write!(f, "uint"),
            Self::Scalar(Scalar::Float(bits)) => write!(f, "float{bits}_t"),
            Self::Scalar(Scalar::Int(bits)) => write!(f, "int{bits}_t"),
            Self::Scalar(Scalar::Uint(bits)) => write!(f, "uint{bits}_t"),
            Self::Vector(Scalar::Float(32), len) => write!(f, "vec{len}"),
            Self::Vector(Scalar::Int(32), len) => write!(f, "ivec{len}"),
            Self::Vector(Scalar::Uint(32), len) => write!(f, "uvec{len}"),
            Self::Vector(Scalar::Float(bits), len) => write!(f, "f{bits}vec{len}"),
            Self::Vector(Scalar::Int(bits), len) => write!(f, "i{bits}vec{len}"),
            Self::Vector(Scalar::Uint(bits), len) => write!(f, "u{bits}vec{len}"),
            Self::Array { element, len, .. } => {
                // GLSL writes the outermost length first.
                let inner = element.to_string();
                let (base, lengths) = inner.split_at(inner.find('[').unwrap_or(inner.len()));
                let len = len.map(|len| len.to_string()).unwrap_or_default();
                write!(f, "{base}[{len}]{lengths}")
            }
            Self::Struct { name, .. } => write!(f, "{name}"),
        }
    }
}

macro_rules! plain_types {
    ($($type:ty => $layout:expr,)*) => {
        $(impl ShaderStruct for $type {
            fn layout() -> Layout {
                $layout
            }
        })*
    };
}

plain_types! {
    f32 => Layout::Scalar(Scalar::Float(32)),
    i32 => Layout::Scalar(Scalar::Int(32)),
    u8 => Layout::Scalar(Scalar::Uint(8)),
    u16 => Layout::Scalar(Scalar::Uint(16)),
    u32 => Layout::Scalar(Scalar::Uint(32)),
    u64 => Layout::Scalar(Scalar::Uint(64)),
    Vec2 => Layout::Vector(Scalar::Float(32), 2),
    Vec3 => Layout::Vector(Scalar::Float(32), 3),
    Vec4 => Layout::Vector(Scalar::Float(32), 4),
    IVec2 => Layout::Vector(Scalar::Int(32), 2),
    IVec3 => Layout::Vector(Scalar::Int(32), 3),
    IVec4 => Layout::Vector(Scalar::Int(32), 4),
    UVec2 => Layout::Vector(Scalar::Uint(32), 2),
    UVec3 => Layout::Vector(Scalar::Uint(32), 3),
    UVec4 => Layout::Vector(Scalar::Uint(32), 4),
}

impl<T: ShaderStruct, const N: usize> ShaderStruct for [T; N] {
    fn layout() -> Layout {
        Layout::Array { element: Box::new(T::layout()), len: Some(N), stride: size_of::<T>() }
    }
}
