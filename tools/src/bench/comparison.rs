//! What has changed since a baseline.

use super::{BenchError, Rate, Results, SceneResult};

/// Two processes differ by more than the runs of one do: memory lands elsewhere and clocks drift.
const LEAST_NOISE_ON_GPU: f64 = 0.05;
/// A CPU is also shared with all else on the machine.
const LEAST_NOISE_ON_CPU: f64 = 0.10;
/// Standard deviations of the difference between two runs that count as noise.
const DEVIATIONS: f64 = 2.0;

/// Results beside their baseline. It displays as tables of changes in per cent.
#[derive(Debug)]
pub struct Comparison<'a> {
    pub(super) baseline: &'a Results,
    pub(super) results: &'a Results,
    pub(super) changes: Vec<Change<'a>>,
}

/// One scene, then and now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change<'a> {
    pub before: &'a SceneResult,
    pub after: &'a SceneResult,
    /// Speeds within a factor of one plus this are the same.
    pub noise: f64,
}

impl<'a> Comparison<'a> {
    /// Pairs the scenes by name. It is an error if there is no pair.
    pub fn new(baseline: &'a Results, results: &'a Results) -> Result<Self, BenchError> {
        let is_on_cpu = baseline.setup.is_cpu || results.setup.is_cpu;
        let change = |after: &'a SceneResult| {
            Some(Change::new(baseline.scene(&after.name)?, after, is_on_cpu))
        };
        let changes: Vec<_> = results.scenes.iter().filter_map(change).collect();
        if changes.is_empty() {
            return Err(BenchError::nothing_in_common(baseline));
        }
        Ok(Self { baseline, results, changes })
    }

    /// The names of the scenes whose samples per second have fallen by more than the noise.
    pub fn regressions(&self) -> impl Iterator<Item = &str> {
        let slower = self.changes.iter().filter(|change| change.is_regression());
        slower.map(|change| change.after.name.as_str())
    }

    /// The score of the scenes in common over the baseline's, unless one of their pictures is wrong.
    pub fn score_ratio(&self) -> Option<f64> {
        let ratio = |change: &Change| Some(Rate { median: change.ratio()?, spread: change.noise });
        let ratios: Option<Vec<_>> = self.changes.iter().map(ratio).collect();
        Some(Rate::geometric_mean(&ratios?).median)
    }
}

impl<'a> Change<'a> {
    pub fn new(before: &'a SceneResult, after: &'a SceneResult, is_on_cpu: bool) -> Self {
        let spread = before.samples_per_second.spread.hypot(after.samples_per_second.spread);
        let least = if is_on_cpu { LEAST_NOISE_ON_CPU } else { LEAST_NOISE_ON_GPU };
        Self { before, after, noise: least.max(DEVIATIONS * spread) }
    }

    /// The speed now over the speed then. That of a wrong picture means nothing.
    pub fn ratio(&self) -> Option<f64> {
        let counts = self.before.fault().is_none() && self.after.fault().is_none();
        counts.then(|| self.after.samples_per_second.median / self.before.samples_per_second.median)
    }

    pub fn is_regression(&self) -> bool {
        self.ratio().is_some_and(|ratio| ratio * (1.0 + self.noise) < 1.0)
    }

    pub fn is_gain(&self) -> bool {
        self.ratio().is_some_and(|ratio| ratio > 1.0 + self.noise)
    }
}
