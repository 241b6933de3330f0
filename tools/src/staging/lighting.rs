//! Puts the environment that the settings name around a scene.

use alhazen_import::load_environment_map;
use alhazen_scene::{ActiveCamera, Environment, EnvironmentMap, EnvironmentSource};
use bevy_ecs::prelude::*;

use super::camera::placement;
use crate::{Error, Scene};

/// Where the map of the world's [`Environment`] came from.
#[derive(Resource)]
struct Source(EnvironmentSource);

/// Sets the world's [`Environment`]. The camera must have been chosen. Called again, it changes
/// only what differs, so that the film restarts only if it must.
pub(crate) fn surround(scene: &mut Scene) -> Result<(), Error> {
    let Scene { world, settings, .. } = scene;
    let source = settings.env.as_ref().unwrap_or(&EnvironmentSource::Studio);
    if world.get_resource::<Source>().is_none_or(|known| known.0 != *source) {
        world.insert_resource(Environment::from(map_of(source)?));
        world.insert_resource(Source(source.clone()));
    }
    let rotation = match (settings.env_rotation, source) {
        (Some(degrees), _) => degrees.to_radians(),
        (None, EnvironmentSource::Studio) => {
            // The lights are set up around the camera, so they suit the model from any side.
            let back = placement(world, world.resource::<ActiveCamera>().0).z_axis;
            back.x.atan2(back.z) as f32
        }
        (None, _) => 0.0,
    };
    let intensity = settings.env_intensity.unwrap_or(1.0);
    let mut environment = world.resource_mut::<Environment>();
    if (environment.intensity, environment.rotation) != (intensity, rotation) {
        (environment.intensity, environment.rotation) = (intensity, rotation);
    }
    Ok(())
}

fn map_of(source: &EnvironmentSource) -> Result<EnvironmentMap, Error> {
    Ok(match source {
        EnvironmentSource::Studio => alhazen_scenes::studio(),
        EnvironmentSource::Sky => alhazen_scenes::sky(),
        EnvironmentSource::Constant(radiance) => EnvironmentMap::constant(*radiance),
        EnvironmentSource::File(file) => load_environment_map(file)?,
    })
}
