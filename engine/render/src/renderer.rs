//! The renderer that the window, offline renders and benchmarks share.

use alhazen_gpu::{Bindings, Device, Kernel, Threads};
use alhazen_shaders::{Defines, KernelSource};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemIdMarker;
use glam::UVec2;

use crate::display::imagers_read_guides;
use crate::integrator::Mode;
use crate::lights::Lights;
use crate::materials::Materials;
use crate::shading::{EMITTER_STAGES, Shaders};
use crate::view::view_of;
use crate::volumes::Volumes;
use crate::wavefront::Wavefront;
use crate::{Film, GeometryStats, Gpu, Motion, Origin, RenderError};
use crate::{footprint, geometry, integrator, lights, materials, origin, run, shading, volumes};

/// Renders a world to a [`Film`].
pub struct Renderer {
    world: World,
    film: Film,
    wavefront: Wavefront,
    keeps_guides: bool,
    /// The world may differ from what the device has.
    needs_sync: bool,
    /// False after an upload that failed half way.
    tables_are_whole: bool,
}

impl Renderer {
    /// Takes over a world from [`alhazen_scene::new_world`]. Nothing is uploaded yet.
    pub fn new(device: &Device, mut world: World, motion: Motion) -> Result<Self, RenderError> {
        world.insert_resource(Gpu(device.clone()));
        world.insert_resource(motion);
        world.init_resource::<Origin>();
        install_empty_tables(&mut world)?;
        let (film, wavefront) = (Film::new(device, UVec2::ZERO)?, Wavefront::new(device)?);
        Ok(Self {
            world,
            film,
            wavefront,
            keeps_guides: false,
            needs_sync: true,
            tables_are_whole: true,
        })
    }

    /// The scene.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The scene, to be changed. The picture follows.
    pub fn world_mut(&mut self) -> &mut World {
        self.needs_sync = true;
        &mut self.world
    }

    /// Asks for the film's [guides](Film::guides), which an imager may also do by reading them.
    /// A film that lacks them restarts.
    pub fn keep_guides(&mut self, keep: bool) {
        (self.keeps_guides, self.needs_sync) = (keep, true);
    }

    /// Uploads what changed in the world and compiles the kernels that it needs. The film restarts
    /// if the picture would differ. Tracing does this by itself; call it to time it apart.
    pub fn sync(&mut self) -> Result<(), RenderError> {
        if !self.needs_sync {
            return Ok(());
        }
        let world = &mut self.world;
        let from_scratch = !std::mem::take(&mut self.tables_are_whole);
        if from_scratch {
            install_empty_tables(world)?;
        }
        alhazen_scene::update(world);
        run(world, footprint::check)?;
        run(world, origin::follow_scene);
        let images_changed = materials::sync_images(world)?;
        let shaders_changed = shading::sync(world, images_changed)?;
        shading::displace::sync(world)?;
        let scene_changed = shaders_changed | materials::sync(world)? | geometry::sync(world)?;
        let view = view_of(world)?;
        shading::look_through(world, &view)?;
        let scene_changed = scene_changed | volumes::sync(world)?;
        let scene_changed = scene_changed | lights::sync(world)? | integrator::sync(world, &view)?;
        world.clear_trackers();

        let has_guides = self.keeps_guides || imagers_read_guides(world);
        let lacks_guides = has_guides && self.film.guide_sums().is_none();
        if from_scratch || scene_changed || lacks_guides || self.wavefront.view() != Some(&view) {
            self.film.restart(view.size, has_guides)?;
            let mut defines = defines(world);
            defines.flag("HAS_GUIDES", has_guides);
            self.wavefront.restart(view, &defines, world.resource(), &tables(world))?;
        }
        (self.needs_sync, self.tables_are_whole) = (false, true);
        Ok(())
    }

    /// Takes one short step toward `samples` samples in every pixel, if the film has fewer.
    pub fn trace(&mut self, samples: u32) -> Result<(), RenderError> {
        self.sync()?;
        self.wavefront.trace(&mut self.film, samples, &tables(&self.world))?;
        Ok(self.world.resource::<Shaders>().report_faults()?)
    }

    /// Traces until every pixel has `samples` samples.
    pub fn render(&mut self, samples: u32) -> Result<(), RenderError> {
        self.sync()?;
        while self.samples() < samples {
            self.trace(samples)?;
        }
        Ok(())
    }

    /// The number of samples that every pixel has.
    pub fn samples(&self) -> u32 {
        self.film.samples()
    }

    /// The mean number of samples in a pixel. The film is whole when this equals
    /// [`samples`](Self::samples); between those moments, some pixels are ahead of others.
    pub fn progress(&self) -> f64 {
        f64::from(self.samples()) + self.wavefront.samples_under_way()
    }

    /// What has been rendered.
    pub fn film(&self) -> &Film {
        &self.film
    }

    /// The device that renders.
    pub fn device(&self) -> &Device {
        &self.world.resource::<Gpu>().0
    }

    /// How many of the kernels that trace have been compiled so far.
    pub fn kernels_compiled(&self) -> usize {
        self.wavefront.kernels_compiled()
    }

    /// The work and the memory that geometry has taken so far.
    pub fn geometry_stats(&self) -> GeometryStats {
        geometry::stats(&self.world)
    }

    /// Runs a kernel of the caller's with the scene's tables and feature flags, so that it may
    /// include anything in `lib/`. Its coordinates are relative to the world's [`Origin`], and
    /// `SCENE_ROOT` is the root of the BVH.
    pub fn probe(
        &mut self,
        source: KernelSource,
        bindings: &impl Bindings,
        threads: u32,
    ) -> Result<(), RenderError> {
        self.sync()?;
        let mut defines = defines(&self.world);
        defines.number("SCENE_ROOT", geometry::root(&self.world));
        let source = self.world.resource::<Shaders>().splice(source, EMITTER_STAGES);
        let kernel = Kernel::new(self.device(), &source.defines(&defines))?;
        let mut frame = self.device().record()?;
        frame.dispatch(&kernel, &(bindings, tables(&self.world)), Threads::Count(threads))?;
        Ok(frame.submit()?)
    }
}

/// Makes the systems forget what they have seen, so that they upload everything.
fn install_empty_tables(world: &mut World) -> Result<(), RenderError> {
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
fn defines(world: &World) -> Defines {
    let mut defines = surface_defines(world);
    world.resource::<Lights>().define(&mut defines);
    world.resource::<Shaders>().define(&mut defines);
    world.resource::<Mode>().define(&mut defines);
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
