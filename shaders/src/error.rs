//! What can be wrong with a shader.

/// Why GLSL did not become a [`Program`](crate::Program).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShaderError {
    /// The compiler's messages, each as `file:LINE: ...` followed by that line's text.
    #[error("{0}")]
    Compile(String),
    /// A name that none of the shaders that ship has.
    #[error("there is no built-in shader {name:?}; {hint}")]
    NoSuchBuiltin {
        /// As it was asked for.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// Valid GLSL whose interface alhazen cannot bind.
    #[error("{kernel}: {problem}")]
    Interface {
        /// The kernel's name.
        kernel: String,
        /// What it declares, and what to write instead.
        problem: String,
    },
}
