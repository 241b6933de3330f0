//! Whole-product tests, in one binary because linking is slow.

mod bench;
mod bvh;
mod camera;
mod changes;
mod display;
mod film;
mod finishing;
mod geometry;
mod glass;
mod gpu;
mod library;
mod lights;
mod materials;
mod picking;
mod ray_query;
mod robustness;
mod sampler;
mod samples;
mod shader_library;
mod shading;
mod speedups;
mod transport;
mod volumes;
