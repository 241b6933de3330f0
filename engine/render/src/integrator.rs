//! Chooses what happens at a hit: path tracing, classic lighting, or a view of its state.

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use alhazen_scene::{Bounds, Integrator, RenderSettings, Show, world_bounds};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{self, StateView, View};
use bevy_ecs::prelude::*;
use glam::{DVec3, Vec3};

use crate::Origin;

/// What the kernels have been told to do at a hit.
#[derive(Resource, Bindings)]
pub(crate) struct Mode {
    state_view: Buffer<StateView>,
    #[bindings(skip)]
    integrator: Integrator,
    #[bindings(skip)]
    show: Option<Show>,
}

pub(crate) fn install(world: &mut World, device: &Device) -> Result<(), GpuError> {
    let state_view = Buffer::new(device, "state view", 1)?;
    world.insert_resource(Mode { state_view, integrator: Integrator::Path, show: None });
    Ok(())
}

/// Follows the settings, and tells whether that changes the picture.
pub(crate) fn sync(world: &mut World, view: &View) -> Result<bool, GpuError> {
    let RenderSettings { integrator, show, .. } = *world.resource();
    if let Some(show) = show {
        let state_view = state_view(world, show, view);
        world.resource::<Mode>().state_view.write(0, &[state_view])?;
    }
    let mut mode = world.resource_mut::<Mode>();
    let changed = (mode.integrator, mode.show) != (integrator, show);
    (mode.integrator, mode.show) = (integrator, show);
    Ok(changed)
}

impl Mode {
    /// Picks the kernel for hits, and switches off the light that it does not use.
    pub fn define(&self, defines: &mut Defines) {
        let integrator = self.show.is_none().then_some(self.integrator);
        defines.flag("TRACES_PATHS", integrator == Some(Integrator::Path));
        defines.flag("LIGHTS_CLASSICALLY", integrator == Some(Integrator::Classic));
        defines.flag("SHOWS_STATE", integrator.is_none());
        if integrator != Some(Integrator::Path) {
            defines.flag("SAMPLES_ENVIRONMENT", false);
        }
        if integrator.is_none() {
            for light in ["HAS_ENVIRONMENT", "HAS_DIRECTIONAL_LIGHTS", "HAS_LOCAL_LIGHTS"] {
                defines.flag(light, false);
            }
            defines.flag("HAS_VOLUMES", false);
        }
    }
}

fn state_view(world: &mut World, show: Show, view: &View) -> StateView {
    let bounds = world_bounds(world).unwrap_or(Bounds { min: DVec3::ZERO, max: DVec3::ONE });
    let origin = world.resource::<Origin>().0;
    let eye = Vec3::from(view.world_from_camera.map(|row| row.w)).as_dvec3() + origin;
    // A flat scene is in the middle of the axis that it lacks, and rounding does not speckle it.
    let extent = (bounds.max - bounds.min).max(DVec3::splat(1e-3 * bounds.radius()));
    let farthest =
        bounds.corners().map(|corner| corner.distance(eye)).into_iter().fold(0.0, f64::max);
    StateView {
        lowest: (bounds.center() - extent / 2.0 - origin).as_vec3(),
        shown: match show {
            Show::Position => shared::SHOW_POSITION,
            Show::Normal => shared::SHOW_NORMAL,
            Show::GeometryNormal => shared::SHOW_GEOMETRY_NORMAL,
            Show::Tangent => shared::SHOW_TANGENT,
            Show::Bitangent => shared::SHOW_BITANGENT,
            Show::Uv => shared::SHOW_UV,
            Show::Facing => shared::SHOW_FACING,
            Show::Albedo => shared::SHOW_ALBEDO,
            Show::Roughness => shared::SHOW_ROUGHNESS,
            Show::Metallic => shared::SHOW_METALLIC,
            Show::Occlusion => shared::SHOW_OCCLUSION,
            Show::Emission => shared::SHOW_EMISSION,
            Show::VertexColor => shared::SHOW_VERTEX_COLOR,
            Show::Depth => shared::SHOW_DEPTH,
            Show::Instance => shared::SHOW_INSTANCE,
            Show::Material => shared::SHOW_MATERIAL,
            Show::Triangle => shared::SHOW_TRIANGLE,
        },
        extent: extent.as_vec3(),
        farthest: farthest as f32,
    }
}
