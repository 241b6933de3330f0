//! The glTF material, with its extensions.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec4};

use crate::Texture;

/// A material. Fields mean what glTF and its `KHR_materials_*` extensions say, and have their
/// defaults. Colours are linear.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Material {
    /// How the base colour and its neighbours are to be read.
    pub workflow: Workflow,
    /// RGB and alpha; the diffuse colour under [`Workflow::SpecularGlossiness`].
    pub base_color: Vec4,
    /// 0 is a dielectric, 1 a metal.
    pub metallic: f32,
    /// Perceptual roughness: the square root of GGX's alpha.
    pub roughness: f32,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// Whether the back is seen by the camera and emits.
    pub double_sided: bool,
    /// Scales the tilt of the normal map.
    pub normal_scale: f32,
    /// How much the occlusion map counts. Only the classic integrator reads it.
    pub occlusion_strength: f32,
    /// Times `emissive_strength`, the emitted radiance.
    pub emissive: Vec3,
    /// Multiplies `emissive`.
    pub emissive_strength: f32,
    /// The index of refraction.
    pub ior: f32,
    /// Scales a dielectric's specular reflection; 0 leaves a Lambertian surface.
    pub specular: f32,
    /// Tints a dielectric's specular reflection at normal incidence.
    pub specular_color: Vec3,
    /// The share of the base that is glass instead of diffuse.
    pub transmission: f32,
    /// Above 0, the mesh bounds a solid; at 0 it is a thin wall.
    pub thickness: f32,
    /// What is left of white light after `attenuation_distance` inside the solid.
    pub attenuation_color: Vec3,
    /// In metres; infinite for no absorption.
    pub attenuation_distance: f32,
    /// 20 over the Abbe number.
    pub dispersion: f32,
    /// The share of the diffuse light that leaves on the far side.
    pub diffuse_transmission: f32,
    /// The colour of that light.
    pub diffuse_transmission_color: Vec3,
    /// The strength of the clear coat.
    pub clearcoat: f32,
    /// Its roughness.
    pub clearcoat_roughness: f32,
    /// Scales the tilt of its normal map.
    pub clearcoat_normal_scale: f32,
    /// The colour of the sheen; black for none.
    pub sheen_color: Vec3,
    /// Its roughness.
    pub sheen_roughness: f32,
    /// How much rougher the surface is along its tangent.
    pub anisotropy: f32,
    /// Turns that direction, counter-clockwise in radians.
    pub anisotropy_rotation: f32,
    /// The strength of the thin film.
    pub iridescence: f32,
    /// The film's index of refraction.
    pub iridescence_ior: f32,
    /// The film's thickness in nanometres where its texture is 0.
    pub iridescence_thickness_min: f32,
    /// The film's thickness where its texture is 1, or if there is none.
    pub iridescence_thickness_max: f32,
    /// The textures that multiply the factors above.
    pub textures: BTreeMap<TextureSlot, Texture>,
}

/// The shading model of a [`Material`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Workflow {
    /// Core glTF.
    #[default]
    MetallicRoughness,
    /// `KHR_materials_pbrSpecularGlossiness`.
    SpecularGlossiness {
        /// The reflectance at normal incidence.
        specular: Vec3,
        /// One minus the roughness.
        glossiness: f32,
    },
    /// `KHR_materials_unlit`: the base colour is shown as it is.
    Unlit,
}

/// What a [`Material`]'s alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface is absent where alpha is below the cutoff.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// Alpha is the share of rays that meet the surface.
    Blend,
}

/// The places where a [`Material`] takes a texture, under glTF's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the specification defines each")]
pub enum TextureSlot {
    BaseColor,
    MetallicRoughness,
    SpecularGlossiness,
    Normal,
    Occlusion,
    Emissive,
    Specular,
    SpecularColor,
    Transmission,
    DiffuseTransmission,
    DiffuseTransmissionColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Anisotropy,
    Iridescence,
    IridescenceThickness,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            workflow: Workflow::MetallicRoughness,
            base_color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_strength: 1.0,
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Vec3::ONE,
            attenuation_distance: f32::INFINITY,
            dispersion: 0.0,
            diffuse_transmission: 0.0,
            diffuse_transmission_color: Vec3::ONE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness_min: 100.0,
            iridescence_thickness_max: 400.0,
            textures: BTreeMap::new(),
        }
    }
}

impl Material {
    /// A dielectric: paint or plastic.
    pub fn plastic(color: Vec3, roughness: f32) -> Self {
        Self { metallic: 0.0, ..Self::metal(color, roughness) }
    }

    /// A metal that reflects `color` at normal incidence.
    pub fn metal(color: Vec3, roughness: f32) -> Self {
        Self { base_color: color.extend(1.0), roughness, ..Self::default() }
    }

    /// A surface that only scatters diffusely.
    pub fn lambertian(albedo: Vec3) -> Self {
        Self { specular: 0.0, ..Self::plastic(albedo, 1.0) }
    }

    /// A black surface that emits `radiance` from its front.
    pub fn emitter(radiance: Vec3) -> Self {
        Self { emissive: radiance, ..Self::lambertian(Vec3::ZERO) }
    }

    /// Whether light passes through the surface, other than by alpha.
    pub fn transmits(&self) -> bool {
        self.workflow != Workflow::Unlit
            && (self.transmission > 0.0 || self.diffuse_transmission > 0.0)
    }

    /// Whether the mesh is the boundary of a medium that light can enter.
    pub fn is_solid(&self) -> bool {
        self.transmits() && self.thickness > 0.0
    }

    /// The emitted radiance, before the emissive texture.
    pub fn emission(&self) -> Vec3 {
        match self.workflow {
            Workflow::Unlit => Vec3::ZERO,
            _ => self.emissive * self.emissive_strength,
        }
    }
}
