//! What models are made from. A second use of a file or a shape is an instance of the first.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    Animation, Material, Mesh, MeshInstance, Name, NameOrIndex, ParentFromObject, Variants,
    descendants,
};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use glam::Vec3;

use super::SceneFileOptions;
use super::source::{Place, SceneFileError};
use crate::{GltfOptions, Model, load_gltf};

pub(super) struct Library {
    options: SceneFileOptions,
    shapes: HashMap<Shape, Entity>,
    /// Each with the number of entries that name it.
    models: Vec<(Model, usize)>,
    /// Into `models`, by file and scene.
    indices: HashMap<(PathBuf, Option<NameOrIndex>), usize>,
}

/// What was spawned for one `[[model]]`.
pub(super) struct Spawned {
    /// It carries the entry's transform.
    pub root: Entity,
    pub materials: Vec<Entity>,
    /// Whether the entry's own `material` has the last word on them.
    pub owns_materials: bool,
    /// What `materials` are copies of, if they are copies.
    pub originals: Vec<Entity>,
    /// Which of the library's glTF files it is.
    model: Option<usize>,
}

impl Spawned {
    pub fn new(root: Entity, materials: Vec<Entity>) -> Self {
        Self { root, materials, owns_materials: false, originals: Vec::new(), model: None }
    }
}

impl Library {
    pub fn new(options: SceneFileOptions) -> Self {
        let (shapes, models, indices) = Default::default();
        Self { options, shapes, models, indices }
    }

    pub fn into_models(self) -> Vec<Model> {
        self.models.into_iter().map(|(model, _)| model).collect()
    }

    pub fn gltf(
        &mut self,
        world: &mut World,
        file: &Path,
        scene: Option<&NameOrIndex>,
        place: &Place,
    ) -> Result<Spawned, SceneFileError> {
        let file = place.existing_file(file)?;
        let identity = file.canonicalize().map_err(|error| place.error(error))?;
        let index = *self.indices.entry((identity, scene.cloned())).or_insert(self.models.len());
        let root = if let Some((model, uses)) = self.models.get_mut(index) {
            *uses += 1;
            model.instantiate(world)
        } else {
            let (asset_root, scene) = (self.options.asset_root.clone(), scene.map(|s| s.0.clone()));
            let options = GltfOptions { asset_root, scene, variant: None };
            let model = load_gltf(world, &file, &options).map_err(|error| place.error(error))?;
            self.models.push_mut((model, 1)).0.root
        };
        let materials = self.models[index].0.materials.clone();
        Ok(Spawned { model: Some(index), ..Spawned::new(root, materials) })
    }

    pub fn shape(&mut self, world: &mut World, shape: Shape, name: &str) -> Spawned {
        let generate = || world.spawn(Mesh::from(shape.mesh())).id();
        let mesh = *self.shapes.entry(shape).or_insert_with(generate);
        let grey = Material { double_sided: true, ..Material::plastic(Vec3::splat(0.6), 0.5) };
        let material = world.spawn((Name::new(name.to_owned()), grey)).id();
        let root = world.spawn((Name::new(name.to_owned()), MeshInstance::new(mesh, material)));
        Spawned { owns_materials: true, ..Spawned::new(root.id(), vec![material]) }
    }

    pub fn props(
        &self,
        world: &mut World,
        name: &str,
        place: &Place,
    ) -> Result<Spawned, SceneFileError> {
        type Top = (With<ParentFromObject>, Without<ChildOf>);
        let known = &self.options.props;
        let Some(&(name, spawn)) = known.iter().find(|(known, _)| *known == name) else {
            let names: Vec<_> = known.iter().map(|&(name, _)| name).collect();
            return Err(place.error(format!("there are no props {name:?}, only {names:?}")));
        };
        let earlier: EntityHashSet =
            oldest_first::<Or<(Top, With<Material>)>>(world).into_iter().collect();
        spawn(world);
        let [mut tops, mut materials] =
            [oldest_first::<Top>(world), oldest_first::<With<Material>>(world)];
        tops.retain(|entity| !earlier.contains(entity));
        materials.retain(|entity| !earlier.contains(entity));
        let root =
            world.spawn((Name::new(name), ParentFromObject::default())).add_children(&tops).id();
        Ok(Spawned::new(root, materials))
    }

    /// The name of the model's variant that is asked for.
    pub fn variant(
        &self,
        spawned: &Spawned,
        wanted: &NameOrIndex,
        place: &Place,
    ) -> Result<&str, SceneFileError> {
        let names = spawned.model.map_or(&[][..], |index| &self.models[index].0.variants);
        let missing = || place.error(format!("there is no variant {:?}, only {names:?}", wanted.0));
        wanted.find(names).map(|index| names[index].as_str()).ok_or_else(missing)
    }

    /// Where other entries share the model's materials, it gets copies that are animated alike.
    pub fn give_own_materials(&self, world: &mut World, spawned: &mut Spawned) {
        spawned.owns_materials = true;
        if spawned.model.is_none_or(|index| self.models[index].1 == 1) {
            return;
        }
        spawned.originals = spawned.materials.clone();
        for material in &mut spawned.materials {
            *material = world.entity_mut(*material).clone_and_spawn();
        }
        let copies: EntityHashMap<_> =
            spawned.originals.iter().copied().zip(spawned.materials.iter().copied()).collect();
        let copied = |worn: &[Entity]| worn.iter().map(|shared| copies[shared]).collect();
        for node in descendants(world, spawned.root) {
            if let Some(mut instance) = world.get_mut::<MeshInstance>(node) {
                instance.materials = copied(&instance.materials);
            }
            if let Some(mut variants) = world.get_mut::<Variants>(node) {
                variants.stored = copied(&variants.stored);
                Arc::make_mut(&mut variants.named).values_mut().for_each(|of| *of = copied(of));
            }
        }
        for mut animation in world.query::<&mut Animation>().iter_mut(world) {
            animation.drive_copies(&copies);
        }
    }
}

/// The entities that pass a filter, in an order that is the same whenever a scene is loaded.
pub(super) fn oldest_first<F: QueryFilter>(world: &mut World) -> Vec<Entity> {
    let mut entities: Vec<_> = world.query_filtered::<Entity, F>().iter(world).collect();
    entities.sort_by_key(|entity| entity.index_u32());
    entities
}
