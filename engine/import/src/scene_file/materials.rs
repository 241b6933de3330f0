//! `[[material]]` and a model's `material`: changes to materials.

use alhazen_scene::{AlphaMode, InvalidSetting, Material, Shader, Subdivide, Workflow};
use bevy_ecs::prelude::*;
use glam::Vec3;
use serde::Deserialize;
use toml::Value;

use super::selector::Selector;
use super::shaders::{self, Params};
use super::source::{Place, SceneFileError};
use super::values::{Amount, Angle, Color, Distance, Ior, Reflectance, Share, Spell};

/// Makes a million triangles of each one.
const MAX_SUBDIVISIONS: u32 = 10;

/// As a `shader`, it takes away the one that an earlier entry gave.
pub(super) const NO_SHADER: &str = "none";

/// glTF's default.
const ALPHA_CUTOFF: f32 = 0.5;

/// Declares the entry, with a key for each listed field of [`Material`].
macro_rules! entry_with_factors {
    ($($factor:ident: $value:ident,)*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct MaterialEntry {
            r#match: Option<String>,
            index: Option<usize>,
            shader: Option<String>,
            #[serde(default)]
            params: Params,
            subdivide: Option<u32>,
            base_color: Option<Reflectance>,
            alpha: Option<Share>,
            alpha_mode: Option<Coverage>,
            alpha_cutoff: Option<Amount>,
            glossiness: Option<Share>,
            glossy_specular: Option<Reflectance>,
            double_sided: Option<bool>,
            unlit: Option<bool>,
            $($factor: Option<$value>,)*
        }

        impl MaterialEntry {
            fn set_factors(&self, material: &mut Material) {
                $(material.$factor = self.$factor.map_or(material.$factor, |value| value.0);)*
            }
        }

        fn spell_factors(material: &Material) -> Vec<(&'static str, Value)> {
            vec![$((stringify!($factor), $value(material.$factor).spell()),)*]
        }
    };
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Coverage {
    Opaque,
    Mask,
    Blend,
}

entry_with_factors! {
    metallic: Share,
    roughness: Share,
    normal_scale: Amount,
    occlusion_strength: Share,
    emissive: Color,
    emissive_strength: Amount,
    ior: Ior,
    specular: Share,
    specular_color: Color,
    transmission: Share,
    thickness: Amount,
    attenuation_color: Reflectance,
    attenuation_distance: Distance,
    dispersion: Amount,
    diffuse_transmission: Share,
    diffuse_transmission_color: Reflectance,
    clearcoat: Share,
    clearcoat_roughness: Share,
    clearcoat_normal_scale: Amount,
    sheen_color: Reflectance,
    sheen_roughness: Share,
    anisotropy: Share,
    anisotropy_rotation: Angle,
    iridescence: Share,
    iridescence_ior: Ior,
    iridescence_thickness_min: Amount,
    iridescence_thickness_max: Amount,
}

impl MaterialEntry {
    /// Whether it says which materials it is for.
    pub fn selects(&self) -> bool {
        self.r#match.is_some() || self.index.is_some()
    }

    /// Changes what the entry names in the materials that it picks, and leaves the rest as it is.
    pub fn apply_to_matches(
        &self,
        world: &mut World,
        among: &[Entity],
        place: &Place,
    ) -> Result<(), SceneFileError> {
        InvalidSetting::unless_in("subdivide", self.subdivide, 0..=MAX_SUBDIVISIONS)
            .map_err(|invalid| place.invalid(invalid))?;
        let named = self.shader.as_deref().filter(|&name| name != NO_SHADER);
        let shader = shaders::load_optional(world, named, &self.params, place)?;
        let selector = Selector { pattern: self.r#match.as_deref(), index: self.index };
        for entity in selector.pick(world, among, "material", place) {
            let mut entity = world.entity_mut(entity);
            if let Some(mut material) = entity.get_mut::<Material>() {
                self.edit(&mut material);
            }
            if let Some(shader) = &shader {
                entity.insert(shader.clone());
            } else if self.shader.is_some() {
                entity.remove::<Shader>();
            }
            if let Some(levels) = self.subdivide {
                entity.insert(Subdivide(levels));
            }
        }
        Ok(())
    }

    fn edit(&self, material: &mut Material) {
        self.set_factors(material);
        if let Some(Reflectance(rgb)) = self.base_color {
            material.base_color = rgb.extend(material.base_color.w);
        }
        material.base_color.w = self.alpha.map_or(material.base_color.w, |alpha| alpha.0);
        material.alpha_mode = self.alpha_mode(material.alpha_mode);
        material.double_sided = self.double_sided.unwrap_or(material.double_sided);
        let had_gloss = matches!(material.workflow, Workflow::SpecularGlossiness { .. });
        material.workflow = self.workflow(material.workflow);
        if had_gloss && material.workflow == Workflow::MetallicRoughness {
            material.metallic = self.metallic.map_or(0.0, |metallic| metallic.0);
        }
    }

    fn alpha_mode(&self, present: AlphaMode) -> AlphaMode {
        let fades = self.alpha.is_some_and(|alpha| alpha.0 < 1.0);
        match (self.alpha_mode, self.alpha_cutoff, present) {
            (Some(Coverage::Opaque), ..) => AlphaMode::Opaque,
            (Some(Coverage::Blend), ..) => AlphaMode::Blend,
            (_, Some(Amount(cutoff)), _) | (.., AlphaMode::Mask { cutoff }) => {
                AlphaMode::Mask { cutoff }
            }
            (Some(Coverage::Mask), ..) => AlphaMode::Mask { cutoff: ALPHA_CUTOFF },
            (None, ..) if fades => AlphaMode::Blend,
            (None, ..) => present,
        }
    }

    /// A key that only one workflow reads asks for that workflow.
    fn workflow(&self, present: Workflow) -> Workflow {
        let asks_for_core = self.metallic.is_some() || self.roughness.is_some();
        let asks_for_gloss = self.glossiness.is_some() || self.glossy_specular.is_some();
        let glossy = |specular, glossiness| Workflow::SpecularGlossiness {
            specular: self.glossy_specular.map_or(specular, |given| given.0),
            glossiness: self.glossiness.map_or(glossiness, |given| given.0),
        };
        match (self.unlit, present) {
            (Some(true), _) | (None, Workflow::Unlit) => Workflow::Unlit,
            (_, Workflow::SpecularGlossiness { specular, glossiness }) if !asks_for_core => {
                glossy(specular, glossiness)
            }
            _ if asks_for_gloss => glossy(Vec3::ONE, 1.0),
            _ => Workflow::MetallicRoughness,
        }
    }
}

/// The keys that would give any material the values of this one.
pub(super) fn spell(material: &Material) -> Vec<(&'static str, Value)> {
    let mut keys = vec![("base_color", Reflectance(material.base_color.truncate()).spell())];
    keys.extend(spell_factors(material));
    keys.push(("alpha", Share(material.base_color.w).spell()));
    match material.alpha_mode {
        AlphaMode::Opaque => keys.push(("alpha_mode", "opaque".into())),
        AlphaMode::Blend => keys.push(("alpha_mode", "blend".into())),
        AlphaMode::Mask { cutoff } => {
            keys.extend([("alpha_mode", "mask".into()), ("alpha_cutoff", Amount(cutoff).spell())]);
        }
    }
    keys.push(("double_sided", material.double_sided.into()));
    keys.push(("unlit", (material.workflow == Workflow::Unlit).into()));
    if let Workflow::SpecularGlossiness { specular, glossiness } = material.workflow {
        keys.retain(|(key, _)| !["metallic", "roughness"].contains(key));
        keys.push(("glossiness", Share(glossiness).spell()));
        keys.push(("glossy_specular", Reflectance(specular).spell()));
    }
    keys
}
