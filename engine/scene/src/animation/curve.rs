//! Keys and their interpolation, as in appendix C of the glTF specification.

use std::ops::Range;
use std::sync::Arc;

use glam::{DQuat, DVec4};

/// How a [`Curve`] gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds each value until the next key.
    Step,
    /// On a straight line, or for a rotation on the shortest arc.
    Linear,
    /// On a Hermite spline. Each key holds an in-tangent, a value and an out-tangent.
    CubicSpline,
}

/// Up to four numbers as a function of time. It holds still before its first key and after its last.
#[derive(Clone, Debug)]
pub struct Curve {
    interpolation: Interpolation,
    times: Arc<[f32]>,
    values: Arc<[f32]>,
    /// The numbers in one stored value, of which `components` belong to this curve.
    width: usize,
    components: Range<usize>,
}

impl Interpolation {
    /// How many values a key stores.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

impl Curve {
    /// A curve whose values are `width` numbers each, with ascending `times` in seconds.
    /// `None` if there are no keys or too few values for them.
    pub fn new(
        interpolation: Interpolation,
        times: Arc<[f32]>,
        values: Arc<[f32]>,
        width: usize,
    ) -> Option<Self> {
        let needed = (times.len() * interpolation.values_per_key()).checked_mul(width)?;
        let components = 0..width.min(4);
        (1..=values.len()).contains(&needed).then_some(Self {
            interpolation,
            times,
            values,
            width,
            components,
        })
    }

    /// One curve for each number of a value, such as each weight of a morph. They share the keys.
    pub fn scalars(&self) -> impl Iterator<Item = Self> {
        (0..self.width).map(|index| Self { components: index..index + 1, ..self.clone() })
    }

    /// The time of the last key.
    pub fn end(&self) -> f64 {
        self.times[self.times.len() - 1].into()
    }

    /// The value at `time`, padded with zeros.
    pub fn sample(&self, time: f64) -> DVec4 {
        self.sample_with(time, DVec4::lerp)
    }

    /// The quaternion at `time`, which need not be of unit length.
    pub fn sample_rotation(&self, time: f64) -> DVec4 {
        let unit = |value: DVec4| DQuat::from_vec4(value.normalize_or(DVec4::W));
        self.sample_with(time, |from, to, t| unit(from).slerp(unit(to), t).into())
    }

    fn sample_with(&self, time: f64, blend: impl Fn(DVec4, DVec4, f64) -> DVec4) -> DVec4 {
        // Compared as f32, so that the time 0.1 has reached the key that was saved as 0.1.
        let next = self.times.partition_point(|&key| key <= time as f32);
        if next == 0 || next == self.times.len() {
            return self.value(next.saturating_sub(1));
        }
        let key = next - 1;
        let start = f64::from(self.times[key]);
        let span = f64::from(self.times[next]) - start;
        let t = ((time - start) / span).clamp(0.0, 1.0);
        match self.interpolation {
            Interpolation::Step => self.value(key),
            Interpolation::Linear => blend(self.value(key), self.value(next), t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.stored(3 * key + 2), self.stored(3 * next));
                self.value(key).lerp(self.value(next), t * t * (3.0 - 2.0 * t))
                    + span * t * (t - 1.0) * ((t - 1.0) * leaving + t * arriving)
            }
        }
    }

    fn value(&self, key: usize) -> DVec4 {
        let per_key = self.interpolation.values_per_key();
        self.stored(key * per_key + per_key / 2)
    }

    fn stored(&self, index: usize) -> DVec4 {
        let numbers = &self.values[index * self.width..][self.components.clone()];
        DVec4::from_array(std::array::from_fn(|i| numbers.get(i).map_or(0.0, |&x| x.into())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(interpolation: Interpolation, times: &[f32], values: &[f32], width: usize) -> Curve {
        Curve::new(interpolation, times.into(), values.into(), width).unwrap()
    }

    #[test]
    fn a_step_is_taken_at_its_key_and_the_ends_hold() {
        let steps = curve(Interpolation::Step, &[0.0, 0.1, 1.0], &[5.0, 6.0, 7.0], 1);
        let values = [-1.0, 0.09, 0.1, 0.99, 9.0].map(|time| steps.sample(time).x);
        assert_eq!(values, [5.0, 5.0, 6.0, 6.0, 7.0]);
    }

    #[test]
    fn a_spline_reproduces_a_cubic() {
        let cube = curve(Interpolation::CubicSpline, &[1.0, 3.0], &[0., 1., 3., 27., 27., 0.], 1);
        for time in [1.0, 1.5, 2.25, 3.0_f64] {
            assert!((cube.sample(time).x - time.powi(3)).abs() < 1e-12, "at {time}");
        }
    }

    #[test]
    fn a_rotation_takes_the_shortest_arc_at_constant_speed() {
        let end = (-DQuat::from_rotation_z(2.0)).as_quat().to_array();
        let turn = curve(Interpolation::Linear, &[0.0, 1.0], &[[0., 0., 0., 1.], end].concat(), 4);
        let quarter = DQuat::from_vec4(turn.sample_rotation(0.25));
        assert!(quarter.angle_between(DQuat::from_rotation_z(0.5)) < 1e-6);
    }

    #[test]
    fn wide_values_split_into_scalars() {
        let values: Vec<f32> = (0..12).map(|x| x as f32).collect();
        let weights = curve(Interpolation::Linear, &[0.0, 1.0], &values, 6);
        let halfway: Vec<f64> = weights.scalars().map(|weight| weight.sample(0.5).x).collect();
        assert_eq!(halfway, [3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        assert!(Curve::new(Interpolation::Linear, [0.0, 1.0].into(), values.into(), 7).is_none());
    }
}
