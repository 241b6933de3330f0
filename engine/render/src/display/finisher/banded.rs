//! Finishes a print band by band, so that the device's memory is bounded at any size.

use std::ops::Range;

use alhazen_gpu::{Buffer, GpuError};
use alhazen_scene::Backdrop;
use alhazen_shaders::shared::{FilmPixel, ImagerBand};
use bytemuck::Pod;
use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::{Finisher, made};
use crate::display::denoiser::REACH;
use crate::display::imagers::{Imagers, imagers_of, imagers_read_guides};
use crate::display::print::upload;
use crate::film::pixels_of;
use crate::shading::Shaders;
use crate::{FilmView, Look, Negative, Print, RenderError, Renderer, regions};

/// Rows that are finished together.
struct Band {
    width: u32,
    rows: Range<u32>,
    /// Those, and the ones around them that are looked at.
    seen: Range<u32>,
}

impl Finisher {
    /// Replaces a print by its negative with the noise taken out.
    ///
    /// # Errors
    /// If the negative has no guides.
    pub fn denoise(&mut self, negative: &Negative, print: &mut Print) -> Result<(), RenderError> {
        self.smooth_bands(negative, print, true)
    }

    /// The same for alpha alone, beside another denoiser. An opaque print is left as it is.
    pub fn denoise_alpha(
        &mut self,
        negative: &Negative,
        print: &mut Print,
    ) -> Result<(), RenderError> {
        if print.backdrop() == Backdrop::Environment {
            return Ok(());
        }
        self.smooth_bands(negative, print, false)
    }

    /// Runs the imagers of a renderer that is in [sync](Renderer::sync), whatever its film holds.
    pub fn run_imagers(
        &mut self,
        renderer: &Renderer,
        negative: &Negative,
        print: &mut Print,
    ) -> Result<(), RenderError> {
        negative.check_size(print.size())?;
        let (world, device, size) = (renderer.world(), renderer.device(), print.size());
        let shaders = world.resource::<Shaders>();
        let guides = imagers_read_guides(world).then(|| negative.guide_sums()).transpose()?;
        let bands = self.bands(size, REACH.max(self.band_pixels / 2 / size.x));
        for shader_use in imagers_of(world).into_iter().filter_map(|entity| shaders.use_of(entity))
        {
            let overview = self.overview(print, bands.len())?;
            let mut finished = Vec::with_capacity(print.pixels.len());
            for band in &bands {
                let pixels = upload(device, &print.pixels[pixels_of(&band.seen, size.x)])?;
                let guides = guides.map(|guides| self.upload_band(band, guides)).transpose()?;
                let mut pass = self.pass(print.view(&pixels), &Look::default())?;
                pass.shader_use = shader_use;
                let place = ImagerBand { first_row: band.seen.start, ..overview };
                let imagers = made(&mut self.imagers, || Imagers::new(device))?;
                imagers.run(&mut self.sweeper, pass, place, shaders, guides.as_ref())?;
                finished.extend(self.read_band(band)?.iter().map(color_and_alpha));
            }
            print.pixels = finished;
        }
        Ok(shaders.report_faults()?)
    }

    fn smooth_bands(
        &mut self,
        negative: &Negative,
        print: &mut Print,
        with_color: bool,
    ) -> Result<(), RenderError> {
        negative.check_size(print.size())?;
        let (size, backdrop) = (print.size(), print.backdrop());
        for band in self.bands(size, REACH) {
            let guides = self.upload_band(&band, negative.guide_sums()?)?;
            let pixels = &self.upload_band(&band, negative.picture())?;
            let counts = self.upload_band(&band, negative.counts())?;
            let film = FilmView { counts: Some(&counts), ..print.view(pixels) };
            let pass = self.pass(film, &print.look.before_finish(backdrop))?;
            if with_color {
                self.smooth_color(pass, &guides)?;
            }
            if backdrop != Backdrop::Environment {
                self.smooth_alpha(pass, &guides)?;
            }
            let smoothed = self.read_band(&band)?;
            for (pixel, smooth) in
                print.pixels[pixels_of(&band.rows, size.x)].iter_mut().zip(&smoothed)
            {
                *pixel = if with_color {
                    color_and_alpha(smooth)
                } else {
                    pixel.with_w(smooth.coverage)
                };
            }
        }
        Ok(())
    }

    /// Gives the imagers a shrunk copy of a print that is done in several bands.
    fn overview(&mut self, print: &Print, bands: usize) -> Result<ImagerBand, RenderError> {
        let image_size = print.size();
        let shrink = (bands as f64).sqrt().ceil() as u32;
        let overview_size = image_size.map(|side| side.div_ceil(shrink));
        if shrink > 1 {
            let device = self.sweeper.device.clone();
            let pixels = &upload(&device, &shrunk(print, shrink, overview_size))?;
            let film = FilmView { size: overview_size, ..print.view(pixels) };
            let pass = self.pass(film, &Look::default())?;
            made(&mut self.imagers, || Imagers::new(&device))?
                .build_pyramid(&mut self.sweeper, pass)?;
        }
        Ok(ImagerBand { image_size, overview_size, first_row: 0, shrink })
    }

    fn bands(&self, size: UVec2, reach: u32) -> Vec<Band> {
        let band = |rows: Range<u32>| {
            let seen = rows.start.saturating_sub(reach)..size.y.min(rows.end.saturating_add(reach));
            Band { width: size.x, rows, seen }
        };
        regions(size, self.band_pixels).into_iter().map(band).collect()
    }

    fn upload_band<T: Pod>(&self, band: &Band, image: &[T]) -> Result<Buffer<T>, GpuError> {
        let seen = &image[pixels_of(&band.seen, band.width)];
        Buffer::from_slice(&self.sweeper.device, "band of a negative", seen)
    }

    fn read_band(&self, Band { width, rows, seen }: &Band) -> Result<Vec<FilmPixel>, GpuError> {
        self.picture.read(pixels_of(&(rows.start - seen.start..rows.end - seen.start), *width))
    }
}

fn color_and_alpha(pixel: &FilmPixel) -> Vec4 {
    pixel.radiance.extend(pixel.coverage)
}

/// The means of squares of pixels.
fn shrunk(print: &Print, side: u32, size: UVec2) -> Vec<Vec4> {
    let mean = |index: u32| {
        let first = UVec2::new(index % size.x, index / size.x) * side;
        let end = (first + side).min(print.size());
        let row = |y: u32| (first.x..end.x).map(move |x| (y * print.size().x + x) as usize);
        let sum: Vec4 = (first.y..end.y).flat_map(row).map(|pixel| print.pixels[pixel]).sum();
        sum / (end - first).element_product() as f32
    };
    (0..size.element_product()).into_par_iter().map(mean).collect()
}
