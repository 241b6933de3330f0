//! Sampling each pixel until it is clean.

use alhazen_render::{FilmPlan, Look, NoiseTarget, Print, Renderer};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{Backdrop, MAX_SAMPLES, Material, ToneMap, Workflow};
use alhazen_tests::stage::{Stage, assert_close};
use glam::{DAffine3, DVec3, UVec2};

use super::{PAINT, ball_on_floor, from_above, mean, negative_of, planned, print_of};

fn adaptive(stage: Stage, noise: f32) -> Renderer {
    let mut renderer = planned(stage, FilmPlan { adaptive: true, ..FilmPlan::default() });
    renderer.set_noise_target(NoiseTarget { noise, look: Look::uniform(ToneMap::Raw, 0.0) });
    renderer
}

#[test]
fn clean_pixels_cost_no_rays_and_noisy_ones_reach_the_target() {
    const NOISE: f32 = 0.003;
    let size = UVec2::new(8, 48);
    let mut renderer = adaptive(ball_on_floor(size), NOISE);
    let negative = negative_of(&mut renderer, MAX_SAMPLES);
    assert!(renderer.is_clean() && renderer.samples() > 100, "{}", renderer.samples());
    assert_eq!(negative.counts()[..8], [32.0; 8], "the sky");
    let taken: f32 = negative.counts().iter().sum();
    assert_eq!(renderer.ray_counts().camera, taken as u64);

    let mut reference = ball_on_floor(size);
    reference.settings().seed = 1;
    let reference = print_of(&mut reference.renderer(), 1024).radiance();
    let radiance = Print::new(&negative, &Look::default(), Backdrop::Environment).radiance();
    let squares = radiance.iter().zip(&reference).map(|(a, b)| (a - b).powf(2.0));
    let error = mean(squares).y.sqrt();
    assert!(error < NOISE, "{error}");
}

#[test]
fn rare_light_is_not_lost() {
    // An unlit surface is found by bounces alone: here by one in 250, so nine pixels in ten have seen
    // nothing at their first review.
    let (side, height) = (0.7, 6.25);
    let mut stage = from_above(UVec2::splat(48));
    stage.sky(0.0);
    stage.look_parallel(DVec3::Y, DVec3::ZERO, 0.01);
    stage.add(Shape::Plane.mesh(), Material::lambertian(PAINT), DAffine3::IDENTITY);
    let lamp = Material { workflow: Workflow::Unlit, ..Material::default() };
    let above = DAffine3::from_translation(height * DVec3::Y);
    stage.add(Shape::Plane.mesh(), lamp, above * DAffine3::from_scale(DVec3::splat(side / 2.0)));

    let print = print_of(&mut adaptive(stage, 0.001), MAX_SAMPLES);
    let form_factor = side * side / (side * side + std::f64::consts::PI * height * height);
    let expected = PAINT * form_factor as f32;
    assert_close(mean(print.radiance().into_iter()), expected, 0.03, "the floor");
}
