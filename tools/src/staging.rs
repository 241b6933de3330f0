//! Carries out a scene's settings in its world.

use alhazen_gpu::Device;
use alhazen_scene::{RenderSettings, Settings};
use glam::UVec2;

use crate::{Error, Scene, camera, lighting};

/// Chooses the camera, the environment and what the renderer reads. Returns the picture's size.
pub(crate) fn stage(scene: &mut Scene, device: &Device) -> Result<UVec2, Error> {
    scene.settings.check()?;
    alhazen_scene::update(&mut scene.world);
    let size = camera::activate(scene, device)?;
    lighting::surround(scene)?;
    scene.world.insert_resource(render_settings(&scene.settings, size));
    Ok(size)
}

/// The settings that decide the value of a sample, with their defaults.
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
    }
}
