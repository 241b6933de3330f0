//! A hall of two arcaded storeys along X, lit only through a slot in its roof.

use std::f32::consts::{PI, TAU};

use alhazen_scene::shapes::{Shape, lathe, sheet};
use alhazen_scene::{Material, MeshPart, TextureSlot};
use bevy_ecs::prelude::*;
use glam::{Affine3A, IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use crate::forms::{self, outline};
use crate::patterns::{fractal, image, noise, normal_map, smoothstep};
use crate::props::{place, prop, spanning, turned};
use crate::surfaces::{self, textured};

const BAYS: i32 = 8;
const BAY: f32 = 3.0;
const STOREY: f32 = 4.2;
const COLUMN: f32 = 2.5;
const HALF_LENGTH: f32 = BAYS as f32 * BAY / 2.0;
/// From the middle of the hall to its arcades, its walls and the edge of its roof.
const ARCADE: f32 = 2.6;
const WALL: f32 = 5.5;
const EAVES: f32 = 2.0;

pub(super) fn spawn_props(world: &mut World) {
    shell(world);
    arcades(world);
    furnishings(world);
}

fn shell(world: &mut World) {
    let paving = masonry(world, vec3(0.72, 0.66, 0.58), 0.35, vec2(8.0, 4.0));
    let floor = prop(world, "Paving", paving, [Shape::Box.mesh()]);
    place(world, &floor, spanning(vec3(-HALF_LENGTH, -1.0, -WALL), vec3(HALF_LENGTH, 0.0, WALL)));

    let ashlar = masonry(world, vec3(0.88, 0.82, 0.72), 0.9, vec2(5.0, 4.0));
    let block = prop(world, "Ashlar", ashlar, [Shape::Box.mesh()]);
    let (end, top) = (HALF_LENGTH, 2.0 * STOREY);
    for side in [-1.0, 1.0] {
        for (from, to) in [
            (vec3(-end, 0.0, side * WALL), vec3(end, top, side * (WALL + 0.5))),
            (vec3(side * end, 0.0, -WALL), vec3(side * (end + 0.5), top, WALL)),
            (vec3(-end, STOREY - 0.2, side * (ARCADE - 0.4)), vec3(end, STOREY, side * WALL)),
            (vec3(-end, top - 0.2, side * EAVES), vec3(end, top + 0.1, side * WALL)),
        ] {
            place(world, &block, spanning(from, to));
        }
    }
}

fn arcades(world: &mut World) {
    let stone = Material { double_sided: true, ..Material::plastic(vec3(0.75, 0.68, 0.56), 0.7) };
    let column = prop(world, "Column", stone.clone(), column());
    let arch = prop(world, "Arch", stone, arch());
    for (y, z) in [(0.0, -ARCADE), (0.0, ARCADE), (STOREY, -ARCADE), (STOREY, ARCADE)] {
        for bay in 0..=BAYS {
            let x = bay as f32 * BAY - HALF_LENGTH;
            place(world, &column, turned(vec3(x, y, z), 0.0));
            if bay < BAYS {
                place(world, &arch, turned(vec3(x + BAY / 2.0, y + COLUMN, z), 0.0));
            }
        }
    }
}

fn furnishings(world: &mut World) {
    let banners =
        [vec3(0.55, 0.04, 0.03), vec3(0.04, 0.12, 0.45), vec3(0.06, 0.32, 0.1)].map(|dye| {
            let cloth = Material { double_sided: true, ..Material::lambertian(dye) };
            prop(world, "Banner", cloth, [banner()])
        });
    let copper = surfaces::hammered_copper(world);
    let ewer = prop(world, "Ewer", copper, forms::pitcher());
    for bay in 0..BAYS {
        let x = (bay as f32 + 0.5) * BAY - HALF_LENGTH;
        let side = if bay % 2 == 0 { 1.0 } else { -1.0 };
        let hung = turned(vec3(x, STOREY + 0.4, side * (ARCADE - 0.55)), 0.0);
        place(world, &banners[bay as usize % banners.len()], hung);
        if bay % 3 == 1 {
            let stood = turned(vec3(x, 0.0, -side * (ARCADE - 0.6)), x);
            place(world, &ewer, stood * Affine3A::from_scale(Vec3::splat(4.5)));
        }
    }
}

/// Courses of blocks, each of its own shade, with sunken joints. `color` is sRGB.
fn masonry(world: &mut World, color: Vec3, roughness: f32, repeats: Vec2) -> Material {
    const BLOCKS: IVec2 = ivec2(4, 4);
    let in_blocks = |uv: Vec2| {
        let point = uv * BLOCKS.as_vec2();
        point + Vec2::X * 0.5 * point.y.floor()
    };
    let face = move |uv| smoothstep(0.5, 0.47, (in_blocks(uv).fract() - 0.5).abs().max_element());
    let shades = image(512, |uv| {
        let shade = noise(in_blocks(uv).floor() / BLOCKS.as_vec2(), BLOCKS);
        color * (0.65 + 0.3 * face(uv) + 0.06 * shade + 0.05 * fractal(uv, IVec2::splat(24)))
    });
    let joints = normal_map(256, |uv| 0.004 * face(uv) + 0.001 * noise(uv, IVec2::splat(40)));
    let images =
        [(TextureSlot::BaseColor, shades, repeats), (TextureSlot::Normal, joints, repeats)];
    textured(world, Material::plastic(Vec3::ONE, roughness), images)
}

/// A fluted shaft between its capital and its base.
fn column() -> [MeshPart; 3] {
    let shaft = sheet(80, 12, |uv| {
        let flutes = 0.012 * (16.0 * TAU * uv.x).cos();
        let around = Vec2::from_angle(TAU * uv.x) * (0.19 + 0.04 * uv.y.max(0.0).sqrt() + flutes);
        vec3(around.x, COLUMN * (1.0 - uv.y), -around.y)
    });
    let capital =
        [(0.0, 2500.0), (380.0, 2490.0), (360.0, 2380.0), (240.0, 2250.0), (190.0, 2150.0)];
    let base = [(220.0, 330.0), (300.0, 250.0), (270.0, 170.0), (370.0, 100.0), (380.0, 0.0)];
    [shaft, lathe(&[&outline(&capital)], 32), lathe(&[&outline(&base)], 32)]
}

/// The wall over one bay, from the tops of its columns up: both faces, and the underside.
fn arch() -> [MeshPart; 3] {
    const HALF_DEPTH: f32 = 0.25;
    let curve = |along: f32| Vec2::from_angle(PI * (1.0 - along)) * (BAY / 2.0 - 0.2);
    let face = |z: f32| {
        sheet(32, 1, move |uv| {
            let x = (1.5 * curve(uv.x).x).clamp(-BAY / 2.0, BAY / 2.0);
            let rim = vec2(x, (STOREY - COLUMN) * (8.0 * uv.x.min(1.0 - uv.x)).min(1.0));
            rim.lerp(curve(uv.x), uv.y).extend(z)
        })
    };
    let underside = sheet(32, 1, |uv| curve(uv.x).extend(HALF_DEPTH * (1.0 - 2.0 * uv.y)));
    [face(HALF_DEPTH), face(-HALF_DEPTH), underside]
}

/// It hangs from the origin, in folds that deepen toward its hem.
fn banner() -> MeshPart {
    sheet(48, 40, |uv| {
        let folds = (34.0 * uv.x + 3.0 * noise(uv, ivec2(3, 2))).sin() * (0.02 + 0.08 * uv.y);
        vec3(1.7 * (uv.x - 0.5), -uv.y * (1.6 + 0.5 * (PI * uv.x).sin()), folds)
    })
}
