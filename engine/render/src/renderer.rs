//! The renderer that the window, offline renders and benchmarks share.

mod sampling;
mod shutter;

use alhazen_gpu::{Bindings, Device, Kernel, Threads};
use alhazen_shaders::KernelSource;
use alhazen_shaders::shared::View;
use bevy_ecs::prelude::*;

use self::shutter::Shutter;
use crate::display::{NoiseGauge, imagers_read_guides};
use crate::film::{Labeller, Layout};
use crate::shading::{EMITTER_STAGES, Shaders};
use crate::tables::{defines, install_empty_tables, tables, upload_changes};
use crate::wavefront::Wavefront;
use crate::{
    Film, FilmPlan, GeometryStats, Gpu, Motion, NoiseTarget, Origin, Pace, RayCounts, RenderError,
    geometry,
};

/// Renders a world to a [`Film`].
pub struct Renderer {
    world: World,
    film: Film,
    wavefront: Wavefront,
    plan: FilmPlan,
    shutter: Shutter,
    noise_target: NoiseTarget,
    gauge: NoiseGauge,
    labeller: Labeller,
    /// The film was begun for another picture or plan.
    is_stale: bool,
    restarts: u64,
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
        let (film, wavefront) = (Film::new(device, Layout::default())?, Wavefront::new(device)?);
        Ok(Self {
            world,
            film,
            wavefront,
            plan: FilmPlan::default(),
            shutter: Shutter::default(),
            noise_target: NoiseTarget::default(),
            gauge: NoiseGauge::default(),
            labeller: Labeller::default(),
            is_stale: false,
            restarts: 0,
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

    /// What the film covers and keeps.
    pub fn plan(&self) -> &FilmPlan {
        &self.plan
    }

    /// Another plan restarts the film.
    pub fn set_plan(&mut self, plan: FilmPlan) {
        if plan != self.plan {
            (self.plan, self.needs_sync, self.is_stale) = (plan, true, true);
        }
    }

    /// How promptly work gives way.
    pub fn pace(&self) -> &Pace {
        &self.wavefront.pace
    }

    /// Shortens waves and sweeps, for a caller that must answer sooner than a watchdog asks.
    pub fn set_pace(&mut self, pace: Pace) {
        self.wavefront.pace = pace;
    }

    /// Uploads what changed in the world and compiles the kernels that it needs. The film restarts
    /// if the picture would differ. Tracing does this by itself; call it to time it apart.
    pub fn sync(&mut self) -> Result<(), RenderError> {
        if !self.needs_sync {
            return Ok(());
        }
        let (mut view, scene_changed) = self.upload_world()?;
        // Until the film has followed, a failure must not let it pass for up to date.
        self.is_stale |= scene_changed
            | self.shutter.follow(&self.world)
            | (self.wavefront.view() != Some(&view));
        let guided = imagers_read_guides(&self.world);
        let layout = Layout::of(&self.plan, self.world.resource(), guided)?;
        self.is_stale |= !self.film.layout().serves(&layout);
        if self.is_stale {
            if self.shutter.offset != 0.0 {
                self.shutter.offset = 0.0;
                (view, _) = self.upload_world()?;
            }
            self.film.restart(layout)?;
            self.restarts += 1;
            self.wavefront.restart();
            self.aim(view)?;
            self.prepare_passes()?;
        }
        (self.needs_sync, self.is_stale) = (false, false);
        Ok(())
    }

    /// Brings the device's tables up to date with the world, at the shutter's present moment.
    /// Returns the view, and whether the scene has changed.
    fn upload_world(&mut self) -> Result<(View, bool), RenderError> {
        let from_scratch = !std::mem::take(&mut self.tables_are_whole);
        if from_scratch {
            install_empty_tables(&mut self.world)?;
        }
        let (view, changed) = self.shutter.at_offset(&mut self.world, upload_changes)?;
        self.tables_are_whole = true;
        Ok((view, changed || from_scratch))
    }

    fn aim(&mut self, view: View) -> Result<(), RenderError> {
        let (world, mut defines) = (&self.world, defines(&self.world));
        self.film.layout().define(&mut defines);
        Ok(self.wavefront.aim(view, &self.film, &defines, world.resource(), &tables(world))?)
    }

    /// Takes one short step toward `samples` samples in every pixel, if the film has fewer and is not
    /// [clean](Self::is_clean).
    pub fn trace(&mut self, samples: u32) -> Result<(), RenderError> {
        self.sync()?;
        let taken = self.samples();
        if taken >= samples {
            return Ok(());
        }
        if !self.wavefront.is_in_pass() {
            self.film.review(&mut self.gauge, self.noise_target)?;
            self.film.provide_for_samples()?;
        }
        let first_sample = self.plan.first_sample;
        let at_this_moment = self.follow_shutter(first_sample.wrapping_add(taken))?;
        let most_samples = at_this_moment.min(samples.min(self.film.next_milestone()) - taken);
        self.wavefront.trace(&mut self.film, first_sample, most_samples, &tables(&self.world))?;
        Ok(self.world.resource::<Shaders>().report_faults()?)
    }

    /// Traces until every pixel has `samples` samples, or is [clean](Self::is_clean).
    pub fn render(&mut self, samples: u32) -> Result<(), RenderError> {
        self.sync()?;
        while self.samples() < samples {
            self.trace(samples)?;
            if self.is_clean() {
                break;
            }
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
        f64::from(self.samples()) + self.wavefront.samples_under_way(&self.film)
    }

    /// What has been rendered.
    pub fn film(&self) -> &Film {
        &self.film
    }

    /// The device that renders.
    pub fn device(&self) -> &Device {
        &self.world.resource::<Gpu>().0
    }

    /// How often the film has restarted, for a change in the world or the plan.
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// The rays that it has traced in all.
    pub fn ray_counts(&self) -> RayCounts {
        self.wavefront.ray_counts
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
        Ok(kernel.run(&(bindings, tables(&self.world)), Threads::Count(threads))?)
    }
}
