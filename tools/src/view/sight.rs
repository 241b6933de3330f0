//! The camera of a picture, as the window needs to know it.

use alhazen_scene::{ActiveCamera, Camera, Projection, Settings, Viewpoint};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DMat3, DVec2, DVec3, dvec2};

use crate::staging::camera::{Viewer, placement};

/// For an orthographic camera that is moved, since no setting describes one.
const FALLBACK_FOV: f32 = 35.0;

#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// Without scale.
    pub world_from_camera: DAffine3,
    pub camera: Camera,
    pub viewpoint: Viewpoint,
}

impl Sight {
    /// Of a world that has been staged.
    pub fn of(world: &World) -> Self {
        let entity = world.resource::<ActiveCamera>().0;
        let placed = placement(world, entity);
        let back = placed.z_axis.normalize_or(DVec3::Z);
        let right = placed.y_axis.cross(back).normalize_or(DVec3::X);
        let matrix3 = DMat3::from_cols(right, back.cross(right), back);
        Self {
            world_from_camera: DAffine3 { matrix3, ..placed },
            camera: *world.get(entity).expect("staging gives it a camera"),
            viewpoint: world.resource::<Viewer>().viewpoint,
        }
    }

    pub fn position(&self) -> DVec3 {
        self.world_from_camera.translation
    }

    /// How far a point is along the view axis.
    pub fn depth(&self, point_world: DVec3) -> f64 {
        (self.position() - point_world).dot(self.world_from_camera.z_axis)
    }

    /// The vertical field of view in degrees.
    pub fn fov(&self) -> f32 {
        self.viewpoint.fov.unwrap_or(match self.camera.projection {
            Projection::Perspective { fov_y } => fov_y.to_degrees(),
            Projection::Orthographic { .. } => FALLBACK_FOV,
        })
    }

    /// Makes the settings describe a camera with this one's lens, whichever they named before.
    pub fn describe(&self, settings: &mut Settings, from: DVec3, at: DVec3) {
        let lens = self.camera.lens;
        (settings.camera, settings.look_from, settings.look_at) = (None, Some(from), Some(at));
        settings.fov.get_or_insert(self.fov());
        settings.aperture.get_or_insert(lens.map_or(0.0, |lens| 2.0 * lens.aperture_radius));
        settings.focus_distance = settings.focus_distance.or(lens.map(|lens| lens.focus_distance));
    }

    /// The ends of the part of a line that is in front of the camera, from (0, 0) at the top left
    /// of the picture to (1, 1).
    pub fn project(&self, line_world: [DVec3; 2], aspect_ratio: f64) -> Option<[DVec2; 2]> {
        let camera_from_world = self.world_from_camera.matrix3.transpose();
        let [a, b] = line_world.map(|point| camera_from_world * (point - self.position()));
        let near_z = -1e-3 * a.length().max(b.length());
        let in_front = |end: DVec3, other: DVec3| match end.z < near_z {
            true => end,
            false => end.lerp(other, (end.z - near_z) / (end.z - other.z)),
        };
        (a.z.min(b.z) < near_z).then(|| {
            [in_front(a, b), in_front(b, a)].map(|point| {
                let half_height = match self.camera.projection {
                    Projection::Perspective { fov_y } => -point.z * f64::from(fov_y / 2.0).tan(),
                    Projection::Orthographic { half_height } => half_height.into(),
                };
                0.5 + 0.5 * point.truncate() / (half_height * dvec2(aspect_ratio, -1.0))
            })
        })
    }
}
