//! What the scene's materials use, so that the kernels can leave out the rest.

use std::collections::BTreeSet;

use alhazen_scene::Texture;
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{self, MaterialRecord};

use super::textures;

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = $flag:literal,)*) => {
        /// A part of the material model that is compiled only where it is needed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature {
            $($(#[$doc])* $name,)*
        }

        impl Feature {
            /// Every feature, with the flag that the kernels test.
            pub const ALL: &[(Self, &str)] = &[$((Self::$name, $flag),)*];
        }
    };
}

features! {
    /// Metal, or a dielectric's highlight. Without it the BSDF's base is Lambertian.
    Specular = "HAS_SPECULAR",
    /// `KHR_materials_clearcoat`.
    Clearcoat = "HAS_CLEARCOAT",
    /// `KHR_materials_sheen`.
    Sheen = "HAS_SHEEN",
    /// `KHR_materials_anisotropy`.
    Anisotropy = "HAS_ANISOTROPY",
    /// `KHR_materials_iridescence`.
    Iridescence = "HAS_IRIDESCENCE",
    /// Transmission of either kind.
    Transmission = "HAS_TRANSMISSION",
    /// `KHR_materials_diffuse_transmission`.
    DiffuseTransmission = "HAS_DIFFUSE_TRANSMISSION",
    /// `KHR_materials_transmission`.
    SpecularTransmission = "HAS_SPECULAR_TRANSMISSION",
    /// Thin walls that blur what is behind them.
    RoughThinWalls = "HAS_ROUGH_THIN_WALLS",
    /// `KHR_materials_volume`.
    Solids = "HAS_SOLIDS",
    /// Rough refraction into a solid.
    RoughSolids = "HAS_ROUGH_SOLIDS",
    /// `KHR_materials_dispersion`.
    Dispersion = "HAS_DISPERSION",
    /// `KHR_materials_unlit`.
    Unlit = "HAS_UNLIT",
    /// Surfaces that emit.
    Emission = "HAS_EMISSION",
    /// Alpha that masks or blends.
    Alpha = "HAS_ALPHA",
    /// Surfaces whose back the camera does not see.
    SingleSided = "HAS_SINGLE_SIDED",
    /// Any texture.
    Textures = "HAS_TEXTURES",
    /// `KHR_texture_transform`.
    TextureTransforms = "HAS_TEXTURE_TRANSFORMS",
    /// Textures on a UV set other than the first.
    SeveralUvSets = "HAS_SEVERAL_UV_SETS",
}

impl Feature {
    /// The features whose code this one builds on.
    fn prerequisites(self) -> &'static [Self] {
        match self {
            Self::Anisotropy | Self::Iridescence => &[Self::Specular],
            Self::DiffuseTransmission | Self::Solids => &[Self::Transmission],
            Self::SpecularTransmission => &[Self::Transmission, Self::Specular],
            Self::RoughThinWalls => &[Self::SpecularTransmission],
            Self::RoughSolids => &[Self::SpecularTransmission, Self::Solids],
            Self::Dispersion => &[Self::Solids],
            _ => &[],
        }
    }
}

/// It only grows, so a value that is animated through zero compiles the kernels once.
#[derive(Default)]
pub(super) struct FeatureSet {
    features: BTreeSet<Feature>,
    texture_slots: u32,
    sampler_modes: u32,
}

impl FeatureSet {
    pub fn contains(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn insert(&mut self, feature: Feature) {
        self.features.insert(feature);
        feature.prerequisites().iter().for_each(|&needed| self.insert(needed));
    }

    pub fn include_material(&mut self, record: &MaterialRecord) {
        let has = |flags| record.flags & flags != 0;
        let refracts = record.transmission > 0.0;
        // A glossiness texture is the one that can make a surface rougher than its factor.
        let rough = record.roughness > 0.0
            || record.anisotropy > 0.0
            || record.slots & 1 << shared::SLOT_SPECULAR_GLOSSINESS != 0;
        self.insert_where([
            (Feature::Specular, record.metallic > 0.0 || record.specular > 0.0),
            (Feature::Clearcoat, record.clearcoat > 0.0),
            (Feature::Sheen, record.sheen_color.max_element() > 0.0),
            (Feature::Anisotropy, record.anisotropy > 0.0),
            (Feature::Iridescence, record.iridescence > 0.0),
            (Feature::DiffuseTransmission, record.diffuse_transmission > 0.0),
            (Feature::SpecularTransmission, refracts),
            (Feature::RoughThinWalls, refracts && rough && !has(shared::MATERIAL_SOLID)),
            (Feature::Solids, has(shared::MATERIAL_SOLID)),
            (Feature::RoughSolids, refracts && rough && has(shared::MATERIAL_SOLID)),
            (Feature::Dispersion, record.dispersion > 0.0 && has(shared::MATERIAL_SOLID)),
            (Feature::Unlit, has(shared::MATERIAL_UNLIT)),
            (Feature::Emission, has(shared::MATERIAL_EMITS)),
            (Feature::Alpha, has(shared::MATERIAL_ALPHA)),
            (Feature::SingleSided, !has(shared::MATERIAL_DOUBLE_SIDED | shared::MATERIAL_SOLID)),
        ]);
    }

    pub fn include_texture(&mut self, slot: u32, texture: &Texture) {
        self.texture_slots |= 1 << slot;
        self.sampler_modes |= textures::sampling(texture.sampler);
        self.insert_where([
            (Feature::Textures, true),
            (Feature::TextureTransforms, textures::is_transformed(texture)),
            (Feature::SeveralUvSets, texture.uv_set != 0),
        ]);
    }

    pub fn define(&self, defines: &mut Defines) {
        for &(feature, flag) in Feature::ALL {
            defines.flag(flag, self.contains(feature));
        }
        defines.number("TEXTURE_SLOTS", self.texture_slots);
        defines.number("SAMPLER_MODES", self.sampler_modes);
    }

    fn insert_where(&mut self, uses: impl IntoIterator<Item = (Feature, bool)>) {
        uses.into_iter().filter(|&(_, used)| used).for_each(|(feature, _)| self.insert(feature));
    }
}

#[cfg(test)]
mod tests {
    use alhazen_scene::Material;
    use glam::Vec3;

    use super::*;
    use crate::materials::record::material_record;

    fn features_of(material: Material) -> Vec<Feature> {
        let mut set = FeatureSet::default();
        set.include_material(&material_record(&Material { double_sided: true, ..material }));
        set.features.into_iter().collect()
    }

    #[test]
    fn a_material_asks_only_for_what_it_uses() {
        use Feature::*;
        assert_eq!(features_of(Material::lambertian(Vec3::ONE)), []);
        assert_eq!(features_of(Material::plastic(Vec3::ONE, 0.5)), [Specular]);
        let pane = Material { transmission: 1.0, ..Material::plastic(Vec3::ONE, 0.0) };
        assert_eq!(features_of(pane), [Specular, Transmission, SpecularTransmission]);
    }
}
