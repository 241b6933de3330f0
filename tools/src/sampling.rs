//! How many samples a picture gets.

use std::ops::ControlFlow;

use alhazen_scene::{MAX_SAMPLES, Settings};

use crate::Spent;

/// Two levels of 255, as estimated; stratified samples make it about one.
const CLEAN: f32 = 0.008;
/// Leaves a few seconds of a minute for writing the picture.
const DEFAULT_SECONDS: f64 = 55.0;
/// What sampling still gets when loading has used up the minute.
const LEAST_DEFAULT_SECONDS: f64 = 10.0;
/// With fewer samples, rare paths are missing from the estimate of noise, and edges are ragged.
const LEAST_SAMPLES_FOR_NOISE: u32 = 32;

/// How far sampling has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The mean number of samples in a pixel.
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
}

/// The outcome of sampling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampled {
    /// In every pixel.
    pub samples: u32,
    /// Why there are no more.
    pub stop: Stop,
    /// The last estimate of noise, if there was a target for it.
    pub noise: Option<f32>,
    /// The time in which rays were traced.
    pub tracing: Spent,
}

/// Sampling ends at whichever of these comes first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    samples: u32,
    seconds: Option<f64>,
    noise: Option<f32>,
}

impl Limits {
    /// `other_seconds`, of loading and finishing, count against the default minute, but not against
    /// a limit that was set.
    pub fn new(settings: &Settings, other_seconds: f64) -> Self {
        match (settings.spp, settings.time_limit, settings.noise_target) {
            (None, None, None) => {
                let seconds = (DEFAULT_SECONDS - other_seconds).max(LEAST_DEFAULT_SECONDS);
                Self { samples: MAX_SAMPLES, seconds: Some(seconds), noise: Some(CLEAN) }
            }
            (samples, seconds, noise) => {
                Self { samples: samples.unwrap_or(MAX_SAMPLES), seconds, noise }
            }
        }
    }

    /// Whether noise is to be measured when the film has this many samples.
    pub fn wants_noise(&self, samples: u32) -> bool {
        self.noise.is_some() && samples >= LEAST_SAMPLES_FOR_NOISE
    }

    /// The number of samples at which the picture will be clean or full. Noise falls as its root.
    pub fn expected_samples(&self, samples: u32, noise: Option<f32>) -> u32 {
        let Some((noise, target)) = noise.zip(self.noise) else { return self.samples };
        ((samples as f32 * (noise / target).powi(2)).ceil() as u32).min(self.samples)
    }

    /// The number of samples at which to look at the film next, after `seconds` for `samples`.
    pub fn next(&self, samples: u32, seconds: f64, noise: Option<f32>) -> ControlFlow<Stop, u32> {
        if samples >= self.samples {
            return ControlFlow::Break(Stop::Spp);
        }
        if noise.zip(self.noise).is_some_and(|(noise, target)| noise <= target) {
            return ControlFlow::Break(Stop::NoiseTarget);
        }
        if self.seconds.is_none() && self.noise.is_none() {
            return ControlFlow::Continue(self.samples);
        }
        // Samples are best stratified at powers of two.
        let mut next = (samples + 1).next_power_of_two().min(self.expected_samples(samples, noise));
        if let Some(limit) = self.seconds.filter(|_| samples > 0) {
            let affordable = ((limit - seconds) / seconds * f64::from(samples)) as u32;
            if affordable == 0 {
                return ControlFlow::Break(Stop::TimeLimit);
            }
            // Half of them, in case the device slows down.
            next = next.min(samples.saturating_add(affordable.div_ceil(2)));
        }
        ControlFlow::Continue(next.max(samples + 1))
    }

    pub fn progress(&self, samples: f64, expected_samples: u32, seconds: f64) -> Progress {
        let of_time = self.seconds.map_or(0.0, |limit| seconds / limit);
        Progress { samples, done: of_time.max(samples / f64::from(expected_samples)).min(1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Samples a picture whose noise is `0.1 / sqrt(samples)`.
    fn run(settings: Settings, seconds_per_sample: f64) -> (u32, Stop) {
        let limits = Limits::new(&settings, 5.0);
        let mut samples = 0;
        loop {
            let noise = limits.wants_noise(samples).then(|| 0.1 / (samples as f32).sqrt());
            match limits.next(samples, f64::from(samples) * seconds_per_sample, noise) {
                ControlFlow::Continue(next) => samples = next,
                ControlFlow::Break(stop) => return (samples, stop),
            }
        }
    }

    #[test]
    fn the_first_limit_ends_sampling() {
        let none = Settings::default;
        assert_eq!(run(none(), 0.001), (157, Stop::NoiseTarget));
        assert_eq!(run(none(), 2.0), (25, Stop::TimeLimit));
        assert_eq!(run(Settings { spp: Some(1000), ..none() }, 2.0), (1000, Stop::Spp));
        let both = Settings { spp: Some(100), time_limit: Some(0.5), ..none() };
        assert_eq!(run(both.clone(), 0.001), (100, Stop::Spp));
        assert_eq!(run(both, 9.0), (1, Stop::TimeLimit));
    }
}
