//! What decides the value of a sample, apart from the scene.

use bevy_ecs::prelude::*;
use glam::UVec2;

/// The settings that the renderer reads. Changing them restarts the film.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct RenderSettings {
    /// Width and height in pixels.
    pub size: UVec2,
    /// The same scene, settings, seed and device give the same image.
    pub seed: u64,
    /// The most scattering events on a path: 0 shows emitters, 1 is direct light.
    pub max_bounces: u32,
    /// How samples are spread about a pixel's centre.
    pub filter: PixelFilter,
}

/// The reconstruction filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PixelFilter {
    /// One pixel wide
    Box,
    /// A standard deviation of half a pixel: the softest
    Gaussian,
    /// Three pixels wide: smooth edges with little blur
    #[default]
    BlackmanHarris,
}

impl Default for RenderSettings {
    fn default() -> Self {
        let size = UVec2::new(1280, 720);
        Self { size, seed: 0, max_bounces: 32, filter: PixelFilter::default() }
    }
}
