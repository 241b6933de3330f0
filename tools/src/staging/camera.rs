//! Chooses the camera, and the size of its picture.

use alhazen_gpu::Device;
use alhazen_render::shading::displace_ahead;
use alhazen_scene::{
    ActiveCamera, Camera, Lens, Name, ParentFromObject, Playback, Projection, RenderSettings,
    Viewpoint, WorldFromObject, update, world_bounds,
};
use bevy_ecs::prelude::*;
use glam::{DVec3, UVec2};

use super::framing::Subject;
use crate::{Error, Scene};

/// In degrees: a mild telephoto, which flatters objects.
const DEFAULT_FOV: f32 = 35.0;
/// A sequence is framed around at most so many of its poses.
const MAX_POSES: u32 = 16;

/// What [`activate`] has made of the settings.
#[derive(Resource, Default)]
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window asks"))]
pub(crate) struct Viewer {
    /// The view as described. Unless a stored camera takes the picture from its own place, it says
    /// where the camera stands and what it looks at.
    pub viewpoint: Viewpoint,
    /// Whether those were worked out from what the scene shows.
    pub follows_scene: bool,
    /// The entity that takes every described view.
    stand_in: Option<Entity>,
    /// The camera that the settings have changed, with the projection and the lens that it had.
    overridden: Option<(Entity, Option<Projection>, Option<Lens>)>,
}

/// Sets the world's [`ActiveCamera`], and returns the size of the picture. It may be called again
/// under other settings.
pub(crate) fn activate(scene: &mut Scene, device: &Device) -> Result<UVec2, Error> {
    restore(&mut scene.world);
    let chosen = match &scene.settings.camera {
        Some(wanted) => Some(scene.choose("camera", wanted, &scene.cameras)?),
        None => scene.cameras.first().copied(),
    };
    let described = chosen.and_then(|entity| scene.world.get::<Viewpoint>(entity).copied());
    let mut viewpoint = scene.settings.viewpoint().or(described.unwrap_or_default());
    let stored = chosen.and_then(|entity| Some((entity, *scene.world.get::<Camera>(entity)?)));
    let stored = stored.filter(|_| viewpoint.look_from.is_none());
    let aspect_ratio = stored.and_then(|(_, camera)| camera.aspect_ratio);
    let size = scene.settings.size.map_or_else(|| default_size(aspect_ratio), |size| size.0);

    let fov_y = viewpoint.fov.map(f32::to_radians);
    let follows_scene = stored.is_none() && viewpoint.look_from.and(viewpoint.look_at).is_none();
    let (entity, mut camera) = match stored {
        Some(stored) if viewpoint.look_at.is_none() => stored,
        _ => {
            let fov_y = fov_y.unwrap_or(DEFAULT_FOV.to_radians());
            let stored_position =
                stored.map(|(entity, _)| placement(&scene.world, entity).translation);
            let (from, at) = match (viewpoint.look_from.or(stored_position), viewpoint.look_at) {
                (Some(from), at) => (from, at.unwrap_or_else(|| middle(&mut scene.world))),
                (None, at) => {
                    let aspect_ratio = f64::from(size.x) / f64::from(size.y);
                    let (from, framed) = subject(scene, device)?.frame(fov_y.into(), aspect_ratio);
                    (from, at.unwrap_or(framed))
                }
            };
            (viewpoint.look_from, viewpoint.look_at) = (Some(from), Some(at));
            viewpoint.fov = viewpoint.fov.or(stored.is_none().then_some(DEFAULT_FOV));
            let entity = stand_in(&mut scene.world);
            scene.world.entity_mut(entity).insert(ParentFromObject::looking_at(from, at));
            (entity, stored.map_or(Camera::perspective(fov_y), |(_, camera)| camera))
        }
    };
    update(&mut scene.world);
    let overridden = Some((entity, fov_y.map(|_| camera.projection), camera.lens));
    camera.projection = fov_y.map_or(camera.projection, |fov_y| Projection::Perspective { fov_y });
    camera.lens = lens(&mut scene.world, entity, &viewpoint).or(camera.lens);
    scene.world.entity_mut(entity).insert(camera);
    scene.world.insert_resource(ActiveCamera(entity));
    let mut viewer = scene.world.resource_mut::<Viewer>();
    *viewer = Viewer { viewpoint, follows_scene, overridden, ..*viewer };
    Ok(size)
}

/// Takes back what earlier settings did to a camera.
fn restore(world: &mut World) {
    let overridden = world.get_resource_or_init::<Viewer>().overridden.take();
    if let Some((entity, projection, lens)) = overridden
        && let Some(mut camera) = world.get_mut::<Camera>(entity)
    {
        *camera = Camera { projection: projection.unwrap_or(camera.projection), lens, ..*camera };
    }
}

fn stand_in(world: &mut World) -> Entity {
    let known = world.resource::<Viewer>().stand_in;
    let entity = known.unwrap_or_else(|| world.spawn(Name::new("view")).id());
    *world.resource_mut::<Viewer>().stand_in.insert(entity)
}

/// The default size, trimmed to a camera's own format.
fn default_size(aspect_ratio: Option<f32>) -> UVec2 {
    let full = RenderSettings::default().size;
    let Some(ratio) = aspect_ratio else { return full };
    let trimmed = glam::vec2(full.y as f32 * ratio, full.x as f32 / ratio).round().as_uvec2();
    trimmed.clamp(UVec2::ONE, full)
}

pub(crate) fn placement(world: &World, entity: Entity) -> glam::DAffine3 {
    world.get::<WorldFromObject>(entity).copied().unwrap_or_default().0
}

fn middle(world: &mut World) -> DVec3 {
    world_bounds(world).map_or(DVec3::ZERO, |bounds| bounds.center())
}

fn lens(world: &mut World, camera: Entity, viewpoint: &Viewpoint) -> Option<Lens> {
    let aperture_radius = viewpoint.aperture.filter(|&aperture| aperture > 0.0)? / 2.0;
    let focus_distance = viewpoint.focus_distance.unwrap_or_else(|| {
        let target = viewpoint.look_at.unwrap_or_else(|| middle(world));
        let placement = placement(world, camera);
        let depth = (placement.translation - target).dot(placement.z_axis.normalize_or(DVec3::Z));
        (depth.abs() as f32).max(aperture_radius)
    });
    Some(Lens { aperture_radius, focus_distance })
}

/// What is drawn; over a sequence, all that it sweeps through, so that the camera can stand still.
fn subject(scene: &mut Scene, device: &Device) -> Result<Subject, Error> {
    let mut subject = Subject::default();
    displace_ahead(device, &mut scene.world)?;
    subject.add(&mut scene.world);
    if let Some(frames) = &scene.settings.frames {
        let start = *scene.world.resource::<Playback>();
        let stride = (frames.0.end() - frames.0.start()).div_ceil(MAX_POSES).max(1);
        for frame in frames.0.clone().rev().step_by(stride as usize) {
            let time = Some(scene.settings.time_of_frame(frame));
            scene.world.insert_resource(Playback { time, ..start });
            update(&mut scene.world);
            displace_ahead(device, &mut scene.world)?;
            subject.add(&mut scene.world);
        }
        scene.world.insert_resource(start);
    }
    Ok(subject)
}
