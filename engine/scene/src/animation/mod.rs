//! Keyframed animation of nodes, morph weights, materials, lights and cameras.

mod curve;
mod field;
mod property;

use std::collections::HashMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
pub use curve::{Curve, Interpolation};
pub use field::{CameraField, Field, LightField, MaterialField};
use glam::{DAffine3, DQuat, DVec3, DVec4};
pub use property::Property;

use crate::ParentFromObject;

/// Which moment of which animation the scene shows.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Playback {
    /// In seconds. `None` leaves the scene as it was stored.
    pub time: Option<f64>,
    /// The entity with the [`Animation`]. `None` plays all, the first winning a shared target.
    pub animation: Option<Entity>,
}

/// Channels that play together.
#[derive(Component, Clone, Debug, Default)]
pub struct Animation {
    /// Where animations share a target, the lowest rank wins.
    pub rank: usize,
    /// What moves, and how.
    pub channels: Vec<Channel>,
}

/// Drives one property of one entity.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The entity whose component is written.
    pub target: Entity,
    /// Which of its values.
    pub property: Property,
    /// The value over time.
    pub curve: Curve,
}

impl Animation {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.channels.iter().map(|channel| channel.curve.end()).fold(0.0, f64::max)
    }

    /// Has each channel drive its target's copy too. `copies` are keyed by their originals.
    pub fn drive_copies(&mut self, copies: &EntityHashMap<Entity>) {
        let copied = self.channels.iter().filter_map(|channel| {
            Some(Channel { target: *copies.get(&channel.target)?, ..channel.clone() })
        });
        let copied: Vec<Channel> = copied.collect();
        self.channels.extend(copied);
    }
}

/// An animated node's transform in the parts that channels drive. It sets [`ParentFromObject`].
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(ParentFromObject)]
pub struct Pose {
    /// Applied last.
    pub translation: DVec3,
    /// Need not be of unit length.
    pub rotation: DQuat,
    /// Applied first.
    pub scale: DVec3,
}

impl Default for Pose {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }
}

impl From<Pose> for DAffine3 {
    fn from(pose: Pose) -> Self {
        let rotation = DQuat::from_vec4(DVec4::from(pose.rotation).normalize_or(DVec4::W));
        Self::from_scale_rotation_translation(pose.scale, rotation, pose.translation)
    }
}

/// A property that an animation is driving.
#[derive(Clone, Copy, Debug)]
pub struct Driven {
    /// What it held before, and gets back when the animation lets go of it.
    pub stored: DVec4,
    /// What the animation last wrote to it.
    pub played: DVec4,
}

/// Every property that is being driven, by its entity. [`update`](crate::update) keeps this.
#[derive(Resource, Debug, Default)]
pub struct DrivenProperties(pub HashMap<(Entity, Property), Driven>);

pub(crate) fn playback_changed(
    playback: Res<Playback>,
    edited: Query<(), Changed<Animation>>,
    mut removed: RemovedComponents<Animation>,
) -> bool {
    removed.read().count() > 0 || playback.is_changed() || !edited.is_empty()
}

/// Writes the values of the moment that [`Playback`] names, and restores what it no longer drives.
pub(crate) fn play(world: &mut World, animations: &mut QueryState<(Entity, &Animation)>) {
    let playback = *world.resource::<Playback>();
    let mut driven = HashMap::new();
    if let Some(time) = playback.time {
        let mut playing: Vec<&Animation> = animations
            .iter(world)
            .filter(|(entity, _)| playback.animation.is_none_or(|chosen| chosen == *entity))
            .map(|(_, animation)| animation)
            .collect();
        playing.sort_by_key(|animation| animation.rank);
        for Channel { target, property, curve } in playing.iter().flat_map(|a| &a.channels) {
            driven.entry((*target, *property)).or_insert_with(|| match property {
                Property::Rotation => curve.sample_rotation(time),
                _ => curve.sample(time),
            });
        }
    }

    let DrivenProperties(mut all) = world.remove_resource().unwrap_or_default();
    for ((target, property), released) in all.extract_if(|key, _| !driven.contains_key(key)) {
        property.replace(world, target, released.stored);
    }
    for ((target, property), played) in driven {
        if let Some(stored) = property.replace(world, target, played) {
            all.entry((target, property)).or_insert(Driven { stored, played }).played = played;
        }
    }
    world.insert_resource(DrivenProperties(all));
}

pub(crate) fn compose_poses(mut posed: Query<(&Pose, &mut ParentFromObject), Changed<Pose>>) {
    for (pose, mut parent_from_object) in &mut posed {
        parent_from_object.set_if_neq(ParentFromObject((*pose).into()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Material, Shown, WorldFromObject, new_world, update};

    fn ramp(world: &mut World, rank: usize, target: Entity, property: Property, to: f32) -> Entity {
        let values = [0.0, 0.0, 0.0, to, to, to];
        let curve = Curve::new(Interpolation::Linear, [0.0, 2.0].into(), values.into(), 3).unwrap();
        world.spawn(Animation { rank, channels: vec![Channel { target, property, curve }] }).id()
    }

    fn show(world: &mut World, time: Option<f64>, animation: Option<Entity>) {
        world.insert_resource(Playback { time, animation });
        update(world);
    }

    #[test]
    fn the_first_animation_wins_and_the_stored_pose_comes_back() {
        let mut world = new_world();
        let far = DVec3::splat(6_000_000.125);
        let node = world.spawn(Pose { translation: far, ..Pose::default() }).id();
        let second = ramp(&mut world, 1, node, Property::Translation, 20.0);
        ramp(&mut world, 0, node, Property::Translation, 4.0);
        assert_eq!(world.get::<Animation>(second).unwrap().duration(), 2.0);

        for (time, animation, expected) in
            [(Some(1.0), None, 2.0), (Some(1.0), Some(second), 10.0), (None, None, far.x)]
        {
            show(&mut world, time, animation);
            assert_eq!(world.get::<WorldFromObject>(node).unwrap().0.translation.x, expected);
        }
    }

    #[test]
    fn a_value_stays_in_range_and_a_held_one_is_no_change() {
        let mut world = new_world();
        let material = world.spawn(Material::default()).id();
        ramp(&mut world, 0, material, Property::Material(MaterialField::Sheen), 4.0);
        show(&mut world, Some(2.0), None);
        let written = world.entity(material).get_ref::<Material>().unwrap().last_changed();
        show(&mut world, Some(3.0), None);
        let material = world.entity(material).get_ref::<Material>().unwrap();
        assert_eq!(material.sheen_color.x, 1.0);
        assert_eq!(material.last_changed(), written);
    }

    #[test]
    fn visibility_reaches_descendants() {
        let mut world = new_world();
        let node = world.spawn(ParentFromObject::default()).id();
        let child = world.spawn((ParentFromObject::default(), ChildOf(node))).id();
        ramp(&mut world, 0, node, Property::Visible, 1.0);
        for (time, shown) in
            [(Some(0.0), false), (Some(2.0), true), (Some(0.0), false), (None, true)]
        {
            show(&mut world, time, None);
            assert_eq!(world.get::<Shown>(child), Some(&Shown(shown)), "at {time:?}");
        }
    }
}
