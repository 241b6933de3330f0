//! Whole-product tests, in one binary because linking is slow.

mod bvh;
mod camera;
mod changes;
mod geometry;
mod glass;
mod display;
mod gpu;
mod lights;
mod materials;
mod shader_library;
mod shading;
mod sampler;
mod transport;
