//! How much each part of an environment map deserves to be sampled.

use std::f32::consts::PI;

use rayon::prelude::*;

use super::texels::CleanMap;

/// The grid is at least twice as fine as the tiles. At its finest a cell is a third of the sun.
const LEVELS: std::ops::RangeInclusive<u32> = 6..=11;

/// A map that is nowhere brighter than this many times its mean is left to BSDF sampling.
const LEAST_CONTRAST: f32 = 1.5;

/// The share of the mean that is left to BSDF sampling (Karlík et al. 2019, MIS compensation).
const COMPENSATION: f32 = 1.0;

/// Weights at the texel centres of an equirectangular grid, which is the map's own if that is
/// `2^levels` by half as much. Interpolated bilinearly, they are the density over the image.
pub(super) struct Importance {
    pub(super) levels: u32,
    /// Rows from the top.
    pub(super) weights: Vec<f32>,
}

impl Importance {
    /// `None` if the map is too even for sampling it to pay.
    pub(super) fn of(map: &CleanMap) -> Option<Self> {
        let levels = map.map.width.max(map.map.height.saturating_mul(2)).ilog2();
        let levels = levels.clamp(*LEVELS.start(), *LEVELS.end());
        let (width, height) = (1 << levels, 1 << (levels - 1));
        let mut weights = resample_brightness(map, width, height);

        let sine = |row: usize| (PI * (row as f32 + 0.5) / height as f32).sin();
        let row_sum = |row: &[f32]| row.iter().map(|&value| f64::from(value)).sum::<f64>();
        let rows = weights.chunks(width).enumerate();
        let sum: f64 = rows.map(|(y, row)| row_sum(row) * f64::from(sine(y))).sum();
        let mean = (sum / weights.len() as f64) as f32 * PI / 2.0;
        if !mean.is_normal() || weights.iter().all(|&value| value <= LEAST_CONTRAST * mean) {
            return None;
        }
        for (y, row) in weights.chunks_mut(width).enumerate() {
            let sine = sine(y);
            row.iter_mut()
                .for_each(|value| *value = (*value / mean - COMPENSATION).max(0.0) * sine);
        }
        Some(Self { levels, weights })
    }
}

/// The mean of the channels under a tent filter, so that no texel's footprint is missed.
fn resample_brightness(map: &CleanMap, width: usize, height: usize) -> Vec<f32> {
    let (map_width, map_height) = (map.map.width as usize, map.map.height as usize);
    let columns: Vec<Vec<(usize, f32)>> = (0..width)
        .map(|x| tent(x, width, map_width))
        .map(|taps| taps.map(|(x, weight)| (x.rem_euclid(map_width as i64) as usize, weight)))
        .map(Iterator::collect)
        .collect();
    let mut resampled = vec![0.0; width * height];
    resampled.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let mut blended = vec![0.0; map_width];
        for (map_y, weight) in tent(y, height, map_height) {
            let start = map_y.clamp(0, map_height as i64 - 1) as usize * map_width;
            for (sum, &texel) in blended.iter_mut().zip(&map.map.texels[start..]) {
                *sum += weight / 3.0 * map.clean(texel).element_sum();
            }
        }
        for (value, taps) in row.iter_mut().zip(&columns) {
            *value = taps.iter().map(|&(x, weight)| weight * blended[x]).sum();
        }
    });
    resampled
}

/// The source texels, not yet wrapped, that make up texel `index` of `size`, and their weights.
fn tent(index: usize, size: usize, source_size: usize) -> impl Iterator<Item = (i64, f32)> {
    let ratio = source_size as f64 / size as f64;
    let (center, radius) = ((index as f64 + 0.5) * ratio - 0.5, ratio.max(1.0));
    let taps = (center - radius).floor() as i64 + 1..(center + radius).ceil() as i64;
    let weight = move |tap: i64| 1.0 - (tap as f64 - center).abs() / radius;
    let total: f64 = taps.clone().map(weight).sum();
    taps.map(move |tap| (tap, (weight(tap) / total) as f32))
}
