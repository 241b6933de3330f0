//! The octahedral map between directions and the square [-1, 1]² (Cigolle et al. 2014).

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

pub(super) fn point(direction: Vec3) -> Vec2 {
    let point = direction.xy() / direction.abs().element_sum();
    if direction.z < 0.0 { (1.0 - point.yx().abs()).copysign(point) } else { point }
}

pub(super) fn direction(point: Vec2) -> Vec3 {
    let z = 1.0 - point.abs().element_sum();
    (point - Vec2::splat((-z).max(0.0)).copysign(point)).extend(z).normalize()
}
