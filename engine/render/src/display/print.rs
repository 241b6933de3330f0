//! A picture of any size on the host, while it is being finished.

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_scene::Backdrop;
use alhazen_shaders::shared::FilmPixel;
use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;

use crate::{FilmView, Look, Negative};

/// The means of a [`Negative`], which a [`Finisher`](crate::Finisher) denoises and runs imagers on,
/// and a [`Display`](crate::Display) develops.
#[derive(Clone, Debug)]
pub struct Print {
    /// Premultiplied radiance and alpha, in rows from the top. A plain backdrop is not in them yet.
    pub pixels: Vec<Vec4>,
    size: UVec2,
    pub(super) look: Look,
    backdrop: Backdrop,
}

impl Print {
    /// Where `look` exposes light, unlit colours and the backdrop differently, that is done here:
    /// afterwards they cannot be told apart. `backdrop` is the one that the negative was rendered with.
    pub fn new(negative: &Negative, look: &Look, backdrop: Backdrop) -> Self {
        let first = look.before_finish(backdrop);
        let (lit_gain, backdrop_gain) = (first.exposure.exp2(), first.backdrop_exposure.exp2());
        // As `exposed_radiance` in lib/display/exposure.glsl, but exact where the gains agree.
        let mean = |(sums, &count): (&FilmPixel, &f32)| {
            let unlit_gain = if sums.coverage >= count { 1.0 } else { backdrop_gain };
            let exposed = if unlit_gain == lit_gain {
                sums.radiance * lit_gain
            } else {
                (sums.radiance - sums.unlit).max(Vec3::ZERO) * lit_gain + sums.unlit * unlit_gain
            };
            let exposed = if exposed.is_finite() { exposed } else { Vec3::ZERO };
            exposed.extend(sums.coverage) / count.max(1.0)
        };
        let pixels = negative.picture().par_iter().zip(negative.counts()).map(mean).collect();
        Self { pixels, size: negative.size(), look: *look, backdrop }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// What lies behind the scene.
    pub fn backdrop(&self) -> Backdrop {
        self.backdrop
    }

    /// One pixel's radiance: over the backdrop, or premultiplied if that is transparent.
    pub fn radiance_at(&self, pixel: usize) -> Vec3 {
        self.pixels[pixel].truncate() + self.backdrop.seen_behind(self.pixels[pixel].w)
    }

    /// That of every pixel, in rows from the top.
    pub fn radiance(&self) -> Vec<Vec3> {
        (0..self.pixels.len()).map(|pixel| self.radiance_at(pixel)).collect()
    }

    /// Whole rows of it that have been [uploaded](upload).
    pub(super) fn view<'a>(&self, pixels: &'a Buffer<FilmPixel>) -> FilmView<'a> {
        let size = self.size.with_y(pixels.len() as u32 / self.size.x);
        FilmView { pixels, size, counts: None, backdrop: self.backdrop }
    }
}

/// Some of a print's pixels, as a film of one sample.
pub(super) fn upload(device: &Device, pixels: &[Vec4]) -> Result<Buffer<FilmPixel>, GpuError> {
    let as_film = |pixel: &Vec4| FilmPixel {
        radiance: pixel.truncate(),
        luminance_squared: 0.0,
        unlit: Vec3::ZERO,
        coverage: pixel.w,
    };
    Buffer::from_slice(device, "band of a print", &pixels.iter().map(as_film).collect::<Vec<_>>())
}
