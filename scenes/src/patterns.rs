//! Patterns that tile the unit square, and the images painted from them.

use alhazen_scene::Image;
use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4, ivec2, vec2, vec3};
use rayon::prelude::*;

/// As in GLSL, but the edges may come in either order.
pub(crate) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Two numbers in [0, 1) for each cell of a lattice that repeats after `period` cells.
fn random(cell: IVec2, period: IVec2) -> Vec2 {
    let cell = cell.rem_euclid(period).as_u64vec2();
    let mut rng = fastrand::Rng::with_seed((period.x as u64) << 40 | cell.y << 20 | cell.x);
    vec2(rng.f32(), rng.f32())
}

/// Value noise from -1 to 1, with this many cells across and down.
pub(crate) fn noise(uv: Vec2, cells: IVec2) -> f32 {
    let point = uv * cells.as_vec2();
    let corner = |x, y| random(point.floor().as_ivec2() + ivec2(x, y), cells).x;
    let blend = point.fract_gl().map(|x| smoothstep(0.0, 1.0, x));
    let row = |y| corner(0, y).lerp(corner(1, y), blend.x);
    row(0).lerp(row(1), blend.y) * 2.0 - 1.0
}

/// Three octaves of [`noise`].
pub(crate) fn fractal(uv: Vec2, cells: IVec2) -> f32 {
    (0..3).map(|octave| noise(uv, cells << octave) / (2 << octave) as f32).sum()
}

/// The distance, in cells, to the nearest of one random point in each cell (Worley 1996).
pub(crate) fn worley(uv: Vec2, cells: IVec2) -> f32 {
    let point = uv * cells.as_vec2();
    let neighbours = (0..9).map(|i| point.floor().as_ivec2() + ivec2(i % 3 - 1, i / 3 - 1));
    let distances = neighbours.map(|cell| point.distance(cell.as_vec2() + random(cell, cells)));
    distances.fold(f32::MAX, f32::min)
}

/// A square image whose stored values, from 0 to 1, are `texel(uv)`.
pub(crate) fn image(side: u32, texel: impl Fn(Vec2) -> Vec3 + Sync) -> Image {
    image_with_alpha(side, |uv| texel(uv).extend(1.0))
}

/// As [`image`], with alpha last.
pub(crate) fn image_with_alpha(side: u32, texel: impl Fn(Vec2) -> Vec4 + Sync) -> Image {
    let texels = (0..side * side).into_par_iter().map(|index| {
        let uv = (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
        (texel(uv) * 255.0 + 0.5).as_u8vec4().to_array()
    });
    Image { width: side, height: side, texels: texels.collect::<Vec<_>>().into() }
}

/// The tangent-space normals of a relief whose `height` is in units of the image's side.
pub(crate) fn normal_map(side: u32, height: impl Fn(Vec2) -> f32 + Sync) -> Image {
    let step = 1.0 / side as f32;
    image(side, |uv| {
        let here = height(uv);
        let rise = vec2(height(uv + Vec2::X * step), height(uv + Vec2::Y * step)) - here;
        // Green points up the image, against v.
        vec3(-rise.x, rise.y, step).normalize() * 0.5 + 0.5
    })
}
