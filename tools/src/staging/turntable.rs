//! Stands a scene on a turning plate, which is an animation like any other.

use std::f64::consts::FRAC_PI_2;

use alhazen_scene::{
    Animation, Camera, Channel, Curve, FrameRange, Hidden, Interpolation, Light, Name,
    ParentFromObject, Playback, Pose, Property, Settings, update, world_bounds,
};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DQuat, DVec3};

use super::camera::placement;
use crate::Scene;

/// The frames that the settings ask for: those named, or else one turn of a turntable.
pub fn frames_of(settings: &Settings) -> Option<FrameRange> {
    let turn = settings.turntable.map(|frames| FrameRange(0..=frames.saturating_sub(1)));
    settings.frames.clone().or(turn)
}

/// Puts the models and volumes on the plate, if the settings ask for one. Cameras and the scene
/// file's own lights stay where they are, as in a studio.
pub(crate) fn mount(scene: &mut Scene) {
    let Scene { world, settings, lights, .. } = scene;
    let Some((frames_per_turn, frames)) = settings.turntable.zip(frames_of(settings)) else {
        return;
    };
    let (first, last) = (*frames.0.start(), *frames.0.end());
    let stance = Playback { time: settings.time.take(), ..*world.resource() };
    let playing = stance.animation.filter(|_| stance.time.is_none());
    // The axis must not depend on the frame at which a render starts.
    world.insert_resource(Playback { time: stance.time.or(playing.map(|_| 0.0)), ..stance });
    update(world);

    let mut channels = match playing.and_then(|entity| world.get::<Animation>(entity)) {
        Some(animation) => animation.channels.clone(),
        None => held_channels(world, stance),
    };
    let curve = turning(frames_per_turn, first, last, settings.time_of_frame(1));
    channels.push(Channel {
        target: spawn_plate(world, lights),
        property: Property::Rotation,
        curve,
    });
    let animation = world.spawn((Name::new("turntable"), Animation { rank: 0, channels })).id();
    let time = Some(settings.time_of_frame(first));
    world.insert_resource(Playback { time, animation: Some(animation) });
    settings.frames = Some(frames);
    update(world);
}

/// Returns the entity that turns, about the vertical through the middle of the scene.
fn spawn_plate(world: &mut World, lights: &[Entity]) -> Entity {
    let cameras: Vec<_> = world.query_filtered::<Entity, With<Camera>>().iter(world).collect();
    for camera in cameras {
        let placed = ParentFromObject(placement(world, camera));
        world.entity_mut(camera).remove::<ChildOf>().insert(placed);
    }
    type Load = (With<ParentFromObject>, Without<ChildOf>, Without<Camera>, Without<Light>);
    let mut load: Vec<_> = world.query_filtered::<Entity, Load>().iter(world).collect();
    load.retain(|entity| !lights.contains(entity));
    let middle = middle_without(world, lights);
    let top = world.spawn(ParentFromObject(DAffine3::from_translation(-middle))).id();
    world.entity_mut(top).add_children(&load);
    world.spawn(Pose { translation: middle, ..Pose::default() }).add_child(top).id()
}

/// An area light is a mesh, and would pull the axis toward itself.
fn middle_without(world: &mut World, lights: &[Entity]) -> DVec3 {
    let is_shown = |light: &&Entity| world.get::<Hidden>(**light).is_none();
    let shown: Vec<_> = lights.iter().filter(is_shown).copied().collect();
    world.insert_batch(shown.iter().map(|&light| (light, Hidden)));
    update(world);
    let bounds = world_bounds(world);
    for light in shown {
        world.entity_mut(light).remove::<Hidden>();
    }
    bounds.map_or(DVec3::ZERO, |bounds| bounds.center())
}

/// Channels that keep the pose of one moment.
fn held_channels(world: &mut World, stance: Playback) -> Vec<Channel> {
    let Some(time) = stance.time else { return Vec::new() };
    let mut animations: Vec<_> = world.query::<(Entity, &Animation)>().iter(world).collect();
    animations.retain(|(entity, _)| stance.animation.is_none_or(|chosen| chosen == *entity));
    animations.sort_by_key(|(_, animation)| animation.rank);
    let hold = |channel: &Channel| {
        let value = match channel.property {
            Property::Rotation => channel.curve.sample_rotation(time),
            _ => channel.curve.sample(time),
        };
        let value = value.as_vec4().to_array().into();
        let curve = Curve::new(Interpolation::Step, [0.0].into(), value, 4)?;
        Some(Channel { curve, ..*channel })
    };
    animations.iter().flat_map(|(_, animation)| &animation.channels).filter_map(hold).collect()
}

/// A steady turn, with a key at each quarter. It reaches a frame past both ends, for the shutter.
fn turning(frames_per_turn: u32, first: u32, last: u32, seconds_per_frame: f64) -> Curve {
    let frames_per_quarter = f64::from(frames_per_turn) / 4.0;
    let start = ((f64::from(first) - 1.0) / frames_per_quarter).floor() as i32;
    let end = ((f64::from(last) + 1.0) / frames_per_quarter).ceil() as i32;
    let quarters = (start..=end).map(f64::from);
    let times = quarters.clone().map(|at| (at * frames_per_quarter * seconds_per_frame) as f32);
    let rotations =
        quarters.flat_map(|at| DQuat::from_rotation_y(at * FRAC_PI_2).as_quat().to_array());
    Curve::new(Interpolation::Linear, times.collect(), rotations.collect(), 4)
        .expect("each key has a rotation")
}

#[cfg(test)]
mod tests {
    use alhazen_scene::shapes::Shape;
    use alhazen_scene::{Mesh, MeshInstance, new_world};

    use super::*;

    #[test]
    fn the_scene_turns_steadily_about_its_middle_and_its_camera_stays() {
        let mut world = new_world();
        let mesh = world.spawn(Mesh::from(Shape::Cone.mesh())).id();
        let at = |x| ParentFromObject(DAffine3::from_translation(DVec3::X * x));
        let [left, right] =
            [9.0, 11.0].map(|x| world.spawn((MeshInstance::new(mesh, mesh), at(x))).id());
        let camera = world.spawn((Camera::perspective(1.0), at(1.0), ChildOf(left))).id();
        let settings = Settings { turntable: Some(12), fps: Some(1.0), ..Settings::default() };
        let mut scene = Scene::new(world, settings);
        mount(&mut scene);
        assert_eq!(scene.settings.frames, Some(FrameRange(0..=11)));

        for frame in [-0.5, 0.0, 1.0, 7.0, 11.5] {
            scene.world.resource_mut::<Playback>().time = Some(frame);
            update(&mut scene.world);
            let expected = DQuat::from_rotation_y((frame * 30.0f64).to_radians()) * DVec3::X;
            let offset = placement(&scene.world, right).translation - DVec3::X * 10.0;
            assert!(offset.distance(expected) < 1e-5, "frame {frame}: {offset}");
            assert_eq!(placement(&scene.world, camera).translation, DVec3::X * 10.0);
        }
    }
}
