//! A mesh part under an emissive material, wherever it is placed.

use std::sync::OnceLock;

use alhazen_scene::{AlphaMode, Material, MeshPart, TextureSlot};
use alhazen_shaders::shared::{
    EMITTER_DOUBLE_SIDED, EMITTER_MIRRORED, EMITTER_SHADED, EMITTER_VARIES, EmissiveTriangle,
};
use glam::{Affine3A, Vec2, Vec3};
use rayon::prelude::*;

use super::glow::Glow;
use super::tree::{Summary, Tree};
use crate::shading::Reach;

/// Whether a material may give any light.
pub(super) fn emits((material, reach): (&Material, Option<&Reach>)) -> bool {
    let emission = material.emission();
    (emission.is_finite() && emission.max_element() > 0.0)
        || Reach::of(reach).decides_emission(material)
}

/// The triangles of one part that give light. Those left out are found by BSDF sampling alone.
pub(super) struct Emitter {
    part: MeshPart,
    radiance: Vec3,
    flags: u32,
    /// Each one's index in the part, and an estimate of its mean radiance.
    lit: Vec<(u32, f32)>,
    shared_tree: OnceLock<Option<Tree<u32>>>,
}

impl Emitter {
    /// `glow` is that of the material's emissive texture, if it has one.
    pub(super) fn new(part: &MeshPart, material: &Material, glow: Option<&Glow>) -> Self {
        let texture = material.textures.get(&TextureSlot::Emissive);
        let mut flags = if material.double_sided { EMITTER_DOUBLE_SIDED } else { 0 };
        if texture.is_some() || material.clearcoat > 0.0 || material.alpha_mode != AlphaMode::Opaque
        {
            flags |= EMITTER_VARIES;
        }
        let radiance = material.emission().max(Vec3::ZERO);
        let opacity = if material.alpha_mode == AlphaMode::Blend {
            material.base_color.w.min(1.0)
        } else {
            1.0
        };
        let brightness = opacity * radiance.element_sum() / 3.0;
        let estimate = |(index, corners): (usize, &[u32; 3])| {
            let share = texture.zip(glow).map_or(1.0, |(texture, glow)| {
                let uvs = part.uvs.get(texture.uv_set as usize).or(part.uvs.first());
                let uv = |corner: u32| uvs.and_then(|uvs| uvs.get(corner as usize).copied());
                glow.over(texture, corners.map(|corner| uv(corner).unwrap_or(Vec2::ZERO)))
            });
            (brightness * share > 0.0).then_some((index as u32, brightness * share))
        };
        let lit = part.triangles.par_iter().enumerate().filter_map(estimate).collect();
        Self { part: part.clone(), radiance, flags, lit, shared_tree: OnceLock::new() }
    }

    /// For a part whose shader decides its light. It gives none until it has its estimates.
    pub(super) fn shaded(part: &MeshPart, material: &Material) -> Self {
        let flags = EMITTER_SHADED | if material.double_sided { EMITTER_DOUBLE_SIDED } else { 0 };
        let (radiance, shared_tree) = (Vec3::ZERO, OnceLock::new());
        Self { part: part.clone(), radiance, flags, lit: Vec::new(), shared_tree }
    }

    /// Takes the mean radiance of each triangle.
    pub(super) fn set_estimates(&mut self, radiances: impl Iterator<Item = f32>) {
        self.lit = (0..).zip(radiances).filter(|&(_, radiance)| radiance > 0.0).collect();
    }

    /// The most that any point emits, as the mean of the channels. There is no telling with a shader.
    pub(super) fn peak(&self) -> f32 {
        if self.is_shaded() { f32::INFINITY } else { self.radiance.element_sum() / 3.0 }
    }

    /// Whether the device has to run a shader for the radiance.
    pub(super) fn is_shaded(&self) -> bool {
        self.flags & EMITTER_SHADED != 0
    }

    /// The number of triangles that give light.
    pub(super) fn lit_count(&self) -> usize {
        self.lit.len()
    }

    /// The number of triangles in the part.
    pub(super) fn triangle_count(&self) -> usize {
        self.part.triangles.len()
    }

    /// Whether the device has to ask the material for the radiance.
    pub(super) fn varies(&self) -> bool {
        self.flags & EMITTER_VARIES != 0
    }

    /// The triangles that give light under a transform, with their indices.
    pub(super) fn summaries(&self, transform: &Affine3A) -> impl Iterator<Item = (Summary, u32)> {
        let mirrored = mirrors(transform);
        self.lit.iter().filter_map(move |&(triangle, radiance)| {
            let [a, b, c] = self.corners(triangle, transform);
            let corners = if mirrored { [a, c, b] } else { [a, b, c] };
            let summary =
                Summary::triangle(corners, radiance, self.flags & EMITTER_DOUBLE_SIDED != 0);
            summary.shines().then_some((summary, triangle))
        })
    }

    /// The tree over the triangles in object space, built when it is first asked for.
    pub(super) fn shared_tree(&self) -> Option<&Tree<u32>> {
        let build = || Tree::build(self.summaries(&Affine3A::IDENTITY).collect());
        self.shared_tree.get_or_init(build).as_ref()
    }

    /// The device's record of one triangle of placed part `part`.
    pub(super) fn record(
        &self,
        triangle: u32,
        part: u32,
        transform: &Affine3A,
    ) -> EmissiveTriangle {
        EmissiveTriangle {
            corners: self.corners(triangle, transform),
            radiance: self.radiance,
            part,
            triangle,
            flags: self.flags | if mirrors(transform) { EMITTER_MIRRORED } else { 0 },
            padding: 0,
        }
    }

    fn corners(&self, triangle: u32, transform: &Affine3A) -> [Vec3; 3] {
        self.part.triangles[triangle as usize].map(|corner| {
            let position = self.part.positions.get(corner as usize);
            transform.transform_point3(position.copied().unwrap_or(Vec3::NAN))
        })
    }
}

fn mirrors(transform: &Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}
