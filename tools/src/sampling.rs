//! How many samples a picture gets.

use std::ops::ControlFlow;

use alhazen_scene::{MAX_SAMPLES, Settings};

use crate::Spent;

/// Two levels of 255, as estimated; stratified samples make it about one.
pub(crate) const CLEAN: f32 = 0.008;
/// Leaves a few seconds of a minute for writing the picture.
const DEFAULT_SECONDS: f64 = 55.0;
/// What sampling still gets when loading has used up the minute.
const LEAST_DEFAULT_SECONDS: f64 = 10.0;

/// How far sampling has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The samples in a pixel that is still being sampled.
    pub samples: f64,
    /// The estimated share of the work that is done, from 0 to 1.
    pub done: f64,
}

/// What ended sampling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// Every pixel has its samples.
    Spp,
    /// The picture is clean.
    NoiseTarget,
    /// One more sample would take too long.
    TimeLimit,
    /// The caller did.
    Interrupted,
}

/// The outcome of sampling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampled {
    /// In every pixel; under a noise target, in the noisiest.
    pub samples: u32,
    /// The mean over all pixels.
    pub mean_samples: f64,
    /// Why there are no more.
    pub stop: Stop,
    /// The RMS noise that is left in the lit pixels, if a target for it came into play.
    pub noise: Option<f32>,
    /// The time in which rays were traced.
    pub tracing: Spent,
}

/// Whether the settings leave it to us when to stop.
pub(crate) fn has_default_limits(settings: &Settings) -> bool {
    settings.spp.is_none() && settings.time_limit.is_none() && settings.noise_target.is_none()
}

/// The noise at which a pixel takes no more samples.
pub(crate) fn noise_target(settings: &Settings) -> Option<f32> {
    settings.noise_target.or(has_default_limits(settings).then_some(CLEAN))
}

/// Sampling ends at whichever of these comes first, unless the picture is clean before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    samples: u32,
    seconds: Option<f64>,
}

impl Limits {
    /// `other_seconds`, of loading and finishing, count against the default minute, but not against
    /// a limit that was set.
    pub fn new(settings: &Settings, samples: Option<u32>, other_seconds: f64) -> Self {
        let default_seconds = (DEFAULT_SECONDS - other_seconds).max(LEAST_DEFAULT_SECONDS);
        Self {
            samples: samples.unwrap_or(MAX_SAMPLES),
            seconds: settings
                .time_limit
                .or(has_default_limits(settings).then_some(default_seconds)),
        }
    }

    /// Whether sampling must end, even within a round.
    pub fn are_passed(&self, samples: u32, seconds: f64) -> bool {
        samples >= self.samples || samples > 0 && self.seconds.is_some_and(|limit| seconds >= limit)
    }

    /// The samples at which the next round ends, after `seconds` for `samples`.
    pub fn next(&self, samples: u32, seconds: f64) -> ControlFlow<Stop, u32> {
        if samples >= self.samples {
            return ControlFlow::Break(Stop::Spp);
        }
        let Some(limit) = self.seconds else { return ControlFlow::Continue(self.samples) };
        if samples == 0 {
            return ControlFlow::Continue(1);
        }
        match ((limit - seconds) / seconds * f64::from(samples)) as u32 {
            0 => ControlFlow::Break(Stop::TimeLimit),
            affordable => {
                // Half of them, in case the device slows down.
                let in_time = samples.saturating_add(affordable.div_ceil(2));
                // Samples are best stratified at powers of two.
                let stratified = (samples + 1).next_power_of_two();
                ControlFlow::Continue(in_time.min(stratified).min(self.samples))
            }
        }
    }

    /// `noisy_share` of the pixels are still being sampled.
    pub fn progress(&self, samples: f64, noisy_share: f64, seconds: f64) -> Progress {
        let of_time = self.seconds.map_or(0.0, |limit| seconds / limit);
        // The last noisy pixels take the longest.
        let of_noise = 1.0 - noisy_share.powf(0.25);
        let done = (samples / f64::from(self.samples)).max(of_time).max(of_noise);
        Progress { samples, done: done.min(1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(settings: Settings, seconds_per_sample: f64) -> (u32, Stop) {
        let limits = Limits::new(&settings, settings.spp, 5.0);
        let mut samples = 0;
        loop {
            match limits.next(samples, f64::from(samples) * seconds_per_sample) {
                ControlFlow::Continue(next) => samples = next,
                ControlFlow::Break(stop) => return (samples, stop),
            }
        }
    }

    #[test]
    fn the_first_limit_ends_sampling() {
        let none = Settings::default;
        assert_eq!(run(none(), 2.0), (25, Stop::TimeLimit));
        assert_eq!(run(Settings { spp: Some(1000), ..none() }, 2.0), (1000, Stop::Spp));
        let both = Settings { spp: Some(100), time_limit: Some(0.5), ..none() };
        assert_eq!(run(both.clone(), 0.001), (100, Stop::Spp));
        assert_eq!(run(both, 9.0), (1, Stop::TimeLimit));
    }
}
