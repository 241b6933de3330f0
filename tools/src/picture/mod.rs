//! A scene on a device, from its first sample to its files.

mod bands;
#[cfg(feature = "window")]
mod live;
mod pilot;
mod results;
mod sample;
#[cfg(test)]
mod tests;
mod unfinished;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use alhazen_gpu::Device;
use alhazen_render::{FilmPlan, Look, Motion, REGION_PIXELS, Renderer};
use alhazen_scene::{ActiveCamera, Camera, Environment, Playback, RenderSettings, Settings};
use bevy_ecs::prelude::*;
use glam::UVec2;

use self::pilot::{Metering, Pilot, can_fill};
use self::sample::Sampling;
use crate::darkroom::exposure::Exposer;
use crate::darkroom::{Darkroom, denoises_display};
use crate::sampling::{has_default_limits, noise_target};
use crate::staging::camera::placement;
use crate::staging::turntable;
use crate::unfinished::shard;
use crate::{Error, Scene, Share, Spent, staging};

/// A scene that is framed, lit and on a device, with the samples that it has so far.
pub struct Picture {
    renderer: Renderer,
    settings: Settings,
    files: Vec<PathBuf>,
    /// The share of the samples that it takes, if not all.
    shard: Option<Share>,
    sampling: Sampling,
    darkroom: Darkroom,
    exposer: Exposer,
    /// The stops by which the studio is raised to fill the shadows.
    fill: f32,
    /// The environment's own intensity, while it is raised.
    unraised_intensity: Option<f32>,
    /// How long the denoiser and the imagers are expected to take.
    finishing: Duration,
    /// When work on the next picture began, from which the default minute is counted.
    started: Option<Instant>,
}

impl Picture {
    /// Chooses the camera and the environment, uploads the scene and compiles its kernels.
    pub fn new(device: &Device, scene: Scene) -> Result<Self, Error> {
        Self::set_up(device, scene, None)
    }

    /// The same for one share of the samples, which [`Self::save_shard`] writes.
    pub fn shard(device: &Device, scene: Scene, share: Share) -> Result<Self, Error> {
        shard::check_settings(&scene.settings, share)?;
        Self::set_up(device, scene, Some(share))
    }

    fn set_up(device: &Device, mut scene: Scene, shard: Option<Share>) -> Result<Self, Error> {
        scene.settings.check()?;
        turntable::mount(&mut scene);
        staging::stage(&mut scene, device)?;
        let Scene { mut world, settings, files, started, .. } = scene;
        let exposer = Exposer::new(&settings, &mut world);
        let moves = settings.frames.is_some() || settings.shutter.is_some_and(|open| open > 0.0);
        let motion = if moves { Motion::Live } else { Motion::Still };
        let mut renderer = Renderer::new(device, world, motion)?;
        renderer.set_plan(film_plan(&settings, shard));
        let sampling = Sampling::new(&mut renderer, REGION_PIXELS)?;
        let mut darkroom = Darkroom::new(device)?;
        let finishing = match shard {
            Some(_) => Duration::ZERO,
            None => {
                let (denoise, timed) = (denoises_display(&settings), has_default_limits(&settings));
                darkroom.rehearse(&renderer, denoise, timed)?
            }
        };
        Ok(Self {
            renderer,
            settings,
            files,
            shard,
            sampling,
            darkroom,
            exposer,
            fill: 0.0,
            unraised_intensity: None,
            finishing,
            started: Some(started),
        })
    }

    /// Meters a few small renders, ahead of [`Self::sample`], and returns the time in which their
    /// rays were traced. A sequence gets one exposure that suits its brightest frames.
    ///
    /// With `display_only`, the default studio is raised as the exposure falls, so that it still
    /// fills the shadows. [`Self::radiance`] then has to take the samples again without that.
    pub fn meter_ahead(&mut self, display_only: bool) -> Result<Spent, Error> {
        self.lower_studio()?;
        let world = self.renderer.world_mut();
        let fills = display_only && can_fill(&self.settings, world);
        let intensity = world.resource::<Environment>().intensity;
        let is_sequence = self.settings.frames.is_some();
        if !(is_sequence || fills && self.exposer.may_darken()) {
            return Ok(Spent::default());
        }
        let mut pilot = Pilot {
            display: self.darkroom.display()?,
            renderer: &mut self.renderer,
            settings: &self.settings,
            tracing: Spent::default(),
        };
        match (pilot.run(fills)?, self.exposer) {
            (Some(Metering { look, fill }), _) => {
                (self.exposer, self.fill) = (Exposer::Fixed(look), fill);
                self.unraised_intensity = (fill > 0.0).then_some(intensity);
            }
            (None, Exposer::Metered(meter)) if is_sequence => {
                self.exposer = Exposer::Fixed(meter.look_at(0.0));
            }
            // A still is metered again from its film, which shows what a pilot may miss.
            (None, _) => {}
        }
        Ok(pilot.tracing)
    }

    /// Moves the scene to another moment, which restarts the picture if anything in it moves. This
    /// is quickest where the settings have `frames`.
    ///
    /// An exposure that has been metered is kept from here on, so that a sequence does not flicker.
    pub fn set_time(&mut self, seconds: f64) -> Result<(), Error> {
        if self.renderer.samples() > 0 {
            self.exposer = Exposer::Fixed(self.look()?);
        }
        self.started.get_or_insert_with(Instant::now);
        self.world_mut().resource_mut::<Playback>().time = Some(seconds);
        Ok(self.renderer.sync()?)
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.world().resource::<RenderSettings>().size
    }

    /// The scene.
    pub fn world(&self) -> &World {
        self.renderer.world()
    }

    /// The scene, to be changed. If the picture would differ, it starts again.
    pub fn world_mut(&mut self) -> &mut World {
        self.renderer().world_mut()
    }

    /// The renderer. Its film holds the whole picture up to 4K, and a band of it beyond.
    pub fn renderer(&mut self) -> &mut Renderer {
        self.sampling.bands.forget_download();
        self.darkroom.forget_print();
        &mut self.renderer
    }

    /// Spells out what was chosen to suit a sequence's range of frames: the view, the light, the
    /// ground and the exposure. Frames of two ranges belong together if this is the same.
    pub fn staging(&self) -> String {
        let world = self.world();
        let (camera, light) = (world.resource::<ActiveCamera>().0, world.resource::<Environment>());
        let view = (placement(world, camera), world.get::<Camera>(camera));
        let settings = world.resource::<RenderSettings>();
        format!("{view:?} {} {} {settings:?} {:?}", light.intensity, light.rotation, self.exposer)
    }

    /// Puts a raised studio back, and samples the picture again under it.
    fn lower_studio(&mut self) -> Result<(), Error> {
        let Some(intensity) = self.unraised_intensity.take() else { return Ok(()) };
        self.exposer = Exposer::Fixed(Look { backdrop_exposure: 0.0, ..self.look()? });
        self.fill = 0.0;
        let had_samples = self.renderer.samples() > 0;
        self.world_mut().resource_mut::<Environment>().intensity = intensity;
        if had_samples {
            self.sample(|_| {})?;
        }
        Ok(())
    }

    fn look(&mut self) -> Result<Look, Error> {
        if let Exposer::Fixed(look) = self.exposer {
            return Ok(look);
        }
        self.download()?;
        self.darkroom.look(self.exposer, self.sampling.bands.negative())
    }
}

/// What the film keeps. A shard has guides unless told otherwise, so that its merge can denoise.
fn film_plan(settings: &Settings, shard: Option<Share>) -> FilmPlan {
    FilmPlan {
        rows: None,
        first_sample: shard.zip(settings.spp).map_or(0, |(shard, spp)| shard.of(spp).start),
        guides: denoises_display(settings) || shard.is_some() && settings.denoise.is_none(),
        passes: settings.aov.clone().unwrap_or_default(),
        adaptive: noise_target(settings).is_some(),
    }
}
