//! Quantises summaries into [`LightCluster`]s, never making one smaller or narrower than it is.
//! `lib/lights/tree.glsl` decodes them.

use std::f32::consts::PI;

use alhazen_shaders::shared::*;
use glam::Vec3;

use super::Summary;
use crate::lights::octahedral;

/// A lobe that leans less is taken as even, so that the kernels can skip it.
const LEAST_TILT: f32 = 0.4;

/// The clusters of one node, without links.
pub(super) fn clusters(children: &[Summary]) -> Vec<LightCluster> {
    let lobes: Vec<Lobe> = children.iter().map(Lobe::fit).collect();
    let greatest_peak = lobes.iter().map(|lobe| lobe.peak).fold(0.0, f64::max);
    let encode = |(child, lobe): (&Summary, &Lobe)| {
        let peak = (lobe.peak / greatest_peak) as f32;
        let peak = tiny_float(peak, CLUSTER_PEAK_SHIFT, CLUSTER_PEAK_BIAS);
        let emission = u32::from_le_bytes([lobe.axis[0], lobe.axis[1], lobe.sharpness, peak]);
        LightCluster { center: child.center, size: size(child), emission, link: 0 }
    };
    children.iter().zip(&lobes).map(encode).collect()
}

fn size(summary: &Summary) -> u32 {
    // Even a point has a radius, so that nothing divides by zero on top of it.
    const LEAST_RADIUS: f32 = 1e-9;
    let half_sides = (summary.max - summary.center).max(summary.center - summary.min);
    let lengths = half_sides.extend(summary.variance.sqrt().max(LEAST_RADIUS));
    let exponent = ((lengths.max_element() / 63.0).to_bits() >> 23) + 1;
    let counts = (lengths / f32::from_bits(exponent << 23)).ceil().as_uvec4();
    counts.x | counts.y << 6 | counts.z << 12 | counts.w << 18 | exponent << 24
}

/// Rounds down to a byte whose float has the bits `(byte << shift) + bias`.
fn tiny_float(value: f32, shift: u32, bias: u32) -> u8 {
    (value.to_bits().saturating_sub(bias) >> shift).min(255) as u8
}

/// The intensity `peak * max(1 - sharpness * (1 - cos θ), 0)` about an axis.
struct Lobe {
    axis: [u8; 2],
    sharpness: u8,
    peak: f64,
}

impl Lobe {
    fn fit(summary: &Summary) -> Self {
        let point = (octahedral::point(summary.heading.normalize_or(Vec3::Z)) * 127.0).round();
        let reach = summary.reach_about(octahedral::direction(point / 127.0));
        let sharpness = if reach < PI {
            1.0 / (1.0 - reach.cos())
        } else {
            // The lobe with the same mean direction, kept well above zero at its back.
            let tilt = (3.0 * summary.heading.length()).min(0.7);
            if tilt < LEAST_TILT { 0.0 } else { tilt / (1.0 + tilt) }
        };
        let byte = tiny_float(sharpness, CLUSTER_SHARPNESS_SHIFT, CLUSTER_SHARPNESS_BIAS);
        let solid_angle =
            if sharpness >= 0.5 { PI / sharpness } else { 4.0 * PI * (1.0 - sharpness) };
        Self {
            axis: point.to_array().map(|value| value as i8 as u8),
            sharpness: byte,
            peak: f64::from(summary.flux) / f64::from(solid_angle.max(f32::EPSILON)),
        }
    }
}
