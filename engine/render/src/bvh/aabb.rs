//! Axis-aligned boxes in single precision.

use glam::{Affine3A, Vec3A};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    #[inline]
    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }

    #[inline]
    pub fn including(self, point: Vec3A) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    #[inline]
    pub fn center(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(self) -> Vec3A {
        (self.max - self.min).max(Vec3A::ZERO)
    }

    /// Half the surface area, to which the chance that a ray meets the box is proportional.
    #[inline]
    pub fn area(self) -> f32 {
        let size = self.size();
        size.x * (size.y + size.z) + size.y * size.z
    }

    /// A box around this one after a transform, with room for the rounding of that transform.
    #[inline]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        let center = transform.transform_point3a(self.center());
        let stretch = transform.matrix3.abs();
        let magnitude = stretch * self.min.abs().max(self.max.abs()) + transform.translation.abs();
        let reach = stretch * self.size() * 0.5 + magnitude * (4.0 * f32::EPSILON);
        Self { min: center - reach, max: center + reach }
    }
}
