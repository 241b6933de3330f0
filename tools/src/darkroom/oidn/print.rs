//! Denoises a print, and leaves alone what has no noise.

use std::sync::atomic::{AtomicBool, Ordering};

use alhazen_render::{Guide, Negative, Print, RenderError};
use alhazen_shaders::shared::FilmPixel;
use glam::{UVec2, Vec3};
use rayon::prelude::*;

use super::api::{Images, Oidn};
use crate::Error;

/// A pixel this near to a noisy one may have missed the light or the surface only by chance.
const REACH: u32 = 2;
/// Covers the rounding of two sums of the same samples.
const ROUNDING: f32 = 1e-4;
/// Of Rec. 709.
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

impl Oidn {
    /// Changes the colours, and not alpha. The backdrop and unlit colours stay exact, where the
    /// network would soften and tint them. `is_shadowed` says that a ground's shadow lies in the
    /// backdrop's colours. If this fails, the print is as it was.
    pub fn denoise_print(
        &self,
        negative: &Negative,
        print: &mut Print,
        is_shadowed: bool,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let (size, guides) = (negative.size(), negative.guide_sums()?.par_iter().map(Guide::from));
        let (albedo, normal): (Vec<_>, Vec<_>) =
            guides.map(|it| (it.albedo, it.normal_world)).unzip();
        let mut color: Vec<Vec3> = print.pixels.par_iter().map(|pixel| pixel.truncate()).collect();
        let images = Images { size, color: &mut color, albedo: &albedo, normal: &normal };
        self.denoise(images, cancel).map_err(|cause| match cancel.load(Ordering::Relaxed) {
            true => RenderError::Interrupted.into(),
            false => Error::Denoiser(cause),
        })?;

        let is_exact = |(sums, &count): (&FilmPixel, &f32)| {
            is_unlit(sums, count) && (!is_shadowed || has_equal_samples(sums, count))
        };
        let exact: Vec<_> =
            negative.picture().par_iter().zip(negative.counts()).map(is_exact).collect();
        print.pixels.par_iter_mut().zip(color).enumerate().for_each(|(place, (pixel, color))| {
            if !neighbours(place as u32, size).all(|neighbour| exact[neighbour as usize]) {
                *pixel = color.extend(pixel.w);
            }
        });
        Ok(())
    }
}

/// Whether all samples saw the backdrop, or all an unlit colour.
fn is_unlit(sums: &FilmPixel, count: f32) -> bool {
    let unlit = sums.unlit.max_element();
    let has_no_light = (sums.radiance - sums.unlit).max_element() <= ROUNDING * unlit;
    has_no_light && (sums.coverage == 0.0 || sums.coverage >= count && unlit > 0.0)
}

/// To about 3% of their mean, and not black.
fn has_equal_samples(sums: &FilmPixel, count: f32) -> bool {
    sums.luminance_squared * count < 1.001 * sums.radiance.dot(LUMINANCE).powi(2)
}

fn neighbours(place: u32, size: UVec2) -> impl Iterator<Item = u32> {
    let near = |at: u32, end: u32| at.saturating_sub(REACH)..end.min(at + REACH + 1);
    let row = move |y| near(place % size.x, size.x).map(move |x| y * size.x + x);
    near(place / size.x, size.y).flat_map(row)
}
