//! Measures how noisy each pixel of a film looks.

use alhazen_gpu::{Buffer, Device, GpuError, Kernel};
use alhazen_shaders::KernelSource;

use super::{BAND_PIXELS, FilmView, Look};
use crate::shading::KeptKernel;

#[derive(Default)]
pub(crate) struct NoiseGauge(KeptKernel);

impl NoiseGauge {
    pub fn kernel(&mut self, device: &Device) -> Result<&Kernel, GpuError> {
        self.0.get(device, KernelSource::builtin("kernels/measure_noise.comp"))
    }

    /// Each pixel's standard error, on a display's scale of 0 to 1.
    pub fn measure(&mut self, film: FilmView, look: &Look) -> Result<Vec<f32>, GpuError> {
        let device = film.pixels.device();
        let band = Buffer::new(device, "noise", BAND_PIXELS.min(film.pixel_count()))?;
        film.read_bands(self.kernel(device)?, look, &band)
    }
}
