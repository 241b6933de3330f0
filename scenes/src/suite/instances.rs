//! Hills under a forest: 40,000 instances of a few opaque meshes.

use std::f32::consts::{PI, TAU};

use alhazen_scene::shapes::sheet;
use alhazen_scene::{Material, MeshPart};
use bevy_ecs::prelude::*;
use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use crate::patterns::{fractal, noise};
use crate::props::{place, planted, prop, turned};

const INSTANCES: usize = 40_000;
const SIDE: f32 = 600.0;

pub(super) fn spawn_props(world: &mut World) {
    let rng = &mut Rng::with_seed(1011);
    let meadow = Material::lambertian(vec3(0.22, 0.25, 0.08));
    let hills = prop(world, "Hills", meadow, [sheet(96, 96, ground)]);
    place(world, &hills, turned(Vec3::ZERO, 0.0));

    let kinds = [
        ("Spruce", vec3(0.05, 0.16, 0.06), conifer(9.0, 1.7)),
        ("Fir", vec3(0.1, 0.22, 0.05), conifer(7.0, 2.1)),
        ("Larch", vec3(0.6, 0.34, 0.05), conifer(6.0, 1.5)),
        ("Boulder", vec3(0.4, 0.38, 0.35), boulder()),
    ]
    .map(|(name, color, form)| prop(world, name, Material::plastic(color, 0.7), [form]));
    for _ in 0..INSTANCES {
        let uv = vec2(rng.f32(), rng.f32());
        // Each kind keeps mostly to its own stands.
        let stand = 1.7 + 2.0 * noise(uv, IVec2::splat(14)) + 1.5 * (rng.f32() - 0.5);
        let kind = &kinds[(stand as usize).min(kinds.len() - 1)];
        place(world, kind, planted(ground(uv), 0.6 + 0.7 * rng.f32(), rng));
    }
}

fn ground(uv: Vec2) -> Vec3 {
    vec3(SIDE * (uv.x - 0.5), 30.0 * fractal(uv, IVec2::splat(5)), SIDE * (uv.y - 0.5))
}

/// Tiers of drooping boughs, 8 m tall.
fn conifer(tiers: f32, radius: f32) -> MeshPart {
    sheet(36, 4 * tiers as usize, |uv| {
        let (tier, down) = ((uv.y * tiers).floor(), (uv.y * tiers).fract());
        let bough = (9.0 * TAU * uv.x + PI * tier).cos();
        let reach = radius * uv.y * (0.25 + down * (1.0 + 0.45 * bough));
        let around = Vec2::from_angle(TAU * uv.x) * reach;
        vec3(around.x, 8.0 * (1.0 - uv.y) - 0.3 * reach, -around.y)
    })
}

fn boulder() -> MeshPart {
    sheet(32, 16, |uv| {
        let (girth, height) = (PI * uv.y).sin_cos();
        let around = Vec2::from_angle(TAU * uv.x) * girth * (1.4 + 0.7 * fractal(uv, ivec2(5, 3)));
        vec3(around.x, height, -around.y)
    })
}
