//! The props of the showcase: a still life on a table whose top is at y = 0, in metres. Its camera
//! and lights are in `showcase.toml`.

use std::f32::consts::{FRAC_PI_2, TAU};

use alhazen_scene::shapes::{Shape, rounded_box};
use alhazen_scene::{Material, Mesh, MeshInstance};
use bevy_ecs::prelude::*;
use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

use crate::props::{place, prop, tumbled, turned};
use crate::{forms, surfaces};

const ORANGE_RADIUS: f32 = 0.038;

pub(crate) fn spawn_props(world: &mut World) {
    let rng = &mut Rng::with_seed(965);
    room(world);
    let copper = surfaces::hammered_copper(world);
    let pitcher = prop(world, "Copper", copper, forms::pitcher());
    place(world, &pitcher, turned(vec3(-0.165, 0.0, -0.12), -2.75));
    bowl_of_oranges(world, vec3(0.06, 0.0, -0.07), rng);
    glass_of_wine(world, vec3(0.265, 0.0, 0.0));
    candle(world, vec3(0.222, 0.0, -0.2));
    grapes(world, vec3(-0.2, 0.0, 0.07), rng);
    beads(world);
}

fn room(world: &mut World) {
    let walnut = surfaces::walnut(world);
    let table = prop(world, "Table", walnut, [rounded_box(vec3(0.7, 0.025, 0.3), 0.008)]);
    place(world, &table, turned(vec3(0.0, -0.025, -0.04), 0.0));

    let plaster = surfaces::plaster(world);
    let wall = prop(world, "Wall", plaster, [Shape::Plane.mesh()]);
    let (upright, middle) = (Quat::from_rotation_x(FRAC_PI_2), vec3(0.0, 0.2, -0.55));
    place(world, &wall, Affine3A::from_scale_rotation_translation(Vec3::ONE, upright, middle));

    let linen = surfaces::linen(world);
    let cloth = prop(world, "Linen", linen, [forms::cloth()]);
    place(world, &cloth, turned(vec3(-0.135, 0.0, 0.075), 0.3));
}

fn bowl_of_oranges(world: &mut World, at: Vec3, rng: &mut Rng) {
    let bowl = prop(world, "Glaze", surfaces::cobalt_glaze(), [forms::bowl()]);
    place(world, &bowl, turned(at, 0.0));
    let rim = prop(world, "Gilding", surfaces::gold(), [forms::bowl_rim()]);
    place(world, &rim, turned(at, 0.0));

    let peel = surfaces::orange_peel(world);
    let orange = prop(world, "Peel", peel, [forms::orange()]);
    let ring = |count: u32, radius: f32, height: f32, phase: f32| {
        (0..count).map(move |i| {
            let angle = phase + TAU * i as f32 / count as f32;
            at + vec3(radius * angle.sin(), height, radius * angle.cos())
        })
    };
    let heaped = ring(5, 0.066, 0.092, 0.3).chain(ring(1, 0.004, 0.133, 0.0));
    for center in heaped.chain([vec3(0.165, 0.036, 0.085)]) {
        let scale = Vec3::splat(ORANGE_RADIUS * (0.97 + 0.06 * rng.f32()));
        place(world, &orange, tumbled(center, scale, rng));
    }

    let leaf = prop(world, "Leaf", surfaces::leaf(), [forms::leaf()]);
    for (stalk, heading, pitch) in [
        (at + vec3(0.0, 0.168, 0.006), -0.35, 0.3),
        (at + vec3(0.0, 0.168, 0.006), 3.7, 0.55),
        (vec3(0.168, 0.071, 0.088), -0.5, 0.05),
    ] {
        let rotation = Quat::from_euler(EulerRot::YZX, heading, pitch, 0.5 * heading.cos());
        place(world, &leaf, Affine3A::from_rotation_translation(rotation, stalk));
    }

    let pulp = surfaces::orange_pulp(world);
    let cut = prop(world, "Pulp", pulp, [Shape::Disc.mesh()]);
    let rind = MeshInstance { mesh: world.spawn(Mesh::from(forms::half_orange())).id(), ..orange };
    let leaning = Quat::from_euler(EulerRot::YXZ, -0.35, 0.85, 0.0);
    let (scale, center) = (Vec3::splat(ORANGE_RADIUS), vec3(0.07, ORANGE_RADIUS, 0.125));
    for part in [&cut, &rind] {
        place(world, part, Affine3A::from_scale_rotation_translation(scale, leaning, center));
    }
}

fn glass_of_wine(world: &mut World, at: Vec3) {
    let glass = prop(world, "Glass", surfaces::glass(), [forms::wine_glass()]);
    place(world, &glass, turned(at, 0.0));
    let wine = prop(world, "Wine", surfaces::wine(), [forms::wine()]);
    place(world, &wine, turned(at, 0.0));
}

/// Just blown out. The scene file gives it its smoke.
fn candle(world: &mut World, at: Vec3) {
    for (name, material, form) in [
        ("Candlestick", Material::default(), forms::candlestick()),
        ("Wax", surfaces::beeswax(), forms::candle()),
        ("Wick", Material::lambertian(Vec3::splat(0.01)), forms::wick()),
    ] {
        let part = prop(world, name, material, [form]);
        place(world, &part, turned(at, 0.0));
    }
}

/// A bunch that lies along x and tapers: grapes are thrown into it, and shaken until they settle.
fn grapes(world: &mut World, at: Vec3, rng: &mut Rng) {
    const RADIUS: f32 = 0.0112;
    const LOWEST: f32 = RADIUS + 0.005;
    let mut bunch: Vec<Vec3> = (0..58)
        .map(|_| {
            let along = rng.f32().powf(1.6);
            vec3(0.125 * along - 0.055, 0.05 * rng.f32(), 0.05 * (rng.f32() - 0.5))
        })
        .collect();
    for _ in 0..80 {
        for index in 0..bunch.len() {
            let center = bunch[index];
            let overlap = |other: &Vec3| (2.0 * RADIUS - center.distance(*other)).max(0.0);
            let pushes =
                bunch.iter().map(|other| (center - other).normalize_or_zero() * overlap(other));
            let pull = (vec3(center.x, LOWEST, 0.0) - center) * 0.02;
            let moved = center + pull + pushes.sum::<Vec3>() / 2.0;
            bunch[index] = moved.with_y(moved.y.max(LOWEST));
        }
    }
    let grape = prop(world, "Grape", surfaces::grape(), [Shape::Sphere.mesh()]);
    let strays = [vec3(0.135, LOWEST, 0.035), vec3(0.075, LOWEST, 0.075)];
    for center in bunch.into_iter().chain(strays) {
        let position = at + Quat::from_rotation_y(-0.3) * center;
        place(world, &grape, tumbled(position, vec3(0.97, 1.1, 0.97) * RADIUS, rng));
    }
}

/// A string of pearls that winds across the front of the table.
fn beads(world: &mut World) {
    const RADIUS: f32 = 0.0048;
    let pearl = prop(world, "Pearl", surfaces::pearl(), [Shape::Sphere.mesh()]);
    let mut center = vec3(0.105, RADIUS, 0.185);
    for index in 0..34 {
        let scale = Vec3::splat(RADIUS);
        place(
            world,
            &pearl,
            Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, center),
        );
        let heading = 0.3 - 0.95 * (index as f32 * 0.27).cos();
        center += Quat::from_rotation_y(heading) * Vec3::X * 2.0 * RADIUS;
    }
}
