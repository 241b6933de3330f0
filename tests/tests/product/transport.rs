//! Whole paths, in scenes whose pictures have a closed form.

use alhazen_render::Motion;
use alhazen_scene::shapes::Shape;
use alhazen_scene::{AlphaMode, Material, RenderSettings, Workflow};
use alhazen_tests::stage::{Picture, Stage, assert_close};
use glam::{DAffine3, DVec3, UVec2, Vec3};

fn glowing_room(albedo: f32) -> Stage {
    let mut stage = Stage::default();
    let walls = Material {
        emissive: Vec3::ONE,
        double_sided: true,
        ..Material::lambertian(Vec3::splat(albedo))
    };
    stage.add(Shape::Box.mesh(), walls, DAffine3::IDENTITY);
    stage.look(DVec3::new(0.2, 0.1, 0.5), DVec3::new(1.0, -1.0, -1.0), 90.0);
    stage
}

#[test]
fn a_glowing_room_holds_the_geometric_series_of_its_bounces() {
    let mut renderer = glowing_room(0.5).renderer();
    for (bounces, expected) in [(0, 1.0), (1, 1.5), (3, 1.875), (1_000, 2.0)] {
        renderer.world_mut().resource_mut::<RenderSettings>().max_bounces = bounces;
        assert_close(
            Picture::take(&mut renderer, 64).mean(),
            Vec3::splat(expected),
            0.005,
            bounces,
        );
    }
}

#[test]
fn white_stays_white_in_the_furnace() {
    let white = Vec3::ONE;
    let glass = |thickness, roughness| Material {
        transmission: 1.0,
        thickness,
        ..Material::plastic(white, roughness)
    };
    let mut stage = Stage::default();
    stage.sky(1.0);
    stage.look_parallel(DVec3::new(0.0, 2.0, 3.0), DVec3::ZERO, 0.7);
    stage.settings().max_bounces = 128;
    // Listing all materials up front compiles one set of kernels for them.
    let materials = [0.0, 0.2, 0.6, 1.0].map(|roughness| {
        let plastic = Material::plastic(white, roughness);
        [
            Material::metal(white, roughness),
            Material { clearcoat: 1.0, clearcoat_roughness: roughness, ..plastic.clone() },
            Material { sheen_color: white, sheen_roughness: roughness, ..plastic.clone() },
            glass(0.0, roughness),
            glass(1.0, roughness),
            plastic,
        ]
        .map(|material| (stage.world.spawn(material.clone()).id(), material))
    });
    let torus = stage.add(Shape::Torus.mesh(), Material::lambertian(white), DAffine3::IDENTITY);
    let mut renderer = stage.renderer();
    assert_close(Picture::take(&mut renderer, 32).mean(), white, 0.003, "Lambertian");
    for (entity, material) in materials.as_flattened() {
        renderer.world_mut().get_mut::<alhazen_scene::MeshInstance>(torus).unwrap().materials =
            [*entity].into();
        assert_close(Picture::take(&mut renderer, 32).mean(), white, 0.03, material);
    }
}

#[test]
fn layers_of_alpha_multiply_and_are_no_bounces() {
    for motion in [Motion::Still, Motion::Live] {
        let mut stage = Stage { motion, ..Stage::default() };
        stage.sky(1.0);
        stage.settings().max_bounces = 0;
        stage.look_parallel(DVec3::Y * 2.0, DVec3::ZERO, 0.5);
        let veil = Material {
            base_color: Vec3::ZERO.extend(0.02),
            alpha_mode: AlphaMode::Blend,
            ..Material::default()
        };
        for layer in 0..64 {
            let placement = DAffine3::from_translation(DVec3::Y * 0.01 * f64::from(layer));
            stage.add(Shape::Plane.mesh(), veil.clone(), placement);
        }
        assert_close(stage.render(128).mean(), Vec3::splat(0.98_f32.powi(64)), 0.025, motion);
    }
}

#[test]
fn an_unlit_surface_shows_its_colour_whatever_the_light() {
    let mut stage = Stage::default();
    stage.sky(7.0);
    stage.look_parallel(DVec3::Y, DVec3::ZERO, 0.5);
    let color = Vec3::new(0.5, 0.25, 1.0);
    stage.add(
        Shape::Plane.mesh(),
        Material { workflow: Workflow::Unlit, ..Material::lambertian(color) },
        DAffine3::IDENTITY,
    );
    assert_close(stage.render(1).mean(), color, 1e-6, "unlit");
}

#[test]
fn the_image_depends_on_the_seed_and_not_on_how_samples_are_batched() {
    let render = |seed: u64, steps: &[u32]| {
        let mut stage = glowing_room(0.7);
        (stage.settings().seed, stage.settings().size) = (seed, UVec2::new(45, 19));
        let mut renderer = stage.renderer();
        steps.iter().map(|&samples| Picture::take(&mut renderer, samples)).last().unwrap()
    };
    let whole = render(5, &[21]);
    assert_eq!(whole, render(5, &[1, 2, 7, 21]));
    assert!(whole.range().0 > 1.0, "a pixel was left out");
    assert_ne!(whole, render(6, &[21]));
    assert_ne!(whole, render(5 + (1 << 32), &[21]));
}

#[test]
fn an_empty_scene_shows_its_sky() {
    let mut stage = Stage::default();
    stage.sky(0.25);
    stage.look(DVec3::Z, DVec3::ZERO, 40.0);
    assert_eq!(stage.render(2).range(), (0.25, 0.25));
}

#[test]
fn a_clear_coat_dims_the_light_of_an_emitter() {
    let floor_under = |clearcoat: f32| {
        let mut stage = Stage::default();
        stage.settings().max_bounces = 1;
        stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), DAffine3::IDENTITY);
        let lamp = Material { clearcoat, double_sided: true, ..Material::emitter(Vec3::ONE) };
        stage.add(Shape::Plane.mesh(), lamp, DAffine3::from_translation(DVec3::Y * 20.0));
        stage.look_parallel(DVec3::Y, DVec3::ZERO, 0.1);
        stage.render(16).mean()
    };
    assert_close(floor_under(1.0), 0.96 * floor_under(0.0), 0.002, "coated");
}
