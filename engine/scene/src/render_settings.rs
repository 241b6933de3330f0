//! What decides the value of a sample, apart from the scene.

use bevy_ecs::prelude::*;
use glam::{UVec2, Vec3};
use serde::{Deserialize, Serialize};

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
    /// How light is computed.
    pub integrator: Integrator,
    /// A piece of state that is drawn instead of light.
    pub show: Option<Show>,
    /// How rays find surfaces.
    pub traversal: Traversal,
    /// What is seen behind the scene.
    pub backdrop: Backdrop,
    /// The height of an unseen floor that shows only the scene's shadow.
    pub ground: Option<f64>,
    /// For how many seconds the shutter is open, about the time of the [`Playback`](crate::Playback).
    pub shutter: f64,
}

/// What is seen behind the scene. The environment lights the scene in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Backdrop {
    /// The environment itself.
    #[default]
    Environment,
    /// Nothing: the picture has alpha.
    Transparent,
    /// A linear colour, which neither exposure nor the tone map changes.
    Plain(Vec3),
}

impl Backdrop {
    /// What is still to be added to a film's pixel of this alpha.
    pub fn seen_behind(self, alpha: f32) -> Vec3 {
        if let Self::Plain(color) = self { color * (1.0 - alpha) } else { Vec3::ZERO }
    }
}

/// How rays find surfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Traversal {
    /// Ray queries where there is ray hardware, else compute
    #[default]
    Auto,
    /// alhazen's own BVH, which runs on every device
    Compute,
    /// The driver's, through VK_KHR_ray_query
    RayQuery,
}

/// How light is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Integrator {
    /// Path tracing: all light, by physics
    #[default]
    Path,
    /// Ambient, diffuse and Blinn-Phong specular light, with traced shadows
    Classic,
}

/// A piece of a surface's state, as a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Show {
    /// From black to white across the scene's bounds
    Position,
    /// After normal maps and shaders
    Normal,
    /// The triangle's own normal
    GeometryNormal,
    /// Toward growing u
    Tangent,
    /// Up in a normal map
    Bitangent,
    /// The first texture coordinates, as red and green
    Uv,
    /// The cosine to the viewer: white on a front, red on a back
    Facing,
    /// The base colour
    Albedo,
    /// White is rough
    Roughness,
    /// White is metal
    Metallic,
    /// The occlusion map
    Occlusion,
    /// The emitted radiance
    Emission,
    /// White where the mesh has none
    VertexColor,
    /// From black at the camera to white at the far corner of the scene
    Depth,
    /// A hue for each placed mesh
    Instance,
    /// A hue for each material
    Material,
    /// A hue for each triangle
    Triangle,
}

impl Show {
    /// Whether it is a colour by nature, and no number that is drawn as one.
    pub fn is_color(self) -> bool {
        matches!(self, Self::Albedo | Self::Emission | Self::VertexColor)
    }
}

/// The reconstruction filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PixelFilter {
    /// One pixel wide
    Box,
    /// A standard deviation of half a pixel: the softest
    Gaussian,
    /// Three pixels wide: smooth edges with little blur
    #[default]
    BlackmanHarris,
    /// Every sample at the pixel's centre: for a draft, whose one sample would fray its edges
    #[value(skip)]
    #[serde(skip)]
    Centre,
}

impl Default for RenderSettings {
    fn default() -> Self {
        let size = UVec2::new(1280, 720);
        Self {
            size,
            seed: 0,
            max_bounces: 32,
            filter: PixelFilter::default(),
            integrator: Integrator::Path,
            show: None,
            traversal: Traversal::Auto,
            backdrop: Backdrop::Environment,
            ground: None,
            shutter: 0.0,
        }
    }
}
