//! What lies between the film and the tone map: the denoiser, and then the imagers.

mod banded;

use std::time::Duration;

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_scene::Backdrop;
use alhazen_shaders::shared::{FilmPixel, FinishPass, GuidePixel, ImagerBand};
use bytemuck::Zeroable;

use super::denoiser::{Denoiser, OF_ALPHA, OF_COLOR};
use super::imagers::{Imagers, imagers_of};
use super::sweep::Sweeper;
use crate::shading::Shaders;
use crate::{FilmView, Look, Pace, REGION_PIXELS, RenderError, Renderer};

/// What is done to a film. The default is the world's imagers alone, on radiance as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    /// Whether the denoiser runs first. It needs the film's [guides](crate::FilmPlan::guides).
    pub denoise: bool,
    /// The look that the picture is made for. Where it exposes light, unlit colours and the backdrop
    /// differently, that is done first: afterwards they cannot be told apart.
    pub look: Look,
}

/// Makes a finished picture of a film, and leaves the film as it is.
pub struct Finisher {
    sweeper: Sweeper,
    denoiser: Option<Denoiser>,
    alpha_denoiser: Option<Denoiser>,
    imagers: Option<Imagers>,
    picture: Buffer<FilmPixel>,
    /// Whether the last finish had anything to do.
    has_picture: bool,
    /// A print is finished in bands of so many pixels, and the rows that those look at.
    pub band_pixels: u32,
}

impl Finisher {
    /// Compiles nothing until it is needed.
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            sweeper: Sweeper { device: device.clone(), pace: Pace::default(), estimate: None },
            denoiser: None,
            alpha_denoiser: None,
            imagers: None,
            picture: Buffer::new(device, "finished picture", 0)?,
            has_picture: false,
            band_pixels: REGION_PIXELS,
        })
    }

    /// Compiles and allocates what [`Self::finish`] will need, and estimates how long it will take.
    pub fn rehearse(
        &mut self,
        renderer: &Renderer,
        finish: &Finish,
    ) -> Result<Duration, RenderError> {
        self.sweeper.estimate = Some(Duration::ZERO);
        let outcome = self.finish(renderer, finish);
        self.has_picture = false;
        let estimate = self.sweeper.estimate.take().unwrap_or_default();
        outcome.map(|()| estimate)
    }

    /// Finishes the film of a renderer that is in [sync](Renderer::sync), for [`Self::picture`].
    pub fn finish(&mut self, renderer: &Renderer, finish: &Finish) -> Result<(), RenderError> {
        let (film, imagers) = (renderer.film(), imagers_of(renderer.world()));
        self.has_picture = false;
        if !finish.denoise && imagers.is_empty() {
            return Ok(());
        }
        self.sweeper.pace = renderer.pace().clone();
        let view = FilmView::from(film);
        let mut pass = self.pass(view, &finish.look.before_finish(view.backdrop))?;
        let finished = self.finished(view).pass(&Look::default(), 0);
        if finish.denoise {
            let guides = film.guide_sums().ok_or(RenderError::NoGuides)?;
            self.smooth_color(pass, guides)?;
            if view.backdrop != Backdrop::Environment {
                self.smooth_alpha(pass, guides)?;
            }
            pass.film = finished;
        }
        let shaders = renderer.world().resource::<Shaders>();
        let band = ImagerBand { image_size: view.size, shrink: 1, ..ImagerBand::zeroed() };
        for shader_use in imagers.into_iter().filter_map(|entity| shaders.use_of(entity)) {
            let imagers = made(&mut self.imagers, || Imagers::new(renderer.device()))?;
            pass.shader_use = shader_use;
            imagers.run(&mut self.sweeper, pass, band, shaders, film.guide_sums())?;
            pass.film = finished;
        }
        self.has_picture = true;
        Ok(shaders.report_faults()?)
    }

    /// The last finished picture, with what is left to apply of its `look`. Where there was nothing
    /// to do, that is the renderer's own film.
    pub fn picture<'a>(&'a self, renderer: &'a Renderer, look: &Look) -> (FilmView<'a>, Look) {
        if self.has_picture {
            (self.finished(renderer.film().into()), look.after_finish())
        } else {
            (renderer.film().into(), *look)
        }
    }

    fn finished(&self, film: FilmView) -> FilmView<'_> {
        FilmView { pixels: &self.picture, counts: None, size: film.size, backdrop: film.backdrop }
    }

    /// A pass from `film` to the finisher's picture, which is made large enough.
    fn pass(&mut self, film: FilmView, look: &Look) -> Result<FinishPass, GpuError> {
        self.has_picture = false;
        self.picture.grow(film.pixel_count())?;
        let picture = self.picture.address();
        Ok(FinishPass { film: film.pass(look, 0), picture, ..FinishPass::zeroed() })
    }

    fn smooth_color(
        &mut self,
        pass: FinishPass,
        guides: &Buffer<GuidePixel>,
    ) -> Result<(), RenderError> {
        let denoiser = made(&mut self.denoiser, || Denoiser::new(&self.sweeper.device, OF_COLOR))?;
        denoiser.run(&mut self.sweeper, pass, guides)
    }

    fn smooth_alpha(
        &mut self,
        pass: FinishPass,
        guides: &Buffer<GuidePixel>,
    ) -> Result<(), RenderError> {
        let denoiser =
            made(&mut self.alpha_denoiser, || Denoiser::new(&self.sweeper.device, OF_ALPHA))?;
        denoiser.run(&mut self.sweeper, pass, guides)
    }
}

impl Look {
    /// Brings light and the backdrop to the scale of unlit colours.
    pub(super) fn before_finish(&self, backdrop: Backdrop) -> Self {
        Self {
            exposure: self.exposure - self.unlit_exposure,
            unlit_exposure: 0.0,
            backdrop_exposure: self.exposure_of(backdrop) - self.unlit_exposure,
            ..*self
        }
    }

    pub(super) fn after_finish(&self) -> Self {
        Self::uniform(self.tone_map, self.unlit_exposure)
    }
}

/// What `slot` holds, made at its first use.
fn made<T>(
    slot: &mut Option<T>,
    make: impl FnOnce() -> Result<T, GpuError>,
) -> Result<&mut T, GpuError> {
    let value = slot.take().map_or_else(make, Ok)?;
    Ok(slot.insert(value))
}
