//! A material as the kernels read it, and the tables of its BSDF.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::{ShaderStruct, shader_constants};

/// A material's factors, in range and converted to the metallic-roughness model. Fields that are
/// read together share a row of 16 bytes, since a kernel fetches only the rows that it reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
#[expect(missing_docs, reason = "the other fields are those of alhazen_scene::Material")]
pub struct MaterialRecord {
    pub base_color: Vec4,

    /// A set of `MATERIAL_` bits.
    pub flags: u32,
    /// A bit for each `SLOT_` that has a texture.
    pub slots: u32,
    pub metallic: f32,
    pub roughness: f32,

    pub specular_color: Vec3,
    pub specular: f32,

    /// Radiance.
    pub emission: Vec3,
    pub ior: f32,

    pub alpha_cutoff: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub transmission: f32,

    /// Per metre.
    pub absorption: Vec3,
    pub dispersion: f32,

    pub diffuse_transmission_color: Vec3,
    pub diffuse_transmission: f32,

    pub sheen_color: Vec3,
    pub sheen_roughness: f32,

    pub iridescence: f32,
    pub iridescence_ior: f32,
    pub iridescence_thickness_min: f32,
    pub iridescence_thickness_max: f32,

    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    pub anisotropy: f32,

    /// The cosine and sine of the anisotropy's rotation.
    pub anisotropy_axis: Vec2,
    pub thickness: f32,
    /// Fills the row.
    pub padding: f32,

    /// For shaders to read; rays use `absorption`.
    pub attenuation_color: Vec3,
    pub attenuation_distance: f32,
}

shader_constants! {
    MaterialRecord {
        /// The back is seen by the camera and emits.
        MATERIAL_DOUBLE_SIDED: u32 = 1;
        /// Alpha masks or blends.
        MATERIAL_ALPHA: u32 = 2;
        /// Alpha masks.
        MATERIAL_MASK: u32 = 4;
        /// The mesh bounds a medium that light can enter.
        MATERIAL_SOLID: u32 = 8;
        /// Light passes through, other than by alpha.
        MATERIAL_TRANSMITS: u32 = 16;
        /// The base colour is shown as it is.
        MATERIAL_UNLIT: u32 = 32;
        /// The surface is a light.
        MATERIAL_EMITS: u32 = 64;
    }
}

/// One cell of a table of albedos, complete for bilinear interpolation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct AlbedoCell {
    /// Row by row, each two 16-bit fractions of [`ALBEDO_RANGE`].
    pub corners: [u32; 4],
}

shader_constants! {
    AlbedoCell {
        /// The largest value in a table. The sheen lobe's albedo exceeds 1 at grazing angles.
        ALBEDO_RANGE: f32 = 4.0;
        /// The first cell of the table of GGX reflection.
        GGX_TABLE: u32 = 0;
        /// Cells along its side.
        GGX_TABLE_SIZE: u32 = 32;
        /// The first cell of the sheen's table.
        SHEEN_TABLE: u32 = GGX_TABLE + GGX_TABLE_SIZE.pow(2);
        /// Cells along its side.
        SHEEN_TABLE_SIZE: u32 = 48;
        /// The first cell of the table of anisotropic GGX reflection.
        ANISOTROPIC_TABLE: u32 = SHEEN_TABLE + SHEEN_TABLE_SIZE.pow(2);
        /// Cells along the side of each of its slices.
        ANISOTROPIC_TABLE_SIZE: u32 = 12;
        /// Its slices for one azimuth, evenly spaced in anisotropy.
        ANISOTROPIC_TABLE_STRENGTHS: u32 = 9;
        /// Its azimuths, evenly spaced in the square root of their cosine.
        ANISOTROPIC_TABLE_AZIMUTHS: u32 = 6;
    }
}
