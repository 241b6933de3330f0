//! The sampling loop. It goes in rounds, each of which brings every band to the same number of
//! samples, so that the picture is whole and even whenever it is stopped.

use std::mem;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use alhazen_render::{FIRST_REVIEW, Look, NoiseTarget, RenderError, Renderer};

use super::Picture;
use super::bands::Bands;
use crate::sampling::{Limits, noise_target};
use crate::{Error, Progress, Sampled, Spent, Stop, Stopwatch};

/// With several bands, a round has at most so many times the samples of the last. Each round moves
/// all sums to the device and back.
const ROUND_GROWTH: u32 = 4;

/// How far one picture has come.
pub(super) struct Sampling {
    pub bands: Bands,
    band_pixels: u32,
    /// The samples at which this round ends.
    goal: u32,
    /// What noise is judged under. It is fixed once, so that a resumed render judges alike.
    pub noise_look: Option<Look>,
    /// What counts against a time limit.
    pub elapsed: Duration,
    /// Loading and finishing, which count against the default minute.
    other_work: Option<Duration>,
    /// Since sampling last ended.
    tracing: Spent,
}

impl Sampling {
    pub fn new(renderer: &mut Renderer, band_pixels: u32) -> Result<Self, RenderError> {
        Ok(Self {
            bands: Bands::new(renderer, band_pixels)?,
            band_pixels,
            goal: 0,
            noise_look: None,
            elapsed: Duration::ZERO,
            other_work: None,
            tracing: Spent::default(),
        })
    }
}

impl Picture {
    /// Takes the samples that the settings ask for, and calls `on_progress` as it goes.
    pub fn sample(&mut self, mut on_progress: impl FnMut(Progress)) -> Result<Sampled, Error> {
        loop {
            match self.step()? {
                ControlFlow::Continue(progress) => on_progress(progress),
                ControlFlow::Break(sampled) => return Ok(sampled),
            }
        }
    }

    /// One short step of [`Self::sample`], for a caller that has more to do between them.
    pub fn step(&mut self) -> Result<ControlFlow<Sampled, Progress>, Error> {
        self.catch_up()?;
        let (start, limits) = (Instant::now(), self.limits());
        let (samples, seconds) =
            (self.sampling.bands.samples(), self.sampling.elapsed.as_secs_f64());
        if self.sampling.bands.are_clean() {
            return self.end(Stop::NoiseTarget).map(ControlFlow::Break);
        }
        if samples >= self.sampling.goal || limits.are_passed(samples, seconds) {
            match limits.next(samples, seconds) {
                ControlFlow::Continue(goal) => self.begin_round(samples, goal)?,
                ControlFlow::Break(stop) => return self.end(stop).map(ControlFlow::Break),
            }
        }
        let goal = self.sampling.goal;
        self.sampling.bands.turn_to(&mut self.renderer, goal)?;
        if let Some((noise, look)) = noise_target(&self.settings).zip(self.sampling.noise_look) {
            self.renderer.set_noise_target(NoiseTarget { noise, look });
        }
        self.trace(|renderer| renderer.trace(goal))?;

        let Sampling { bands, elapsed, .. } = &mut self.sampling;
        *elapsed += start.elapsed();
        let samples = bands.progress(&self.renderer);
        Ok(ControlFlow::Continue(limits.progress(
            samples,
            bands.noisy_share(),
            elapsed.as_secs_f64(),
        )))
    }

    /// Ends sampling between two [steps](Self::step). What there is can be saved, or sampled on.
    pub fn interrupt(&mut self) -> Result<Sampled, Error> {
        self.end(Stop::Interrupted)
    }

    /// Brings the host's copy of the sums up to date.
    pub(super) fn download(&mut self) -> Result<(), Error> {
        self.catch_up()?;
        Ok(self.sampling.bands.download(&mut self.renderer)?)
    }

    /// Starts afresh if the scene has changed.
    pub(super) fn catch_up(&mut self) -> Result<(), Error> {
        self.renderer.sync()?;
        if self.sampling.bands.are_outdated(&self.renderer) {
            self.sampling = Sampling::new(&mut self.renderer, self.sampling.band_pixels)?;
        }
        self.sampling.bands.follow(&self.renderer);
        Ok(())
    }

    /// The samples that the settings allow this picture, if they say.
    pub(super) fn most_samples(&self) -> Option<u32> {
        self.settings.spp.map(|spp| self.shard.map_or(spp, |shard| shard.of(spp).len() as u32))
    }

    fn limits(&mut self) -> Limits {
        let loading = self.started.take().map_or(Duration::ZERO, |started| started.elapsed());
        let other_work = *self.sampling.other_work.get_or_insert(loading + self.finishing);
        Limits::new(&self.settings, self.most_samples(), other_work.as_secs_f64())
    }

    fn begin_round(&mut self, samples: u32, mut goal: u32) -> Result<(), Error> {
        if self.sampling.bands.are_several() {
            goal = goal.min((samples * ROUND_GROWTH).max(1));
        }
        if noise_target(&self.settings).is_some() && self.sampling.noise_look.is_none() {
            if samples < FIRST_REVIEW {
                goal = goal.min(FIRST_REVIEW);
            } else {
                self.sampling.noise_look = Some(self.look()?);
            }
        }
        self.sampling.goal = goal;
        Ok(())
    }

    fn end(&mut self, stop: Stop) -> Result<Sampled, Error> {
        let samples = self.sampling.bands.samples();
        let (mut mean_samples, mut noise) = (self.sampling.bands.progress(&self.renderer), None);
        if let Some(look) = self.sampling.noise_look {
            self.download()?;
            let negative = self.sampling.bands.negative();
            mean_samples = negative.mean_samples();
            noise = Some(self.darkroom.display()?.survey_negative(negative, &look)?.noise());
        }
        let tracing = mem::take(&mut self.sampling.tracing);
        Ok(Sampled { samples, mean_samples, stop, noise, tracing })
    }

    /// Makes the film whole, which it must be for a render to go on from its sums.
    pub(super) fn finish_pass(&mut self) -> Result<(), Error> {
        self.catch_up()?;
        if self.renderer.progress() > self.renderer.samples().into() {
            self.trace(Renderer::finish_pass)?;
        }
        Ok(())
    }

    fn trace(
        &mut self,
        work: impl FnOnce(&mut Renderer) -> Result<(), RenderError>,
    ) -> Result<(), Error> {
        let stopwatch = Stopwatch::start();
        work(self.renderer())?;
        self.sampling.tracing += stopwatch.elapsed();
        self.sampling.bands.follow(&self.renderer);
        Ok(())
    }
}
