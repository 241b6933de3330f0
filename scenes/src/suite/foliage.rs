//! A grove whose leaves and grass are cards, cut out by alpha, that let light through.

use std::f32::consts::PI;

use alhazen_scene::shapes::lathe;
use alhazen_scene::{AlphaMode, Image, Material, MeshPart, TextureSlot};
use bevy_ecs::prelude::*;
use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use crate::patterns::image_with_alpha;
use crate::props::{jitter, place, planted, prop, tumbled, turned};
use crate::surfaces::textured;

const TREES: u32 = 36;
const SPRIGS_ON_A_TREE: u32 = 600;
const TUFTS: u32 = 7000;
const HALF_SIDE: f32 = 14.0;

pub(super) fn spawn_props(world: &mut World) {
    let rng = &mut Rng::with_seed(1028);
    let leaves = cut_out(world, sprig());
    let crown = prop(world, "Leaves", leaves, [crown(rng)]);
    let stem = [vec2(0.03, 4.5), vec2(0.11, 2.0), vec2(0.14, 0.4), vec2(0.24, 0.0)];
    let bark = Material::lambertian(vec3(0.2, 0.14, 0.09));
    let trunk = prop(world, "Bark", bark, [lathe(&[&stem], 12)]);
    for index in 0..TREES {
        let cell = vec3((index % 6) as f32 - 2.5, 0.0, (index / 6) as f32 - 2.5);
        let foot = (cell + 0.25 * jitter(rng).with_y(0.0)) * HALF_SIDE / 3.0;
        let tree = planted(foot, 0.8 + 0.4 * rng.f32(), rng);
        place(world, &trunk, tree);
        place(world, &crown, tree);
    }

    let tufts = (0..TUFTS).map(|_| {
        let half_height = 0.14 + 0.12 * rng.f32();
        planted((jitter(rng) * HALF_SIDE).with_y(half_height), half_height, rng)
    });
    let (meadow, blades) = (cards(tufts), cut_out(world, tuft()));
    let grass = prop(world, "Grass", blades, [meadow]);
    place(world, &grass, turned(Vec3::ZERO, 0.0));
}

fn cut_out(world: &mut World, image: Image) -> Material {
    let leaf = Material {
        alpha_mode: AlphaMode::Mask { cutoff: 0.5 },
        double_sided: true,
        diffuse_transmission: 0.35,
        diffuse_transmission_color: vec3(0.45, 0.6, 0.08),
        ..Material::plastic(Vec3::ONE, 0.55)
    };
    textured(world, leaf, [(TextureSlot::BaseColor, image, Vec2::ONE)])
}

fn crown(rng: &mut Rng) -> MeshPart {
    cards((0..SPRIGS_ON_A_TREE).map(|_| {
        let outward = jitter(rng).normalize_or(Vec3::Y) * rng.f32().powf(0.4);
        let lying = Affine3A::from_rotation_x(PI / 2.0);
        tumbled(Vec3::Y * 3.7 + outward * vec3(2.0, 1.6, 2.0), Vec3::splat(0.24), rng) * lying
    }))
}

/// One mesh of squares, each of which stands in the XY plane from -1 to 1 before it is placed.
fn cards(placements: impl Iterator<Item = Affine3A>) -> MeshPart {
    const UVS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let corners = UVS.map(|uv| vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0));
    let positions: Vec<_> =
        placements.flat_map(|card| corners.map(|corner| card.transform_point3(corner))).collect();
    let firsts = (0..positions.len() as u32).step_by(4);
    MeshPart {
        triangles: firsts.flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]]).collect(),
        uvs: vec![UVS.repeat(positions.len() / 4).into()],
        positions: positions.into(),
        ..MeshPart::default()
    }
}

/// Five pointed leaves that fan out from the bottom edge.
fn sprig() -> Image {
    image_with_alpha(256, |uv| {
        let from_stalk = vec2(uv.x - 0.5, 1.0 - uv.y);
        let is_leaf = (-2_i8..=2).map(f32::from).any(|leaf| {
            let point = Vec2::from_angle(0.45 * leaf).rotate(from_stalk);
            let along = point.y / (0.98 - 0.17 * leaf.abs());
            (0.0..1.0).contains(&along) && point.x.abs() < 0.1 * (PI * along * along).sin() + 0.004
        });
        vec3(0.24, 0.45, 0.12).lerp(vec3(0.5, 0.64, 0.18), 1.0 - uv.y).extend(is_leaf.into())
    })
}

/// Blades that taper and bend apart.
fn tuft() -> Image {
    image_with_alpha(128, |uv| {
        let up = 1.0 - uv.y;
        let across = 9.0 * (uv.x - 0.5) / (0.55 + 0.45 * up * up);
        let is_blade = across.abs() < 4.5 && (across - across.round()).abs() < 0.33 * uv.y;
        vec3(0.3, 0.46, 0.14).lerp(vec3(0.68, 0.7, 0.3), up).extend(is_blade.into())
    })
}
