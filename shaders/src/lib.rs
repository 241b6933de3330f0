//! alhazen's GLSL, its compiler and its reflection.
//!
//! A [`KernelSource`] names a compute shader and its [`Defines`]. Compiling it gives a [`Program`]:
//! SPIR-V, and what the SPIR-V needs bound. Structs that both languages use are defined once, in
//! Rust, in [`shared`]. Users' own shaders are the business of [`user`].

// The derive macros name this crate, also from inside it.
extern crate self as alhazen_shaders;

mod cache;
mod compile;
mod constants;
mod error;
mod generate;
mod layout;
mod reflect;
pub mod shared;
mod source;
pub mod user;

pub use alhazen_derive::ShaderStruct;
#[doc(hidden)]
pub use constants::{GlslConstant, NoConstants};
pub use error::ShaderError;
pub use layout::{Field, Layout, Scalar, ShaderStruct};
pub use reflect::{Binding, BindingKind, Program};
pub use source::{Defines, KernelSource};
