//! Surfaces whose shaders decide their light.

use std::f64::consts::PI;

use alhazen_scene::{Integrator, RenderSettings};
use alhazen_tests::stage::assert_close;

use super::*;

/// Radiance 100 within `radius` of the middle, and toward the side `toward` only if that is set.
const LAMP: &str = "
    param float radius = 0.1;
    param float toward = 0.0;
    param float unseen_from = 1000.0;
    void surface(State s, inout Surface m) {
        bool glows = length(s.position.xz) < radius && s.distance < unseen_from;
        m.emission = color(glows ? 100.0 : 0.0);
    }
    void light(LightState s, inout vec3 intensity) {
        if (toward * s.direction.x < 0.0) intensity = vec3(0.0);
    }";

/// A white point, `height` under a square of side `2 * half` that has the lamp's shader.
fn under_lamp(half: f64, height: f64, lamp: Shader) -> (Renderer, Entity) {
    let mut stage = Stage::default();
    stage.settings().max_bounces = 1;
    stage.look_parallel(DVec3::Y * height / 2.0, DVec3::ZERO, 1e-4);
    stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), DAffine3::IDENTITY);
    let facing_down = DAffine3::from_rotation_x(PI) * DAffine3::from_scale(DVec3::splat(half));
    let black = Material::lambertian(Vec3::ZERO);
    let placement = raised(height) * facing_down;
    let material = add_shaded(&mut stage, Shape::Plane.mesh(), black, placement, lamp);
    (stage.renderer(), material)
}

/// The radiance of a white point on the axis of a disc of radiance 100.
fn under_disc(radius: f32, height: f32) -> Vec3 {
    Vec3::splat(100.0 * radius.powi(2) / (radius.powi(2) + height.powi(2)))
}

#[test]
fn a_small_glowing_disc_lights_the_floor_with_little_noise() {
    let (mut renderer, lamp) = under_lamp(0.1, 4.0, shader("lamp.glsl", LAMP).with("radius", 0.0));
    assert_eq!(mean(&mut renderer, 4), Vec3::ZERO);

    set(&mut renderer, lamp, "radius", 0.1);
    let (picture, expected) = (Picture::take(&mut renderer, 64), under_disc(0.1, 4.0));
    assert_close(picture.mean(), expected, 0.01, "the disc");
    // Bounces alone would find it in one pixel of 25.
    let (least, most) = picture.range();
    assert!(least > 0.75 * expected.x && most < 1.25 * expected.x, "from {least} to {most}");

    set(&mut renderer, lamp, "toward", 1.0);
    assert_close(mean(&mut renderer, 64), expected / 2.0, 0.02, "the half that shines this way");

    renderer.world_mut().resource_mut::<RenderSettings>().integrator = Integrator::Classic;
    assert_close(mean(&mut renderer, 64), expected / 2.0, 0.02, "the same under classic lighting");
}

#[test]
fn a_glow_is_counted_once_whether_or_not_the_estimate_sees_it() {
    // The estimate looks from a metre away.
    for unseen_from in [1000.0, 0.9] {
        let lamp = shader("lamp.glsl", LAMP).with("radius", 0.5).with("unseen_from", unseen_from);
        let (mut renderer, _) = under_lamp(1.0, 0.5, lamp);
        assert_close(mean(&mut renderer, 256), under_disc(0.5, 0.5), 0.01, unseen_from);
    }
}
