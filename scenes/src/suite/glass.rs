//! A table crowded with glasses of wine, and with marbles that are clear, frosted or nested.

use alhazen_scene::Material;
use alhazen_scene::shapes::Shape;
use bevy_ecs::prelude::*;
use fastrand::Rng;
use glam::{Vec3, vec3};

use crate::props::{jitter, place, planted, prop, turned};
use crate::{forms, surfaces};

pub(super) fn spawn_props(world: &mut World) {
    let rng = &mut Rng::with_seed(1040);
    let walnut = surfaces::walnut(world);
    let table = prop(world, "Table", walnut, [Shape::Plane.mesh()]);
    place(world, &table, turned(Vec3::ZERO, 0.0));

    let glass = prop(world, "Glass", surfaces::glass(), [forms::wine_glass()]);
    let tinted = |attenuation_color, base| Material {
        attenuation_color,
        attenuation_distance: 0.04,
        ..base
    };
    let wines = [surfaces::wine(), tinted(vec3(0.95, 0.85, 0.4), surfaces::wine())]
        .map(|wine| prop(world, "Wine", wine, [forms::wine()]));
    for index in 0..18 {
        let (column, row) = ((index % 6) as f32, (index / 6) as f32);
        let at = turned(vec3(0.095 * (column - 2.85 + 0.35 * row), 0.0, -0.1 * row), 0.0);
        place(world, &glass, at);
        place(world, &wines[index % 5 % 2], at);
    }

    let marbles = [
        Material { ior: 1.8, dispersion: 0.6, ..surfaces::glass() },
        Material { roughness: 0.3, ..tinted(vec3(0.4, 0.8, 0.5), surfaces::glass()) },
        tinted(vec3(0.3, 0.5, 0.95), surfaces::glass()),
    ]
    .map(|material| prop(world, "Marble", material, [Shape::Sphere.mesh()]));
    for index in 0..8 {
        let radius = 0.026 + 0.006 * rng.f32();
        let centre = vec3(0.068 * (index as f32 - 3.5), radius, 0.1 + 0.02 * jitter(rng).z);
        place(world, &marbles[index % 3], planted(centre, radius, rng));
        if index % 3 == 0 {
            place(world, &marbles[2], planted(centre, radius / 2.0, rng));
        }
    }
}
