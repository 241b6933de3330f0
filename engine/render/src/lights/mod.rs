//! Keeps the environment, the punctual lights and the emitters on the device, with the structures
//! that sample them. `lib/lights/lights.glsl` is the kernels' side.

mod emitter;
mod environment;
mod glow;
mod layout;
mod octahedral;
mod punctual;
mod shaded;
mod sources;
mod tables;
mod tree;

use alhazen_gpu::{Bindings, Device};
use alhazen_scene::{Environment, Integrator, RenderSettings};
use alhazen_shaders::Defines;
use bevy_ecs::prelude::*;

use self::environment::EnvironmentTables;
use self::layout::Layout;
use self::punctual::PunctualLights;
use self::shaded::GlowMeter;
use self::sources::Sources;
use self::tables::LightTables;
use crate::{Gpu, RenderError, run};

/// Emitters within this many times the environment's mean radiance add little noise when bounces
/// alone find them, while asking a deep tree is a large part of shading.
const FAINT_EMITTERS: f32 = 4.0;

/// All that the kernels know of the scene's lights.
#[derive(Resource, Bindings)]
pub(crate) struct Lights {
    #[bindings(flatten)]
    environment: EnvironmentTables,
    #[bindings(flatten)]
    tables: LightTables,
}

impl Lights {
    /// Sets the flags that leave the kinds of light that the scene lacks out of the kernels.
    pub(crate) fn define(&self, defines: &mut Defines, integrator: Integrator) {
        self.environment.define(defines);
        let faint = match integrator {
            Integrator::Path => FAINT_EMITTERS * self.environment.brightness(),
            Integrator::Classic => 0.0,
        };
        self.tables.define(defines, faint);
    }
}

/// Starts with no light at all.
pub(crate) fn install(world: &mut World, device: &Device) -> Result<(), RenderError> {
    let tables = LightTables::upload(device, &Layout::new(&PunctualLights::default(), Vec::new()))?;
    world.insert_resource(Lights { environment: EnvironmentTables::new(device)?, tables });
    world.insert_resource(Sources::default());
    world.insert_resource(GlowMeter::default());
    Ok(())
}

/// Follows the world. Returns whether any light changed.
pub(crate) fn sync(world: &mut World) -> Result<bool, RenderError> {
    let environment_changed = run(world, update_environment)?;
    run(world, sources::watch_assets);
    run(world, sources::watch_lights);
    run(world, sources::watch_instances);
    let stale = world.resource::<Sources>().stale;
    if stale {
        let placements = run(world, sources::place);
        sources::measure_shaded(world, &placements)?;
        let layout = world.run_system_cached_with(sources::gather, placements);
        let layout = layout.expect("the renderer installs every resource that it reads");
        let tables = LightTables::upload(&world.resource::<Gpu>().0, &layout)?;
        world.resource_mut::<Lights>().tables = tables;
        world.resource_mut::<Sources>().stale = false;
    }
    Ok(environment_changed || stale)
}

fn update_environment(
    gpu: Res<Gpu>,
    environment: Res<Environment>,
    settings: Res<RenderSettings>,
    mut lights: ResMut<Lights>,
) -> Result<bool, RenderError> {
    if environment.is_changed() {
        lights.environment.update(&gpu.0, &environment)?;
    }
    if settings.integrator == Integrator::Classic {
        lights.environment.provide_ambient(&gpu.0)?;
    }
    Ok(environment.is_changed())
}
