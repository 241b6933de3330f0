//! Punctual lights. An area light is a mesh with an emissive material.

use bevy_ecs::prelude::*;
use glam::Vec3;

use crate::ParentFromObject;

/// A light without extent, as in `KHR_lights_punctual`. It shines down its -Z axis.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(ParentFromObject)]
pub struct Light {
    /// How the light spreads.
    pub kind: LightKind,
    /// Linear RGB, which multiplies the intensity.
    pub color: Vec3,
    /// In candela, or in lux for a directional light.
    pub intensity: f32,
    /// The distance at which the light has faded to nothing, if there is one.
    pub range: Option<f32>,
}

/// How a [`Light`] spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Alike in all directions.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis, in radians, at which the light starts to fade.
        inner_angle: f32,
        /// The angle at which it has faded.
        outer_angle: f32,
    },
    /// In parallel, from infinitely far.
    Directional,
}

impl Light {
    /// A white light of unlimited range.
    pub fn white(kind: LightKind, intensity: f32) -> Self {
        Self { kind, color: Vec3::ONE, intensity, range: None }
    }
}
