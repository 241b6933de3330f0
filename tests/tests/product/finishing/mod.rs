//! Guides, the denoiser and imagers.

mod denoiser;
mod guides;
mod imagers;

use alhazen_render::{FilmPlan, Finish, Finisher, Renderer};
use alhazen_scene::Material;
use alhazen_scene::shapes::Shape;
use alhazen_tests::stage::{Picture, Stage};
use glam::{DAffine3, DVec3, UVec2, Vec3};

const PAINT: Vec3 = Vec3::new(0.8, 0.4, 0.2);
const SKY: f32 = 0.5;

fn matte(color: Vec3) -> Material {
    Material { base_color: color.extend(1.0), metallic: 0.0, specular: 0.0, ..Material::default() }
}

/// From 2 m above, under an even sky: a painted floor in the picture's right half.
fn half_floor(size: UVec2) -> Stage {
    let mut stage = Stage::default();
    stage.settings().size = size;
    stage.sky(SKY);
    stage.look_parallel(2.0 * DVec3::Y, DVec3::ZERO, 1.0);
    let placement = DAffine3::from_scale(DVec3::splat(4.0)) * DAffine3::from_translation(DVec3::X);
    stage.add(Shape::Plane.mesh(), matte(PAINT), placement);
    stage
}

fn finished(finisher: &mut Finisher, renderer: &Renderer, finish: Finish) -> Picture {
    finisher.finish(renderer, &finish).unwrap_or_else(|error| panic!("{error}"));
    let (view, _) = finisher.picture(renderer, &finish.look);
    let pixels = view.radiance().unwrap();
    assert!(pixels.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0));
    Picture { size: view.size, pixels }
}

fn keep_guides(renderer: &mut Renderer) {
    renderer.set_plan(FilmPlan { guides: true, ..renderer.plan().clone() });
}
