//! Divides a group of lights in two, by place or by direction.

use glam::{DVec3, Vec3};

use super::Summary;

const BINS: usize = 16;

/// How much a difference of headings counts against one of positions, in RMS radii of the group.
const HEADING_WEIGHT: f32 = 0.4;

/// The axes to split along: three of position, three of heading.
type Features = [Vec3; 2];

/// The weighted sum of some lights' features.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sums: [DVec3; 2],
}

impl std::ops::Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sums = [0, 1].map(|i| self.sums[i] + other.sums[i]);
        Self { weight: self.weight + other.weight, sums }
    }
}

impl Moments {
    /// By how much keeping two groups apart lowers the weighted variance (Ward 1963).
    fn separation(&self, other: &Self) -> f64 {
        if self.weight == 0.0 || other.weight == 0.0 {
            return 0.0;
        }
        let gap =
            |i: usize| (self.sums[i] / self.weight).distance_squared(other.sums[i] / other.weight);
        (gap(0) + gap(1)) * self.weight * other.weight / (self.weight + other.weight)
    }
}

/// Reorders two or more lights so that those before the returned index, and those from it on, are
/// each as alike as can be. A cluster's importance is only as good as its lights are alike.
pub(super) fn by_likeness<T>(lights: &mut [(Summary, T)], group: &Summary) -> usize {
    let heading_scale = HEADING_WEIGHT * group.variance.sqrt().max(f32::EPSILON);
    let features = |light: &Summary| -> Features {
        [light.center - group.center, light.heading * heading_scale]
    };
    let (low, high) = lights.iter().map(|(light, _)| features(light)).fold(
        ([Vec3::INFINITY; 2], [Vec3::NEG_INFINITY; 2]),
        |(low, high), point| {
            ([0, 1].map(|i| low[i].min(point[i])), [0, 1].map(|i| high[i].max(point[i])))
        },
    );
    let bins_per_unit = [0, 1].map(|i| BINS as f32 / (high[i] - low[i]).max(Vec3::splat(1e-30)));
    let bin_of = |point: &Features, axis: usize| {
        let (i, j) = (axis / 3, axis % 3);
        (((point[i][j] - low[i][j]) * bins_per_unit[i][j]) as usize).min(BINS - 1)
    };

    let mut bins = [[Moments::default(); BINS]; 6];
    for (light, _) in lights.iter() {
        let (point, weight) = (features(light), f64::from(light.flux));
        let moments = Moments { weight, sums: point.map(|feature| weight * feature.as_dvec3()) };
        for (axis, bins) in bins.iter_mut().enumerate() {
            let bin = &mut bins[bin_of(&point, axis)];
            *bin = *bin + moments;
        }
    }

    let mut best = (0.0, None);
    for (axis, bins) in bins.iter().enumerate() {
        let mut from = *bins;
        (1..BINS).rev().for_each(|bin| from[bin - 1] = from[bin - 1] + from[bin]);
        let mut before = Moments::default();
        for bin in (1..BINS).filter(|&bin| bins[bin - 1].weight > 0.0) {
            before = before + bins[bin - 1];
            let separation = before.separation(&from[bin]);
            if separation > best.0 {
                best = (separation, Some((axis, bin)));
            }
        }
    }
    let Some((axis, bin)) = best.1 else { return lights.len() / 2 };
    let mut middle = 0;
    for index in 0..lights.len() {
        if bin_of(&features(&lights[index].0), axis) < bin {
            lights.swap(middle, index);
            middle += 1;
        }
    }
    middle
}

/// Like [`by_likeness`], but into equal halves along the group's longest side.
pub(super) fn evenly<T>(lights: &mut [(Summary, T)], group: &Summary) -> usize {
    let (axis, middle) = ((group.max - group.min).max_position(), lights.len() / 2);
    lights.select_nth_unstable_by(middle, |a, b| a.0.center[axis].total_cmp(&b.0.center[axis]));
    middle
}
