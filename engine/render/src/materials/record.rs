//! Turns a material's factors into the record that the kernels read.

use alhazen_scene::{AlphaMode, Material, Workflow};
use alhazen_shaders::shared::{self, MaterialRecord};
use glam::{Vec2, Vec3};

/// Stands for the infinite IOR that `KHR_materials_ior` writes as 0. Its f0 is 0.99996.
const INFINITE_IOR: f32 = 1e5;

/// Bounds factors that glTF does not, so that products of a few of them stay finite.
const MAX_FACTOR: f32 = 1e12;

/// The material's set of `MATERIAL_` bits.
pub fn flags(material: &Material) -> u32 {
    [
        (shared::MATERIAL_DOUBLE_SIDED, material.double_sided),
        (shared::MATERIAL_ALPHA, material.alpha_mode != AlphaMode::Opaque),
        (shared::MATERIAL_MASK, matches!(material.alpha_mode, AlphaMode::Mask { .. })),
        (shared::MATERIAL_SOLID, material.is_solid()),
        (shared::MATERIAL_TRANSMITS, material.transmits()),
        (shared::MATERIAL_UNLIT, material.workflow == Workflow::Unlit),
        (shared::MATERIAL_EMITS, material.emission().max_element() > 0.0),
    ]
    .into_iter()
    .filter_map(|(flag, holds)| holds.then_some(flag))
    .sum()
}

/// The record, as yet without textures. Every value is brought into its range, NaN too.
pub(super) fn material_record(material: &Material) -> MaterialRecord {
    let record = metallic_roughness_record(material);
    match material.workflow {
        Workflow::MetallicRoughness => record,
        // The lossless conversion that KHR_materials_specular describes.
        Workflow::SpecularGlossiness { specular, glossiness } => MaterialRecord {
            metallic: 0.0,
            roughness: 1.0 - fraction(glossiness),
            ior: INFINITE_IOR,
            specular: 1.0,
            specular_color: specular.map(fraction),
            ..record
        },
        // It needs no lobe, so it must not ask for one.
        Workflow::Unlit => MaterialRecord {
            base_color: record.base_color,
            flags: record.flags,
            alpha_cutoff: record.alpha_cutoff,
            ..metallic_roughness_record(&Material::lambertian(Vec3::ZERO))
        },
    }
}

fn metallic_roughness_record(material: &Material) -> MaterialRecord {
    let ior = if material.ior == 0.0 { INFINITE_IOR } else { material.ior };
    let ior = within(ior, 1.0, INFINITE_IOR);
    MaterialRecord {
        base_color: material.base_color.map(fraction),
        flags: flags(material),
        slots: 0,
        metallic: fraction(material.metallic),
        roughness: fraction(material.roughness),
        specular_color: material.specular_color.map(positive),
        specular: fraction(material.specular),
        emission: material.emission().map(positive),
        ior,
        alpha_cutoff: match material.alpha_mode {
            AlphaMode::Mask { cutoff } => positive(cutoff),
            _ => 0.0,
        },
        normal_scale: signed(material.normal_scale),
        occlusion_strength: fraction(material.occlusion_strength),
        transmission: fraction(material.transmission),
        absorption: absorption(material),
        dispersion: if ior < INFINITE_IOR { positive(material.dispersion) } else { 0.0 },
        diffuse_transmission_color: material.diffuse_transmission_color.map(fraction),
        diffuse_transmission: fraction(material.diffuse_transmission),
        sheen_color: material.sheen_color.map(fraction),
        sheen_roughness: fraction(material.sheen_roughness),
        iridescence: fraction(material.iridescence),
        iridescence_ior: within(material.iridescence_ior, 1.0, INFINITE_IOR),
        iridescence_thickness_min: positive(material.iridescence_thickness_min),
        iridescence_thickness_max: positive(material.iridescence_thickness_max),
        clearcoat: fraction(material.clearcoat),
        clearcoat_roughness: fraction(material.clearcoat_roughness),
        clearcoat_normal_scale: signed(material.clearcoat_normal_scale),
        anisotropy: fraction(material.anisotropy),
        anisotropy_axis: Vec2::from_angle(signed(material.anisotropy_rotation)),
        thickness: positive(material.thickness),
        padding: 0.0,
        attenuation_color: material.attenuation_color.map(fraction),
        attenuation_distance: positive(material.attenuation_distance),
    }
}

/// Beer's coefficient per metre, from `KHR_materials_volume`. A distance of 0 is not valid glTF;
/// exporters write it to mean that there is none.
fn absorption(material: &Material) -> Vec3 {
    if !(material.is_solid() && material.attenuation_distance > 0.0) {
        return Vec3::ZERO;
    }
    let optical_depth = |left: f32| -within(left, f32::MIN_POSITIVE, 1.0).ln();
    material
        .attenuation_color
        .map(|left| positive(optical_depth(left) / material.attenuation_distance))
}

/// Like `clamp`, but NaN becomes the value in range that is nearest to 0.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }.clamp(least, most)
}

fn fraction(value: f32) -> f32 {
    within(value, 0.0, 1.0)
}

fn positive(value: f32) -> f32 {
    within(value, 0.0, MAX_FACTOR)
}

fn signed(value: f32) -> f32 {
    within(value, -MAX_FACTOR, MAX_FACTOR)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glass(attenuation_color: Vec3, attenuation_distance: f32) -> Material {
        let clear = Material { transmission: 1.0, thickness: 1.0, ..Material::default() };
        Material { attenuation_color, attenuation_distance, ..clear }
    }

    #[test]
    fn absorption_leaves_the_attenuation_color_at_its_distance() {
        let color = Vec3::new(1.0, 0.25, 0.0);
        let absorption = material_record(&glass(color, 2.0)).absorption;
        assert!(absorption.is_finite());
        assert!((-2.0 * absorption).exp().abs_diff_eq(color, 1e-6));
    }

    #[test]
    fn a_volume_without_a_distance_absorbs_nothing() {
        for distance in [f32::INFINITY, 0.0, f32::NAN] {
            assert_eq!(material_record(&glass(Vec3::ZERO, distance)).absorption, Vec3::ZERO);
        }
    }

    #[test]
    fn values_out_of_range_are_brought_into_it() {
        let wild = Material { roughness: f32::NAN, metallic: 7.0, ior: 0.5, ..Material::default() };
        let record = material_record(&wild);
        assert_eq!((record.roughness, record.metallic, record.ior), (0.0, 1.0, 1.0));
    }
}
