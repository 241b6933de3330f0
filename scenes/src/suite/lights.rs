//! A market at night: 900 paper lanterns over 80 stalls, each stall with a spot light.

use std::f32::consts::PI;

use alhazen_scene::shapes::{Shape, lathe};
use alhazen_scene::{Light, LightKind, Material, MeshInstance, ParentFromObject};
use bevy_ecs::prelude::*;
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::props::{jitter, place, planted, prop, spanning};

const STRINGS: u32 = 30;
const LANTERNS_ON_A_STRING: u32 = 30;
const STALLS: (u32, u32) = (8, 10);
const SIDE: f32 = 36.0;
const HUES: [Vec3; 5] = [
    vec3(1.0, 0.12, 0.05),
    vec3(1.0, 0.55, 0.12),
    vec3(1.0, 0.85, 0.6),
    vec3(0.15, 0.8, 0.4),
    vec3(0.2, 0.35, 1.0),
];

pub(super) fn spawn_props(world: &mut World) {
    let rng = &mut Rng::with_seed(1021);
    lanterns(world, rng);
    let timber = Material::plastic(vec3(0.5, 0.33, 0.18), 0.6);
    let timber = prop(world, "Timber", timber, [Shape::Box.mesh()]);
    let goods = HUES.map(|hue| {
        prop(world, "Goods", Material::plastic(0.1 + 0.7 * hue, 0.5), [Shape::RoundedBox.mesh()])
    });
    for index in 0..STALLS.0 * STALLS.1 {
        let cell = vec2((index % STALLS.0) as f32, (index / STALLS.0) as f32) + 0.5;
        let at = (cell / vec2(STALLS.0 as f32, STALLS.1 as f32) - 0.5) * SIDE;
        stall(world, vec3(at.x, 0.0, at.y), &timber, &goods, rng);
    }
}

fn lanterns(world: &mut World, rng: &mut Rng) {
    let meridian = [Vec2::Y, vec2(0.85, 0.55), vec2(0.85, -0.55), Vec2::NEG_Y];
    let lanterns = HUES
        .map(|hue| prop(world, "Lantern", Material::emitter(7.0 * hue), [lathe(&[&meridian], 6)]));
    for string in 0..STRINGS {
        for index in 0..LANTERNS_ON_A_STRING {
            let along = (index as f32 + rng.f32()) / LANTERNS_ON_A_STRING as f32;
            let sag = 1.1 * (4.0 * PI * along).sin().abs();
            let z = (string as f32 / STRINGS as f32 - 0.5) * SIDE;
            let position = vec3((along - 0.5) * SIDE, 4.6 - sag, z);
            let lantern = &lanterns[rng.u32(..HUES.len() as u32) as usize];
            place(world, lantern, planted(position, 0.08 + 0.08 * rng.f32(), rng));
        }
    }
}

fn stall(
    world: &mut World,
    at: Vec3,
    timber: &MeshInstance,
    goods: &[MeshInstance],
    rng: &mut Rng,
) {
    let mut board = |from, to| place(world, timber, spanning(at + from, at + to));
    board(vec3(-1.0, 0.0, -0.5), vec3(1.0, 0.8, 0.5));
    board(vec3(-1.2, 2.2, -0.8), vec3(1.2, 2.26, 0.8));
    for x in [-1.1, 1.02] {
        board(vec3(x, 0.0, -0.04), vec3(x + 0.08, 2.2, 0.04));
    }
    for kind in goods {
        let position = at + jitter(rng) * vec3(0.8, 0.0, 0.3) + Vec3::Y * 0.92;
        place(world, kind, planted(position, 0.12, rng));
    }
    let kind = LightKind::Spot { inner_angle: 0.5, outer_angle: 1.1 };
    let color = HUES[rng.u32(1..3) as usize];
    let lamp = Light { color, ..Light::white(kind, 1.5 + 6.0 * rng.f32()) };
    let position = (at + Vec3::Y * 2.1).as_dvec3();
    world.spawn((lamp, ParentFromObject::looking_at(position, at.as_dvec3())));
}
