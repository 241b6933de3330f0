//! From the film to a display: denoising, imagers, exposure, tone mapping and dither, and the
//! measurements that steer them.

mod denoiser;
mod finisher;
mod imagers;
mod survey;
mod sweep;

use alhazen_gpu::{Buffer, Device, GpuError, Kernel, Named, Push, Threads};
use alhazen_scene::ToneMap;
use alhazen_shaders::KernelSource;
use alhazen_shaders::shared::{self, DisplayPass, FilmPixel, PixelReading};
pub use finisher::{Finish, Finisher};
use glam::{UVec2, Vec3};
pub(crate) use imagers::imagers_read_guides;
pub use survey::Survey;

use crate::Film;

/// So many pixels are developed in one submission, which bounds its time and memory.
const BAND_PIXELS: usize = 1 << 20;
/// So many pixels stand for the whole film in a [`Survey`].
const SURVEY_PIXELS: usize = 1 << 16;

/// Sums over samples, ready to be shown: a film's own, or what a later stage has made of them.
#[derive(Clone, Copy)]
pub struct FilmView<'a> {
    /// Rows from the top.
    pub pixels: &'a Buffer<FilmPixel>,
    /// Width and height.
    pub size: UVec2,
    /// How many samples each pixel holds.
    pub samples: u32,
}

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

    /// Opaque 8-bit sRGB pixels, in rows from the top.
    ///
    /// # Panics
    /// If the film's buffer is too short for its size.
    pub fn develop(&mut self, film: FilmView, look: &Look) -> Result<Vec<[u8; 4]>, GpuError> {
        let total = film.pixel_count();
        let mut developed = Vec::with_capacity(total);
        while developed.len() < total {
            let count = BAND_PIXELS.min(total - developed.len());
            let pass = DisplayPass { first: developed.len() as u32, ..film.pass(look, count) };
            let bindings = (Named("pass", Push(pass)), Named("band", &self.band));
            let mut frame = self.device.record()?;
            frame.dispatch(&self.develop, &bindings, Threads::Count(pass.count))?;
            frame.submit()?;
            developed.extend(self.band.read(..count)?.into_iter().map(u32::to_le_bytes));
        }
        Ok(developed)
    }

    /// Measures how bright the film is, and how noisy it looks.
    ///
    /// # Panics
    /// If the film's buffer is too short for its size.
    pub fn survey(&mut self, film: FilmView, look: &Look) -> Result<Survey, GpuError> {
        let count = SURVEY_PIXELS.min(film.pixel_count());
        let pass = film.pass(look, count);
        let bindings = (Named("pass", Push(pass)), Named("readings", &self.readings));
        let mut frame = self.device.record()?;
        frame.dispatch(&self.survey, &bindings, Threads::Count(pass.count))?;
        frame.submit()?;
        Ok(Survey::of(self.readings.read(..count)?))
    }
}

impl<'a> From<&'a Film> for FilmView<'a> {
    fn from(film: &'a Film) -> Self {
        Self { pixels: film.pixels(), size: film.size(), samples: film.samples() }
    }
}

impl FilmView<'_> {
    /// Each pixel's mean radiance, in rows from the top.
    ///
    /// # Panics
    /// If the buffer is too short for its size.
    pub fn radiance(&self) -> Result<Vec<Vec3>, GpuError> {
        let (sums, samples) = (self.pixels.read(..self.pixel_count())?, self.samples.max(1) as f32);
        Ok(sums.iter().map(|pixel| pixel.radiance / samples).collect())
    }

    fn pixel_count(&self) -> usize {
        let count = self.size.x as usize * self.size.y as usize;
        assert!(count <= self.pixels.len(), "a film of {} has too few pixels", self.size);
        count
    }

    fn pass(&self, look: &Look, count: usize) -> DisplayPass {
        DisplayPass {
            film: self.pixels.address(),
            size: self.size,
            pixel_bytes: size_of::<FilmPixel>() as u32,
            samples: self.samples.max(1) as f32,
            first: 0,
            count: count as u32,
            tone_map: match look.tone_map {
                ToneMap::Neutral => shared::TONE_MAP_NEUTRAL,
                ToneMap::Agx => shared::TONE_MAP_AGX,
                ToneMap::Aces => shared::TONE_MAP_ACES,
                ToneMap::Reinhard => shared::TONE_MAP_REINHARD,
                ToneMap::Linear => shared::TONE_MAP_LINEAR,
                ToneMap::Raw => shared::TONE_MAP_RAW,
            },
            lit_gain: look.exposure.exp2(),
            unlit_gain: look.unlit_exposure.exp2(),
            backdrop_gain: look.backdrop_exposure.exp2(),
        }
    }
}
