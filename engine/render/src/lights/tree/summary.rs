//! Where a light, or a group of lights, is and which way it shines.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, DVec3, Vec3};

/// All that a light tree knows of one light or of many.
#[derive(Clone, Copy, Debug)]
pub(in crate::lights) struct Summary {
    /// The lowest corner of a box that holds them.
    pub(super) min: Vec3,
    /// Its highest corner.
    pub(super) max: Vec3,
    /// The mean position of the flux.
    pub(super) center: Vec3,
    /// The mean squared distance of the flux from there.
    pub(super) variance: f32,
    /// In lumens, of the mean of the colour channels.
    pub(super) flux: f32,
    /// The mean direction of the flux: the shorter, the more it spreads.
    pub(super) heading: Vec3,
    /// No light leaves at a greater angle from the heading.
    pub(super) reach: f32,
}

impl Summary {
    /// A light that shines alike in all directions.
    pub(in crate::lights) fn point(position: Vec3, intensity: f32) -> Self {
        let flux = 4.0 * PI * intensity;
        Self {
            min: position,
            max: position,
            center: position,
            variance: 0.0,
            flux,
            heading: Vec3::ZERO,
            reach: PI,
        }
    }

    /// A glTF spot, by the cosines of its two angles.
    pub(in crate::lights) fn spot(
        position: Vec3,
        intensity: f32,
        axis: Vec3,
        cos_inner: f32,
        cos_outer: f32,
    ) -> Self {
        // A tree's lobe fades to nothing at its reach, where a spot may still be bright.
        const WIDENING: f32 = 1.3;
        Self {
            flux: TAU * intensity * (1.0 - cos_inner + (cos_inner - cos_outer) / 3.0),
            heading: axis * (0.5 + 0.5 * cos_outer),
            reach: (1.0 - WIDENING * (1.0 - cos_outer)).max(-1.0).acos(),
            ..Self::point(position, intensity)
        }
    }

    /// A triangle that emits from the side where its corners run counter-clockwise, or from both.
    pub(in crate::lights) fn triangle(
        [a, b, c]: [Vec3; 3],
        radiance: f32,
        double_sided: bool,
    ) -> Self {
        let area = 0.5 * (b - a).as_dvec3().cross((c - a).as_dvec3());
        let center = (a + b + c) / 3.0;
        let front = Self {
            min: a.min(b).min(c),
            max: a.max(b).max(c),
            center,
            variance: [a, b, c].map(|corner| corner.distance_squared(center)).iter().sum::<f32>()
                / 12.0,
            flux: PI * radiance * area.length() as f32,
            heading: 2.0 / 3.0 * area.normalize_or_zero().as_vec3(),
            reach: FRAC_PI_2,
        };
        if double_sided {
            Self { flux: 2.0 * front.flux, heading: Vec3::ZERO, reach: PI, ..front }
        } else {
            front
        }
    }

    /// Whether there is any light, at a place that has numbers.
    pub(in crate::lights) fn shines(&self) -> bool {
        self.flux.is_normal()
            && self.flux > 0.0
            && self.center.is_finite()
            && self.variance.is_finite()
    }

    /// The summary of a group, which must not be empty.
    pub(super) fn of<'a>(members: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let (mut flux, mut center, mut heading) = (0.0, DVec3::ZERO, DVec3::ZERO);
        for member in members.clone() {
            let weight = f64::from(member.flux);
            (min, max) = (min.min(member.min), max.max(member.max));
            flux += weight;
            center += weight * member.center.as_dvec3();
            heading += weight * member.heading.as_dvec3();
        }
        let (center, heading) = ((center / flux).as_vec3(), (heading / flux).as_vec3());
        let (mut variance, mut reach) = (0.0, 0.0_f32);
        for member in members {
            let about_center = member.variance + member.center.distance_squared(center);
            variance += f64::from(member.flux) * f64::from(about_center);
            if reach < PI {
                reach = reach.max(member.reach_about(heading));
            }
        }
        let (variance, flux) = ((variance / flux) as f32, (flux as f32).min(f32::MAX));
        Self { min, max, center, variance, flux, heading, reach }
    }

    /// No light leaves at a greater angle than this from `axis`.
    pub(super) fn reach_about(&self, axis: Vec3) -> f32 {
        let (Some(own), Some(axis)) = (self.heading.try_normalize(), axis.try_normalize()) else {
            return PI;
        };
        (self.reach + own.cross(axis).length().atan2(own.dot(axis))).min(PI)
    }

    /// The summary of emissive triangles after an invertible transform.
    pub(in crate::lights) fn transformed(&self, transform: &Affine3A) -> Self {
        let linear = transform.matrix3;
        let middle = transform.transform_point3(self.min.midpoint(self.max));
        let half_sides = linear.abs() * ((self.max - self.min) / 2.0);
        let squared = linear.transpose() * linear;
        let growth = (squared.x_axis.x + squared.y_axis.y + squared.z_axis.z) / 3.0;
        let keeps_angles = (squared / growth).abs_diff_eq(glam::Mat3A::IDENTITY, 1e-4);
        Self {
            min: middle - half_sides,
            max: middle + half_sides,
            center: transform.transform_point3(self.center),
            variance: self.variance * growth,
            flux: self.flux * growth,
            heading: if keeps_angles { linear * self.heading / growth.sqrt() } else { Vec3::ZERO },
            reach: if keeps_angles { self.reach } else { PI },
        }
    }
}
