//! Triangle meshes and their instances.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3, Vec4};

use crate::{Displaced, ParentFromObject};

/// Geometry that any number of [`MeshInstance`]s share. One BVH covers all its parts.
#[derive(Component, Clone, Debug, Default)]
pub struct Mesh {
    /// One for each material of an instance: glTF's primitives.
    pub parts: Vec<MeshPart>,
}

/// Triangles of one material. Every attribute has one value for each position.
#[derive(Clone, Debug, Default)]
pub struct MeshPart {
    /// Indices of the corners, counter-clockwise seen from the front.
    pub triangles: Arc<[[u32; 3]]>,
    /// In object space. A triangle with a corner that is not finite is not drawn.
    pub positions: Arc<[Vec3]>,
    /// Without them the part is shaded flat.
    pub normals: Option<Arc<[Vec3]>>,
    /// `w` is the sign of the bitangent. Without them, each triangle's first UV set gives a frame.
    pub tangents: Option<Arc<[Vec4]>>,
    /// Texture coordinate sets, with the origin at the top left of an image.
    pub uvs: Vec<Arc<[Vec2]>>,
    /// Linear RGBA, which multiplies the base colour.
    pub colors: Option<Arc<[Vec4]>>,
}

impl Mesh {
    /// The number of triangles in all parts.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }
}

impl From<MeshPart> for Mesh {
    fn from(part: MeshPart) -> Self {
        Self { parts: vec![part] }
    }
}

/// Marks a [`Mesh`] whose vertices keep moving while its triangles stay the same, so that its BVH
/// is refitted instead of rebuilt.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Deforming;

/// A [`Mesh`] placed in the scene.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(ParentFromObject)]
pub struct MeshInstance {
    /// The entity with the [`Mesh`].
    pub mesh: Entity,
    /// For each of its parts, the entity with the [`Material`](crate::Material).
    pub materials: Arc<[Entity]>,
}

impl MeshInstance {
    /// An instance of a mesh that has one part.
    pub fn new(mesh: Entity, material: Entity) -> Self {
        Self { mesh, materials: Arc::new([material]) }
    }

    /// The entity with the [`Mesh`] that is drawn, given the instance's own [`Displaced`].
    pub fn drawn_mesh(&self, displaced: Option<&Displaced>) -> Entity {
        displaced.map_or(self.mesh, |displaced| displaced.0)
    }
}
