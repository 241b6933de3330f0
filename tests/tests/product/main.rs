//! Whole-product tests, in one binary because linking is slow.

mod bvh;
mod camera;
mod changes;
mod display;
mod finishing;
mod geometry;
mod glass;
mod gpu;
mod lights;
mod materials;
mod sampler;
mod samples;
mod shader_library;
mod shading;
mod transport;
mod volumes;
