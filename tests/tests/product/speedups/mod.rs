//! What makes a picture sooner must not change it.

use alhazen_scene::shapes::Shape;
use alhazen_scene::{Environment, Material, RenderSettings};
use alhazen_tests::stage::{Picture, Stage, assert_close};
use glam::{DAffine3, DVec3, UVec2, Vec3};

#[test]
fn an_emitter_gives_the_same_light_whether_it_is_sampled_or_too_faint_for_that() {
    let mut stage = Stage::default();
    let floor = Material::lambertian(Vec3::splat(0.5));
    stage.add(Shape::Plane.mesh(), floor, DAffine3::from_scale(DVec3::splat(100.0)));
    let lamp = Material { emissive: Vec3::ONE, ..Material::lambertian(Vec3::ZERO) };
    stage.add(Shape::Sphere.mesh(), lamp, DAffine3::from_translation(2.0 * DVec3::Y));
    stage.look_parallel(DVec3::new(0.0, 0.5, 3.0), DVec3::ZERO, 0.001);
    stage.sky(1.0);
    let mut renderer = stage.renderer();

    // A ball of radius 1 at a height of 2 takes a quarter of the floor's view.
    let mut compiled = Vec::new();
    for sky in [0.3, 0.2] {
        renderer.world_mut().resource_mut::<Environment>().intensity = sky;
        let expected = Vec3::splat(0.5 * (0.25 + 0.75 * sky));
        assert_close(Picture::take(&mut renderer, 256).mean(), expected, 0.005, sky);
        compiled.push(renderer.kernels_compiled());
    }
    assert!(compiled[1] > compiled[0], "both skies are on one side of the threshold");
}

#[test]
fn every_path_is_traced_however_a_wave_falls_into_strands() {
    let mut stage = Stage::default();
    let wall = Material::lambertian(Vec3::splat(0.5));
    stage.add(Shape::Plane.mesh(), wall, DAffine3::from_scale(DVec3::splat(100.0)));
    stage.look_parallel(DVec3::new(0.0, 1.0, 0.1), DVec3::ZERO, 0.001);
    stage.sky(1.0);
    let mut renderer = stage.renderer();
    for (width, samples) in [(1, 1), (1023, 1), (1025, 3), (2049, 7)] {
        renderer.world_mut().resource_mut::<RenderSettings>().size = UVec2::new(width, 1);
        renderer.world_mut().resource_mut::<Environment>().intensity = width as f32;
        let (least, most) = Picture::take(&mut renderer, samples).range();
        let expected = Vec3::splat(0.5 * width as f32);
        assert_close(Vec3::new(least, most, most), expected, 1e-4, width);
    }
}
