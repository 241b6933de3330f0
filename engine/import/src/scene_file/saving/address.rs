//! Which entry of a scene file speaks for an entity, and the writing of its keys there.

use std::path::Path;
use std::sync::Arc;

use alhazen_scene::{MeshInstance, descendants};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use toml::Value;
use toml_edit::DocumentMut;

use super::entry::{Entry, Layout};
use super::paths::Folder;
use super::placing;
use super::state::{Part, State};
use crate::scene_file::Entities;
use crate::scene_file::materials::NO_SHADER;
use crate::scene_file::selector::{Selector, name_of};

/// Numbers are places in the file's lists.
#[derive(Clone)]
pub(super) enum Address {
    Model(usize),
    Node(usize, Choice),
    /// One that `[[material]]` has the last word on.
    Material(Choice),
    /// One that a model has the last word on. If it is a copy, it has its original's place in
    /// [`list`].
    OwnMaterial(usize, Choice, Option<usize>),
    Light(usize),
    /// The material of an area light.
    Panel(usize),
    Volume(usize),
    Imager(usize),
}

/// One of the things among which entries pick by [`Selector`].
#[derive(Clone)]
pub(super) struct Choice {
    names: Arc<[String]>,
    position: usize,
}

/// All that can be edited, in an order that saving does not change.
pub(super) fn list(world: &World, entities: &Entities) -> Vec<(Entity, Address)> {
    let choices = |among: &[Entity]| -> Vec<(Entity, Choice)> {
        let names: Arc<[_]> = among.iter().map(|&entity| name_of(world, entity).into()).collect();
        let choice = |(position, &entity)| (entity, Choice { names: names.clone(), position });
        among.iter().enumerate().map(choice).collect()
    };
    let shared = choices(&entities.materials).into_iter();
    let mut all: Vec<_> = shared.map(|(entity, one)| (entity, Address::Material(one))).collect();
    let places: EntityHashMap<usize> = entities.materials.iter().copied().zip(0..).collect();
    for (index, model) in entities.models.iter().enumerate() {
        for (entity, choice) in choices(&model.materials) {
            let original = model.originals.get(choice.position).and_then(|of| places.get(of));
            let address = Address::OwnMaterial(index, choice, original.copied());
            match places.get(&entity) {
                Some(&place) if model.owns_materials => all[place].1 = address,
                Some(_) => {}
                None => all.push((entity, address)),
            }
        }
        all.push((model.root, Address::Model(index)));
        let nodes = choices(&descendants(world, model.root)).into_iter();
        all.extend(nodes.map(|(entity, choice)| (entity, Address::Node(index, choice))));
    }
    for (index, &light) in entities.lights.iter().enumerate() {
        all.push((light, Address::Light(index)));
        let panel = world.get::<MeshInstance>(light);
        all.extend(panel.map(|panel| (panel.materials[0], Address::Panel(index))));
    }
    all.extend(entities.volumes.iter().copied().zip((0..).map(Address::Volume)));
    all.extend(entities.imagers.iter().copied().zip((0..).map(Address::Imager)));
    all
}

impl Address {
    /// What a message calls the entity.
    pub fn label(&self) -> String {
        match self {
            Self::Node(_, node) => node.label("node"),
            Self::Material(material) | Self::OwnMaterial(_, material, _) => {
                material.label("material")
            }
            Self::Model(index) => format!("model {index}"),
            Self::Light(index) | Self::Panel(index) => format!("light {index}"),
            Self::Volume(index) => format!("volume {index}"),
            Self::Imager(index) => format!("imager {index}"),
        }
    }

    /// Takes the entity from `was` to `now` by writing the `changed` keys, where there are such keys.
    pub fn write(
        &self,
        document: &mut DocumentMut,
        [was, now]: [&State; 2],
        changed: Vec<(Part, &'static str)>,
        folder: &Folder,
    ) {
        let Some(mut entry) = self.entry(Entry::root(document)) else { return };
        if self.is_placed() {
            placing::write(&mut entry, self, was, now);
            if now.is_hidden != was.is_hidden {
                // A node may be hidden to begin with; what else has the key is not.
                let is_said = now.is_hidden || matches!(self, Self::Node(..));
                entry.put("visible", is_said.then_some(&(!now.is_hidden).into()));
            }
        }
        for (part, key) in changed {
            let Some((table, spelling)) = self.route(part, key, now) else { continue };
            let mut entry = match table {
                Some(table) => entry.sole_table(table),
                None => entry.reborrow(),
            };
            match part {
                Part::Shader if self.is_material() && now.get(key).is_none() => {
                    entry.put(key, Some(&NO_SHADER.into()));
                    entry.put("params", None);
                }
                Part::Shader => write_shader(&mut entry, was, now, folder),
                _ => entry.put(spelling, now.get(key)),
            }
        }
    }

    fn is_material(&self) -> bool {
        matches!(self, Self::Material(_) | Self::OwnMaterial(..))
    }

    fn is_placed(&self) -> bool {
        matches!(self, Self::Model(_) | Self::Node(..) | Self::Light(_) | Self::Volume(_))
    }

    fn entry<'a>(&self, root: Entry<'a>) -> Option<Entry<'a>> {
        match *self {
            Self::Model(index) => root.into_element("model", index),
            Self::Light(index) | Self::Panel(index) => root.into_element("light", index),
            Self::Volume(index) => root.into_element("volume", index),
            Self::Imager(index) => root.into_element("imager", index),
            Self::Node(model, ref node) => {
                node.entry(root.into_element("model", model)?, "node", Layout::Headed)
            }
            Self::Material(ref material) => material.entry(root, "material", Layout::Headed),
            Self::OwnMaterial(model, ref material, _) => {
                material.entry(root.into_element("model", model)?, "material", Layout::Inline)
            }
        }
    }

    /// Where a key goes: the table inside the entry, if any, and its name there.
    fn route(
        &self,
        part: Part,
        key: &'static str,
        state: &State,
    ) -> Option<(Option<&'static str>, &'static str)> {
        let is_lit = state.get("type").is_some();
        match (self, part, key) {
            (Self::Panel(_), Part::Material, "emissive") => Some((None, "color")),
            (Self::Panel(_), Part::Material, "emissive_strength") => Some((None, "intensity")),
            (Self::Panel(_), Part::Material, _) => Some((Some("material"), key)),
            (Self::Node(..), Part::Light | Part::Shader, _) if is_lit => Some((Some("light"), key)),
            (Self::Light(_), Part::Light | Part::Shader, _) if is_lit => Some((None, key)),
            (Self::Model(_), Part::Model, _)
            | (Self::Material(_) | Self::OwnMaterial(..), Part::Material | Part::Shader, _)
            | (Self::Volume(_), Part::Volume | Part::Shader, _)
            | (Self::Panel(_) | Self::Imager(_), Part::Shader, _) => Some((None, key)),
            _ => None,
        }
    }
}

impl Choice {
    fn label(&self, kind: &str) -> String {
        match self.names[self.position].as_str() {
            "" => format!("{kind} {}", self.position),
            name => format!("{kind} {name:?}"),
        }
    }

    /// The entry that has the last word on this thing, if that is for it alone; or else a new one.
    fn entry<'a>(&self, mut parent: Entry<'a>, list: &str, layout: Layout) -> Option<Entry<'a>> {
        let picks = |entry: Entry| {
            let pattern: Option<String> = entry.read("match");
            let selector = Selector { pattern: pattern.as_deref(), index: entry.read("index") };
            selector.positions(&self.names)
        };
        let count = parent.count(list);
        let last_word = (0..count).rev().find_map(|index| {
            let picked = picks(parent.reborrow().into_element(list, index)?);
            picked.contains(&self.position).then_some((index, picked.len()))
        });
        if let Some((index, 1)) = last_word {
            return parent.into_element(list, index);
        }
        parent.append(list, layout);
        let mut entry = parent.into_element(list, count)?;
        // A model's own material needs no name if it is the only one.
        if layout == Layout::Headed || self.names.len() > 1 {
            let Selector { pattern, index } = Selector::only(&self.names, self.position);
            entry.put("match", pattern.map(Value::from).as_ref());
            entry.put("index", index.map(|index| Value::Integer(index as i64)).as_ref());
        }
        Some(entry)
    }
}

/// An entry that names a shader gives all of its parameters.
fn write_shader(entry: &mut Entry, was: &State, now: &State, folder: &Folder) {
    let local = |value: &Value| match value.as_str().map(Path::new) {
        Some(file) if file.is_absolute() => folder.name_of(file).into(),
        _ => value.clone(),
    };
    let is_new = !entry.has("shader");
    if is_new || now.get("shader") != was.get("shader") {
        entry.put("shader", now.get("shader").map(local).as_ref());
    }
    if now.params.is_empty() {
        return entry.put("params", None);
    }
    let mut params = entry.sole_table("params");
    for name in was.params.keys().filter(|&name| !now.params.contains_key(name)) {
        params.put(name, None);
    }
    for (name, value) in &now.params {
        if is_new || was.params.get(name) != Some(value) {
            params.put(name, Some(&local(value)));
        }
    }
}
