//! Light in and through glass.

use std::f32::consts::FRAC_1_PI;

use alhazen_scene::shapes::Shape;
use alhazen_scene::{AlphaMode, Environment, EnvironmentMap, Light, LightKind, Material};
use alhazen_tests::stage::{Picture, Stage, assert_close};
use glam::{DAffine3, DVec3, Vec3};

const TINT: Vec3 = Vec3::new(0.8, 0.5, 0.2);
/// What an interface of IOR 1.5 lets through head-on.
const CLEAR: f32 = 0.96;

fn pane() -> Material {
    Material { transmission: 1.0, ..Material::plastic(Vec3::ONE, 0.0) }
}

fn solid(ior: f32) -> Material {
    Material { thickness: 1.0, ior, ..pane() }
}

/// Keeps `TINT` of the light over each metre.
fn tinted(ior: f32) -> Material {
    Material { attenuation_color: TINT, attenuation_distance: 1.0, ..solid(ior) }
}

fn at(y: f64, scale: DVec3) -> DAffine3 {
    DAffine3::from_translation(DVec3::Y * y) * DAffine3::from_scale(scale)
}

/// A box of 2 by 2 metres, between two heights.
fn slab(stage: &mut Stage, material: Material, from: f64, to: f64) {
    stage.add(
        Shape::Box.mesh(),
        material,
        at((from + to) / 2.0, DVec3::new(1.0, (to - from) / 2.0, 1.0)),
    );
}

/// A glowing floor, seen from straight above at `height`.
fn over_glowing_floor(height: f64) -> Stage {
    let mut stage = Stage::default();
    stage.add(Shape::Plane.mesh(), Material::emitter(Vec3::ONE), at(0.0, DVec3::splat(0.9)));
    stage.look_parallel(DVec3::Y * height, DVec3::ZERO, 0.3);
    stage
}

/// A white floor, seen from just above it in direct light.
fn on_white_floor() -> Stage {
    let mut stage = Stage::default();
    stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), DAffine3::IDENTITY);
    stage.look_parallel(DVec3::Y * 0.01, DVec3::ZERO, 0.01);
    stage.settings().max_bounces = 1;
    stage
}

#[test]
fn a_slab_absorbs_by_its_depth_and_not_at_all_without_a_distance() {
    for (material, kept) in [
        (tinted(1.5), TINT * TINT),
        (Material { attenuation_color: TINT, ..solid(1.5) }, Vec3::ONE),
    ] {
        let mut stage = over_glowing_floor(5.0);
        slab(&mut stage, material, 1.0, 3.0);
        let echoes = (1.0 - (1.0 - CLEAR).powi(2) * kept * kept).recip();
        assert_close(stage.render(64).mean(), CLEAR * CLEAR * kept * echoes, 0.01, kept);
    }
}

#[test]
fn a_camera_inside_glass_sees_through_the_distance_between() {
    let mut stage = over_glowing_floor(2.0);
    slab(&mut stage, tinted(1.5), -1.0, 3.0);
    slab(&mut stage, solid(1.2), 4.0, 5.0);
    assert_close(stage.render(1).mean(), TINT * TINT, 1e-3, "inside");
}

#[test]
fn a_ball_of_the_same_index_is_invisible_in_a_cube() {
    let render = |with_ball: bool| {
        let mut stage = over_glowing_floor(5.0);
        slab(&mut stage, solid(1.5), 1.0, 3.0);
        if with_ball {
            stage.add(Shape::Sphere.mesh(), solid(1.5), at(2.0, DVec3::splat(0.3)));
        }
        stage.render(128)
    };
    assert!(render(false).difference(&render(true)) < 0.01);
}

#[test]
fn a_liquid_that_overlaps_its_glass_leaves_no_air_gap() {
    let mut stage = over_glowing_floor(5.0);
    slab(&mut stage, solid(1.5), 1.0, 2.1);
    slab(&mut stage, solid(1.33), 2.0, 3.0);
    // Through a stack of clear interfaces, the ratios R / T add up (Stokes 1862).
    let ratio = |a: f32, b: f32| (a - b).powi(2) / (4.0 * a * b);
    let expected = 1.0 / (1.0 + ratio(1.0, 1.33) + ratio(1.33, 1.5) + ratio(1.5, 1.0));
    assert_close(stage.render(128).mean(), Vec3::splat(expected), 0.005, "no gap");
}

#[test]
fn a_ball_is_hit_inside_a_shell_that_is_barely_larger() {
    let mut stage = Stage::default();
    stage.add(Shape::Sphere.mesh(), Material::emitter(Vec3::ONE), DAffine3::IDENTITY);
    stage.add(Shape::Sphere.mesh(), solid(1.5), at(0.0, DVec3::splat(1.000_04)));
    stage.look_parallel(DVec3::new(1.0, 2.0, 3.0), DVec3::ZERO, 0.2);
    assert_close(stage.render(64).mean(), Vec3::splat(CLEAR), 0.005, "shell");
}

#[test]
fn half_alpha_passes_half_straight_and_half_as_glass() {
    let mut stage = over_glowing_floor(5.0);
    let veil = Material { base_color: TINT.extend(0.5), alpha_mode: AlphaMode::Blend, ..pane() };
    stage.add(Shape::Plane.mesh(), veil, at(1.0, DVec3::ONE));
    assert_close(stage.render(64).mean(), 0.5 + 0.5 * CLEAR * TINT, 0.01, "veil");
}

#[test]
fn a_point_light_shines_out_of_a_solid_bulb() {
    for roughness in [0.0, 0.5] {
        let mut stage = on_white_floor();
        stage.light(Light::white(LightKind::Point, 4.0), DVec3::Y * 2.0, DVec3::ZERO);
        stage.add(Shape::Sphere.mesh(), Material { roughness, ..tinted(1.5) }, at(2.0, DVec3::ONE));
        assert_close(stage.render(4).mean(), CLEAR * TINT * FRAC_1_PI, 0.005, roughness);
    }
}

#[test]
fn the_sun_shines_through_a_pane_as_a_light_or_as_part_of_the_sky() {
    let under_pane = |mut stage: Stage, with_pane: bool| {
        if with_pane {
            stage.add(
                Shape::Plane.mesh(),
                Material { base_color: TINT.extend(1.0), ..pane() },
                at(0.5, DVec3::splat(9.0)),
            );
        }
        Picture::take(&mut stage.renderer(), 16).mean()
    };
    let lamp = || {
        let mut stage = on_white_floor();
        stage.light(Light::white(LightKind::Directional, 1.0), DVec3::Y, DVec3::ZERO);
        stage
    };
    let sky = || {
        let mut stage = on_white_floor();
        let texels = (0..64 * 32)
            .map(|texel| Vec3::splat(if texel / 64 == 1 { 100.0 } else { 0.0 }))
            .collect();
        stage.world.insert_resource(Environment::from(EnvironmentMap {
            width: 64,
            height: 32,
            texels,
        }));
        stage
    };
    assert_close(under_pane(lamp(), true), CLEAR * TINT * FRAC_1_PI, 1e-3, "light");
    assert_close(under_pane(sky(), true), CLEAR * TINT * under_pane(sky(), false), 0.01, "sky");
}

#[test]
fn a_lamp_lights_the_room_through_its_shade() {
    let mut stage = on_white_floor();
    stage.settings().max_bounces = 2;
    stage.light(Light::white(LightKind::Point, 1.0), DVec3::Y, DVec3::ZERO);
    let shade = Material {
        diffuse_transmission: 1.0,
        diffuse_transmission_color: TINT,
        ..Material::lambertian(Vec3::ZERO)
    };
    stage.add(Shape::Sphere.mesh(), shade, at(1.0, DVec3::splat(0.7)));
    // A ball that passes on the light evenly shines like the point that it hides.
    assert_close(stage.render(128).mean(), TINT * FRAC_1_PI, 0.02, "shade");
}

#[test]
fn dispersion_splits_light_and_keeps_it_white() {
    let mut stage = Stage::default();
    stage.sky(1.0);
    stage.add(Shape::Sphere.mesh(), Material { dispersion: 5.0, ..solid(1.5) }, DAffine3::IDENTITY);
    stage.look_parallel(DVec3::Z * 3.0, DVec3::ZERO, 0.6);
    let mut renderer = stage.renderer();
    assert!(Picture::take(&mut renderer, 1).range().1 > 2.0, "no path has a colour of its own");
    assert_close(Picture::take(&mut renderer, 64).mean(), Vec3::ONE, 0.01, "dispersion");
}

#[test]
fn total_reflection_does_not_leave_glass_black_unless_bounces_are_few() {
    // Along its diagonal, a ray inside a cube is past the critical angle at every face.
    for (max_bounces, expected) in [(32, 1.0), (12, 0.0)] {
        let mut stage = Stage::default();
        stage.sky(1.0);
        stage.settings().max_bounces = max_bounces;
        stage.add(Shape::Box.mesh(), solid(1.5), DAffine3::IDENTITY);
        stage.look(DVec3::new(0.1, -0.4, 0.3), DVec3::new(1.1, 0.6, 1.3), 2.0);
        assert_close(stage.render(1).mean(), Vec3::splat(expected), 1e-4, max_bounces);
    }
}
