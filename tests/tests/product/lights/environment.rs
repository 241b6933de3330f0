//! The environment in whole renders.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use alhazen_scene::{Environment, EnvironmentMap, Material};
use glam::{Quat, Vec2, Vec3, vec3};

use super::floor::{Floor, from_rectangle};
use super::{assert_near, map_direction, map_of, panel, place, scaled_at};

/// A dim map with one texel of another value.
fn speck(width: u32, height: u32, (x, y): (u32, u32), value: Vec3, rest: f32) -> EnvironmentMap {
    let texel = |index| if index == y * width + x { value } else { Vec3::splat(rest) };
    EnvironmentMap { width, height, texels: (0..width * height).map(texel).collect() }
}

#[test]
fn a_constant_environment_gives_pi_times_its_radiance() {
    let mut floor = Floor::new();
    let map = EnvironmentMap::constant(vec3(1.0, 2.0, 3.0));
    floor.world().insert_resource(Environment { map, intensity: 0.5, rotation: 1.0 });
    assert_near(floor.illuminance(Vec3::ZERO), PI, 1e-3, "the floor");
    assert!(floor.look(Vec3::ZERO, Vec3::Y)[0].abs_diff_eq(vec3(0.5, 1.0, 1.5), 1e-4));
}

#[test]
fn a_map_is_oriented_and_turned_as_documented() {
    let radiance = |direction: Vec3| (2.0 * direction).exp();
    let map = map_of(512, 256, radiance);
    let mut floor = Floor::new();
    for (rotation, intensity) in [(0.0, 1.0), (FRAC_PI_2, 3.0), (-2.5, 0.5)] {
        floor.world().insert_resource(Environment { map: map.clone(), intensity, rotation });
        for direction in
            [vec3(0.8, 0.6, 0.0), vec3(0.0, 0.6, 0.8), vec3(-0.8, 0.6, 0.0), vec3(0.36, 0.8, -0.48)]
        {
            let seen = floor.look(Vec3::ZERO, direction)[0];
            let expected = intensity * radiance(Quat::from_rotation_y(-rotation) * direction);
            assert!(
                (seen / expected).abs_diff_eq(Vec3::ONE, 1e-3),
                "turned by {rotation}, toward {direction}: {seen}, not {expected}"
            );
        }
    }
}

#[test]
fn one_texel_of_a_million_gives_its_exact_irradiance_without_noise() {
    let mut floor = Floor::new();
    // On the seam; in a map of an odd size; in one finer than the pyramid.
    for (width, height, texel) in
        [(256, 128, (0, 30)), (300, 101, (77, 20)), (4096, 1024, (4095, 300))]
    {
        let map = speck(width, height, texel, Vec3::splat(1e6), 0.01);
        floor.world().insert_resource(Environment::from(map));
        let direction = map_direction(Vec2::new(0.0, (texel.1 as f32 + 0.5) / height as f32));
        let solid_angle = TAU / width as f32 * PI / height as f32 * direction.x.abs();
        let expected = 1e6 * solid_angle * direction.y + 0.01 * PI;
        assert_near(floor.illuminance(Vec3::ZERO), expected, 5e-3, format!("{width}x{height}"));
        let noise = if width == 256 { 2e-3 } else { 0.15 };
        for pixel in floor.look(Vec3::ZERO, Vec3::NEG_Y) {
            assert_near(PI * pixel.x, expected, noise, format!("a pixel under {width}x{height}"));
        }
    }
}

#[test]
fn broken_texels_are_cleaned() {
    let mut floor = Floor::new();
    let mut illuminance_with = |value: Vec3| {
        let mut map = speck(8, 4, (2, 0), value, 1.0).texels.to_vec();
        map[9] = Vec3::splat(20.0);
        floor.world().insert_resource(Environment::from(EnvironmentMap {
            width: 8,
            height: 4,
            texels: map.into(),
        }));
        floor.illuminance(Vec3::ZERO)
    };
    let broken = illuminance_with(vec3(f32::INFINITY, f32::NAN, -5.0));
    assert_eq!(broken, illuminance_with(vec3(20.0, 0.0, 0.0)));
    assert!(broken > PI);
}

#[test]
fn an_emitter_lights_the_scene_under_a_black_map() {
    let mut floor = Floor::new();
    floor.world().insert_resource(Environment::from(map_of(64, 32, |_| Vec3::ZERO)));
    place(
        floor.world(),
        panel(1),
        Material::emitter(Vec3::ONE),
        &[scaled_at([1.0; 3], [0.0, 1.0, 0.0])],
    );
    assert_near(
        floor.illuminance(Vec3::ZERO),
        from_rectangle(Vec3::ZERO, Vec3::Y, 1.0, 1.0),
        3e-3,
        "the floor",
    );
}

#[test]
fn a_map_that_lacks_texels_is_refused() {
    let mut floor = Floor::new();
    let map = EnvironmentMap { width: 4, height: 2, texels: [Vec3::ONE; 7].into() };
    floor.world().insert_resource(Environment::from(map));
    let message = floor.renderer.sync().unwrap_err().to_string();
    assert!(message.contains("4x2") && message.contains("7 texels"), "{message}");
}
