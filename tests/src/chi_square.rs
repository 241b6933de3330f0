//! Pearson's chi-square test: does a sampler of directions follow the density that it claims?
//!
//! The caller runs its own probe kernel twice: once on [`random_pairs`] to draw directions, and
//! once on the directions that [`check`] hands it, to evaluate the density.

use std::f64::consts::{PI, TAU};
use std::fmt;

use glam::{DVec3, Vec2, Vec3};

/// Bins from pole to pole. There are twice as many around the z axis.
const ROWS: usize = 16;
const COLUMNS: usize = 2 * ROWS;

/// The density is integrated on this many points along each side of a bin, 0.7 degrees apart.
/// A lobe or a light must be several degrees wide to be resolved.
const POINTS_PER_SIDE: usize = 16;

/// Bins that expect fewer samples are pooled, since the statistic is only chi-square above it.
const MIN_EXPECTED: f64 = 10.0;

/// Why a sampler was rejected.
pub struct Rejection(String);

impl fmt::Debug for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Independent uniform points in the unit square.
pub fn random_pairs(count: usize, seed: u64) -> Vec<Vec2> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut next = || random.u32(..1 << 24) as f32 / (1 << 24) as f32;
    (0..count).map(|_| Vec2::new(next(), next())).collect()
}

/// Compares `samples` with `pdf_solid`, which gives the density per solid angle of each direction.
///
/// `None` is a draw that gave no direction; the density must fall short of 1 by their share.
/// A right sampler is rejected with probability `significance`.
pub fn check(
    samples: &[Option<Vec3>],
    pdf_solid: impl FnOnce(&[Vec3]) -> Vec<f32>,
    significance: f64,
) -> Result<(), Rejection> {
    let mut observed = vec![0.0; ROWS * COLUMNS];
    for &direction in samples.iter().flatten() {
        if !direction.is_normalized() {
            return Err(Rejection(format!("the sample {direction} is no unit vector")));
        }
        observed[bin_of(direction)] += 1.0;
    }
    let count = samples.len() as f64;
    let expected: Vec<f64> = bin_probabilities(pdf_solid)?.iter().map(|p| p * count).collect();

    let (statistic, degrees_of_freedom) = pearson(&observed, &expected);
    let p_value = chi_square_tail(statistic, degrees_of_freedom);
    if p_value >= significance {
        return Ok(());
    }
    Err(Rejection(format!(
        "chi-square {statistic:.1} on {degrees_of_freedom} degrees of freedom: p = {p_value:.2e}\n\
         observed, +z at the top:\n{}\nexpected:\n{}",
        histogram(&observed),
        histogram(&expected),
    )))
}

fn bin_of(direction: Vec3) -> usize {
    let DVec3 { x, y, z } = direction.as_dvec3();
    let row = x.hypot(y).atan2(z) / PI * ROWS as f64;
    let column = y.atan2(x).rem_euclid(TAU) / TAU * COLUMNS as f64;
    (row as usize).min(ROWS - 1) * COLUMNS + (column as usize).min(COLUMNS - 1)
}

/// Integrates the density over each bin by the midpoint rule.
fn bin_probabilities(pdf_solid: impl FnOnce(&[Vec3]) -> Vec<f32>) -> Result<Vec<f64>, Rejection> {
    let step = PI / (ROWS * POINTS_PER_SIDE) as f64;
    let midpoints = |bins| (0..bins * POINTS_PER_SIDE).map(move |i| (i as f64 + 0.5) * step);
    let around: Vec<(f64, f64)> = midpoints(COLUMNS).map(f64::sin_cos).collect();
    let directions: Vec<Vec3> = midpoints(ROWS)
        .map(f64::sin_cos)
        .flat_map(|(radius, z)| {
            around.iter().map(move |(sin, cos)| DVec3::new(radius * cos, radius * sin, z).as_vec3())
        })
        .collect();
    let densities = pdf_solid(&directions);
    assert_eq!(densities.len(), directions.len(), "one density for each direction");

    let mut probabilities = vec![0.0; ROWS * COLUMNS];
    for (index, (direction, density)) in directions.iter().zip(densities).enumerate() {
        if !(density.is_finite() && density >= 0.0) {
            return Err(Rejection(format!("the density toward {direction} is {density}")));
        }
        let row = index / around.len() / POINTS_PER_SIDE;
        let column = index % around.len() / POINTS_PER_SIDE;
        let solid_angle = f64::from(direction.truncate().length()) * step * step;
        probabilities[row * COLUMNS + column] += f64::from(density) * solid_angle;
    }
    Ok(probabilities)
}

/// The statistic and its degrees of freedom. The number of directions is not fixed, so every bin
/// counts as one.
fn pearson(observed: &[f64], expected: &[f64]) -> (f64, usize) {
    let (mut statistic, mut bins) = (0.0, 1);
    let (mut pooled_observed, mut pooled_expected) = (0.0, 0.0);
    for (&observed, &expected) in observed.iter().zip(expected) {
        if expected < MIN_EXPECTED {
            pooled_observed += observed;
            pooled_expected += expected;
        } else {
            statistic += (observed - expected).powi(2) / expected;
            bins += 1;
        }
    }
    statistic += (pooled_observed - pooled_expected).powi(2) / pooled_expected.max(MIN_EXPECTED);
    (statistic, bins)
}

/// The chance of so large a statistic. Its cube root is nearly normal (Wilson and Hilferty 1931),
/// and the normal tail is Abramowitz and Stegun's 26.2.17.
fn chi_square_tail(statistic: f64, degrees_of_freedom: usize) -> f64 {
    const COEFFICIENTS: [f64; 5] =
        [1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153];
    let mean = degrees_of_freedom as f64;
    let variance = 2.0 / (9.0 * mean);
    let z = ((statistic / mean).cbrt() - 1.0 + variance) / variance.sqrt();
    let t = 1.0 / (1.0 + 0.2316419 * z.abs());
    let polynomial = COEFFICIENTS.iter().fold(0.0, |sum, coefficient| (sum + coefficient) * t);
    let tail = polynomial * (-0.5 * z * z).exp() / TAU.sqrt();
    if z > 0.0 { tail } else { 1.0 - tail }
}

fn histogram(counts: &[f64]) -> String {
    let line = |row: &[f64]| row.iter().map(|count| format!("{count:5.0}")).collect::<Vec<_>>();
    counts.chunks(COLUMNS).map(|row| line(row).join(" ")).collect::<Vec<_>>().join("\n")
}
