//! What the camera sees, apart from its light.

use alhazen_render::RenderError;
use alhazen_scene::Material;
use alhazen_scene::shapes::Shape;
use alhazen_tests::stage::{Picture, assert_close};
use glam::{DAffine3, DVec3, UVec2, Vec3};

use super::{PAINT, half_floor, keep_guides, matte};

#[test]
fn guides_describe_the_surface_and_leave_the_film_as_it_was() {
    let mut renderer = half_floor(UVec2::splat(16)).renderer();
    let without = Picture::take(&mut renderer, 8);
    assert!(matches!(renderer.film().guides(), Err(RenderError::NoGuides)));

    keep_guides(&mut renderer);
    assert!(Picture::take(&mut renderer, 8).difference(&without) < 1e-6);
    let (guides, alpha) = (renderer.film().guides().unwrap(), renderer.film().alpha().unwrap());
    let (sky, floor) = (guides[3], guides[12]);
    assert_eq!((sky.albedo, sky.normal_world, sky.depth), (Vec3::ZERO, Vec3::ZERO, 0.0));
    assert_close(floor.albedo, PAINT, 1e-5, "albedo");
    assert_close(floor.normal_world, Vec3::Y, 1e-5, "normal");
    assert!((floor.depth - 2.0).abs() < 1e-4, "{floor:?}");
    assert_eq!((alpha[3], alpha[12]), (0.0, 1.0));
}

#[test]
fn guides_follow_glass_and_mirrors_however_samples_fall_into_waves() {
    let tint = Vec3::new(0.5, 1.0, 0.75);
    let polished = Material { roughness: 0.0, specular: 1.0, ..matte(tint) };
    let render = |steps: &[u32]| {
        let mut stage = half_floor(UVec2::splat(16));
        let pane = Material { transmission: 1.0, ..polished.clone() };
        stage.add(Shape::Plane.mesh(), pane, DAffine3::from_translation(DVec3::new(1.0, 1.0, 0.0)));
        // On the left a mirror, and above the camera the ceiling that it shows.
        let mirror = Material { metallic: 1.0, ..polished.clone() };
        stage.add(Shape::Plane.mesh(), mirror, DAffine3::from_translation(-DVec3::X));
        let above = DAffine3::from_translation(DVec3::new(-1.0, 3.0, 0.0));
        stage.add(Shape::Plane.mesh(), matte(Vec3::splat(0.5)), above);
        let mut renderer = stage.renderer();
        keep_guides(&mut renderer);
        steps.iter().for_each(|&samples| renderer.render(samples).unwrap());
        renderer.film().guides().unwrap()
    };
    let guides = render(&[32]);
    assert!(guides == render(&[1, 7, 32]));
    for row in guides.chunks(16) {
        for (guide, albedo, up, depth) in
            [(row[12], tint * PAINT, 1.0, 2.0), (row[3], tint * 0.5, -1.0, 5.0)]
        {
            assert_close(guide.albedo, albedo, 1e-4, guide);
            assert!((guide.normal_world.y - up).abs() < 1e-4, "{guide:?}");
            assert!((guide.depth - depth).abs() < 1e-3, "{guide:?}");
        }
    }
}
