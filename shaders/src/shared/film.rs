//! What a film holds for each pixel, and what paths note for it beside their radiance.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::{ShaderStruct, shader_constants};

/// Sums over the samples of one pixel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct FilmPixel {
    /// All light.
    pub radiance: Vec3,
    /// The squares of the samples' luminances, from which noise is estimated.
    pub luminance_squared: f32,
    /// The share of `radiance` that is the backdrop or an unlit colour, seen directly.
    pub unlit: Vec3,
    /// The samples' alphas.
    pub coverage: f32,
}

/// How one path's radiance divides among the light passes. It starts as zeros. What is in none of
/// `emitted`, `direct` and `in_passing` has come by way of the first bounce.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightSplit {
    /// What reached the camera unscattered.
    pub emitted: Vec3,
    /// Which lobes made the first bounce: a `SPLIT_*` value, or the specular share of a reflection.
    pub bounce_lobes: u32,
    /// What the first vertex's shadow ray found.
    pub direct: Vec3,
    /// Which lobes scattered that.
    pub direct_lobes: u32,
    /// What volumes scattered into the camera ray as it passed them.
    pub in_passing: Vec3,
    /// The share of all radiance that came from the environment.
    pub ambient: Vec3,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: Vec2,
}

shader_constants! {
    LightSplit {
        /// A reflection's specular share has so many bits in each channel. The rest is diffuse.
        SPLIT_SHARE_BITS: u32 = 10;
        /// The light went through the surface.
        SPLIT_TRANSMISSION: u32 = 1 << 30;
        /// A medium scattered it.
        SPLIT_VOLUME: u32 = 1 << 31;
    }
}

/// A pixel's radiance, by what last happened to it on its way to the camera.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightPixel {
    /// Diffuse reflection.
    pub diffuse: Vec3,
    /// Any other reflection.
    pub specular: Vec3,
    /// Passing through a surface.
    pub transmission: Vec3,
    /// Scattering in a medium.
    pub volume: Vec3,
    /// Nothing since it was emitted.
    pub emission: Vec3,
    /// The share of all five that came from the environment.
    pub ambient: Vec3,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: Vec2,
}

/// The first surface on the ray through a pixel's centre. All zeros where there is none.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct Label {
    /// Where it is.
    pub position_world: Vec3,
    /// In metres along the ray.
    pub depth: f32,
    /// Its first texture coordinates.
    pub uv: Vec2,
    /// The id of its instance, from 1.
    pub instance: f32,
    /// The id of its material, from 1.
    pub material: f32,
}
