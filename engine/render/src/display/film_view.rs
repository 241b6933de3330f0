//! A film, or a picture that was made of one, as the display's kernels read it.

use std::ops::Div;

use alhazen_gpu::{Buffer, GpuError, Kernel, Named, Push, Threads};
use alhazen_scene::{Backdrop, ToneMap};
use alhazen_shaders::ShaderStruct;
use alhazen_shaders::shared::{self, DisplayPass, FilmPixel};
use glam::{UVec2, Vec3};

use crate::{Film, Look};

/// Sums over samples, ready to be shown: a film's own, or what a later stage has made of them.
#[derive(Clone, Copy)]
pub struct FilmView<'a> {
    /// Rows from the top.
    pub pixels: &'a Buffer<FilmPixel>,
    /// Width and height.
    pub size: UVec2,
    /// How many samples each pixel holds. `None` if the pixels are means.
    pub counts: Option<&'a Buffer<f32>>,
    /// What lies behind the scene.
    pub backdrop: Backdrop,
}

impl<'a> From<&'a Film> for FilmView<'a> {
    fn from(film: &'a Film) -> Self {
        let (counts, backdrop) = (Some(film.counts()), film.backdrop());
        Self { pixels: film.pixels(), size: film.size(), counts, backdrop }
    }
}

impl FilmView<'_> {
    /// Each pixel's mean radiance, in rows from the top.
    ///
    /// # Panics
    /// If the buffer is too short for its size.
    pub fn radiance(&self) -> Result<Vec<Vec3>, GpuError> {
        self.means(|sums| sums.radiance)
    }

    pub(crate) fn means<T: Div<f32, Output = T>>(
        &self,
        part: impl Fn(&FilmPixel) -> T,
    ) -> Result<Vec<T>, GpuError> {
        let sums = self.pixels.read(..self.pixel_count())?;
        let counts = self.counts.map_or(Ok(vec![1.0; sums.len()]), |counts| counts.read(..))?;
        Ok(sums.iter().zip(counts).map(|(sums, count)| part(sums) / count.max(1.0)).collect())
    }

    /// What a kernel makes of each pixel, one `band` at a time.
    pub(super) fn read_bands<T: ShaderStruct>(
        &self,
        kernel: &Kernel,
        look: &Look,
        band: &Buffer<T>,
    ) -> Result<Vec<T>, GpuError> {
        let total = self.pixel_count();
        let mut values = Vec::with_capacity(total);
        while values.len() < total {
            let count = band.len().min(total - values.len());
            let pass = DisplayPass { first: values.len() as u32, ..self.pass(look, count) };
            let bindings = (Named("pass", Push(pass)), Named("band", band));
            kernel.run(&bindings, Threads::Count(pass.count))?;
            values.extend(band.read(..count)?);
        }
        Ok(values)
    }

    pub(super) fn pixel_count(&self) -> usize {
        let count = self.size.x as usize * self.size.y as usize;
        let held = self.pixels.len().min(self.counts.map_or(count, Buffer::len));
        assert!(count <= held, "a film of {} has too few pixels", self.size);
        count
    }

    pub(super) fn pass(&self, look: &Look, count: usize) -> DisplayPass {
        let (backdrop_kind, backdrop_color) = match self.backdrop {
            Backdrop::Environment => (shared::BACKDROP_ENVIRONMENT, Vec3::ZERO),
            Backdrop::Transparent => (shared::BACKDROP_TRANSPARENT, Vec3::ZERO),
            Backdrop::Plain(color) => (shared::BACKDROP_PLAIN, color),
        };
        DisplayPass {
            film: self.pixels.address(),
            // Never null: lavapipe may run a load that no lane asks for.
            counts: self.counts.map_or(self.pixels.address(), Buffer::address),
            size: self.size,
            pixel_bytes: size_of::<FilmPixel>() as u32,
            has_counts: self.counts.is_some().into(),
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
            backdrop_gain: look.exposure_of(self.backdrop).exp2(),
            backdrop_kind,
            backdrop_color,
        }
    }
}
