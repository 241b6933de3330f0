//! Sizes waves: large enough to fill the device, and short enough for a desktop's watchdog.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use alhazen_gpu::DeviceInfo;
use alhazen_shaders::shared::{GROUP_SIZE, Path};

use super::buffers::BYTES_PER_PATH;

/// Windows resets a GPU after 2 s, and a desktop stutters long before.
const SECONDS_ON_GPU: f64 = 0.1;
/// A CPU has no watchdog, and every dispatch costs it as much as a hundred rays.
const SECONDS_ON_CPU: f64 = 1.0;
/// The first wave knows nothing of how slow the scene's shaders are.
const FIRST_WAVE: u32 = 1 << 13;
/// A smaller wave is hardly quicker, since its dispatches take the time.
const LEAST_HURRIED_WAVE: u32 = 1 << 12;
const FASTEST_GROWTH: f64 = 8.0;
/// A larger wave is no faster on a CPU, and its buffers take longer to make.
const MOST_ON_CPU: u64 = 1 << 17;
const MOST_ON_GPU: u64 = 1 << 21;
/// Paths in flight take at most one part in this many of the device's memory.
const MEMORY_SHARE: u64 = 8;
/// Samples of one pixel make the most coherent rays and share one update of the film, but that is
/// only whole between passes. A pass lasts about so many times the longest that a wave may.
const WAVES_PER_PASS: u32 = 4;
const MOST_SAMPLES_PER_PASS: u32 = 64;

/// How promptly a renderer, and whatever finishes its film, gives way to other work.
#[derive(Clone, Debug)]
pub struct Pace {
    /// About the longest that one wave or one band of a sweep may take.
    pub step: Duration,
    /// While this is set, finishing ends between two bands, as
    /// [`Interrupted`](crate::RenderError::Interrupted).
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { step: Duration::MAX, interrupt: Arc::default() }
    }
}

pub(super) struct Pacing {
    capacity: u32,
    seconds: f64,
    paths: u32,
    paths_per_pass: u32,
}

impl Pacing {
    pub fn new(device: &DeviceInfo) -> Self {
        let limits = &device.limits;
        let (most, seconds) = if device.is_cpu {
            (MOST_ON_CPU, SECONDS_ON_CPU)
        } else {
            (MOST_ON_GPU, SECONDS_ON_GPU)
        };
        let capacity = most
            .min(device.memory / MEMORY_SHARE / BYTES_PER_PATH as u64)
            .min(limits.max_storage_buffer_range / size_of::<Path>() as u64)
            .min(limits.max_texel_buffer_elements / (size_of::<Path>() as u64 / 16))
            .max(MOST_SAMPLES_PER_PASS.into()) as u32;
        Self::within(capacity, seconds)
    }

    fn within(capacity: u32, seconds: f64) -> Self {
        let paths = FIRST_WAVE.min(capacity);
        Self { capacity, seconds, paths, paths_per_pass: paths * WAVES_PER_PASS }
    }

    /// The most paths that any wave of an image will have.
    pub fn most_paths(&self, pixels: u32) -> u32 {
        self.capacity.min(pixels.saturating_mul(MOST_SAMPLES_PER_PASS))
    }

    /// The samples for the next pass, of the `wanted` that remain.
    pub fn log2_samples(&self, pixels: u32, wanted: u32) -> u32 {
        (self.paths_per_pass / pixels).min(wanted).clamp(1, MOST_SAMPLES_PER_PASS).ilog2()
    }

    /// The pixels for the next wave, of the `remaining`. They are shared out evenly, since a small
    /// last wave would leave the device idle.
    pub fn pixels(&self, remaining: u32, log2_samples: u32) -> u32 {
        remaining.div_ceil(remaining.div_ceil((self.paths >> log2_samples).max(1)))
    }

    /// Takes a step back, since a new view may be far dearer than the last.
    pub fn hedge(&mut self) {
        self.paths = (self.paths / FASTEST_GROWTH as u32).max(FIRST_WAVE.min(self.paths));
        self.paths_per_pass = self.paths * WAVES_PER_PASS;
    }

    /// Learns from a wave that has been traced.
    pub fn observe(&mut self, paths: u32, time: Duration, pace: &Pace) {
        let within = |limit: f64| {
            let affordable = f64::from(paths) * (limit / time.as_secs_f64()).min(FASTEST_GROWTH);
            // A wave that was small for lack of pixels says nothing against larger ones.
            let at_least = if time.as_secs_f64() < limit { self.paths } else { GROUP_SIZE };
            (affordable as u32).max(at_least)
        };
        let hurried = within(pace.step.as_secs_f64()).max(LEAST_HURRIED_WAVE);
        self.paths = within(self.seconds).min(hurried).min(self.capacity);
        let in_time =
            f64::from(paths) * self.seconds.min(pace.step.as_secs_f64()) / time.as_secs_f64();
        self.paths_per_pass = (in_time as u32).max(self.paths).saturating_mul(WAVES_PER_PASS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waves_stay_short_at_4k_however_slow_the_device() {
        for paths_per_second in [1e4, 1e6, 1e9] {
            let mut pacing = Pacing::within(1 << 21, SECONDS_ON_GPU);
            let mut seconds = Vec::new();
            for _ in 0..12 {
                let log2_samples = pacing.log2_samples(3840 * 2160, 1 << 20);
                let paths = pacing.pixels(3840 * 2160, log2_samples) << log2_samples;
                seconds.push(f64::from(paths) / paths_per_second);
                pacing.observe(
                    paths,
                    Duration::from_secs_f64(f64::from(paths) / paths_per_second),
                    &Pace::default(),
                );
            }
            let longest_useful = SECONDS_ON_GPU.min(f64::from(pacing.capacity) / paths_per_second);
            assert!(seconds[0] < 1.0 && seconds[11] > 0.7 * longest_useful, "{seconds:?}");
            assert!(seconds[1..].iter().all(|&wave| wave <= 1.01 * SECONDS_ON_GPU), "{seconds:?}");
        }
    }
}
