//! The origin of the kernels' single-precision coordinates.

use alhazen_scene::{ActiveCamera, MeshInstance, Volume, WorldFromObject, world_bounds};
use bevy_ecs::prelude::*;
use glam::{Affine3A, DAffine3, DVec3, Mat4, Vec4};

/// A scene within this many of its radii, and this many metres, of the world's origin keeps it.
const NEAR_IN_RADII: f64 = 4.0;
const NEAR_IN_METRES: f64 = 64.0;

/// The world position of the kernels' origin. It lies near what the camera sees, so that a model
/// 6,000 km away is as precise as any other.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin(pub DVec3);

impl Origin {
    /// A transform into the world, as a transform into the kernels' space.
    pub fn recenter(&self, world_from_object: &DAffine3) -> Affine3A {
        let translation = world_from_object.translation - self.0;
        Affine3A::from_mat3_translation(world_from_object.matrix3.as_mat3(), translation.as_vec3())
    }
}

/// The rows of a matrix, which is how the kernels' tables hold it.
pub(crate) fn rows(transform: &Affine3A) -> [Vec4; 3] {
    let matrix = Mat4::from(*transform);
    [matrix.row(0), matrix.row(1), matrix.row(2)]
}

/// Moves the origin when instances have been added. Mere motion keeps it, and so uploads little.
pub(crate) fn follow_scene(
    world: &mut World,
    added: &mut QueryState<(), Or<(Added<MeshInstance>, Added<Volume>)>>,
) {
    if added.iter(world).next().is_none() {
        return;
    }
    let Some(bounds) = world_bounds(world) else { return };
    let camera = world.get_resource::<ActiveCamera>();
    let eye = camera.and_then(|camera| world.get::<WorldFromObject>(camera.0));
    let nearest =
        eye.map_or(bounds.center(), |eye| eye.0.translation.max(bounds.min).min(bounds.max));
    let is_near = nearest.length() <= NEAR_IN_METRES.min(NEAR_IN_RADII * bounds.radius());
    world.resource_mut::<Origin>().set_if_neq(Origin(if is_near { DVec3::ZERO } else { nearest }));
}
