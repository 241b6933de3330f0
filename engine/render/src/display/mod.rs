//! From the film to a display: denoising, imagers, exposure, tone mapping and dither, and the
//! measurements that steer them.

mod denoiser;
mod film_view;
mod finisher;
mod gauge;
mod imagers;
mod print;
mod survey;
mod sweep;

use alhazen_gpu::{Buffer, Device, GpuError, Kernel, Named, Push, Threads};
use alhazen_scene::{Backdrop, ToneMap};
use alhazen_shaders::KernelSource;
use alhazen_shaders::shared::PixelReading;
pub use film_view::FilmView;
pub use finisher::{Finish, Finisher};
pub(crate) use gauge::NoiseGauge;
use glam::UVec2;
pub(crate) use imagers::imagers_read_guides;
pub use print::Print;
pub use survey::Survey;

use crate::film::pixels_of;
use crate::{Negative, REGION_PIXELS, regions};

/// So many pixels are developed in one submission, which bounds its time and memory.
const BAND_PIXELS: usize = 1 << 20;
/// So many pixels stand for the whole film in a [`Survey`].
const SURVEY_PIXELS: usize = 1 << 16;

/// How radiance is shown. Exposures are in stops.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// The curve that follows exposure.
    pub tone_map: ToneMap,
    /// For light that was scattered or emitted in the scene.
    pub exposure: f32,
    /// For unlit colours that are seen directly.
    pub unlit_exposure: f32,
    /// For the environment where it is seen directly.
    pub backdrop_exposure: f32,
}

impl Look {
    /// One exposure for everything, as a camera has.
    pub fn uniform(tone_map: ToneMap, exposure: f32) -> Self {
        Self { tone_map, exposure, unlit_exposure: exposure, backdrop_exposure: exposure }
    }

    /// For unlit light in a pixel that is not covered. Without the environment, that is all colours.
    fn exposure_of(&self, backdrop: Backdrop) -> f32 {
        if backdrop == Backdrop::Environment { self.backdrop_exposure } else { self.unlit_exposure }
    }
}

/// The kernels that develop and measure a film.
pub struct Display {
    device: Device,
    develop: Kernel,
    survey: Kernel,
    band: Buffer<u32>,
    readings: Buffer<PixelReading>,
}

impl Display {
    /// Compiles the kernels.
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            device: device.clone(),
            develop: Kernel::new(device, &KernelSource::builtin("kernels/develop.comp"))?,
            survey: Kernel::new(device, &KernelSource::builtin("kernels/survey.comp"))?,
            band: Buffer::new(device, "developed pixels", BAND_PIXELS)?,
            readings: Buffer::new(device, "pixel readings", SURVEY_PIXELS)?,
        })
    }

    /// 8-bit sRGB pixels with straight alpha, in rows from the top.
    ///
    /// # Panics
    /// If the film's buffer is too short for its size.
    pub fn develop(&mut self, film: FilmView, look: &Look) -> Result<Vec<[u8; 4]>, GpuError> {
        let packed = film.read_bands(&self.develop, look, &self.band)?;
        Ok(packed.into_iter().map(u32::to_le_bytes).collect())
    }

    /// The same for a print of any size.
    pub fn develop_print(&mut self, print: &Print) -> Result<Vec<[u8; 4]>, GpuError> {
        let mut developed = Vec::with_capacity(print.pixels.len());
        for rows in regions(print.size(), BAND_PIXELS as u32) {
            let band = &print.pixels[pixels_of(&rows, print.size().x)];
            let pixels = &print::upload(&self.device, band)?;
            developed.extend(self.develop(print.view(pixels), &print.look.after_finish())?);
        }
        Ok(developed)
    }

    /// Measures a negative of any size, as [`Self::survey`] does a film.
    pub fn survey_negative(
        &mut self,
        negative: &Negative,
        look: &Look,
    ) -> Result<Survey, GpuError> {
        // Odd, so that the pixels do not line up in columns.
        let step = negative.counts().len().div_ceil(REGION_PIXELS as usize) | 1;
        let sums: Vec<_> = negative.picture().iter().step_by(step).copied().collect();
        let counts: Vec<_> = negative.counts().iter().step_by(step).copied().collect();
        let film = FilmView {
            pixels: &Buffer::from_slice(&self.device, "surveyed pixels", &sums)?,
            size: UVec2::new(sums.len() as u32, 1),
            counts: Some(&Buffer::from_slice(&self.device, "surveyed counts", &counts)?),
            backdrop: Backdrop::Environment,
        };
        self.survey(film, look)
    }

    /// Measures how bright the film is, and how noisy it looks.
    ///
    /// # Panics
    /// If the film's buffer is too short for its size.
    pub fn survey(&mut self, film: FilmView, look: &Look) -> Result<Survey, GpuError> {
        let count = SURVEY_PIXELS.min(film.pixel_count());
        let pass = film.pass(look, count);
        let bindings = (Named("pass", Push(pass)), Named("readings", &self.readings));
        self.survey.run(&bindings, Threads::Count(pass.count))?;
        Ok(Survey::of(self.readings.read(..count)?))
    }
}
