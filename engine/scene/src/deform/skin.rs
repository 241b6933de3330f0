//! Linear blend skinning.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use glam::{Affine3A, DAffine3, DMat3, Mat3A, Vec3A};
use rayon::prelude::*;

use super::{RestMesh, VERTICES_PER_TASK, per_vertex};
use crate::{MeshInstance, MeshPart, WorldFromObject};

/// Binds a [`MeshInstance`], whose mesh is a [`RestMesh`] of its own, to joints.
///
/// Only the joints decide where the vertices are drawn. The instance's [`WorldFromObject`] is
/// derived too: its parent's axes with the origin on the posed mesh, so that the f32 vertices stay
/// small however far the joints travel.
#[derive(Component, Clone, Debug)]
pub struct Skin {
    /// Each joint, with its inverse bind matrix.
    pub joints: Arc<[(Entity, DAffine3)]>,
}

/// Four of the joints that move a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into the [`Skin`].
    pub joints: [u16; 4],
    /// Their shares, which need not sum to 1. A vertex with none stays with the instance's parent.
    pub weights: [f32; 4],
}

/// The pose of a [`Skin`], from the mesh's rest space to its object space.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub(crate) struct JointMatrices {
    joints: Vec<Affine3A>,
    unweighted: Affine3A,
}

/// Derives the pose of each skin that has a joint or parent that moved.
pub(crate) fn follow_joints(
    mut skins: Query<(Ref<Skin>, &MeshInstance, Option<&ChildOf>, &mut WorldFromObject)>,
    nodes: Query<Ref<WorldFromObject>, Without<Skin>>,
    mut meshes: Query<(&RestMesh, &mut JointMatrices)>,
) {
    let moved = |node| nodes.get(node).is_ok_and(|transform| transform.is_changed());
    let placement = |node| nodes.get(node).map_or(DAffine3::IDENTITY, |transform| transform.0);
    for (skin, instance, parent, mut world_from_object) in &mut skins {
        let Ok((rest, mut matrices)) = meshes.get_mut(instance.mesh) else { continue };
        let joint_moved = skin.joints.iter().any(|&(joint, _)| moved(joint));
        if !(joint_moved || skin.is_changed() || world_from_object.is_changed()) {
            continue;
        }
        let world_from_parent = parent.map_or(DAffine3::IDENTITY, |up| placement(up.parent()));
        let world_from_rest: Vec<DAffine3> =
            skin.joints.iter().map(|&(joint, from_rest)| placement(joint) * from_rest).collect();
        let frame = frame_on_mesh(world_from_parent, rest, &world_from_rest);
        let object_from_world = frame.inverse();
        let to_object = |to_world: &DAffine3| (object_from_world * *to_world).as_affine3a();
        world_from_object.set_if_neq(WorldFromObject(frame));
        matrices.set_if_neq(JointMatrices {
            joints: world_from_rest.iter().map(to_object).collect(),
            unweighted: to_object(&world_from_parent),
        });
    }
}

/// The parent's axes, if they span a space, at the place where a joint puts one of the vertices.
fn frame_on_mesh(world_from_parent: DAffine3, rest: &RestMesh, joints: &[DAffine3]) -> DAffine3 {
    let mut candidates = rest.0.iter().flat_map(|rest| {
        let influences = rest.influences.first().map_or(&[][..], |set| set);
        rest.part.positions.iter().zip(influences).filter_map(|(position, influences)| {
            let slot = influences.weights.iter().position(|&weight| weight > 0.0)?;
            let world_from_rest = joints.get(usize::from(influences.joints[slot]))?;
            Some(world_from_rest.transform_point3(position.as_dvec3()))
        })
    });
    let origin = candidates.find(|point| point.is_finite());
    let axes = world_from_parent.matrix3;
    let axes = if axes.determinant().is_normal() { axes } else { DMat3::IDENTITY };
    DAffine3::from_mat3_translation(axes, origin.unwrap_or(world_from_parent.translation))
}

impl JointMatrices {
    pub(super) fn skin(&self, mut part: MeshPart, influences: &[Arc<[Influences]>]) -> MeshPart {
        if self.joints.is_empty() {
            return part;
        }
        let count = part.positions.len();
        let vertices = (0..count).into_par_iter().with_min_len(VERTICES_PER_TASK);
        let blended: Vec<Affine3A> =
            vertices.map(|vertex| self.blend(influences, vertex)).collect();
        part.positions = per_vertex(count, |i| blended[i].transform_point3(part.positions[i]));
        part.normals = part.normals.map(|normals| {
            per_vertex(count, |i| (cofactors(blended[i].matrix3) * normals[i]).normalize_or_zero())
        });
        part.tangents = part.tangents.map(|tangents| {
            per_vertex(count, |i| {
                let direction = blended[i].matrix3 * tangents[i].truncate();
                direction.normalize_or_zero().extend(tangents[i].w)
            })
        });
        part
    }

    fn blend(&self, influences: &[Arc<[Influences]>], vertex: usize) -> Affine3A {
        let (mut matrix3, mut translation, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        for Influences { joints, weights } in influences.iter().map(|set| set[vertex]) {
            for (joint, weight) in joints.into_iter().zip(weights) {
                if let Some(joint) = self.joints.get(usize::from(joint)).filter(|_| weight > 0.0) {
                    matrix3 += joint.matrix3 * weight;
                    translation += joint.translation * weight;
                    total += weight;
                }
            }
        }
        if total > 0.0 {
            Affine3A { matrix3: matrix3 / total, translation: translation / total }
        } else {
            self.unweighted
        }
    }
}

/// Transforms a normal as it would the cross product of two edges, so that a mirroring joint keeps
/// normals, winding and the bitangent's sign in agreement.
fn cofactors(matrix: Mat3A) -> Mat3A {
    let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y))
}
