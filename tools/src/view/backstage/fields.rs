//! The fields of materials, lights and volumes that the inspector offers.

use alhazen_scene::{AlphaMode, Light, LightKind, Material, Volume, Workflow};
use glam::Vec3;

use crate::view::controls::{Scale, Style, Value};

/// One value of a component of type `C`.
pub(super) struct Field<C> {
    pub section: &'static str,
    pub label: &'static str,
    pub style: Style,
    /// `None` where it has no meaning.
    pub get: fn(&C) -> Option<Value>,
    pub set: fn(&mut C, &Value),
}

/// A Rust type that a [`Value`] can hold.
trait Held: Sized {
    fn to_value(self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

impl Held for bool {
    fn to_value(self) -> Value {
        Value::Switch(self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Switch(on) = value { Some(*on) } else { None }
    }
}

impl Held for f32 {
    fn to_value(self) -> Value {
        Value::Number(self.into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Number(number) = value { Some(*number as f32) } else { None }
    }
}

impl Held for Vec3 {
    fn to_value(self) -> Value {
        Value::Vector(self.to_array().into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Vector(components) = value else { return None };
        components.as_array().copied().map(Self::from)
    }
}

/// A field that is stored as it is shown, or one with a getter and a setter of its own.
macro_rules! field {
    ($section:literal, $label:literal, $style:expr, $name:ident) => {
        field!($section, $label, $style, |own| Some(own.$name), |own, new| own.$name = new)
    };
    ($section:literal, $label:literal, $style:expr,
     |$read:ident| $get:expr, |$own:ident, $new:ident $(: $type:ty)?| $set:expr) => {
        Field {
            section: $section,
            label: $label,
            style: $style,
            get: |$read| $get.map(Held::to_value),
            set: |$own, value| {
                let held $(: Option<$type>)? = Held::from_value(value);
                if let Some($new) = held {
                    $set;
                }
            },
        }
    };
}

const SHARE: Style = Style::Number(Scale::SHARE);
const AMOUNT: Style = Style::Number(Scale::AMOUNT);
const IOR: Style = Style::Number(Scale::ANY.at_least(1.0).usually(1.0, 3.0));
const METRES: Style = Style::Number(Scale::AMOUNT.unit(" m"));
const NANOMETRES: Style = Style::Number(Scale::AMOUNT.usually(0.0, 1200.0).unit(" nm"));
const UP_TO_TWO: Style = Style::Number(Scale::AMOUNT.usually(0.0, 2.0));
const TURN: Style = Style::Number(Scale::ANY.usually(-180.0, 180.0).unit("°"));
const CONE: Style = Style::Number(Scale::within(0.0, 90.0).unit("°"));

#[rustfmt::skip]
pub(super) const MATERIAL: &[Field<Material>] = &[
    field!("Surface", "Base colour", Style::Color, |own| Some(own.base_color.truncate()),
        |own, rgb: Vec3| own.base_color = rgb.extend(own.base_color.w)),
    field!("Surface", "Metallic", SHARE, |own| is_core(own).then_some(own.metallic),
        |own, new| own.metallic = new),
    field!("Surface", "Roughness", SHARE, |own| is_core(own).then_some(own.roughness),
        |own, new| own.roughness = new),
    field!("Surface", "IOR", IOR, ior),
    field!("Surface", "Specular", SHARE, specular),
    field!("Surface", "Specular tint", Style::Color, specular_color),
    field!("Surface", "Normal map", UP_TO_TWO, normal_scale),
    field!("Surface", "Double-sided", Style::Plain, double_sided),
    field!("Alpha", "Blend", Style::Plain, |own| blends(own),
        |own, on| own.alpha_mode = if on { AlphaMode::Blend } else { AlphaMode::Opaque }),
    field!("Alpha", "Alpha", SHARE, |own| Some(own.base_color.w), |own, new| own.base_color.w = new),
    field!("Emission", "Colour", Style::Color, emissive),
    field!("Emission", "Strength", AMOUNT, emissive_strength),
    field!("Glass", "Transmission", SHARE, transmission),
    field!("Glass", "Thickness", METRES, thickness),
    field!("Glass", "Colour", Style::Color, attenuation_color),
    // Its distance is infinite by default, which no drag could leave.
    field!("Glass", "Density", Style::Number(Scale::AMOUNT.unit(" /m")),
        |own| Some(own.attenuation_distance.recip()),
        |own, density: f32| own.attenuation_distance = density.abs().recip()),
    field!("Glass", "Dispersion", UP_TO_TWO, dispersion),
    field!("Translucency", "Weight", SHARE, diffuse_transmission),
    field!("Translucency", "Colour", Style::Color, diffuse_transmission_color),
    field!("Clear coat", "Weight", SHARE, clearcoat),
    field!("Clear coat", "Roughness", SHARE, clearcoat_roughness),
    field!("Sheen", "Colour", Style::Color, sheen_color),
    field!("Sheen", "Roughness", SHARE, sheen_roughness),
    field!("Anisotropy", "Weight", SHARE, anisotropy),
    field!("Anisotropy", "Rotation", TURN, |own| Some(own.anisotropy_rotation.to_degrees()),
        |own, degrees: f32| own.anisotropy_rotation = degrees.to_radians()),
    field!("Iridescence", "Weight", SHARE, iridescence),
    field!("Iridescence", "IOR", IOR, iridescence_ior),
    field!("Iridescence", "Thinnest", NANOMETRES, iridescence_thickness_min),
    field!("Iridescence", "Thickest", NANOMETRES, iridescence_thickness_max),
];

#[rustfmt::skip]
pub(super) const LIGHT: &[Field<Light>] = &[
    field!("Light", "Colour", Style::Color, color),
    field!("Light", "Intensity", AMOUNT, intensity),
    field!("Light", "Inner angle", CONE, |own| cone(own).map(|[inner, _]| inner.to_degrees()),
        |own, degrees: f32| set_cone(own, |[_, outer]| [degrees.to_radians(), outer])),
    field!("Light", "Outer angle", CONE, |own| cone(own).map(|[_, outer]| outer.to_degrees()),
        |own, degrees: f32| set_cone(own, |[inner, _]| [inner, degrees.to_radians()])),
];

#[rustfmt::skip]
pub(super) const VOLUME: &[Field<Volume>] = &[
    field!("Box", "From", Style::Plain, |own| Some(own.min),
        |own, min: Vec3| own.min = min.min(own.max - THINNEST_VOLUME)),
    field!("Box", "To", Style::Plain, |own| Some(own.max),
        |own, max: Vec3| own.max = max.max(own.min + THINNEST_VOLUME)),
];

/// In metres.
const THINNEST_VOLUME: f32 = 1e-4;
/// In radians.
const NARROWEST_CONE: f32 = 1e-3;

fn is_core(material: &Material) -> bool {
    material.workflow == Workflow::MetallicRoughness
}

fn blends(material: &Material) -> Option<bool> {
    match material.alpha_mode {
        AlphaMode::Mask { .. } => None,
        mode => Some(mode == AlphaMode::Blend),
    }
}

fn cone(light: &Light) -> Option<[f32; 2]> {
    let LightKind::Spot { inner_angle, outer_angle } = light.kind else { return None };
    Some([inner_angle, outer_angle])
}

fn set_cone(light: &mut Light, change: impl FnOnce([f32; 2]) -> [f32; 2]) {
    if let Some([inner, outer]) = cone(light).map(change) {
        let outer_angle = outer.max(inner).max(NARROWEST_CONE);
        light.kind = LightKind::Spot { inner_angle: inner, outer_angle };
    }
}
