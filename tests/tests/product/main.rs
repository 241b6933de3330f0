//! Whole-product tests, in one binary because linking is slow.

mod gpu;
mod materials;
mod shader_library;
