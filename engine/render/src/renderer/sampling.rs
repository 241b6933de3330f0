//! Long renders: adaptive sampling, and taking the film off the device and putting it back.

use alhazen_scene::Aov;

use super::Renderer;
use crate::tables::defines;
use crate::view::view_of;
use crate::{Layer, Negative, NoiseTarget, RenderError};

impl Renderer {
    /// What an [adaptive](crate::FilmPlan::adaptive) film aims for, from its next review on.
    pub fn set_noise_target(&mut self, target: NoiseTarget) {
        self.noise_target = target;
    }

    /// Whether the last review found no pixel that needs more samples.
    pub fn is_clean(&self) -> bool {
        self.film.roster().len() == 0
    }

    /// The share of the film's pixels that still take samples.
    pub fn noisy_share(&self) -> f64 {
        f64::from(self.film.roster().len()) / f64::from(self.film.size().element_product().max(1))
    }

    /// Traces until no pixel is a pass ahead of another.
    pub fn finish_pass(&mut self) -> Result<(), RenderError> {
        self.sync()?;
        while self.wavefront.is_in_pass() {
            self.trace(u32::MAX)?;
        }
        Ok(())
    }

    /// Pastes the film into its rows of a negative. To be [uploaded](Self::upload) again, it must be
    /// taken [between passes](Self::finish_pass).
    pub fn download(&mut self, negative: &mut Negative) -> Result<(), RenderError> {
        self.sync()?;
        self.film.download(negative)?;
        if self.plan.has(Aov::is_label) && self.labeller.labels.is_none() {
            self.move_scene(0.0)?;
            let world = &self.world;
            self.labeller.label(world, &defines(world), view_of(world)?, &self.film)?;
        }
        if let Some(labels) = &self.labeller.labels {
            negative.paste(Layer::Labels, self.film.rows(), labels);
        }
        Ok(())
    }

    /// Replaces the film by its rows of a negative. Tracing then goes on, bit for bit, as it would have
    /// when they were downloaded.
    ///
    /// # Errors
    /// If the negative is of another size or plan. The film is then empty.
    pub fn upload(&mut self, negative: &Negative) -> Result<(), RenderError> {
        self.sync()?;
        if self.progress() > 0.0 {
            self.film.restart(self.film.layout().clone())?;
            self.wavefront.restart();
        }
        let outcome = self.film.upload(negative);
        if outcome.is_err() {
            self.film.restart(self.film.layout().clone())?;
        }
        outcome
    }

    /// Forgets the last film's labels, and compiles what the plan will need after tracing.
    pub(super) fn prepare_passes(&mut self) -> Result<(), RenderError> {
        self.labeller.labels = None;
        if self.plan.has(Aov::is_label) {
            self.labeller.prepare(&self.world, &defines(&self.world))?;
        }
        if self.plan.adaptive {
            self.gauge.kernel(&self.film.counts().device().clone())?;
        }
        Ok(())
    }
}
