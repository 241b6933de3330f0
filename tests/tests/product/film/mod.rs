//! What the film keeps: long sums, regions, adaptive samples, passes and product shots.

mod adaptive;
mod negatives;
mod passes;
mod prints;
mod product_shots;
mod shutter;

use alhazen_render::{FilmPlan, Look, Negative, Print, Renderer};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{Material, RenderSettings, Shader, ShaderSource};
use alhazen_tests::stage::Stage;
use glam::{DAffine3, DVec3, UVec2, Vec3};

const SKY: f32 = 0.5;
const PAINT: Vec3 = Vec3::new(0.8, 0.4, 0.2);

/// From 5 m above, under an even sky: 4 m from the picture's top to its bottom.
fn from_above(size: UVec2) -> Stage {
    let mut stage = Stage::default();
    stage.settings().size = size;
    stage.sky(SKY);
    stage.look_parallel(5.0 * DVec3::Y, DVec3::ZERO, 2.0);
    stage
}

/// A ball on a floor that leaves the sky open at the top and the bottom: noisy in some places only.
fn ball_on_floor(size: UVec2) -> Stage {
    let mut stage = from_above(size);
    let ball = DAffine3::from_scale(DVec3::splat(0.5)) * DAffine3::from_translation(DVec3::Y);
    stage.add(Shape::Sphere.mesh(), Material::lambertian(PAINT), ball);
    stage.add(Shape::Plane.mesh(), Material::lambertian(PAINT), DAffine3::IDENTITY);
    stage
}

fn planned(stage: Stage, plan: FilmPlan) -> Renderer {
    let mut renderer = stage.renderer();
    renderer.set_plan(plan);
    renderer
}

/// The film after so many samples.
fn negative_of(renderer: &mut Renderer, samples: u32) -> Negative {
    let mut negative = Negative::new(renderer.world().resource::<RenderSettings>().size);
    renderer.render(samples).unwrap_or_else(|error| panic!("{error}"));
    renderer.download(&mut negative).unwrap_or_else(|error| panic!("{error}"));
    negative
}

fn print_of(renderer: &mut Renderer, samples: u32) -> Print {
    let negative = negative_of(renderer, samples);
    Print::new(&negative, &Look::default(), renderer.film().backdrop())
}

fn shader(text: &str) -> Shader {
    Shader::new(ShaderSource::Text { name: "test.glsl".into(), text: text.into(), folder: None })
}

fn mean(values: impl ExactSizeIterator<Item = Vec3>) -> Vec3 {
    let count = values.len() as f64;
    (values.map(|value| value.as_dvec3()).sum::<DVec3>() / count).as_vec3()
}
