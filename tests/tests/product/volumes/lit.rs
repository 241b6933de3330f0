//! Lights in and through volumes.

use std::f32::consts::{FRAC_1_PI, PI};

use alhazen_scene::shapes::Shape;
use alhazen_scene::{Integrator, Light, LightKind, Material, Volume};
use alhazen_tests::stage::{Stage, assert_close};
use glam::{DAffine3, DVec3, Vec3};

use super::{COLOURED, CUBE, Pattern, assert_all_close, cube_of, fill, medium};

fn henyey_greenstein(g: f32, cos_theta: f32) -> f32 {
    (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cos_theta).powf(1.5))
}

/// Direct light only, over a white floor at y = -2.
fn over_a_floor() -> Stage {
    let mut stage = Stage::default();
    let below = DAffine3::from_translation(DVec3::Y * -2.0);
    stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), below);
    stage.settings().max_bounces = 1;
    stage
}

fn under_the_sun() -> Stage {
    let mut stage = over_a_floor();
    stage.light(Light::white(LightKind::Directional, 1.0), DVec3::Y, DVec3::ZERO);
    stage
}

#[test]
fn boxes_and_meshes_cast_coloured_shadows() {
    let shader = medium(Pattern::Lumps, COLOURED).with("albedo", 0.5);
    for is_mesh in [false, true] {
        let mut stage = under_the_sun();
        if is_mesh {
            let material = Material::lambertian(Vec3::ONE);
            fill(&mut stage, Shape::Box, material, DAffine3::IDENTITY, shader.clone());
        } else {
            stage.world.spawn((CUBE, shader.clone()));
        }
        let (x, z) = (0.2_f32, 0.15_f32);
        let spot = DVec3::new(x.into(), -2.0, z.into());
        stage.look_parallel(spot + DVec3::Y * 0.5, spot, 1e-3);
        // The integral of (1 + a sin 4y)^2 from -1 to 1.
        let a = (5.0 * x).sin() * (6.0 * z).sin();
        let depth = 2.0 + a * a * (1.0 - 8_f32.sin() / 8.0);
        assert_close(
            stage.render(256).mean(),
            (-depth * COLOURED).exp() * FRAC_1_PI,
            0.02,
            is_mesh,
        );
    }
}

#[test]
fn a_pane_and_a_volume_dim_the_same_shadow() {
    let tint = Vec3::new(0.8, 0.5, 0.2);
    let mut stage = under_the_sun();
    let pane = Material { transmission: 1.0, ior: 1.0, ..Material::plastic(tint, 0.0) };
    stage.add(Shape::Plane.mesh(), pane, DAffine3::IDENTITY);
    stage.world.spawn((CUBE, medium(Pattern::Even, COLOURED)));
    stage.look_parallel(DVec3::Y * -1.5, DVec3::Y * -2.0, 0.1);
    let expected = tint * (-2.0 * COLOURED).exp() * FRAC_1_PI;
    assert_all_close(&stage.render(1), expected, 1e-3, "under both");
}

#[test]
fn sunlight_scatters_once_where_no_roof_shades_it() {
    let (albedo, g) = (Vec3::new(0.9, 0.7, 0.5), 0.5);
    // The share of the ray's light that comes from beyond the roof's edge at z = 0, or from all of it.
    for (has_roof, lit_from) in [(false, 0.0), (true, 1.0)] {
        let mut stage = under_the_sun();
        let shader = medium(Pattern::Even, COLOURED).with("albedo", albedo);
        stage.world.spawn((CUBE, shader.with("anisotropy", f64::from(g))));
        if has_roof {
            let above = DAffine3::from_translation(DVec3::new(0.0, 1.5, 1.0));
            stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), above);
        }
        stage.look_parallel(DVec3::Z * 5.0, DVec3::ZERO, 1e-3);
        let scattered = (-lit_from * COLOURED).exp() - (-2.0 * COLOURED).exp();
        let expected = albedo * henyey_greenstein(g, 0.0) * (-COLOURED).exp() * scattered;
        assert_close(stage.render(1024).mean(), expected, 0.01, has_roof);
    }
}

#[test]
fn under_classic_lighting_a_medium_takes_ambient_light() {
    let mut stage = cube_of(medium(Pattern::Even, COLOURED).with("albedo", 0.5));
    stage.settings().integrator = Integrator::Classic;
    let kept = (-2.0 * COLOURED).exp();
    assert_close(stage.render(64).mean(), kept + 0.5 * (1.0 - kept), 0.015, "one scattering");
}

#[test]
fn a_lamp_in_thin_haze_has_a_halo_without_fireflies() {
    const STEPS: u16 = 20_000;
    let (density, g, miss) = (0.02, 0.3, 0.02_f32);
    let mut stage = over_a_floor();
    stage.light(Light::white(LightKind::Point, 1.0), DVec3::X * f64::from(miss), DVec3::Y);
    let haze = medium(Pattern::Even, Vec3::splat(density)).with("albedo", 1.0);
    let room = Volume { min: Vec3::NEG_ONE, max: Vec3::new(1.0, 1.0, 3.0) };
    stage.world.spawn((room, haze.with("anisotropy", f64::from(g))));
    stage.look_parallel(DVec3::Z * 2.0, DVec3::ZERO, 1e-4);

    let step = 3.0 / f32::from(STEPS);
    let in_step = |index| {
        let t = (f32::from(index) + 0.5) * step;
        let distance = miss.hypot(2.0 - t);
        let phase = henyey_greenstein(g, (2.0 - t) / distance);
        density * step * phase * (-density * (t + distance)).exp() / (distance * distance)
    };
    let expected = Vec3::splat((0..STEPS).map(in_step).sum());
    let picture = stage.render(64);
    assert_close(picture.mean(), expected, 0.01, "the mean");
    assert_all_close(&picture, expected, 0.15, "every pixel");
}

#[test]
fn a_narrow_beam_in_a_vast_fog_converges() {
    let (density, half_angle) = (0.01, 0.05_f32);
    let mut stage = over_a_floor();
    let spot = LightKind::Spot { inner_angle: 0.0, outer_angle: half_angle };
    stage.light(Light::white(spot, 1.0), DVec3::Y, DVec3::ZERO);
    let vast = Volume { min: Vec3::splat(-1e3), max: Vec3::splat(1e3) };
    stage.world.spawn((vast, medium(Pattern::Even, Vec3::splat(density)).with("albedo", 1.0)));
    stage.look_parallel(DVec3::Z * 2.0, DVec3::ZERO, 1e-4);

    // Across so narrow a beam, the falloff is (1 - x^2)^2, whose mean is 8/15.
    let lit_length = 2.0 * half_angle * 8.0 / 15.0;
    let expected = Vec3::splat(density * lit_length * (-3.0 * density).exp() / (4.0 * PI));
    let picture = stage.render(64);
    assert_close(picture.mean(), expected, 0.01, "the mean");
    assert_all_close(&picture, expected, 0.15, "every pixel");
}

#[test]
fn a_white_cloud_vanishes_between_glowing_walls() {
    let mut stage = Stage::default();
    let walls = Material { double_sided: true, ..Material::emitter(Vec3::ONE) };
    stage.add(Shape::Box.mesh(), walls, DAffine3::from_scale(DVec3::splat(0.9)));
    let cloud = medium(Pattern::Lumps, Vec3::ONE).with("albedo", 1.0).with("anisotropy", 0.4);
    stage.world.spawn((CUBE, cloud));
    stage.look(DVec3::Z * 0.5, DVec3::ZERO, 60.0);
    stage.settings().max_bounces = 1000;
    assert_close(stage.render(128).mean(), Vec3::ONE, 0.01, "light and phase samples together");
}
