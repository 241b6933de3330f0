//! Turns a material's textures into the records that the kernels read.

use alhazen_scene::{Sampler, Texture, TextureSlot, Wrap};
use alhazen_shaders::shared::{self, ImageRecord, TextureRecord};
use glam::{Mat2, Vec2};

pub(super) fn texture_record(texture: &Texture, image: ImageRecord) -> TextureRecord {
    // v points down the image, so a counter-clockwise turn has a negative angle.
    let linear = Mat2::from_scale_angle(texture.scale, -texture.rotation);
    TextureRecord {
        image,
        u_axis: linear.x_axis,
        v_axis: linear.y_axis,
        offset: texture.offset,
        sampling: sampling(texture.sampler),
        uv_set: texture.uv_set,
    }
}

pub(super) fn is_transformed(texture: &Texture) -> bool {
    texture.offset != Vec2::ZERO || texture.rotation != 0.0 || texture.scale != Vec2::ONE
}

/// The sampler as a set of `SAMPLER_` bits.
pub(super) fn sampling(sampler: Sampler) -> u32 {
    let wrap_bits = |wrap, mirror, clamp| match wrap {
        Wrap::Repeat => 0,
        Wrap::Mirror => mirror,
        Wrap::Clamp => clamp,
    };
    wrap_bits(sampler.wrap_u, shared::SAMPLER_MIRROR_U, shared::SAMPLER_CLAMP_U)
        | wrap_bits(sampler.wrap_v, shared::SAMPLER_MIRROR_V, shared::SAMPLER_CLAMP_V)
        | if sampler.nearest { shared::SAMPLER_NEAREST } else { 0 }
}

pub(super) fn slot_index(slot: TextureSlot) -> u32 {
    match slot {
        TextureSlot::BaseColor => shared::SLOT_BASE_COLOR,
        TextureSlot::MetallicRoughness => shared::SLOT_METALLIC_ROUGHNESS,
        TextureSlot::SpecularGlossiness => shared::SLOT_SPECULAR_GLOSSINESS,
        TextureSlot::Normal => shared::SLOT_NORMAL,
        TextureSlot::Occlusion => shared::SLOT_OCCLUSION,
        TextureSlot::Emissive => shared::SLOT_EMISSIVE,
        TextureSlot::Specular => shared::SLOT_SPECULAR,
        TextureSlot::SpecularColor => shared::SLOT_SPECULAR_COLOR,
        TextureSlot::Transmission => shared::SLOT_TRANSMISSION,
        TextureSlot::DiffuseTransmission => shared::SLOT_DIFFUSE_TRANSMISSION,
        TextureSlot::DiffuseTransmissionColor => shared::SLOT_DIFFUSE_TRANSMISSION_COLOR,
        TextureSlot::Clearcoat => shared::SLOT_CLEARCOAT,
        TextureSlot::ClearcoatRoughness => shared::SLOT_CLEARCOAT_ROUGHNESS,
        TextureSlot::ClearcoatNormal => shared::SLOT_CLEARCOAT_NORMAL,
        TextureSlot::SheenColor => shared::SLOT_SHEEN_COLOR,
        TextureSlot::SheenRoughness => shared::SLOT_SHEEN_ROUGHNESS,
        TextureSlot::Anisotropy => shared::SLOT_ANISOTROPY,
        TextureSlot::Iridescence => shared::SLOT_IRIDESCENCE,
        TextureSlot::IridescenceThickness => shared::SLOT_IRIDESCENCE_THICKNESS,
    }
}
