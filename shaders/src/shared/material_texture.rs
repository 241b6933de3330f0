//! Images, and the textures through which materials read them.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::{ShaderStruct, shader_constants};

/// Where an image's texels are.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct ImageRecord {
    /// The device address of RGBA8 texels, in rows from the top.
    pub address: u64,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
}

shader_constants! {
    ImageRecord {
        /// Every other copy across the image is mirrored.
        SAMPLER_MIRROR_U: u32 = 1;
        /// The left and right edges go on.
        SAMPLER_CLAMP_U: u32 = 2;
        /// Every other copy down the image is mirrored.
        SAMPLER_MIRROR_V: u32 = 4;
        /// The top and bottom edges go on.
        SAMPLER_CLAMP_V: u32 = 8;
        /// Texels are not blended.
        SAMPLER_NEAREST: u32 = 16;
    }
}

/// The texture in one slot of one material, at index `material * SLOT_COUNT + slot`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct TextureRecord {
    /// The texels.
    pub image: ImageRecord,
    /// Where a step in the mesh's u leads in the image.
    pub u_axis: Vec2,
    /// Where a step in the mesh's v leads in the image.
    pub v_axis: Vec2,
    /// Where the mesh's origin lies in the image.
    pub offset: Vec2,
    /// A set of `SAMPLER_` bits.
    pub sampling: u32,
    /// Which of the mesh's UV sets is read.
    pub uv_set: u32,
}

shader_constants! {
    TextureRecord {
        /// glTF's `baseColorTexture`.
        SLOT_BASE_COLOR: u32 = 0;
        /// glTF's `metallicRoughnessTexture`.
        SLOT_METALLIC_ROUGHNESS: u32 = 1;
        /// glTF's `specularGlossinessTexture`.
        SLOT_SPECULAR_GLOSSINESS: u32 = 2;
        /// glTF's `normalTexture`.
        SLOT_NORMAL: u32 = 3;
        /// glTF's `occlusionTexture`.
        SLOT_OCCLUSION: u32 = 4;
        /// glTF's `emissiveTexture`.
        SLOT_EMISSIVE: u32 = 5;
        /// glTF's `specularTexture`.
        SLOT_SPECULAR: u32 = 6;
        /// glTF's `specularColorTexture`.
        SLOT_SPECULAR_COLOR: u32 = 7;
        /// glTF's `transmissionTexture`.
        SLOT_TRANSMISSION: u32 = 8;
        /// glTF's `diffuseTransmissionTexture`.
        SLOT_DIFFUSE_TRANSMISSION: u32 = 9;
        /// glTF's `diffuseTransmissionColorTexture`.
        SLOT_DIFFUSE_TRANSMISSION_COLOR: u32 = 10;
        /// glTF's `clearcoatTexture`.
        SLOT_CLEARCOAT: u32 = 11;
        /// glTF's `clearcoatRoughnessTexture`.
        SLOT_CLEARCOAT_ROUGHNESS: u32 = 12;
        /// glTF's `clearcoatNormalTexture`.
        SLOT_CLEARCOAT_NORMAL: u32 = 13;
        /// glTF's `sheenColorTexture`.
        SLOT_SHEEN_COLOR: u32 = 14;
        /// glTF's `sheenRoughnessTexture`.
        SLOT_SHEEN_ROUGHNESS: u32 = 15;
        /// glTF's `anisotropyTexture`.
        SLOT_ANISOTROPY: u32 = 16;
        /// glTF's `iridescenceTexture`.
        SLOT_IRIDESCENCE: u32 = 17;
        /// glTF's `iridescenceThicknessTexture`.
        SLOT_IRIDESCENCE_THICKNESS: u32 = 18;
        /// How many slots a material has.
        SLOT_COUNT: u32 = 19;
    }
}
