//! The numbers of materials, lights and cameras by name, with the range that each must stay in.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::RangeInclusive;
use std::slice::from_mut;

use glam::DVec4;

use crate::{AlphaMode, Camera, Light, LightKind, Material, Projection, TextureSlot, Workflow};

/// The most that an unbounded value may be: a product of two of them still fits an f32.
const LARGE: f32 = 1e15;
const UNIT: RangeInclusive<f32> = 0.0..=1.0;
const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=LARGE;
const POSITIVE: RangeInclusive<f32> = 1.0 / LARGE..=LARGE;
const SIGNED: RangeInclusive<f32> = -LARGE..=LARGE;
const DISTANCE: RangeInclusive<f32> = 1.0 / LARGE..=f32::INFINITY;
/// At the upper end a surface reflects all but 0.04%, which stands in for an infinite index.
const IOR: RangeInclusive<f32> = 1.0..=1e4;
/// The tangent of half of it is finite and not zero.
const FIELD_OF_VIEW: RangeInclusive<f32> = 1e-6..=PI - 1e-3;

/// Names up to four numbers of a component, for whoever reads them from a file or animates them.
pub trait Field: Copy {
    /// The component.
    type Of;

    /// The numbers and their range, unless this component has no such numbers.
    fn access(self, of: &mut Self::Of) -> Option<(&mut [f32], RangeInclusive<f32>)>;

    /// Sets the numbers, clamped to their range, and returns what they were.
    fn replace(self, of: &mut Self::Of, value: DVec4) -> Option<DVec4> {
        let (numbers, range) = self.access(of)?;
        let mut previous = DVec4::ZERO;
        for (index, number) in numbers.iter_mut().enumerate() {
            previous[index] = f64::from(*number);
            *number = (value[index] as f32).max(*range.start()).min(*range.end());
        }
        Some(previous)
    }
}

/// A [`Field`] of a [`Material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the material documents each")]
pub enum MaterialField {
    BaseColor,
    Metallic,
    Roughness,
    AlphaCutoff,
    NormalScale,
    OcclusionStrength,
    Emissive,
    EmissiveStrength,
    Ior,
    Specular,
    SpecularColor,
    Transmission,
    Thickness,
    AttenuationColor,
    AttenuationDistance,
    Dispersion,
    DiffuseTransmission,
    DiffuseTransmissionColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormalScale,
    Sheen,
    SheenRoughness,
    Anisotropy,
    AnisotropyRotation,
    Iridescence,
    IridescenceIor,
    IridescenceThicknessMin,
    IridescenceThicknessMax,
    GlossySpecular,
    Glossiness,
    TextureOffset(TextureSlot),
    TextureRotation(TextureSlot),
    TextureScale(TextureSlot),
}

impl Field for MaterialField {
    type Of = Material;

    fn access(self, of: &mut Material) -> Option<(&mut [f32], RangeInclusive<f32>)> {
        Some(match self {
            Self::BaseColor => (of.base_color.as_mut(), UNIT),
            Self::Metallic => (from_mut(&mut of.metallic), UNIT),
            Self::Roughness => (from_mut(&mut of.roughness), UNIT),
            Self::AlphaCutoff => match &mut of.alpha_mode {
                AlphaMode::Mask { cutoff } => (from_mut(cutoff), NOT_NEGATIVE),
                _ => return None,
            },
            Self::NormalScale => (from_mut(&mut of.normal_scale), SIGNED),
            Self::OcclusionStrength => (from_mut(&mut of.occlusion_strength), UNIT),
            // Exporters older than `KHR_materials_emissive_strength` write factors above 1.
            Self::Emissive => (of.emissive.as_mut(), NOT_NEGATIVE),
            Self::EmissiveStrength => (from_mut(&mut of.emissive_strength), NOT_NEGATIVE),
            Self::Ior => (from_mut(&mut of.ior), IOR),
            Self::Specular => (from_mut(&mut of.specular), UNIT),
            Self::SpecularColor => (of.specular_color.as_mut(), NOT_NEGATIVE),
            Self::Transmission => (from_mut(&mut of.transmission), UNIT),
            Self::Thickness => (from_mut(&mut of.thickness), NOT_NEGATIVE),
            Self::AttenuationColor => (of.attenuation_color.as_mut(), UNIT),
            Self::AttenuationDistance => (from_mut(&mut of.attenuation_distance), DISTANCE),
            Self::Dispersion => (from_mut(&mut of.dispersion), NOT_NEGATIVE),
            Self::DiffuseTransmission => (from_mut(&mut of.diffuse_transmission), UNIT),
            Self::DiffuseTransmissionColor => (of.diffuse_transmission_color.as_mut(), UNIT),
            Self::Clearcoat => (from_mut(&mut of.clearcoat), UNIT),
            Self::ClearcoatRoughness => (from_mut(&mut of.clearcoat_roughness), UNIT),
            Self::ClearcoatNormalScale => (from_mut(&mut of.clearcoat_normal_scale), SIGNED),
            Self::Sheen => (of.sheen_color.as_mut(), UNIT),
            Self::SheenRoughness => (from_mut(&mut of.sheen_roughness), UNIT),
            Self::Anisotropy => (from_mut(&mut of.anisotropy), UNIT),
            Self::AnisotropyRotation => (from_mut(&mut of.anisotropy_rotation), SIGNED),
            Self::Iridescence => (from_mut(&mut of.iridescence), UNIT),
            Self::IridescenceIor => (from_mut(&mut of.iridescence_ior), IOR),
            Self::IridescenceThicknessMin => {
                (from_mut(&mut of.iridescence_thickness_min), NOT_NEGATIVE)
            }
            Self::IridescenceThicknessMax => {
                (from_mut(&mut of.iridescence_thickness_max), NOT_NEGATIVE)
            }
            Self::GlossySpecular => match &mut of.workflow {
                Workflow::SpecularGlossiness { specular, .. } => (specular.as_mut(), UNIT),
                _ => return None,
            },
            Self::Glossiness => match &mut of.workflow {
                Workflow::SpecularGlossiness { glossiness, .. } => (from_mut(glossiness), UNIT),
                _ => return None,
            },
            Self::TextureOffset(slot) => (of.textures.get_mut(&slot)?.offset.as_mut(), SIGNED),
            Self::TextureRotation(slot) => {
                (from_mut(&mut of.textures.get_mut(&slot)?.rotation), SIGNED)
            }
            Self::TextureScale(slot) => (of.textures.get_mut(&slot)?.scale.as_mut(), SIGNED),
        })
    }
}

/// A [`Field`] of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the light documents each")]
pub enum LightField {
    Color,
    Intensity,
    Range,
    InnerAngle,
    OuterAngle,
}

impl Field for LightField {
    type Of = Light;

    fn access(self, of: &mut Light) -> Option<(&mut [f32], RangeInclusive<f32>)> {
        Some(match (self, &mut of.kind) {
            (Self::Color, _) => (of.color.as_mut(), NOT_NEGATIVE),
            (Self::Intensity, _) => (from_mut(&mut of.intensity), NOT_NEGATIVE),
            (Self::Range, _) => (from_mut(of.range.as_mut()?), POSITIVE),
            (Self::InnerAngle, LightKind::Spot { inner_angle: angle, .. })
            | (Self::OuterAngle, LightKind::Spot { outer_angle: angle, .. }) => {
                (from_mut(angle), 0.0..=FRAC_PI_2)
            }
            _ => return None,
        })
    }
}

/// A [`Field`] of a [`Camera`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the camera documents each")]
pub enum CameraField {
    FovY,
    HalfHeight,
    AspectRatio,
    Near,
    Far,
}

impl Field for CameraField {
    type Of = Camera;

    fn access(self, of: &mut Camera) -> Option<(&mut [f32], RangeInclusive<f32>)> {
        Some(match (self, &mut of.projection) {
            (Self::FovY, Projection::Perspective { fov_y }) => (from_mut(fov_y), FIELD_OF_VIEW),
            (Self::HalfHeight, Projection::Orthographic { half_height }) => {
                (from_mut(half_height), POSITIVE)
            }
            (Self::AspectRatio, _) => (from_mut(of.aspect_ratio.as_mut()?), 0.01..=100.0),
            (Self::Near, _) => (from_mut(&mut of.near), NOT_NEGATIVE),
            (Self::Far, _) => (from_mut(&mut of.far), DISTANCE),
            _ => return None,
        })
    }
}
