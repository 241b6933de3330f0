//! The `opacity` stage.

use std::f32::consts::PI;

use alhazen_scene::{Light, LightKind};
use alhazen_tests::stage::assert_close;

use super::*;

#[test]
fn opacity_cuts_camera_rays_and_shadows() {
    const VEIL: &str = "
        param vec2 by_depth;
        float opacity(State s) { return s.position.x < 0.0 ? 0.0 : by_depth[min(s.depth, 1)]; }";
    let mut stage = from_above();
    stage.settings().max_bounces = 1;
    stage.light(Light::white(LightKind::Directional, PI), DVec3::Y, DVec3::ZERO);
    stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), DAffine3::IDENTITY);
    // An opaque material's own alpha still counts for nothing.
    let mut black = Material::lambertian(Vec3::ZERO);
    black.base_color.w = 0.5;
    let veil = shader("veil.glsl", VEIL);
    let material = add_shaded(&mut stage, Shape::Plane.mesh(), black, raised(0.5), veil);
    let mut renderer = stage.renderer();
    for (seen, shadowing) in [(1.0, 0.0), (0.0, 1.0), (0.0, 0.25), (0.5, 0.5)] {
        set(&mut renderer, material, "by_depth", [seen, shadowing]);
        let expected = 0.5 + 0.5 * (1.0 - seen) * (1.0 - shadowing);
        assert_close(mean(&mut renderer, 1024), Vec3::splat(expected), 0.01, (seen, shadowing));
    }
    assert!(faulty(&renderer).is_empty());
    set(&mut renderer, material, "by_depth", -1.0);
    assert_close(mean(&mut renderer, 1), Vec3::ONE, 1e-4, "a negative opacity");
    assert_eq!(faulty(&renderer), ["veil.glsl"]);
}
