//! Runs a kernel over a picture, in submissions that stay short however slow it is.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use alhazen_gpu::{Bindings, Device, Kernel, Named, Push, Threads};
use alhazen_shaders::shared::{FinishPass, SWEEP_RUN};

use crate::{Pace, RenderError};

/// Far below a desktop's watchdog, since a band may be slower than the one before.
const BAND_SECONDS: f64 = 0.1;
/// The first band knows nothing of how slow the kernel is.
const FIRST_BAND: u32 = 1 << 13;
/// Within the least limit on the workgroups of a dispatch.
const LARGEST_BAND: u32 = 1 << 21;
const FASTEST_GROWTH: f64 = 8.0;
/// A rehearsal does one part in so many of the work.
const REHEARSED_SHARE: u32 = 64;

pub(super) struct Sweeper {
    pub device: Device,
    pub pace: Pace,
    /// In a rehearsal, how long the sweeps so far would have taken in full.
    pub estimate: Option<Duration>,
}

impl Sweeper {
    /// Runs `kernel` once for each of `pixels`; see `lib/display/sweep.glsl`.
    pub fn sweep(
        &mut self,
        kernel: &Kernel,
        bindings: &impl Bindings,
        mut pass: FinishPass,
        pixels: u32,
    ) -> Result<(), RenderError> {
        pass.pixels = pixels;
        pass.runs = pixels.div_ceil(SWEEP_RUN) | 1;
        pass.is_rehearsal = self.estimate.is_some().into();
        let threads = pass.runs * SWEEP_RUN;
        let Some(estimate) = self.estimate else {
            return self.run_bands(kernel, bindings, pass, threads);
        };
        kernel.warm(&(Named("pass", Push(pass)), bindings))?;
        let start = Instant::now();
        self.run_bands(kernel, bindings, pass, threads / REHEARSED_SHARE)?;
        self.estimate = Some(estimate + start.elapsed() * REHEARSED_SHARE);
        Ok(())
    }

    fn run_bands(
        &self,
        kernel: &Kernel,
        bindings: &impl Bindings,
        mut pass: FinishPass,
        threads: u32,
    ) -> Result<(), RenderError> {
        let (mut done, mut band) = (0, FIRST_BAND);
        while done < threads {
            if self.pace.interrupt.load(Ordering::Relaxed) {
                return Err(RenderError::Interrupted);
            }
            (pass.film.first, pass.film.count) = (done, band.min(threads - done));
            let bindings = (Named("pass", Push(pass)), bindings);
            let start = Instant::now();
            kernel.run(&bindings, Threads::Count(pass.film.count))?;
            done += pass.film.count;
            // Only the watchdog goes below the first band: a smaller one is hardly quicker.
            let time = start.elapsed();
            let hurried = next_band(band, time, self.pace.step.as_secs_f64()).max(FIRST_BAND);
            band = next_band(band, time, BAND_SECONDS).min(hurried);
        }
        Ok(())
    }
}

fn next_band(threads: u32, time: Duration, seconds: f64) -> u32 {
    let growth = (seconds / time.as_secs_f64()).min(FASTEST_GROWTH);
    ((f64::from(threads) * growth) as u32)
        .next_multiple_of(SWEEP_RUN)
        .clamp(SWEEP_RUN, LARGEST_BAND)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_follow_the_kernels_speed_within_bounds() {
        let next_band = |threads, time| next_band(threads, time, BAND_SECONDS);
        assert_eq!(next_band(1 << 16, Duration::from_millis(400)), 1 << 14);
        assert_eq!(next_band(1 << 16, Duration::ZERO), 1 << 19);
        assert_eq!(next_band(LARGEST_BAND, Duration::ZERO), LARGEST_BAND);
        assert_eq!(next_band(SWEEP_RUN, Duration::from_secs(1000)), SWEEP_RUN);
    }
}
