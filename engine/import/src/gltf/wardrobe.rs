//! The entities of images and materials, and which of them a mesh wears in each variant.

use std::collections::BTreeMap;
use std::sync::Arc;

use alhazen_scene::{Material, Name, Texture, TextureSlot, Variants, Workflow};
use bevy_ecs::prelude::*;
use glam::Vec4;

use super::asset::Asset;
use super::fault::{Result, Within, find};
use super::files::is_data;
use super::material::MaterialSource;
use super::primitive::Primitive;
use super::schema::name_or_number;
use super::spawner::Spawner;
use super::texture::Textures;
use super::topology::Shape;

/// A material of the file, or with `None` the default one, and whether it is that one's unlit twin.
type Key = (Option<usize>, bool);

pub struct Wardrobe {
    /// The default material and the unlit twins are made when something first wears them.
    materials: BTreeMap<Key, Entity>,
    variant_names: Vec<String>,
}

impl Wardrobe {
    pub fn spawn(
        spawner: &mut Spawner,
        asset: &Asset,
        sources: Vec<MaterialSource>,
        decoded: Textures,
    ) -> Self {
        let mut images = BTreeMap::new();
        for (index, image) in decoded.images {
            let json = &asset.json.images[index];
            let name = json.name.as_deref().or(json.uri.as_deref().filter(|uri| !is_data(uri)));
            images.insert(
                index,
                spawner.spawn((image, Name::new(name_or_number("image", index, name)))).id(),
            );
        }
        let mut materials = BTreeMap::new();
        for (index, MaterialSource { mut material, textures, .. }) in
            sources.into_iter().enumerate()
        {
            let complete = |&(slot, texture): &(TextureSlot, usize)| {
                let &(image, sampler) = decoded.textures.get(&texture)?;
                Some((slot, Texture { image: images[&image], sampler, ..material.textures[&slot] }))
            };
            let textures: BTreeMap<_, _> = textures.iter().filter_map(complete).collect();
            // The factor of an emissive texture is mostly white: alone, it would set all aglow.
            let lost =
                |slot| material.textures.contains_key(&slot) && !textures.contains_key(&slot);
            if lost(TextureSlot::Emissive) {
                material.emissive_strength = 0.0;
            }
            material.textures = textures;
            let name =
                name_or_number("material", index, asset.json.materials[index]["name"].as_str());
            materials.insert((Some(index), false), spawner.spawn((material, Name::new(name))).id());
        }
        Self { materials, variant_names: asset.json.variant_names() }
    }

    /// The file's materials in order, then those that were made for it.
    pub fn entities(&self) -> Vec<Entity> {
        let mut all = Vec::from_iter(&self.materials);
        all.sort_by_key(|&(&(index, unlit), _)| (unlit, index.is_none()));
        all.into_iter().map(|(_, &entity)| entity).collect()
    }

    /// The entities that stand for a material of the file.
    pub fn entities_of(&self, index: usize) -> Vec<Entity> {
        let twins = self.materials.range((Some(index), false)..=(Some(index), true));
        twins.map(|(_, &entity)| entity).collect()
    }

    /// The materials of a mesh's drawn `primitives`, as stored and in each variant that changes one.
    pub fn dress(
        &mut self,
        spawner: &mut Spawner,
        asset: &Asset,
        mesh: usize,
        primitives: &[Primitive],
    ) -> Result<Variants> {
        let json = |primitive: &Primitive| &asset.json.meshes[mesh].primitives[primitive.index];
        let stored: Arc<[Entity]> =
            primitives.iter().map(|each| self.wear(spawner, each, json(each).material)).collect();
        let mut named = BTreeMap::<String, Arc<[Entity]>>::new();
        for (part, primitive) in primitives.iter().enumerate() {
            for mapping in &json(primitive).extensions.variants.mappings {
                let material = self.wear(spawner, primitive, Some(mapping.material));
                for &variant in &mapping.variants {
                    let name = find("variant", &self.variant_names, variant)
                        .within(|| asset.json.primitive_label(mesh, primitive.index))?;
                    if !named.contains_key(name) {
                        asset.budget.spend(stored.len(), size_of::<Entity>())?;
                    }
                    Arc::make_mut(named.entry(name.clone()).or_insert_with(|| stored.clone()))
                        [part] = material;
                }
            }
        }
        Ok(Variants { stored, named: named.into() })
    }

    fn wear(
        &mut self,
        spawner: &mut Spawner,
        primitive: &Primitive,
        index: Option<usize>,
    ) -> Entity {
        let default = || spawner.spawn((Material::default(), Name::new("default material"))).id();
        let lit = *self.materials.entry((index, false)).or_insert_with(default);
        if primitive.shape == Shape::Triangles || primitive.rest.part.normals.is_some() {
            return lit;
        }
        *self.materials.entry((index, true)).or_insert_with(|| {
            let (material, name) = spawner.world.entity(lit).components::<(&Material, &Name)>();
            let twin = (unlit_twin(material), name.clone());
            spawner.spawn(twin).id()
        })
    }
}

/// For points and lines without normals, the specification recommends the sum of base colour and
/// emission, unlit.
fn unlit_twin(material: &Material) -> Material {
    let mut twin = Material { workflow: Workflow::Unlit, ..material.clone() };
    if !material.textures.contains_key(&TextureSlot::Emissive) {
        twin.base_color = (twin.base_color + material.emission().extend(0.0)).min(Vec4::ONE);
    }
    twin.textures.retain(|&slot, _| slot == TextureSlot::BaseColor);
    twin
}
