//! `[[model]]`: glTF files, shapes and props, placed in the scene.

use std::path::PathBuf;

use alhazen_scene::shapes::Shape;
use alhazen_scene::{Name, NameOrIndex, descendants, select_variant};
use bevy_ecs::prelude::*;
use serde::Deserialize;

use super::library::{Library, Spawned};
use super::materials::MaterialEntry;
use super::nodes::NodeEntry;
use super::placement::placement_of;
use super::source::{Place, SceneFileError};
use super::values::{Matrix, Point, Rotation, Scale};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModelEntry {
    name: Option<String>,
    file: Option<PathBuf>,
    scene: Option<NameOrIndex>,
    variant: Option<NameOrIndex>,
    shape: Option<Shape>,
    props: Option<String>,
    translation: Option<Point>,
    rotation: Option<Rotation>,
    scale: Option<Scale>,
    matrix: Option<Matrix>,
    visible: Option<bool>,
    #[serde(default)]
    material: Vec<MaterialEntry>,
    #[serde(default)]
    node: Vec<NodeEntry>,
}

impl ModelEntry {
    /// Spawns the model as it is stored, so that the next entry can still make a true copy of it.
    pub fn spawn(
        &self,
        world: &mut World,
        library: &mut Library,
        place: &Place,
    ) -> Result<Spawned, SceneFileError> {
        if self.file.is_none() {
            place.refuse(&["scene", "variant"], "is for glTF files")?;
        }
        match (&self.file, self.shape, &self.props) {
            (Some(file), ..) => {
                place.refuse(&["shape", "props"], "and `file` both say what the model is")?;
                library.gltf(world, file, self.scene.as_ref(), &place.key("file"))
            }
            (None, Some(shape), _) => {
                place.refuse(&["props"], "and `shape` both say what the model is")?;
                Ok(library.shape(world, shape, self.name.as_deref().unwrap_or(shape.name())))
            }
            (None, None, Some(name)) => library.props(world, name, &place.key("props")),
            (None, None, None) => Err(place.error("a [[model]] needs a `file` or a `shape`")),
        }
    }

    /// Makes the entry's changes to what was spawned for it, and to no other instance.
    pub fn change(
        &self,
        world: &mut World,
        library: &Library,
        spawned: &mut Spawned,
        place: &Place,
    ) -> Result<(), SceneFileError> {
        let root = spawned.root;
        if let Some(name) = &self.name {
            world.entity_mut(root).insert(Name::new(name.clone()));
        }
        placement_of!(self).apply(world.entity_mut(root), place)?;
        if let Some(variant) = &self.variant {
            let name = library.variant(spawned, variant, &place.key("variant"))?;
            select_variant(world, root, Some(name));
        }
        if !self.material.is_empty() {
            library.give_own_materials(world, spawned);
        }
        for (place, material) in place.key("material").entries(&self.material) {
            material.apply_to_matches(world, &spawned.materials, &place)?;
        }
        if !self.node.is_empty() {
            let nodes = descendants(world, root);
            for (place, node) in place.key("node").entries(&self.node) {
                node.apply(world, &nodes, &place)?;
            }
        }
        Ok(())
    }
}
