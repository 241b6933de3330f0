//! Derive macros that tie alhazen's Rust structs to its GLSL.
