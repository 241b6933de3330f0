//! Keeps a picture of any size in bounded device memory: its sums lie on the host, and the film
//! holds one band of its rows at a time.

use std::ops::Range;

use alhazen_gpu::check_host_memory;
use alhazen_render::{FilmPlan, Layer, Negative, RenderError, Renderer, regions};
use alhazen_scene::RenderSettings;
use glam::UVec2;

pub(super) struct Bands {
    bands: Vec<Band>,
    /// The one on the film.
    current: usize,
    negative: Negative,
    /// Whether the negative has all that is on the film.
    is_downloaded: bool,
    /// The renderer's count, by which a change of the scene shows.
    restarts: u64,
}

struct Band {
    rows: Range<u32>,
    /// In its busiest pixels.
    samples: u32,
    /// The share of its pixels that are still being sampled.
    noisy: f64,
}

impl Bands {
    /// Starts an empty picture. One that is a single band takes over what the film has.
    pub fn new(renderer: &mut Renderer, band_pixels: u32) -> Result<Self, RenderError> {
        let size = renderer.world().resource::<RenderSettings>().size;
        let band = |rows| Band { rows, samples: 0, noisy: 1.0 };
        let bands = regions(size, band_pixels).into_iter().map(band).collect();
        check_host_memory("the picture", least_bytes(size, renderer.plan()))?;
        let negative = Negative::new(size);
        let mut new = Self { bands, current: 0, negative, is_downloaded: false, restarts: 0 };
        new.aim(renderer, 0)?;
        Ok(new)
    }

    /// Goes on from the sums of an earlier render.
    pub fn resume(&mut self, renderer: &mut Renderer, sums: Negative) -> Result<(), RenderError> {
        self.negative = sums;
        for index in (0..self.bands.len()).rev() {
            self.load(renderer, index)?;
            self.follow(renderer);
        }
        Ok(())
    }

    /// Whether the scene has changed since these samples were taken.
    pub fn are_outdated(&self, renderer: &Renderer) -> bool {
        renderer.restarts() != self.restarts
    }

    pub fn are_several(&self) -> bool {
        self.bands.len() > 1
    }

    pub fn are_clean(&self) -> bool {
        self.unclean().next().is_none()
    }

    /// The samples that all pixels have which need more; in a clean picture, the most that any has.
    pub fn samples(&self) -> u32 {
        let most = self.bands.iter().map(|band| band.samples).max();
        self.unclean().map(|band| band.samples).min().or(most).unwrap_or(0)
    }

    /// The mean of the bands' samples, with those under way.
    pub fn progress(&self, renderer: &Renderer) -> f64 {
        let under_way = renderer.progress() - f64::from(renderer.samples());
        self.mean(|band| band.samples.into()) + under_way / self.bands.len() as f64
    }

    /// The share of all pixels that are still being sampled.
    pub fn noisy_share(&self) -> f64 {
        self.mean(|band| band.noisy)
    }

    /// Makes sure that the film holds a band that lacks some of `samples`, if there is one.
    pub fn turn_to(&mut self, renderer: &mut Renderer, samples: u32) -> Result<(), RenderError> {
        let lacks = |band: &Band| band.noisy > 0.0 && band.samples < samples;
        match self.bands.iter().position(lacks) {
            Some(next) if !lacks(&self.bands[self.current]) => {
                self.download(renderer)?;
                self.load(renderer, next)
            }
            _ => Ok(()),
        }
    }

    /// Takes note of what the film has now.
    pub fn follow(&mut self, renderer: &Renderer) {
        let band = &mut self.bands[self.current];
        (band.samples, band.noisy) = (renderer.samples(), renderer.noisy_share());
    }

    /// Brings [`Self::negative`] up to date.
    pub fn download(&mut self, renderer: &mut Renderer) -> Result<(), RenderError> {
        if !self.is_downloaded {
            renderer.download(&mut self.negative)?;
            self.is_downloaded = true;
        }
        Ok(())
    }

    /// For when the film may change behind our back.
    pub fn forget_download(&mut self) {
        self.is_downloaded = false;
    }

    /// The whole picture's sums, as of the last [download](Self::download).
    pub fn negative(&self) -> &Negative {
        &self.negative
    }

    fn load(&mut self, renderer: &mut Renderer, index: usize) -> Result<(), RenderError> {
        self.aim(renderer, index)?;
        renderer.upload(&self.negative)?;
        (self.restarts, self.is_downloaded) = (renderer.restarts(), true);
        Ok(())
    }

    fn aim(&mut self, renderer: &mut Renderer, index: usize) -> Result<(), RenderError> {
        let rows = self.are_several().then(|| self.bands[index].rows.clone());
        renderer.set_plan(FilmPlan { rows, ..renderer.plan().clone() });
        renderer.sync()?;
        (self.current, self.restarts) = (index, renderer.restarts());
        Ok(())
    }

    fn unclean(&self) -> impl Iterator<Item = &Band> {
        self.bands.iter().filter(|band| band.noisy > 0.0)
    }

    fn mean(&self, value: impl Fn(&Band) -> f64) -> f64 {
        self.bands.iter().map(value).sum::<f64>() / self.bands.len() as f64
    }
}

/// What a picture's sums take on the host, without its passes.
fn least_bytes(size: UVec2, plan: &FilmPlan) -> u64 {
    let layers =
        [Layer::Picture, Layer::Counts].into_iter().chain(plan.guides.then_some(Layer::Guides));
    let per_pixel = layers.map(Layer::channels).sum::<usize>() * size_of::<f32>();
    size.as_u64vec2().element_product().saturating_mul(per_pixel as u64)
}
