//! Sizes the drafts that are shown while things move, so that each takes about the same time.

use std::time::Duration;

use glam::UVec2;

/// A software device shares its cores with the window, and is lucky to reach this.
const FRAME_ON_CPU: Duration = Duration::from_millis(38);
const FRAME_ON_GPU: Duration = Duration::from_millis(20);
const FIRST_PIXELS: f64 = 96.0 * 64.0;
/// With fewer, nothing could be made out.
const LEAST_PIXELS: f64 = 56.0 * 40.0;
/// A new size costs a new film, and shimmers. So the size stays until it is off by this factor.
const TOLERANCE: f64 = 1.15;

pub(super) struct Budget {
    frame: Duration,
    /// What the last frames suggest.
    affordable: f64,
    pixels: f64,
}

impl Budget {
    pub fn new(is_cpu: bool) -> Self {
        let frame = if is_cpu { FRAME_ON_CPU } else { FRAME_ON_GPU };
        Self { frame, affordable: FIRST_PIXELS, pixels: FIRST_PIXELS }
    }

    pub fn forget(&mut self) {
        (self.affordable, self.pixels) = (FIRST_PIXELS, FIRST_PIXELS);
    }

    /// The size of a draft of a `full` picture. Each step of `refinement` doubles the sides.
    pub fn size(&self, full: UVec2, refinement: u32) -> UVec2 {
        let scale = (self.pixels / full.as_dvec2().element_product()).sqrt();
        let scale = scale * f64::from(refinement).exp2();
        (full.as_dvec2() * scale.min(1.0)).round().as_uvec2().max(UVec2::ONE)
    }

    /// Learns from a draft of `size`. Fewer pixels would not shorten its `upload`, so that takes no
    /// more than half of the frame away from `drawing`.
    pub fn observe(&mut self, size: UVec2, upload: Duration, drawing: Duration) {
        let allowed = self.frame.saturating_sub(upload).max(self.frame / 2);
        // One frame that compiles or is preempted must not throw the size far off.
        let change = allowed.div_duration_f64(drawing).clamp(0.5, 4.0);
        let suggested = size.as_dvec2().element_product() * change;
        self.affordable = (self.affordable * suggested).sqrt().max(LEAST_PIXELS);
        if !(1.0 / TOLERANCE..TOLERANCE).contains(&(self.affordable / self.pixels)) {
            self.pixels = self.affordable;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drafts_settle_on_the_frame_time_or_on_the_full_size() {
        let full = UVec2::new(1280, 720);
        let settle = |seconds_per_pixel: f64| {
            let mut budget = Budget::new(true);
            let time = |size: UVec2| 0.01 + seconds_per_pixel * f64::from(size.element_product());
            for _ in 0..30 {
                let size = budget.size(full, 0);
                budget.observe(size, Duration::ZERO, Duration::from_secs_f64(time(size)));
            }
            (budget.size(full, 0), time(budget.size(full, 0)) / FRAME_ON_CPU.as_secs_f64())
        };
        for seconds_per_pixel in [1e-5, 1e-6, 1e-7] {
            let (size, share) = settle(seconds_per_pixel);
            assert!((0.85..1.15).contains(&share), "{size} takes {share} of a frame");
        }
        assert_eq!(settle(1e-9).0, full);
    }
}
