//! A camera as a user describes one.

use bevy_ecs::prelude::*;
use glam::DVec3;

use super::{InvalidSetting, Settings};

/// The camera's share of the [`Settings`], which defines each field. As a component it is a scene
/// file's camera; what it leaves open is worked out from the scene.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// [`Settings::look_from`]
    pub look_from: Option<DVec3>,
    /// [`Settings::look_at`]
    pub look_at: Option<DVec3>,
    /// [`Settings::fov`]
    pub fov: Option<f32>,
    /// [`Settings::aperture`]
    pub aperture: Option<f32>,
    /// [`Settings::focus_distance`]
    pub focus_distance: Option<f32>,
}

impl Settings {
    /// What these settings say about the camera.
    pub fn viewpoint(&self) -> Viewpoint {
        let &Self { look_from, look_at, fov, aperture, focus_distance, .. } = self;
        Viewpoint { look_from, look_at, fov, aperture, focus_distance }
    }
}

impl Viewpoint {
    /// This viewpoint, with `fallback` filling in what it leaves open.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            look_from: self.look_from.or(fallback.look_from),
            look_at: self.look_at.or(fallback.look_at),
            fov: self.fov.or(fallback.fov),
            aperture: self.aperture.or(fallback.aperture),
            focus_distance: self.focus_distance.or(fallback.focus_distance),
        }
    }

    /// Finds the first value that is out of range.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        type Invalid = InvalidSetting;
        let finite = |point: &DVec3| point.as_vec3().is_finite();
        Invalid::unless("look_from", self.look_from, finite, "finite")?;
        Invalid::unless("look_at", self.look_at, finite, "finite")?;
        let apart = |at: &DVec3| self.look_from != Some(*at);
        Invalid::unless("look_at", self.look_at, apart, "away from where the camera stands")?;
        let opens = |fov: &f32| *fov > 0.0 && *fov < 180.0;
        Invalid::unless("fov", self.fov, opens, "between 0 and 180 degrees")?;
        Invalid::unless_amount("aperture", self.aperture)?;
        Invalid::unless_positive("focus_distance", self.focus_distance)
    }
}
