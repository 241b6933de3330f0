//! The `alhazen` crate, as a program uses it.

mod examples;
mod mistakes;
