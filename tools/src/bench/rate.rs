//! What repeated runs say about a speed.

use serde::{Deserialize, Serialize};

/// Turns a median absolute deviation into the standard deviation of a normal distribution.
const DEVIATIONS_PER_MAD: f64 = 1.4826;

/// A speed over several runs. One run that was disturbed moves neither figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// That of the middle run.
    pub median: f64,
    /// The standard deviation of a run, as a share of the median.
    pub spread: f64,
}

impl Rate {
    /// None if there are no runs, or nothing happened in them.
    pub(super) fn of(runs: impl IntoIterator<Item = f64>) -> Option<Self> {
        let runs: Vec<_> = runs.into_iter().filter(|rate| rate.is_normal()).collect();
        let middle = median(runs.clone())?;
        let deviation = median(runs.iter().map(|run| (run - middle).abs()).collect())?;
        Some(Self { median: middle, spread: DEVIATIONS_PER_MAD * deviation / middle })
    }

    /// Spreads are averaged, and do not cancel: what disturbs one scene disturbs the next.
    pub(super) fn geometric_mean(rates: &[Self]) -> Self {
        let mean =
            |term: fn(&Self) -> f64| rates.iter().map(term).sum::<f64>() / rates.len() as f64;
        Self { median: mean(|rate| rate.median.ln()).exp(), spread: mean(|rate| rate.spread) }
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_disturbed_run_changes_nothing() {
        let calm = Rate::of([100.0, 98.0, 102.0, 101.0, 97.0]).unwrap();
        assert_eq!(calm, Rate { median: 100.0, spread: 0.02 * DEVIATIONS_PER_MAD });
        assert_eq!(Rate::of([100.0, 98.0, 102.0, 101.0, 5.0]), Some(calm));
        assert_eq!(Rate::of([0.0, f64::NAN]), None);
    }
}
