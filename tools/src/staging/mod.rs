//! Carries out a scene's settings in its world.

pub(crate) mod camera;
pub(crate) mod framing;
mod lighting;
pub(crate) mod turntable;

use alhazen_gpu::Device;
use alhazen_scene::{Animation, Backdrop, Playback, RenderSettings, Settings, world_bounds};
use bevy_ecs::prelude::*;
use glam::UVec2;

use crate::{Error, Scene};

/// An animated scene is measured for its ground at so many moments after its first.
const GROUND_MOMENTS: u32 = 16;

/// Chooses the camera, the environment and what the renderer reads. Returns the picture's size.
pub(crate) fn stage(scene: &mut Scene, device: &Device) -> Result<UVec2, Error> {
    scene.settings.check()?;
    alhazen_scene::update(&mut scene.world);
    let size = camera::activate(scene, device)?;
    lighting::surround(scene)?;
    let has_ground = scene.settings.ground == Some(true);
    let ground = has_ground.then(|| lowest_point(&mut scene.world)).flatten();
    scene
        .world
        .insert_resource(RenderSettings { ground, ..render_settings(&scene.settings, size) });
    Ok(size)
}

/// The settings that decide the value of a sample, with their defaults and without the ground.
pub(crate) fn render_settings(settings: &Settings, size: UVec2) -> RenderSettings {
    let default = RenderSettings::default();
    RenderSettings {
        size,
        seed: settings.seed.unwrap_or(default.seed),
        max_bounces: settings.max_bounces.unwrap_or(default.max_bounces),
        filter: settings.filter.unwrap_or(default.filter),
        integrator: settings.integrator.unwrap_or(default.integrator),
        show: settings.show,
        traversal: settings.traversal.unwrap_or(default.traversal),
        backdrop: match (settings.transparent, settings.backdrop) {
            (Some(true), _) => Backdrop::Transparent,
            (_, Some(color)) => Backdrop::Plain(color.as_vec3()),
            _ => Backdrop::Environment,
        },
        ground: None,
        shutter: settings.shutter.unwrap_or(0.0) * settings.time_of_frame(1),
    }
}

/// Over the whole of what plays, so that every frame has the same ground wherever it is rendered.
fn lowest_point(world: &mut World) -> Option<f64> {
    let now = *world.resource::<Playback>();
    if now.time.is_none() {
        return Some(world_bounds(world)?.min.y);
    }
    let mut animations = world.query::<(Entity, &Animation)>();
    let playing =
        animations.iter(world).filter(|&(entity, _)| now.animation.is_none_or(|one| one == entity));
    let duration = playing.map(|(_, animation)| animation.duration()).fold(0.0, f64::max);
    let mut lowest_at = |playback: Playback| {
        world.insert_resource(playback);
        alhazen_scene::update(world);
        Some(world_bounds(world)?.min.y)
    };
    let times =
        (0..=GROUND_MOMENTS).map(|nth| duration * f64::from(nth) / f64::from(GROUND_MOMENTS));
    let lowest =
        times.filter_map(|time| lowest_at(Playback { time: Some(time), ..now })).reduce(f64::min);
    lowest_at(now);
    lowest
}
