//! Where samples add up.

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_shaders::shared::{FilmPixel, GuidePixel};
use glam::{UVec2, Vec3};

use crate::{FilmView, RenderError};

/// The sums of each pixel's samples, on the device.
pub struct Film {
    size: UVec2,
    pixels: Buffer<FilmPixel>,
    guides: Option<Buffer<GuidePixel>>,
    pub(crate) samples: u32,
}

/// The means over a pixel of what the camera sees: behind smooth mirrors and glass, the first rough
/// surface. The backdrop counts as zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    /// The base colour, tinted by the mirrors and glass.
    pub albedo: Vec3,
    /// The shading normal. Where normals differ within the pixel, it is shorter than 1.
    pub normal_world: Vec3,
    /// In metres along the path, of the samples that met a surface.
    pub depth: f32,
}

impl From<&GuidePixel> for Guide {
    fn from(sums: &GuidePixel) -> Self {
        let weight = sums.weight.max(f32::MIN_POSITIVE);
        Self {
            albedo: sums.albedo / weight,
            normal_world: sums.normal_world / weight,
            depth: sums.depth / sums.surface_weight.max(f32::MIN_POSITIVE),
        }
    }
}

impl Film {
    pub(crate) fn new(device: &Device, size: UVec2) -> Result<Self, GpuError> {
        let pixels = Buffer::new(device, "film", size.element_product() as usize)?;
        Ok(Self { size, pixels, guides: None, samples: 0 })
    }

    /// Empties the film and gives it a size, and guides or none.
    pub(crate) fn restart(&mut self, size: UVec2, has_guides: bool) -> Result<(), GpuError> {
        let device = self.pixels.device().clone();
        if size == self.size && has_guides == self.guides.is_some() {
            let mut frame = device.record()?;
            frame.fill(&self.pixels, 0);
            if let Some(guides) = &self.guides {
                frame.fill(guides, 0);
            }
            frame.submit()?;
            self.samples = 0;
        } else {
            *self = Self::new(&device, size)?;
            let guides = has_guides.then(|| Buffer::new(&device, "guides", self.pixels.len()));
            self.guides = guides.transpose()?;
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
        FilmView::from(self).radiance()
    }

    /// The share of each pixel that the scene covers.
    pub fn alpha(&self) -> Result<Vec<f32>, GpuError> {
        let samples = self.samples.max(1) as f32;
        Ok(self.pixels.read(..)?.iter().map(|pixel| pixel.coverage / samples).collect())
    }

    /// The guides' sums, if the film keeps any.
    pub fn guide_sums(&self) -> Option<&Buffer<GuidePixel>> {
        self.guides.as_ref()
    }

    /// What the camera sees in each pixel.
    ///
    /// # Errors
    /// Unless the film [keeps guides](crate::Renderer::keep_guides).
    pub fn guides(&self) -> Result<Vec<Guide>, RenderError> {
        let sums = self.guide_sums().ok_or(RenderError::NoGuides)?.read(..)?;
        Ok(sums.iter().map(Guide::from).collect())
    }
}
