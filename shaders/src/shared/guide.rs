//! What the camera sees, apart from how it is lit.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::{ShaderStruct, shader_constants};

/// What one path has seen. It starts as zeros.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct GuideSample {
    /// The last surface's base colour, tinted by the mirrors and glass before it.
    pub albedo: Vec3,
    /// The length of the path up to that surface.
    pub depth: f32,
    /// That surface's shading normal.
    pub normal_world: Vec3,
    /// The count of surfaces so far, and `GUIDE_*` bits.
    pub state: u32,
    /// The tinted emission, unlit colour and environment that it has met.
    pub direct: Vec3,
    /// What volumes have left of the camera ray's weight.
    pub weight: f32,
}

shader_constants! {
    GuideSample {
        /// The bits that count surfaces.
        GUIDE_SURFACES: u32 = 0xffff;
        /// The guide goes on through the last surface, and is not mirrored by it.
        GUIDE_PASSES: u32 = 1 << 16;
        /// It has ended on a rough surface.
        GUIDE_LANDED: u32 = 1 << 17;
        /// It has left the scene.
        GUIDE_ESCAPED: u32 = 1 << 18;
        /// The path has taken another way.
        GUIDE_LOST: u32 = 1 << 19;
    }
}

/// Weighted sums over the samples of one pixel. A path that a volume scatters, or that takes the
/// less likely way at glass, has next to no weight, so the means are free of that noise.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct GuidePixel {
    /// As in [`GuideSample`].
    pub albedo: Vec3,
    /// The samples' weights.
    pub weight: f32,
    /// As in [`GuideSample`].
    pub normal_world: Vec3,
    /// As in [`GuideSample`].
    pub depth: f32,
    /// As in [`GuideSample`].
    pub direct: Vec3,
    /// The weights of the samples that met a surface.
    pub surface_weight: f32,
    /// The luminance of the share of `albedo` that is mirrors and glass with no surface behind them.
    pub escaped_albedo: f32,
    /// The squares of the albedos' luminances.
    pub albedo_squared: f32,
    /// The squares of the luminances of `direct`.
    pub direct_squared: f32,
    /// The squares of the luminances of all other light. These have no weights.
    pub scattered_squared: f32,
}
