//! The meshes of household things. Outlines are `(radius, height)` in millimetres, and run down the
//! outside.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use alhazen_scene::MeshPart;
use alhazen_scene::shapes::{lathe, sheet};
use glam::{Vec2, Vec3, ivec2, vec2, vec3};

use crate::patterns::{noise, smoothstep};

const SEGMENTS: usize = 72;

/// The point at `t`, from 0 to 1, on the Catmull-Rom spline through `points`; in metres.
fn spline(points: &[(f32, f32)], t: f32) -> Vec2 {
    let last = points.len() as isize - 1;
    let along = t * last as f32;
    let span = along.floor();
    let [a, b, c, d] = [-1, 0, 1, 2]
        .map(|offset| Vec2::from(points[(span as isize + offset).clamp(0, last) as usize]));
    let s = along - span;
    let cubic = (c - a) + s * ((2.0 * a - 5.0 * b + 4.0 * c - d) + s * (3.0 * (b - c) + d - a));
    (b + 0.5 * s * cubic) / 1000.0
}

pub(crate) fn outline(points: &[(f32, f32)]) -> Vec<Vec2> {
    let steps = 5 * (points.len() - 1);
    (0..=steps).map(|step| spline(points, step as f32 / steps as f32)).collect()
}

/// The body, with its lip toward -X, and the handle.
pub(crate) fn pitcher() -> [MeshPart; 2] {
    #[rustfmt::skip]
    const BODY: &[(f32, f32)] = &[
        (26.0, 205.0), (36.0, 246.0), (43.0, 262.0), (46.0, 261.0), (39.0, 243.0), (31.0, 215.0),
        (33.0, 185.0), (52.0, 152.0), (73.0, 118.0), (78.0, 84.0), (68.0, 48.0), (47.0, 22.0),
        (42.0, 13.0), (50.0, 5.0), (50.0, 0.0),
    ];
    #[rustfmt::skip]
    const HANDLE: &[(f32, f32)] = &[
        (31.0, 226.0), (56.0, 246.0), (90.0, 247.0), (111.0, 218.0), (108.0, 178.0), (88.0, 142.0),
        (70.0, 116.0),
    ];
    let body = sheet(96, 112, |uv| {
        let (point, around) = (spline(BODY, uv.y), Vec2::from_angle(TAU * uv.x));
        let lip = smoothstep(0.72, 1.05, -around.x).powi(2) * smoothstep(0.205, 0.275, point.y);
        let radius = point.x + 0.024 * lip;
        vec3(radius * around.x, point.y + 0.01 * lip, -radius * around.y)
    });
    let handle = sheet(16, 48, |uv| {
        let along = (spline(HANDLE, uv.y + 0.01) - spline(HANDLE, uv.y - 0.01)).normalize();
        let around = Vec2::from_angle(TAU * uv.x);
        (spline(HANDLE, uv.y) + along.perp() * around.x * 0.0048).extend(-around.y * 0.008)
    });
    [body, handle]
}

pub(crate) fn bowl() -> MeshPart {
    #[rustfmt::skip]
    const WALL: &[(f32, f32)] = &[
        (0.0, 33.0), (42.0, 38.0), (82.0, 56.0), (108.0, 80.0), (118.0, 93.0), (121.0, 91.0),
        (112.0, 75.0), (87.0, 50.0), (52.0, 31.0), (35.0, 23.0), (36.0, 12.0), (49.0, 4.0),
        (50.0, 0.0),
    ];
    lathe(&[&outline(WALL)], 128)
}

pub(crate) fn bowl_rim() -> MeshPart {
    let bead = |center: Vec2| -> Vec<Vec2> {
        let around = |step: i32| Vec2::from_angle(-TAU * (step % 12) as f32 / 12.0);
        (0..=12).map(|step| (center + 2.4 * around(step)) / 1000.0).collect()
    };
    lathe(&[&bead(vec2(119.6, 92.5)), &bead(vec2(49.0, 2.6))], 128)
}

/// Of radius 1, a little flattened, with a dimple where the stalk was.
pub(crate) fn orange() -> MeshPart {
    let meridian = (0..48).map(|step| {
        let angle = PI * step as f32 / 48.0;
        vec2(angle.sin(), 0.95 * angle.cos()) * (1.0 - 0.07 * smoothstep(0.26, 0.0, angle))
    });
    lathe(&[&meridian.chain([vec2(0.0, -0.95)]).collect::<Vec<_>>()], SEGMENTS)
}

/// The lower half of a sphere of radius 1.
pub(crate) fn half_orange() -> MeshPart {
    let meridian = (0..24).map(|step| Vec2::from_angle(-FRAC_PI_2 * step as f32 / 24.0));
    lathe(&[&meridian.chain([Vec2::NEG_Y]).collect::<Vec<_>>()], 96)
}

/// With its stalk at the origin and its tip toward +X, folded along the midrib.
pub(crate) fn leaf() -> MeshPart {
    sheet(32, 12, |uv| {
        let width = 0.0012 + 0.03 * (PI * uv.x).sin().max(0.0).powf(1.2);
        let across = (uv.y - 0.5) * width;
        let ripple = 0.07 * across * (uv.x * 19.0).sin();
        vec3(0.072 * uv.x, 0.4 * across.abs() + ripple + 0.03 * uv.x * (0.75 - uv.x), across)
    })
}

pub(crate) fn wine_glass() -> MeshPart {
    #[rustfmt::skip]
    const WALL: &[(f32, f32)] = &[
        (0.0, 86.0), (14.0, 89.0), (29.0, 101.0), (37.0, 122.0), (36.0, 150.0), (31.5, 176.0),
        (30.3, 183.0), (31.0, 184.5), (31.7, 183.0), (32.9, 176.0), (37.6, 150.0), (38.8, 121.0),
        (31.0, 99.0), (15.0, 85.0), (5.5, 75.0), (3.4, 58.0), (3.4, 30.0), (5.0, 14.0),
        (13.0, 6.5), (28.0, 3.6), (34.0, 2.4), (34.0, 0.3),
    ];
    let wall = outline(WALL);
    let edge = wall[wall.len() - 1];
    lathe(&[&wall, &[edge, edge.with_x(0.0)]], SEGMENTS)
}

/// Reaches into the wall of the glass, so that no air is left between them.
pub(crate) fn wine() -> MeshPart {
    let side = outline(&[(38.0, 131.0), (37.8, 121.5), (30.0, 100.0), (14.5, 87.5), (0.0, 84.5)]);
    lathe(&[&[side[0].with_x(0.0), side[0]], &side], SEGMENTS)
}

pub(crate) fn candlestick() -> MeshPart {
    #[rustfmt::skip]
    const PROFILE: &[(f32, f32)] = &[
        (0.0, 123.0), (13.0, 124.0), (22.0, 125.0), (23.0, 120.0), (16.0, 114.0), (13.0, 103.0),
        (8.5, 96.0), (14.0, 90.0), (8.5, 84.0), (11.0, 70.0), (18.5, 51.0), (18.0, 38.0),
        (10.5, 28.0), (15.0, 21.0), (28.0, 14.0), (35.0, 10.0), (37.0, 5.0), (37.0, 0.0),
    ];
    lathe(&[&outline(PROFILE)], SEGMENTS)
}

/// A stub with a hollow top, which stands in the [`candlestick`].
pub(crate) fn candle() -> MeshPart {
    let top = outline(&[(0.0, 182.0), (6.0, 182.5), (9.0, 185.0), (10.5, 183.0), (10.5, 178.0)]);
    let shoulder = top[top.len() - 1];
    lathe(&[&top, &[shoulder, shoulder.with_y(0.12)]], SEGMENTS)
}

pub(crate) fn wick() -> MeshPart {
    sheet(8, 8, |uv| {
        let (around, along) = (0.0009 * Vec2::from_angle(TAU * uv.x), 1.0 - uv.y);
        vec3(around.x + 0.003 * along * along, 0.181 + 0.012 * along, -around.y)
    })
}

/// A napkin that lies in soft folds.
pub(crate) fn cloth() -> MeshPart {
    sheet(120, 90, |uv| {
        let sway = 0.07 * noise(uv, ivec2(3, 2));
        let folds = smoothstep(0.1, 1.0, noise(vec2(uv.x, uv.y + sway - 0.25 * uv.x), ivec2(2, 8)));
        let hem = vec3(noise(uv, ivec2(2, 2)), 0.0, noise(uv, ivec2(4, 2))) * 0.007;
        let height = 0.0012 + 0.005 * folds + 0.0006 * noise(uv, ivec2(14, 11));
        vec3(0.34 * (uv.x - 0.5), 0.0, 0.22 * (uv.y - 0.5)) + hem + Vec3::Y * height
    })
}
