//! What lies between the film and the tone map: the denoiser, and then the imagers.

use std::time::Duration;

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_shaders::shared::{FilmPixel, FinishPass, GuidePixel};
use bytemuck::Zeroable;
use glam::{UVec2, UVec4};

use super::denoiser::Denoiser;
use super::imagers::{Imagers, imagers_of};
use super::sweep::Sweeper;
use crate::shading::Shaders;
use crate::{FilmView, Look, RenderError, Renderer};

/// What is done to a film. The default is the world's imagers alone, on radiance as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    /// Whether the denoiser runs first. It needs [`Renderer::keep_guides`].
    pub denoise: bool,
    /// The look that the picture is made for. Where it exposes light, unlit colours and the backdrop
    /// differently, that is done first: afterwards they cannot be told apart.
    pub look: Look,
}

/// Makes a finished picture of a film, and leaves the film as it is.
pub struct Finisher {
    sweeper: Sweeper,
    denoiser: Option<Denoiser>,
    imagers: Option<Imagers>,
    picture: Buffer<FilmPixel>,
    /// Whether the last finish had anything to do.
    has_picture: bool,
}

impl Finisher {
    /// Compiles nothing until it is needed.
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            sweeper: Sweeper { device: device.clone(), estimate: None },
            denoiser: None,
            imagers: None,
            picture: Buffer::new(device, "finished picture", 0)?,
            has_picture: false,
        })
    }

    /// Whether the device can address the guides of a picture of this size.
    pub fn can_denoise(device: &Device, size: UVec2) -> bool {
        let texels_per_pixel = (size_of::<GuidePixel>() / size_of::<UVec4>()) as u64;
        size.as_u64vec2().element_product() * texels_per_pixel
            <= device.info().limits.max_texel_buffer_elements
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
        self.picture.grow(film.pixels().len())?;
        let finished = self.finished(film.size()).pass(&Look::default(), 0);
        let mut pass = FinishPass {
            film: FilmView::from(film).pass(&finish.look.before_finish(), 0),
            picture: self.picture.address(),
            ..FinishPass::zeroed()
        };
        if finish.denoise {
            let guides = film.guide_sums().ok_or(RenderError::NoGuides)?;
            let denoiser = made(&mut self.denoiser, || Denoiser::new(renderer.device()))?;
            denoiser.run(&mut self.sweeper, pass, guides)?;
            pass.film = finished;
        }
        let shaders = renderer.world().resource::<Shaders>();
        for shader_use in imagers.into_iter().filter_map(|entity| shaders.use_of(entity)) {
            let imagers = made(&mut self.imagers, || Imagers::new(renderer.device()))?;
            pass.shader_use = shader_use;
            imagers.run(&mut self.sweeper, pass, shaders, film.guide_sums())?;
            pass.film = finished;
        }
        self.has_picture = true;
        Ok(shaders.report_faults()?)
    }

    /// The last finished picture, with what is left to apply of its `look`. Where there was nothing
    /// to do, that is the renderer's own film.
    pub fn picture<'a>(&'a self, renderer: &'a Renderer, look: &Look) -> (FilmView<'a>, Look) {
        if self.has_picture {
            (self.finished(renderer.film().size()), look.after_finish())
        } else {
            (renderer.film().into(), *look)
        }
    }

    fn finished(&self, size: UVec2) -> FilmView<'_> {
        FilmView { pixels: &self.picture, size, samples: 1 }
    }
}

impl Look {
    /// Brings light and the backdrop to the scale of unlit colours.
    fn before_finish(&self) -> Self {
        Self {
            exposure: self.exposure - self.unlit_exposure,
            unlit_exposure: 0.0,
            backdrop_exposure: self.backdrop_exposure - self.unlit_exposure,
            ..*self
        }
    }

    fn after_finish(&self) -> Self {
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
