//! What the camera sees in a pixel, apart from how it is lit.

use alhazen_shaders::shared::GuidePixel;
use glam::Vec3;

/// The means over a pixel of what the camera sees: behind smooth mirrors and glass, the first rough
/// surface. The backdrop counts as zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    /// The base colour, tinted by the mirrors and glass.
    pub albedo: Vec3,
    /// The shading normal. Where normals differ within the pixel, it is shorter than 1.
    pub normal_world: Vec3,
    /// In metres along the path, of the samples that met a surface.
    pub depth: f32,
}

impl From<&GuidePixel> for Guide {
    fn from(sums: &GuidePixel) -> Self {
        let weight = sums.weight.max(f32::MIN_POSITIVE);
        Self {
            albedo: sums.albedo / weight,
            normal_world: sums.normal_world / weight,
            depth: sums.depth / sums.surface_weight.max(f32::MIN_POSITIVE),
        }
    }
}
