//! Builds a scene in code: a sunflower's spiral of 3,000 pillars, which share one mesh.
//!
//! `cargo run --release --example instances` writes `instances.png`.

use alhazen::glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, uvec2, vec3};
use alhazen::world::shapes::Shape;
use alhazen::world::{Camera, Material, Mesh, MeshInstance, ParentFromObject, new_world};
use alhazen::{Device, DeviceOptions, EnvironmentSource, Error, Picture, Scene, Settings, Size};

const PILLARS: usize = 3000;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// A Fibonacci number, so that each colour follows an arm of the spiral.
const COLORS: usize = 21;

fn main() -> Result<(), Error> {
    render(Settings { size: Some(Size(uvec2(960, 540))), ..Settings::default() })?
        .save("instances.png")
}

/// Spawns the spiral, and samples it as `settings` ask.
pub fn render(settings: Settings) -> Result<Picture, Error> {
    let mut world = new_world();

    // Meshes and materials are entities that instances name, so each is stored once.
    let pillar = world.spawn(Mesh::from(Shape::RoundedBox.mesh())).id();
    let paints: Vec<_> = (0..COLORS).map(|index| world.spawn(paint(index)).id()).collect();
    for index in 0..PILLARS {
        world.spawn((MeshInstance::new(pillar, paints[index % COLORS]), placement(index)));
    }

    let plane = world.spawn(Mesh::from(Shape::Plane.mesh())).id();
    let slate = world.spawn(Material::lambertian(Vec3::splat(0.12))).id();
    let wide = ParentFromObject(DAffine3::from_scale(DVec3::splat(500.0)));
    world.spawn((MeshInstance::new(plane, slate), wide));

    let view = ParentFromObject::looking_at(dvec3(0.0, 62.0, 88.0), dvec3(0.0, 0.0, 9.0));
    world.spawn((Camera::perspective(35_f32.to_radians()), view));

    let scene = Scene::new(world, Settings { env: Some(EnvironmentSource::Sky), ..settings });
    let mut picture = Picture::new(&Device::open(&DeviceOptions::default())?, scene)?;
    picture.sample(|_| {})?;
    Ok(picture)
}

fn paint(index: usize) -> Material {
    let share = index as f32 / (COLORS - 1) as f32;
    Material::plastic(vec3(0.9, 0.25, 0.03).lerp(vec3(0.02, 0.3, 0.5), share), 0.35)
}

/// Vogel's model of a seed head (1979), with a ripple in its height.
fn placement(index: usize) -> ParentFromObject {
    let (radius, turn) =
        ((index as f64).sqrt(), DQuat::from_rotation_y(index as f64 * GOLDEN_ANGLE));
    let half_height = 0.8 + 5.0 * (1.0 + (0.35 * radius).cos()) / (1.0 + 0.06 * radius);
    let middle = turn * dvec3(radius, half_height, 0.0);
    ParentFromObject(DAffine3::from_scale_rotation_translation(
        dvec3(0.6, half_height, 0.6),
        turn,
        middle,
    ))
}
