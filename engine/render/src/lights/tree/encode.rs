//! Quantises summaries into [`LightCluster`]s, never making one smaller or narrower than it is.
//! `lib/lights/tree.glsl` decodes them.

use std::f32::consts::PI;

use alhazen_shaders::shared::*;
use glam::Vec3;

use super::Summary;
use crate::lights::octahedral;

/// The cube that the clusters of a node are quantised in.
#[derive(Clone, Copy)]
pub(super) struct Cube {
    pub(super) center: Vec3,
    pub(super) scale: f32,
}

impl Cube {
    /// The cube of a root.
    pub(super) fn around(summary: &Summary) -> Self {
        Self::new(summary.center, half_sides(summary, summary.center))
    }

    fn new(center: Vec3, half_sides: Vec3) -> Self {
        const EXPONENT: u32 = 0x7f80_0000;
        let scale =
            f32::from_bits((half_sides.max_element() * CLUSTER_SCALE_MARGIN).to_bits() & EXPONENT);
        Self { center, scale: scale.max(CLUSTER_MIN_SCALE) }
    }

    /// The clusters of a node's children, without links, and the cube of each one's own children.
    pub(super) fn encode(&self, children: &[Summary]) -> Vec<(LightCluster, Self)> {
        let lobes: Vec<Lobe> = children.iter().map(Lobe::fit).collect();
        let greatest_peak = lobes.iter().map(|lobe| lobe.peak).fold(0.0, f64::max);
        let encode_child = |(child, lobe): (&Summary, &Lobe)| {
            let step = self.scale * CLUSTER_CENTER_STEP;
            let steps = ((child.center - self.center) / step)
                .round()
                .clamp(Vec3::splat(-512.0), Vec3::splat(511.0));
            let center = self.center + steps * step;
            let [x, y, z] = steps.to_array().map(|steps| steps as i32 as u32 & 0x3ff);

            let step = self.scale * CLUSTER_SIZE_STEP;
            let radius = (child.variance + child.center.distance_squared(center)).sqrt();
            let size = half_sides(child, center).extend(radius);
            let roots = size.map(|length| ((length / step).sqrt().floor() + 1.0).min(255.0));

            let peak = tiny_float(
                (lobe.peak / greatest_peak) as f32,
                CLUSTER_PEAK_SHIFT,
                CLUSTER_PEAK_BIAS,
            );
            let cluster = LightCluster {
                center: x | y << 10 | z << 20,
                size: u32::from_le_bytes(roots.to_array().map(|root| root as u8)),
                emission: u32::from_le_bytes([lobe.axis[0], lobe.axis[1], lobe.sharpness, peak]),
                link: 0,
            };
            (cluster, Self::new(center, (roots * roots * step).truncate()))
        };
        children.iter().zip(&lobes).map(encode_child).collect()
    }
}

fn half_sides(summary: &Summary, center: Vec3) -> Vec3 {
    (summary.max - center).max(center - summary.min)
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
            tilt / (1.0 + tilt)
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
