//! The `light` stage, on punctual lights.

use std::f32::consts::PI;

use alhazen_scene::{Light, LightKind};
use alhazen_tests::stage::assert_close;

use super::*;

#[test]
fn a_light_shader_knows_the_lit_point_in_every_space() {
    const GOBO: &str = "
        param float gain = 1.0;
        void light(LightState s, inout vec3 intensity) {
            vec3 own = transform_point(s, WORLD, LIGHT, s.position);
            intensity = gain * (intensity + 1.0) * vec3(s.position.x * own.y, -s.direction.z, s.distance);
        }";
    let spot = LightKind::Spot { inner_angle: 0.7, outer_angle: 0.8 };
    let kinds = [(LightKind::Point, 3.0), (spot, 0.0), (LightKind::Directional, 0.0)];
    for (kind, intensity) in kinds {
        let mut stage = Stage::default();
        let lit = DVec3::new(0.5, 0.0, -0.25);
        stage.look_parallel(lit + DVec3::Y, lit, 1e-3);
        stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), DAffine3::IDENTITY);
        let light = stage.light(Light::white(kind, intensity), 2.0 * DVec3::Y, DVec3::ZERO);
        stage.world.entity_mut(light).insert(shader("gobo.glsl", GOBO));
        let mut renderer = stage.renderer();

        let is_far = kind == LightKind::Directional;
        let distance = if is_far { 2.0 } else { lit.distance(2.0 * DVec3::Y) as f32 };
        let cosine = 2.0 / distance;
        let falloff = if is_far { 1.0 } else { distance.powi(-2) };
        let sent = (intensity + 1.0) * Vec3::new(0.5 * 0.25, cosine, distance);
        assert_close(mean(&mut renderer, 4), sent * falloff * cosine / PI, 1e-3, kind);
        assert!(faulty(&renderer).is_empty());

        set(&mut renderer, light, "gain", -1.0);
        assert_eq!(mean(&mut renderer, 1), Vec3::ZERO);
        assert_eq!(faulty(&renderer), ["gobo.glsl"]);
    }
}
