//! The scene on the device: all its tables, and the order in which they follow the world.

use alhazen_gpu::Bindings;
use alhazen_scene::RenderSettings;
use alhazen_shaders::Defines;
use alhazen_shaders::shared::View;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemIdMarker;

use crate::integrator::{self, Mode};
use crate::lights::{self, Lights};
use crate::materials::{self, Materials};
use crate::shading::{self, Shaders};
use crate::view::{self, view_of};
use crate::volumes::{self, Volumes};
use crate::{Gpu, RenderError, footprint, geometry, origin, run};

/// Returns the view, and whether the scene has changed.
pub(crate) fn upload_changes(world: &mut World) -> Result<(View, bool), RenderError> {
    alhazen_scene::update(world);
    run(world, footprint::check)?;
    run(world, origin::follow_scene);
    let images_changed = materials::sync_images(world)?;
    let shaders_changed = shading::sync(world, images_changed)?;
    shading::displace::sync(world)?;
    let changed = shaders_changed | materials::sync(world)? | geometry::sync(world)?;
    let view = view_of(world)?;
    shading::look_through(world, &view)?;
    let changed = changed | volumes::sync(world)?;
    let changed = changed | lights::sync(world)? | integrator::sync(world, &view)?;
    world.clear_trackers();
    Ok((view, changed))
}

/// Makes the systems forget what they have seen, so that they upload everything.
pub(crate) fn install_empty_tables(world: &mut World) -> Result<(), RenderError> {
    let systems: Vec<_> =
        world.query_filtered::<Entity, With<SystemIdMarker>>().iter(world).collect();
    for system in systems {
        world.despawn(system);
    }
    let device = world.resource::<Gpu>().0.clone();
    materials::install(world, &device)?;
    shading::install(world, &device)?;
    integrator::install(world, &device)?;
    geometry::install(world, &device)?;
    volumes::install(world, &device)?;
    lights::install(world, &device)
}

/// The features that the scene uses, to which the kernels are specialised.
pub(crate) fn defines(world: &World) -> Defines {
    let mut defines = surface_defines(world);
    world.resource::<Lights>().define(&mut defines, world.resource::<RenderSettings>().integrator);
    world.resource::<Shaders>().define(&mut defines);
    world.resource::<Mode>().define(&mut defines);
    view::define(world, &mut defines);
    defines
}

/// Those that a kernel needs to find the material at a point.
pub(crate) fn surface_defines(world: &World) -> Defines {
    let mut defines = Defines::default();
    world.resource::<Materials>().define(&mut defines);
    world.resource::<Volumes>().define(&mut defines);
    geometry::define(world, &mut defines);
    defines
}

/// The scene as the kernels read it.
pub(crate) fn tables(world: &World) -> impl Bindings + Sync {
    (
        world.resource::<Materials>(),
        world.resource::<Lights>(),
        world.resource::<Shaders>(),
        world.resource::<Mode>(),
        (geometry::tables(world), world.resource::<Volumes>()),
    )
}
