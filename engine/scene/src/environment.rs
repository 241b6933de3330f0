//! The light that arrives from infinitely far away.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use glam::Vec3;

/// What a ray sees when it leaves the scene. The default is black.
#[derive(Resource, Clone, Debug)]
pub struct Environment {
    /// Radiance by direction.
    pub map: EnvironmentMap,
    /// Multiplies the map.
    pub intensity: f32,
    /// Turns the map about +Y, counter-clockwise seen from above, in radians.
    pub rotation: f32,
}

/// An equirectangular image of linear radiance: `u = 0.5 + atan2(z, x) / 2π`, and the top row is +Y.
#[derive(Clone, Debug)]
pub struct EnvironmentMap {
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// Rows from the top. Values need not be finite or positive: the renderer cleans them.
    pub texels: Arc<[Vec3]>,
}

impl EnvironmentMap {
    /// The same radiance from every direction.
    pub fn constant(radiance: Vec3) -> Self {
        Self { width: 1, height: 1, texels: Arc::new([radiance]) }
    }
}

impl From<EnvironmentMap> for Environment {
    fn from(map: EnvironmentMap) -> Self {
        Self { map, intensity: 1.0, rotation: 0.0 }
    }
}

impl Default for Environment {
    fn default() -> Self {
        EnvironmentMap::constant(Vec3::ZERO).into()
    }
}
