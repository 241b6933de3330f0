//! A scene on a device, from its first sample to its files.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use alhazen_gpu::Device;
use alhazen_render::{
    Display, FilmPlan, Finish, Finisher, Look, Motion, Negative, Print, Renderer, Survey,
};
use alhazen_scene::{Backdrop, Environment, Playback, Settings};
use glam::{UVec2, Vec3};

use crate::exposure::{Exposer, is_black};
use crate::pilot::{Metering, Pilot, can_fill};
use crate::sampling::Limits;
use crate::{Error, ImageFormat, OutputCheck, Progress, Sampled, Scene, Spent, Stopwatch};
use crate::{image_file, passes, staging, write_atomically};

/// A scene that is framed, lit and on a device, with the samples that it has so far.
pub struct Picture {
    renderer: Renderer,
    settings: Settings,
    files: Vec<PathBuf>,
    exposer: Exposer,
    /// The environment's own intensity, while it is raised to fill the shadows.
    unraised_intensity: Option<f32>,
    has_warned_of_black: bool,
    /// Made when first needed: an EXR of so many samples never does.
    display: Option<Display>,
    finisher: Finisher,
    /// How the finisher's picture was made, while that is up to date.
    finished: Option<Finish>,
    denoises_display: bool,
    /// How long the denoiser and the imagers are expected to take.
    finishing: Duration,
    /// When work on this picture began, from which the default minute is counted.
    started: Instant,
    last_sampled: Option<Sampled>,
}

impl Picture {
    /// Chooses the camera and the environment, uploads the scene and compiles its kernels.
    pub fn new(device: &Device, mut scene: Scene) -> Result<Self, Error> {
        staging::stage(&mut scene, device)?;
        let Scene { mut world, settings, files, started, .. } = scene;
        let exposer = Exposer::new(&settings, &mut world);
        let motion = if settings.frames.is_some() { Motion::Live } else { Motion::Still };
        let mut renderer = Renderer::new(device, world, motion)?;
        let denoise =
            settings.denoise.unwrap_or_else(|| settings.spp.is_none() && settings.show.is_none());
        let passes = settings.aov.clone().unwrap_or_default();
        renderer.set_plan(FilmPlan { guides: denoise, passes, ..FilmPlan::default() });
        renderer.sync()?;
        let mut finisher = Finisher::new(device)?;
        let finishing = finisher.rehearse(&renderer, &Finish { denoise, ..Finish::default() })?;
        Ok(Self {
            renderer,
            settings,
            files,
            exposer,
            unraised_intensity: None,
            has_warned_of_black: false,
            display: None,
            finisher,
            finished: None,
            denoises_display: denoise,
            finishing,
            started,
            last_sampled: None,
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
        (self.finished, self.last_sampled) = (None, None);
        let mut pilot = Pilot {
            display: display_of(&mut self.display, &self.renderer)?,
            renderer: &mut self.renderer,
            settings: &self.settings,
            tracing: Spent::default(),
        };
        match (pilot.run(fills)?, self.exposer) {
            (Some(Metering { look, fill }), _) => {
                self.exposer = Exposer::Fixed(look);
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
            self.started = Instant::now();
        }
        self.renderer().world_mut().resource_mut::<Playback>().time = Some(seconds);
        Ok(self.renderer.sync()?)
    }

    /// Takes the samples that the settings ask for, and calls `on_progress` as it goes.
    pub fn sample(&mut self, mut on_progress: impl FnMut(Progress)) -> Result<Sampled, Error> {
        self.renderer().sync()?;
        let other_work = self.started.elapsed() + self.finishing;
        let limits = Limits::new(&self.settings, other_work.as_secs_f64());
        let (start, mut tracing) = (Instant::now(), Spent::default());
        // What has not moved since the last frame keeps its samples, and they have had their time.
        if let Some(sampled) =
            self.last_sampled.filter(|last| last.samples == self.renderer.samples())
        {
            return Ok(Sampled { tracing, ..sampled });
        }
        loop {
            let samples = self.renderer.samples();
            let noise = limits.wants_noise(samples).then(|| self.noise()).transpose()?;
            let next = match limits.next(samples, start.elapsed().as_secs_f64(), noise) {
                ControlFlow::Continue(next) => next,
                ControlFlow::Break(stop) => {
                    return Ok(*self.last_sampled.insert(Sampled {
                        samples,
                        stop,
                        noise,
                        tracing,
                    }));
                }
            };
            let expected = limits.expected_samples(samples, noise);
            while self.renderer.samples() < next {
                let stopwatch = Stopwatch::start();
                self.renderer.trace(next)?;
                tracing += stopwatch.elapsed();
                let seconds = start.elapsed().as_secs_f64();
                on_progress(limits.progress(self.renderer.progress(), expected, seconds));
            }
        }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.renderer.film().size()
    }

    /// Linear Rec. 709 radiance, in rows from the top, after the imagers. Exposure does not touch
    /// it, and the denoiser only if the settings ask for that.
    pub fn radiance(&mut self) -> Result<Vec<Vec3>, Error> {
        self.lower_studio()?;
        let finish = Finish { denoise: self.settings.denoise == Some(true), ..Finish::default() };
        self.finish(finish)?;
        Ok(self.finisher.picture(&self.renderer, &finish.look).0.radiance()?)
    }

    /// Exposed and tone mapped 8-bit sRGB with opaque alpha, in rows from the top.
    pub fn srgb(&mut self) -> Result<Vec<[u8; 4]>, Error> {
        self.renderer.sync()?;
        let look = self.look()?;
        self.finish(Finish { denoise: self.denoises_display, look })?;
        let (picture, look) = self.finisher.picture(&self.renderer, &look);
        Ok(display_of(&mut self.display, &self.renderer)?.develop(picture, &look)?)
    }

    /// The exposure of [`Self::srgb`] in stops, whether it was set or metered.
    pub fn exposure(&mut self) -> Result<f32, Error> {
        Ok(self.look()?.exposure)
    }

    /// Writes a `.png`, `.jpg` or `.exr`, whole or not at all, and never over a file of the scene.
    pub fn save(&mut self, file: impl AsRef<Path>) -> Result<(), Error> {
        let (file, size) = (file.as_ref(), self.size());
        let format = ImageFormat::of(file)?;
        OutputCheck::new(&self.files).admit(file)?;
        let encoded = match format {
            ImageFormat::Exr => {
                self.lower_studio()?;
                let mut negative = Negative::new(size);
                self.renderer.download(&mut negative)?;
                let mut print =
                    Print::new(&negative, &Look::default(), self.renderer.film().backdrop());
                self.finished = None;
                if self.settings.denoise == Some(true) {
                    self.finisher.denoise(&negative, &mut print)?;
                }
                self.finisher.run_imagers(&self.renderer, &negative, &mut print)?;
                let aovs = self.settings.aov.as_deref().unwrap_or_default();
                image_file::exr(
                    size,
                    passes::channels(&print, &negative, aovs)?,
                    &passes::header(self.renderer.world(), aovs),
                )
            }
            ImageFormat::Png => {
                let has_alpha = self.renderer.film().backdrop() == Backdrop::Transparent;
                image_file::png(size, &self.srgb_for(file)?, has_alpha, &[])
            }
            ImageFormat::Jpeg => image_file::jpeg(size, &self.srgb_for(file)?, &[]),
        };
        write_atomically(file, &encoded.map_err(|cause| Error::Write { file: file.into(), cause })?)
    }

    /// The renderer, whose world may be changed between calls to [`Self::sample`].
    pub fn renderer(&mut self) -> &mut Renderer {
        self.finished = None;
        &mut self.renderer
    }

    /// Warns of the first file that comes out black.
    fn srgb_for(&mut self, file: &Path) -> Result<Vec<[u8; 4]>, Error> {
        let pixels = self.srgb()?;
        if !self.has_warned_of_black && self.settings.show.is_none() && is_black(&pixels) {
            self.has_warned_of_black = true;
            tracing::warn!(
                "{} is black: next to no light reaches the picture. The environment cannot light \
                 a closed room: add a [[light]] in a scene file, or stand outside with \
                 --look-from. If the light is only dim, use --exposure auto",
                file.display()
            );
        }
        Ok(pixels)
    }

    /// Puts a raised studio back, and takes the film's samples again under it.
    fn lower_studio(&mut self) -> Result<(), Error> {
        let Some(intensity) = self.unraised_intensity.take() else { return Ok(()) };
        self.exposer = Exposer::Fixed(Look { backdrop_exposure: 0.0, ..self.look()? });
        let samples = self.renderer.samples();
        self.renderer().world_mut().resource_mut::<Environment>().intensity = intensity;
        Ok(self.renderer.render(samples)?)
    }

    fn look(&mut self) -> Result<Look, Error> {
        match self.exposer {
            Exposer::Fixed(look) => Ok(look),
            Exposer::Metered(meter) => Ok(meter.look(&self.survey(&Look::default())?)),
        }
    }

    fn noise(&mut self) -> Result<f32, Error> {
        let look = self.look()?;
        Ok(self.survey(&look)?.noise())
    }

    fn survey(&mut self, look: &Look) -> Result<Survey, Error> {
        let display = display_of(&mut self.display, &self.renderer)?;
        Ok(display.survey(self.renderer.film().into(), look)?)
    }

    /// Runs the denoiser and the imagers, unless they have just done the same.
    fn finish(&mut self, finish: Finish) -> Result<(), Error> {
        if self.finished.take() != Some(finish) {
            self.renderer.sync()?;
            self.finisher.finish(&self.renderer, &finish)?;
        }
        self.finished = Some(finish);
        Ok(())
    }
}

fn display_of<'a>(
    slot: &'a mut Option<Display>,
    renderer: &Renderer,
) -> Result<&'a mut Display, Error> {
    let display = slot.take().map_or_else(|| Display::new(renderer.device()), Ok)?;
    Ok(slot.insert(display))
}
