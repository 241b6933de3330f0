//! Cameras.

use bevy_ecs::prelude::*;
use glam::{DAffine3, DMat3, DVec3};

use crate::ParentFromObject;

/// A camera, which looks down its -Z axis with +Y up. Its transform's scale is ignored.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(ParentFromObject)]
pub struct Camera {
    /// How the image maps to rays.
    pub projection: Projection,
    /// Width over height, if the camera has a format of its own. The image's size has the last word.
    pub aspect_ratio: Option<f32>,
    /// Nothing nearer than this along the view axis is seen.
    pub near: f32,
    /// Nothing farther than this along the view axis is seen.
    pub far: f32,
    /// Depth of field, if any.
    pub lens: Option<Lens>,
}

/// How the height of the image maps to rays. Its width follows, with square pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rays fan out from a point.
    Perspective {
        /// The vertical field of view in radians.
        fov_y: f32,
    },
    /// Rays are parallel.
    Orthographic {
        /// Half the height of the view in metres.
        half_height: f32,
    },
}

/// A thin lens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// In metres.
    pub aperture_radius: f32,
    /// The distance along the view axis at which things are sharp.
    pub focus_distance: f32,
}

/// The entity with the [`Camera`] that takes the picture.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActiveCamera(pub Entity);

impl Camera {
    /// A pinhole camera that clips nothing. `fov_y` is in radians.
    pub fn perspective(fov_y: f32) -> Self {
        let projection = Projection::Perspective { fov_y };
        Self { projection, aspect_ratio: None, near: 0.0, far: f32::INFINITY, lens: None }
    }
}

impl ParentFromObject {
    /// Places a camera or light at `from` with its -Z axis toward `at`, as upright as can be.
    pub fn looking_at(from: DVec3, at: DVec3) -> Self {
        let back = (from - at).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        let rotation = DMat3::from_cols(right, back.cross(right), back);
        Self(DAffine3::from_mat3_translation(rotation, from))
    }
}
