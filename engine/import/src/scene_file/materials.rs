//! `[[material]]` and a model's `material`: changes to materials.

use alhazen_scene::{AlphaMode, InvalidSetting, Material, Name, Subdivide, Workflow};
use bevy_ecs::prelude::*;
use serde::Deserialize;
use wildmatch::WildMatch;

use super::shaders::{self, Params};
use super::source::{Place, SceneFileError, nearest};
use super::values::{Amount, Angle, Color, Distance, Ior, Reflectance, Share};

/// Makes a million triangles of each one.
const MAX_SUBDIVISIONS: u32 = 10;

/// Declares the entry, with a key for each listed field of [`Material`].
macro_rules! entry_with_factors {
    ($($factor:ident: $value:ty,)*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct MaterialEntry {
            r#match: Option<String>,
            shader: Option<String>,
            #[serde(default)]
            params: Params,
            subdivide: Option<u32>,
            base_color: Option<Reflectance>,
            alpha: Option<Share>,
            double_sided: Option<bool>,
            unlit: Option<bool>,
            $($factor: Option<$value>,)*
        }

        impl MaterialEntry {
            fn set_factors(&self, material: &mut Material) {
                $(material.$factor = self.$factor.map_or(material.$factor, |value| value.0);)*
            }
        }
    };
}

entry_with_factors! {
    metallic: Share,
    roughness: Share,
    normal_scale: Amount,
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
    /// Changes every material whose name the entry's pattern matches.
    pub fn apply_to_matches(&self, world: &mut World, place: &Place) -> Result<(), SceneFileError> {
        let Some(pattern) = &self.r#match else {
            return Err(place.error("a [[material]] needs `match`, a name; \"*\" matches all"));
        };
        let mut materials = world.query_filtered::<(Entity, &Name), With<Material>>();
        let named: Vec<_> = materials.iter(world).collect();
        let glob = WildMatch::new(pattern);
        let matches = named.iter().filter(|(_, name)| glob.matches(name));
        let matches: Vec<Entity> = matches.map(|&(entity, _)| entity).collect();
        if matches.is_empty() {
            let hint = match nearest(pattern, named.iter().map(|(_, name)| name.as_str())) {
                Some(name) => format!("did you mean {name:?}?"),
                None => "`alhazen info` lists their names".into(),
            };
            tracing::warn!(
                "{}",
                place.key("match").error(format!("{pattern:?} matches no material; {hint}"))
            );
        }
        self.apply(world, &matches, place)
    }

    /// Changes what the entry names, and leaves the rest of each material as it is.
    pub fn apply(
        &self,
        world: &mut World,
        materials: &[Entity],
        place: &Place,
    ) -> Result<(), SceneFileError> {
        InvalidSetting::unless_in("subdivide", self.subdivide, 0..=MAX_SUBDIVISIONS)
            .map_err(|invalid| place.invalid(invalid))?;
        let shader = shaders::load_optional(world, self.shader.as_deref(), &self.params, place)?;
        for &entity in materials {
            let mut entity = world.entity_mut(entity);
            if let Some(mut material) = entity.get_mut::<Material>() {
                self.edit(&mut material);
            }
            if let Some(shader) = &shader {
                entity.insert(shader.clone());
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
        if let Some(Share(alpha)) = self.alpha {
            material.base_color.w = alpha;
            if alpha < 1.0 && material.alpha_mode == AlphaMode::Opaque {
                material.alpha_mode = AlphaMode::Blend;
            }
        }
        material.double_sided = self.double_sided.unwrap_or(material.double_sided);
        match (self.unlit, material.workflow) {
            (Some(true), _) => material.workflow = Workflow::Unlit,
            (Some(false), Workflow::Unlit) => material.workflow = Workflow::MetallicRoughness,
            _ => {}
        }
        // The other workflow would ignore these two.
        let asks_for_core = self.metallic.is_some() || self.roughness.is_some();
        if asks_for_core && matches!(material.workflow, Workflow::SpecularGlossiness { .. }) {
            material.workflow = Workflow::MetallicRoughness;
            material.metallic = self.metallic.map_or(0.0, |metallic| metallic.0);
        }
    }
}
