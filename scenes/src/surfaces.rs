//! The materials of household things. Colours in images are sRGB; all others are linear.

use std::f32::consts::TAU;

use alhazen_scene::{Image, Material, Texture, TextureSlot};
use bevy_ecs::prelude::*;
use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use crate::patterns::{fractal, image, noise, normal_map, smoothstep, worley};

/// Puts images into a material's slots, each repeated so many times across and down.
pub(crate) fn textured<const N: usize>(
    world: &mut World,
    mut material: Material,
    images: [(TextureSlot, Image, Vec2); N],
) -> Material {
    for (slot, image, scale) in images {
        material.textures.insert(slot, Texture { scale, ..Texture::new(world.spawn(image).id()) });
    }
    material
}

pub(crate) fn hammered_copper(world: &mut World) -> Material {
    let dents = normal_map(256, |uv| 0.006 * worley(uv, IVec2::splat(10)).powi(2));
    let copper = Material::metal(vec3(0.93, 0.52, 0.34), 0.31);
    textured(world, copper, [(TextureSlot::Normal, dents, vec2(4.0, 4.0))])
}

pub(crate) fn walnut(world: &mut World) -> Material {
    let grain = image(768, |uv| {
        let rings = (uv.y * 17.0 + 2.2 * fractal(uv, ivec2(2, 4))).rem_euclid(1.0);
        let late_wood = smoothstep(0.2, 0.85, rings) * smoothstep(1.0, 0.85, rings);
        let darkness = 0.35 + 0.3 * late_wood + 0.35 * fractal(uv, ivec2(10, 110));
        vec3(0.52, 0.38, 0.26).lerp(vec3(0.22, 0.15, 0.11), darkness)
    });
    let pores = normal_map(256, |uv| 0.00018 * noise(uv, ivec2(6, 90)));
    let images = [
        (TextureSlot::BaseColor, grain, vec2(1.5, 1.5)),
        (TextureSlot::Normal, pores, vec2(4.0, 3.0)),
    ];
    textured(world, Material::plastic(Vec3::ONE, 0.3), images)
}

pub(crate) fn plaster(world: &mut World) -> Material {
    let wash =
        image(256, |uv| vec3(0.36, 0.44, 0.45) * (1.0 + 0.13 * fractal(uv, IVec2::splat(9))));
    textured(
        world,
        Material::lambertian(Vec3::ONE),
        [(TextureSlot::BaseColor, wash, Vec2::splat(2.0))],
    )
}

pub(crate) fn linen(world: &mut World) -> Material {
    let stripes = image(512, |uv| {
        let from_edge = 0.5 - (uv.x - 0.5).abs();
        let band =
            |middle: f32, width: f32| smoothstep(width, width - 0.003, (from_edge - middle).abs());
        let dye = band(0.12, 0.018) + band(0.08, 0.006) + band(0.16, 0.006);
        let slubs = 1.0 + 0.035 * (noise(uv, ivec2(200, 20)) + noise(uv, ivec2(24, 150)));
        vec3(0.86, 0.83, 0.76).lerp(vec3(0.25, 0.34, 0.52), dye) * slubs
    });
    let weave = normal_map(64, |uv| 0.018 * (4.0 * TAU * uv.x).sin() * (4.0 * TAU * uv.y).sin());
    let images = [
        (TextureSlot::BaseColor, stripes, Vec2::ONE),
        (TextureSlot::Normal, weave, vec2(28.0, 18.0)),
    ];
    textured(world, Material { double_sided: true, ..Material::lambertian(Vec3::ONE) }, images)
}

pub(crate) fn orange_peel(world: &mut World) -> Material {
    let pits = normal_map(256, |uv| 0.0032 * smoothstep(0.0, 0.7, worley(uv, IVec2::splat(22))));
    let blush = image(128, |uv| vec3(0.97, 0.52 + 0.06 * fractal(uv, ivec2(5, 3)), 0.04));
    let images =
        [(TextureSlot::BaseColor, blush, Vec2::ONE), (TextureSlot::Normal, pits, vec2(4.0, 2.0))];
    textured(world, Material::plastic(Vec3::ONE, 0.36), images)
}

pub(crate) fn orange_pulp(world: &mut World) -> Material {
    const SEGMENTS: f32 = 11.0;
    let polar = |uv: Vec2| vec2((uv - 0.5).to_angle() / TAU, 2.0 * (uv - 0.5).length());
    let sacs = move |uv| worley(polar(uv), ivec2(66, 7));
    let section = image(256, |uv| {
        let Vec2 { x: turn, y: radius } = polar(uv);
        let segment = SEGMENTS * turn + 0.12 * noise(vec2(turn, 0.0), ivec2(7, 1));
        let to_membrane = (segment - segment.round()).abs() * radius * TAU / SEGMENTS;
        let inside = smoothstep(0.004, 0.022, to_membrane)
            * smoothstep(0.07, 0.13, radius)
            * smoothstep(0.86, 0.82, radius - 0.25 * to_membrane.min(0.08));
        let flesh = vec3(0.96, 0.47, 0.03).lerp(vec3(1.0, 0.66, 0.16), sacs(uv));
        let pith =
            vec3(0.98, 0.9, 0.68).lerp(vec3(0.97, 0.56, 0.05), smoothstep(0.91, 0.97, radius));
        pith.lerp(flesh, inside)
    });
    let relief = normal_map(256, |uv| -0.004 * sacs(uv).powi(2));
    let images =
        [(TextureSlot::BaseColor, section, Vec2::ONE), (TextureSlot::Normal, relief, Vec2::ONE)];
    textured(world, Material::plastic(Vec3::ONE, 0.25), images)
}

/// Its coat is a mirror, as is a pearl's: one that is nearly so would turn the spot light into
/// fireflies on the wall.
pub(crate) fn cobalt_glaze() -> Material {
    let pigment = Material::lambertian(vec3(0.012, 0.04, 0.26));
    Material { clearcoat: 1.0, clearcoat_roughness: 0.0, ..pigment }
}

pub(crate) fn gold() -> Material {
    Material::metal(vec3(1.0, 0.76, 0.34), 0.28)
}

pub(crate) fn leaf() -> Material {
    Material { double_sided: true, ..Material::plastic(vec3(0.035, 0.13, 0.02), 0.38) }
}

pub(crate) fn grape() -> Material {
    Material::plastic(vec3(0.075, 0.024, 0.06), 0.36)
}

pub(crate) fn pearl() -> Material {
    let nacre = Material { metallic: 0.45, ..Material::plastic(vec3(0.9, 0.85, 0.78), 0.35) };
    Material { clearcoat: 1.0, clearcoat_roughness: 0.0, ..nacre }
}

pub(crate) fn beeswax() -> Material {
    Material::plastic(vec3(0.85, 0.68, 0.38), 0.45)
}

pub(crate) fn glass() -> Material {
    Material { transmission: 1.0, thickness: 1.0, ..Material::plastic(Vec3::ONE, 0.0) }
}

pub(crate) fn wine() -> Material {
    let attenuation_color = vec3(0.72, 0.1, 0.13);
    Material { ior: 1.34, attenuation_color, attenuation_distance: 0.03, ..glass() }
}
