//! Turns a [`Light`] into its record and its summary.

use alhazen_scene::{Light, LightKind};
use alhazen_shaders::shared::PunctualLight;
use alhazen_shaders::user::NO_SHADER;
use glam::{Affine3A, Vec3};

use super::tree::Summary;
use crate::shading::Reach;

/// The punctual lights that give any light.
#[derive(Default)]
pub(super) struct PunctualLights {
    pub(super) directional: Vec<PunctualLight>,
    /// Points and spots.
    pub(super) local: Vec<(Summary, PunctualLight)>,
}

impl PunctualLights {
    /// Adds a light. The transform's scale does not affect it.
    pub(super) fn add(&mut self, light: &Light, reach: &Reach, world_from_light: &Affine3A) {
        let intensity = light.color * light.intensity;
        let position = Vec3::from(world_from_light.translation);
        if !intensity.is_finite() || intensity.min_element() < 0.0 || !position.is_finite() {
            tracing::warn!(
                "a light of intensity {intensity} at {position} is left out: both must be finite, and the intensity not negative"
            );
            return;
        }
        let axis = world_from_light.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        let right = world_from_light.transform_vector3(Vec3::X).reject_from_normalized(axis);
        let mut record = PunctualLight {
            position_world: position,
            inverse_range: light.range.filter(|&range| range > 0.0).map_or(0.0, f32::recip),
            axis_world: axis,
            cone_scale: 0.0,
            intensity,
            cone_offset: 1.0,
            right_world: right.normalize_or(axis.any_orthonormal_vector()),
            shader_use: if reach.has_light { reach.shader_use } else { NO_SHADER },
        };
        // A shader may switch on a light that is off.
        let is_off = intensity == Vec3::ZERO;
        let brightness =
            if is_off && reach.has_light { 1.0 } else { intensity.element_sum() / 3.0 };
        let summary = match light.kind {
            LightKind::Directional => {
                self.directional.extend((brightness > 0.0).then_some(record));
                return;
            }
            LightKind::Point => Summary::point(position, brightness),
            LightKind::Spot { inner_angle, outer_angle } => {
                // As in the reference code of KHR_lights_punctual.
                let cos_outer = outer_angle.cos();
                record.cone_scale = 1.0 / (inner_angle.cos() - cos_outer).max(0.001);
                record.cone_offset = -cos_outer * record.cone_scale;
                Summary::spot(
                    position,
                    brightness,
                    axis,
                    inner_angle.cos().max(cos_outer),
                    cos_outer,
                )
            }
        };
        self.local.extend(summary.shines().then_some((summary, record)));
    }
}
