//! `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_4;

use alhazen_scene::{Light, LightField, LightKind};

use super::asset::Asset;
use super::fault::{Result, find, label};
use super::fields::Fields;

pub const FIELDS: &[(&str, LightField)] = &[
    ("/color", LightField::Color),
    ("/intensity", LightField::Intensity),
    ("/range", LightField::Range),
    ("/spot/innerConeAngle", LightField::InnerAngle),
    ("/spot/outerConeAngle", LightField::OuterAngle),
];

/// `None` for a type that we do not know.
pub fn read(asset: &Asset, index: usize) -> Result<Option<Light>> {
    let json = find("light", &asset.json.extensions.punctual.lights, index)?;
    let label = label("light", index, json["name"].as_str());
    let kind = match json["type"].as_str() {
        Some("point") => LightKind::Point,
        Some("spot") => LightKind::Spot { inner_angle: 0.0, outer_angle: FRAC_PI_4 },
        Some("directional") => LightKind::Directional,
        _ => {
            asset.warn(format!(
                "{label}: glTF has no light of type {}; it is skipped",
                json["type"]
            ));
            return Ok(None);
        }
    };
    let mut fields = Fields::new(json);
    let mut light = Light::white(kind, 1.0);
    if kind != LightKind::Directional && fields.has_above("/range", 0.0) {
        light.range = Some(f32::MAX);
    }
    for &(pointer, field) in FIELDS {
        fields.read(pointer, field, &mut light);
    }
    if let LightKind::Spot { inner_angle, outer_angle } = &mut light.kind
        && inner_angle > outer_angle
    {
        *inner_angle = *outer_angle;
        fields.repaired("/spot/innerConeAngle", "the outer angle");
    }
    fields.report(asset, &label);
    Ok(Some(light))
}
