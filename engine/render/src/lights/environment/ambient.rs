//! Convolves an environment map with a cosine, for classic lighting's ambient term.

use std::f32::consts::{PI, TAU};

use alhazen_shaders::shared::AMBIENT_ROWS;
use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::texels::CleanMap;

/// The map is summed over so many patches first. That is exact for all but those on the horizon.
const PATCHES: UVec2 = UVec2::new(64, 32);
/// A map is read at no fewer points than this along each side of a patch.
const LEAST_POINTS: u32 = 4;

/// The cosine-weighted mean radiance about each corner of an equirectangular grid, in rows.
pub(super) fn convolve(map: &CleanMap) -> Vec<Vec4> {
    let patches: Vec<Mat3> = (0..PATCHES.element_product())
        .into_par_iter()
        .map(|index| flux(map, UVec2::new(index % PATCHES.x, index / PATCHES.x)))
        .collect();
    let cells = UVec2::new(2, 1) * AMBIENT_ROWS;
    let mean_about = |index: u32| {
        let corner = UVec2::new(index % (cells.x + 1), index / (cells.x + 1));
        let normal = direction(corner.as_vec2() / cells.as_vec2());
        let irradiance: Vec3 = patches.iter().map(|flux| (*flux * normal).max(Vec3::ZERO)).sum();
        (irradiance / PI).extend(0.0)
    };
    (0..(cells + 1).element_product()).into_par_iter().map(mean_about).collect()
}

/// The matrix from a normal that faces all of a patch to the irradiance that the patch gives.
fn flux(map: &CleanMap, patch: UVec2) -> Mat3 {
    let points = UVec2::new(map.map.width.div_ceil(PATCHES.x), map.map.height.div_ceil(PATCHES.y));
    let points = points.max(UVec2::splat(LEAST_POINTS));
    let step = (points * PATCHES).as_vec2().recip();
    let of_point = |index: u32| {
        let point = patch * points + UVec2::new(index % points.x, index / points.x);
        let uv = (point.as_vec2() + 0.5) * step;
        let light = radiance(map, uv) * (PI * uv.y).sin() * PI * TAU * step.element_product();
        let toward = direction(uv);
        Mat3::from_cols(light * toward.x, light * toward.y, light * toward.z)
    };
    (0..points.element_product()).map(of_point).sum()
}

fn direction(uv: Vec2) -> Vec3 {
    let (around, down) = (Vec2::from_angle(TAU * (uv.x - 0.5)), Vec2::from_angle(PI * uv.y));
    Vec3::new(down.y * around.x, down.x, down.y * around.y)
}

/// Filtered as the kernels filter it.
fn radiance(clean: &CleanMap, uv: Vec2) -> Vec3 {
    let size = UVec2::new(clean.map.width, clean.map.height).as_i64vec2();
    let position = uv * size.as_vec2() - 0.5;
    let (low, within) = (position.floor().as_i64vec2(), position - position.floor());
    let texel = |x: i64, y: i64| {
        let index = y.clamp(0, size.y - 1) * size.x + x.rem_euclid(size.x);
        clean.clean(clean.map.texels[index as usize])
    };
    let row = |y| texel(low.x, y).lerp(texel(low.x + 1, y), within.x);
    row(low.y).lerp(row(low.y + 1), within.y)
}
