//! Where samples add up.

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_shaders::shared::FilmPixel;
use glam::{UVec2, Vec3};

/// The sums of each pixel's samples, on the device.
pub struct Film {
    size: UVec2,
    pixels: Buffer<FilmPixel>,
    pub(crate) samples: u32,
}

impl Film {
    pub(crate) fn new(device: &Device, size: UVec2) -> Result<Self, GpuError> {
        let pixels = Buffer::new(device, "film", size.element_product() as usize)?;
        Ok(Self { size, pixels, samples: 0 })
    }

    /// Empties the film and gives it a size.
    pub(crate) fn restart(&mut self, size: UVec2) -> Result<(), GpuError> {
        let device = self.pixels.device();
        if size == self.size {
            let mut frame = device.record()?;
            frame.fill(&self.pixels, 0);
            frame.submit()?;
            self.samples = 0;
        } else {
            *self = Self::new(device, size)?;
        }
        Ok(())
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The number of samples that every pixel has.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The sums, in rows from the top.
    pub fn pixels(&self) -> &Buffer<FilmPixel> {
        &self.pixels
    }

    /// Each pixel's mean radiance, in rows from the top.
    pub fn radiance(&self) -> Result<Vec<Vec3>, GpuError> {
        let samples = self.samples.max(1) as f32;
        Ok(self.pixels.read(..)?.iter().map(|pixel| pixel.radiance / samples).collect())
    }
}
