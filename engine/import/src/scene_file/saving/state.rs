//! An entity's components, in the words of a scene file.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use alhazen_scene::{
    Driven, DrivenProperties, Hidden, Imager, Light, Material, MeshInstance, ParamValue,
    ParentFromObject, Pose, Property, Shader, ShaderSource, Subdivide, Variants, Volume,
    worn_variant,
};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use glam::DAffine3;
use toml::Value;

use super::address::Address;
use super::paths::pinned;
use super::placing::is_same_placement;
use crate::ImageFile;
use crate::scene_file::values::widen;
use crate::scene_file::{lights, materials};

/// Which component a key describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Model,
    Material,
    Light,
    Volume,
    Shader,
}

/// As it is stored: what animations drive has the value that it had before. Paths are absolute.
#[derive(Default)]
pub(super) struct State {
    pub placement: DAffine3,
    /// The parts of `placement`, where animations keep them apart.
    pub pose: Option<Box<Pose>>,
    pub is_hidden: bool,
    pub keys: Vec<(Part, &'static str, Value)>,
    pub params: BTreeMap<String, Value>,
    /// Of all that a scene file has no words for.
    pub fingerprint: u64,
    /// Whether something was written over what an animation sets.
    pub overrides_animation: bool,
}

impl State {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.iter().find(|(_, own, _)| *own == key).map(|(.., value)| value)
    }

    /// The keys that must be written to get here from `was`.
    pub fn keys_to_write(&self, was: &Self) -> Vec<(Part, &'static str)> {
        let mut keys = self.changed_keys(was);
        // On its own, `alpha` would choose the mode.
        if keys.contains(&(Part::Material, "alpha")) {
            keys.push((Part::Material, "alpha_mode"));
        }
        if self.params != was.params {
            keys.push((Part::Shader, "shader"));
        }
        keys
    }

    /// The keys that only one of the two has, or that have other values.
    fn changed_keys(&self, other: &Self) -> Vec<(Part, &'static str)> {
        let own = self.keys.iter().filter(|(_, key, value)| other.get(key) != Some(value));
        let gone = other.keys.iter().filter(|(_, key, _)| self.get(key).is_none());
        own.chain(gone).map(|&(part, key, _)| (part, key)).collect()
    }

    /// Names for all in which the two differ.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let others = [
            ("transform", !is_same_placement(&self.placement, &other.placement)),
            ("visibility", self.is_hidden != other.is_hidden),
            ("params", self.params != other.params),
        ];
        let others = others.into_iter().filter_map(|(name, differs)| differs.then_some(name));
        self.changed_keys(other).into_iter().map(|(_, key)| key).chain(others).collect()
    }

    fn add(&mut self, part: Part, keys: impl IntoIterator<Item = (&'static str, Value)>) {
        self.keys.extend(keys.into_iter().map(|(key, value)| (part, key, value)));
    }
}

/// Takes the [`State`]s of one world's entities.
pub(super) struct Observer<'w> {
    world: &'w World,
    driven: EntityHashMap<Vec<(Property, Driven)>>,
    /// Where copies of animated entities are put back as they were stored.
    scratch: World,
}

impl<'w> Observer<'w> {
    pub fn new(world: &'w World) -> Self {
        let mut driven = EntityHashMap::<Vec<_>>::default();
        let all = world.get_resource::<DrivenProperties>().into_iter().flat_map(|all| &all.0);
        for (&(entity, property), &values) in all {
            driven.entry(entity).or_default().push((property, values));
        }
        Self { world, driven, scratch: World::new() }
    }

    pub fn see(&mut self, entity: Entity, address: &Address) -> State {
        let (mut state, mut rest) = (State::default(), DefaultHasher::new());
        let live = self.world.entity(entity);
        let stored = match self.copy_as_stored(live, &mut state) {
            Some(copy) => self.scratch.entity(copy),
            None => live,
        };
        state.pose = stored.get::<Pose>().copied().map(Box::new);
        let unposed = live.get::<ParentFromObject>().copied().unwrap_or_default().0;
        state.placement = state.pose.as_deref().map_or(unposed, |&pose| pose.into());
        state.is_hidden = stored.contains::<Hidden>();
        state.overrides_animation |= bypasses_pose(self.world, live);

        state.add(Part::Light, stored.get::<Light>().into_iter().flat_map(lights::spell));
        if let Some(material) = stored.get::<Material>() {
            let levels = live.get::<Subdivide>().copied().unwrap_or_default().0;
            state.add(Part::Material, materials::spell(material));
            state.add(Part::Material, [("subdivide", levels.into())]);
            format!("{:?}", material.textures).hash(&mut rest);
        }
        if let Some(&Volume { min, max }) = live.get() {
            let corner = |corner: glam::Vec3| corner.to_array().map(widen).to_vec().into();
            state.add(Part::Volume, [("min", corner(min)), ("max", corner(max))]);
        }
        if let Some(shader) = live.get::<Shader>() {
            state.add(Part::Shader, [("shader", spell_source(&shader.source))]);
            for (name, value) in &shader.params {
                match self.spell_param(value) {
                    Ok(value) => drop(state.params.insert(name.clone(), value)),
                    Err(image) => image.hash(&mut rest),
                }
            }
        }
        if let Address::Model(_) = address {
            let variant = worn_variant(self.world, entity);
            variant.is_some().hash(&mut rest);
            state.add(Part::Model, variant.flatten().map(|name| ("variant", name.into())));
        }
        let instance = live.get::<MeshInstance>();
        let own_materials = instance.filter(|_| !live.contains::<Variants>()).map(|i| &i.materials);
        (instance.map(|instance| instance.mesh), own_materials).hash(&mut rest);
        live.get::<ChildOf>().map(ChildOf::parent).hash(&mut rest);
        live.get::<Imager>().map(|imager| imager.order).hash(&mut rest);
        State { fingerprint: rest.finish(), ..state }
    }

    /// `None` if no animation drives the entity.
    fn copy_as_stored(&mut self, live: EntityRef, state: &mut State) -> Option<Entity> {
        fn copy<C: Component + Clone>(from: EntityRef, to: &mut EntityWorldMut) {
            if let Some(component) = from.get::<C>() {
                to.insert(component.clone());
            }
        }
        let driven = self.driven.get(&live.id())?;
        let mut twin = self.scratch.spawn_empty();
        for copy in [copy::<Pose>, copy::<Hidden>, copy::<Material>, copy::<Light>] {
            copy(live, &mut twin);
        }
        let twin = twin.id();
        for &(property, Driven { stored, played }) in driven {
            let found = property.replace(&mut self.scratch, twin, played);
            state.overrides_animation |= found != property.replace(&mut self.scratch, twin, stored);
        }
        Some(twin)
    }

    /// Fails with an image that is no file.
    fn spell_param(&self, value: &ParamValue) -> Result<Value, Entity> {
        Ok(match *value {
            ParamValue::Bool(on) => on.into(),
            // An `int` has more digits than a `float`.
            ParamValue::Number(whole) if whole.fract() == 0.0 => whole.into(),
            ParamValue::Number(number) => widen(number as f32).into(),
            ParamValue::Vector(ref all) => Vec::from_iter(all.iter().copied().map(widen)).into(),
            ParamValue::Image(image) => {
                spell_path(&self.world.get::<ImageFile>(image).ok_or(image)?.0)
            }
        })
    }
}

/// Whether the transform of a posed entity was edited directly, which its next pose will undo.
fn bypasses_pose(world: &World, entity: EntityRef) -> bool {
    let both = entity.get_ref::<Pose>().zip(entity.get_ref::<ParentFromObject>());
    both.is_some_and(|(pose, placed)| {
        placed.last_changed().is_newer_than(pose.last_changed(), world.read_change_tick())
            && !is_same_placement(&placed.0, &(*pose).into())
    })
}

fn spell_source(source: &ShaderSource) -> Value {
    match source {
        ShaderSource::Builtin(name) => name.as_str().into(),
        ShaderSource::Text { name, .. } => spell_path(Path::new(name)),
    }
}

fn spell_path(path: &Path) -> Value {
    pinned(path).to_string_lossy().into_owned().into()
}
