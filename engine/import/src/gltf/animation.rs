//! Animations: the core channels and those of `KHR_animation_pointer`.

use std::collections::HashMap;
use std::sync::Arc;

use alhazen_scene::{Animation, Channel, Curve, Interpolation, Name, Property};
use bevy_ecs::prelude::*;
use gltf::json::animation::{self, Sampler};
use serde_json::Value;

use super::accessor::valid;
use super::asset::Asset;
use super::fault::{Result, Within, find, label};
use super::fields::field_at;
use super::nodes::Nodes;
use super::schema::{self, name_or_number};
use super::spawner::Spawner;
use super::wardrobe::Wardrobe;
use super::{camera, light, material};

const LIGHTS: &str = "/extensions/KHR_lights_punctual/lights";

/// What a channel of the file drives.
enum Target {
    /// The same property of any number of entities; none if its object is not in the scene.
    Each(Vec<Entity>, Property),
    /// All of this many morph weights.
    Weights(Entity, usize),
}

struct Reader<'a> {
    asset: &'a Asset,
    nodes: &'a Nodes,
    wardrobe: &'a Wardrobe,
    /// By accessor: its numbers, and how many make an element. Samplers share them.
    numbers: HashMap<usize, (Arc<[f32]>, usize)>,
}

pub fn spawn_all(
    spawner: &mut Spawner,
    asset: &Asset,
    nodes: &Nodes,
    wardrobe: &Wardrobe,
) -> Result<Vec<Entity>> {
    let mut reader = Reader { asset, nodes, wardrobe, numbers: HashMap::new() };
    let spawn = |(rank, json): (usize, &schema::Animation)| {
        let mut channels = Vec::new();
        for (index, channel) in json.channels.iter().enumerate() {
            let label =
                || format!("{}, channel {index}", label("animation", rank, json.name.as_deref()));
            let skip = |why: &str| asset.warn(format!("{} is skipped: {why}", label()));
            channels.extend(reader.channels(spawner.world, json, channel, skip).within(label)?);
        }
        let name = Name::new(name_or_number("animation", rank, json.name.as_deref()));
        Ok(spawner.spawn((Animation { rank, channels }, name)).id())
    };
    asset.json.animations.iter().enumerate().map(spawn).collect()
}

impl Reader<'_> {
    /// Our channels for one of the file's.
    fn channels(
        &mut self,
        world: &mut World,
        animation: &schema::Animation,
        channel: &schema::Channel,
        skip: impl Fn(&str),
    ) -> Result<Vec<Channel>> {
        let sampler = find("sampler", &animation.samplers, channel.sampler)?;
        let schema::Target { node, path, extensions } = &channel.target;
        let pointer = match (extensions.pointer("/KHR_animation_pointer/pointer"), node) {
            (Some(Value::String(pointer)), _) => pointer.clone(),
            (_, &Some(node)) => {
                find("node", &self.nodes.entities, node)?;
                format!("/nodes/{node}/{path}")
            }
            // The specification has a channel without a target ignored.
            _ => return Ok(Vec::new()),
        };
        let Some(target) = self.target(world, &pointer) else {
            skip(&format!("{pointer} is nothing that alhazen animates"));
            return Ok(Vec::new());
        };
        let width = match &target {
            Target::Each(entities, _) if entities.is_empty() => return Ok(Vec::new()),
            Target::Each(..) => None,
            &Target::Weights(_, count) => Some(count),
        };
        let curve = match self.curve(sampler, width)? {
            Ok(curve) => curve,
            Err(why) => {
                skip(why);
                return Ok(Vec::new());
            }
        };
        let channels: Vec<Channel> = match target {
            Target::Each(entities, property) => (entities.into_iter())
                .map(|target| Channel { target, property, curve: curve.clone() })
                .collect(),
            Target::Weights(target, _) => (curve.scalars().enumerate())
                .map(|(index, curve)| Channel { target, property: Property::Weight(index), curve })
                .collect(),
        };
        self.asset.budget.spend(channels.len(), size_of::<Channel>())?;
        Ok(channels)
    }

    fn target(&self, world: &mut World, pointer: &str) -> Option<Target> {
        let placed = |entities: Option<&Vec<Entity>>| entities.cloned().unwrap_or_default();
        if let Some((index, path)) = split(pointer, "/nodes") {
            self.node_target(world, index, path)
        } else if let Some((index, path)) = split(pointer, "/materials") {
            let property = Property::Material(material::animated_field(path)?);
            Some(Target::Each(self.wardrobe.entities_of(index), property))
        } else if let Some((index, path)) = split(pointer, "/cameras") {
            let property = Property::Camera(field_at(camera::FIELDS, path)?);
            Some(Target::Each(placed(self.nodes.cameras.get(&index)), property))
        } else {
            let (index, path) = split(pointer, LIGHTS)?;
            let property = Property::Light(field_at(light::FIELDS, path)?);
            Some(Target::Each(placed(self.nodes.lights.get(&index)), property))
        }
    }

    /// A node that is moved gets a `Pose` here.
    fn node_target(&self, world: &mut World, index: usize, path: &str) -> Option<Target> {
        let entity = *self.nodes.entities.get(index)?;
        let morph = self.nodes.morphs.get(&index).filter(|&&(_, count)| count > 0);
        let mut moved = |property| {
            if let Some(entity) = entity {
                world.entity_mut(entity).insert_if_new(self.asset.json.nodes[index].pose());
            }
            Target::Each(entity.into_iter().collect(), property)
        };
        Some(match (path, morph) {
            ("/translation", _) => moved(Property::Translation),
            ("/rotation", _) => moved(Property::Rotation),
            ("/scale", _) => moved(Property::Scale),
            ("/extensions/KHR_node_visibility/visible", _) => {
                Target::Each(entity.into_iter().collect(), Property::Visible)
            }
            ("/weights", Some(&(mesh, count))) => Target::Weights(mesh, count),
            ("/weights", None) => Target::Each(Vec::new(), Property::Weight(0)),
            _ => {
                let weight = Property::Weight(path.strip_prefix("/weights/")?.parse().ok()?);
                Target::Each(morph.iter().map(|(mesh, _)| *mesh).collect(), weight)
            }
        })
    }

    /// The inner error says why keys that could be read are of no use.
    fn curve(
        &mut self,
        sampler: &Sampler,
        width: Option<usize>,
    ) -> Result<Result<Curve, &'static str>> {
        let interpolation = match valid(sampler.interpolation, "interpolation") {
            Ok(animation::Interpolation::Step) => Interpolation::Step,
            Ok(animation::Interpolation::CubicSpline) => Interpolation::CubicSpline,
            Ok(animation::Interpolation::Linear) => Interpolation::Linear,
            Err(_) => return Ok(Err("its interpolation is none that glTF defines")),
        };
        let (times, _) = self.numbers(sampler.input.value())?;
        let (values, element_width) = self.numbers(sampler.output.value())?;
        Ok(if !times.iter().chain(values.iter()).all(|number| number.is_finite()) {
            Err("its keys are not all finite")
        } else if !times.is_sorted() {
            Err("its times do not ascend")
        } else {
            Curve::new(interpolation, times, values, width.unwrap_or(element_width))
                .ok_or("it has fewer values than its times need")
        })
    }

    fn numbers(&mut self, accessor: usize) -> Result<(Arc<[f32]>, usize)> {
        if !self.numbers.contains_key(&accessor) {
            let width = self.asset.accessor(accessor)?.width;
            self.numbers.insert(accessor, (self.asset.numbers(accessor, width)?, width));
        }
        Ok(self.numbers[&accessor].clone())
    }
}

/// `/nodes/3/scale` below `/nodes` is `(3, "/scale")`.
fn split<'a>(pointer: &'a str, array: &str) -> Option<(usize, &'a str)> {
    let rest = pointer.strip_prefix(array)?.strip_prefix('/')?;
    let (index, path) = rest.split_at(rest.find('/')?);
    Some((index.parse().ok()?, path))
}
