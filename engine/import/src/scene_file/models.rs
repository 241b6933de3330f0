//! `[[model]]`: glTF files and shapes, placed in the scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use alhazen_scene::shapes::Shape;
use alhazen_scene::{Animation, Material, Mesh, MeshInstance, Name, NameOrIndex};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use glam::Vec3;
use serde::Deserialize;

use super::materials::MaterialEntry;
use super::source::{Place, SceneFileError};
use super::values::{Point, Rotation, Scale, transform};
use crate::{GltfOptions, Model, load_gltf};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModelEntry {
    name: Option<String>,
    file: Option<PathBuf>,
    scene: Option<NameOrIndex>,
    variant: Option<NameOrIndex>,
    shape: Option<Shape>,
    translation: Option<Point>,
    rotation: Option<Rotation>,
    scale: Option<Scale>,
    material: Option<MaterialEntry>,
}

/// What has been read or generated so far, so that a second use is an instance.
#[derive(Default)]
pub(super) struct Library {
    asset_root: Option<PathBuf>,
    shapes: HashMap<Shape, Entity>,
    models: Vec<Model>,
    /// Into `models`, by file, scene and variant.
    indices: HashMap<(PathBuf, Option<NameOrIndex>, Option<NameOrIndex>), usize>,
}

impl Library {
    pub fn new(asset_root: Option<PathBuf>) -> Self {
        Self { asset_root, ..Self::default() }
    }

    pub fn into_models(self) -> Vec<Model> {
        self.models
    }
}

impl ModelEntry {
    /// Returns the entity that carries the entry's transform.
    pub fn spawn(
        &self,
        world: &mut World,
        library: &mut Library,
        place: &Place,
    ) -> Result<Entity, SceneFileError> {
        let transform = transform(self.translation, self.rotation, self.scale);
        let name = |fallback: &str| Name::new(self.name.as_deref().unwrap_or(fallback).to_owned());
        match (&self.file, self.shape) {
            (Some(file), _) => {
                place.refuse(&["shape"], "and `file` both say what the model is")?;
                let root = self.instantiate(world, library, file, &place.key("file"))?;
                Ok(world.spawn((name(&file.to_string_lossy()), transform)).add_child(root).id())
            }
            (None, Some(shape)) => {
                place.refuse(&["scene", "variant"], "is for glTF files")?;
                let generate = || world.spawn(Mesh::from(shape.mesh())).id();
                let mesh = *library.shapes.entry(shape).or_insert_with(generate);
                let grey =
                    Material { double_sided: true, ..Material::plastic(Vec3::splat(0.6), 0.5) };
                let material = world.spawn((name(shape.name()), grey)).id();
                Ok(world
                    .spawn((name(shape.name()), transform, MeshInstance::new(mesh, material)))
                    .id())
            }
            (None, None) => Err(place.error("a [[model]] needs a `file` or a `shape`")),
        }
    }

    fn instantiate(
        &self,
        world: &mut World,
        library: &mut Library,
        file: &Path,
        place: &Place,
    ) -> Result<Entity, SceneFileError> {
        let file = place.existing_file(file)?;
        let identity = file.canonicalize().map_err(|error| place.error(error))?;
        let key = (identity, self.scene.clone(), self.variant.clone());
        if let Some(&index) = library.indices.get(&key) {
            return Ok(library.models[index].instantiate(world));
        }
        let options = GltfOptions {
            asset_root: library.asset_root.clone(),
            scene: self.scene.clone().map(|scene| scene.0),
            variant: self.variant.clone().map(|variant| variant.0),
        };
        let model = load_gltf(world, &file, &options).map_err(|error| place.error(error))?;
        let root = model.root;
        library.indices.insert(key, library.models.len());
        library.models.push(model);
        Ok(root)
    }

    /// Applies the entry's `material` to what was spawned for it, and to no other instance.
    pub fn apply_material(
        &self,
        world: &mut World,
        spawned: Entity,
        place: &Place,
    ) -> Result<(), SceneFileError> {
        let Some(entry) = &self.material else { return Ok(()) };
        let place = place.key("material");
        place.refuse(&["match"], "is for [[material]]: this one changes the whole model")?;
        let materials = match world.get::<MeshInstance>(spawned) {
            Some(shape) => shape.materials.to_vec(),
            None => unshare_materials(world, spawned),
        };
        entry.apply(world, &materials, &place)
    }
}

/// Gives the meshes below `root` copies of their materials, animated alike, and returns the copies.
fn unshare_materials(world: &mut World, root: Entity) -> Vec<Entity> {
    let mut copies = EntityHashMap::default();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        pending.extend(world.get::<Children>(node).into_iter().flatten());
        let Some(instance) = world.get::<MeshInstance>(node).cloned() else { continue };
        let materials = instance.materials.iter().map(|&shared| {
            *copies.entry(shared).or_insert_with(|| world.entity_mut(shared).clone_and_spawn())
        });
        let unshared = MeshInstance { materials: materials.collect(), ..instance };
        world.entity_mut(node).insert(unshared);
    }
    for mut animation in world.query::<&mut Animation>().iter_mut(world) {
        animation.drive_copies(&copies);
    }
    copies.values().copied().collect()
}
