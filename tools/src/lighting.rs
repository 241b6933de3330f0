//! Puts the environment that the settings name around a scene.

use alhazen_import::load_environment_map;
use alhazen_scene::{ActiveCamera, Environment, EnvironmentMap, EnvironmentSource};

use crate::camera::placement;
use crate::{Error, Scene};

/// Sets the world's [`Environment`]. The camera must have been chosen.
pub(crate) fn surround(scene: &mut Scene) -> Result<(), Error> {
    let Scene { world, settings, .. } = scene;
    let (map, default_rotation) = match settings.env.as_ref().unwrap_or(&EnvironmentSource::Studio)
    {
        EnvironmentSource::Studio => {
            // The lights are set up around the camera, so they suit the model from any side.
            let back = placement(world, world.resource::<ActiveCamera>().0).z_axis;
            (alhazen_scenes::studio(), back.x.atan2(back.z) as f32)
        }
        EnvironmentSource::Sky => (alhazen_scenes::sky(), 0.0),
        EnvironmentSource::Constant(radiance) => (EnvironmentMap::constant(*radiance), 0.0),
        EnvironmentSource::File(file) => (load_environment_map(file)?, 0.0),
    };
    let rotation = settings.env_rotation.map_or(default_rotation, f32::to_radians);
    world.insert_resource(Environment {
        map,
        intensity: settings.env_intensity.unwrap_or(1.0),
        rotation,
    });
    Ok(())
}
