//! Images, and how materials read them.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use glam::Vec2;

/// Texels as they were stored. Whether they are sRGB depends on the slot that reads them.
#[derive(Component, Clone, Debug)]
pub struct Image {
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// RGBA with straight alpha, rows from the top.
    pub texels: Arc<[[u8; 4]]>,
}

/// One use of an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// The entity with the [`Image`].
    pub image: Entity,
    /// Wrapping and filtering.
    pub sampler: Sampler,
    /// Which of the mesh's UV sets is used.
    pub uv_set: u32,
    /// Added to the UVs last, as in `KHR_texture_transform`.
    pub offset: Vec2,
    /// Counter-clockwise in radians, as in `KHR_texture_transform`.
    pub rotation: f32,
    /// Multiplies the UVs first.
    pub scale: Vec2,
}

/// Wrapping and filtering. There are no mipmaps: a pixel's many samples average what it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// Across the image.
    pub wrap_u: Wrap,
    /// Down the image.
    pub wrap_v: Wrap,
    /// Takes the nearest texel instead of blending four.
    pub nearest: bool,
}

/// What lies outside the unit square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// Copies.
    #[default]
    Repeat,
    /// Copies, every other one mirrored.
    Mirror,
    /// The edge.
    Clamp,
}

impl Texture {
    /// A repeating, filtered image on the first UV set.
    pub fn new(image: Entity) -> Self {
        let sampler = Sampler::default();
        Self { image, sampler, uv_set: 0, offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE }
    }
}
