//! Makes a labelled synthetic data set: random shapes on a table, with a mask and a box for each.
//!
//! `cargo run --release --example dataset` fills the folder `dataset` with
//! - `N.png`, the picture;
//! - `N.mask.png`, in which each pixel is the `id` of its object, or 0;
//! - `N.json`, with the class, the position, the visible pixels and the box of each object.

use std::error::Error;
use std::f64::consts::TAU;
use std::fs;
use std::path::Path;

use alhazen::bevy_ecs::prelude::*;
use alhazen::glam::{DAffine3, DQuat, DVec3, UVec2, Vec3, dvec3, uvec2, vec3};
use alhazen::world::shapes::Shape;
use alhazen::world::{
    Camera, Environment, Material, Mesh, MeshInstance, Name, ParentFromObject, new_world,
};
use alhazen::{Aov, Device, DeviceOptions, Picture, Scene, Settings, Size, instances_by_id};
use fastrand::Rng;
use serde_json::{Value, json};

const CLASSES: [Shape; 4] = [Shape::Sphere, Shape::Box, Shape::Cylinder, Shape::Cone];
/// Objects stand in the cells of a grid, so that none overlaps another.
const CELLS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    generate(Path::new("dataset"), 12, uvec2(320, 240))
}

/// One picture is set up, and its world is changed for each of the `count` samples of the set.
pub fn generate(folder: &Path, count: u64, size: UVec2) -> Result<(), Box<dyn Error>> {
    let mut world = new_world();
    let meshes =
        CLASSES.map(|shape| world.spawn((Name::new(shape.name()), Mesh::from(shape.mesh()))).id());
    let plane = world.spawn(Mesh::from(Shape::Plane.mesh())).id();
    let grey = world.spawn(Material::lambertian(Vec3::splat(0.4))).id();
    let wide = ParentFromObject(DAffine3::from_scale(DVec3::splat(50.0)));
    world.spawn((MeshInstance::new(plane, grey), wide));
    let camera = world.spawn(Camera::perspective(32_f32.to_radians())).id();

    let (size, aov) = (Some(Size(size)), Some(vec![Aov::Instance]));
    let settings =
        Settings { size, aov, spp: Some(16), denoise: Some(true), ..Settings::default() };
    let mut picture =
        Picture::new(&Device::open(&DeviceOptions::default())?, Scene::new(world, settings))?;

    fs::create_dir_all(folder)?;
    for index in 0..count {
        let (world, rng) = (picture.world_mut(), &mut Rng::with_seed(index));
        let from = DQuat::from_rotation_y(TAU * rng.f64()) * dvec3(0.0, 2.5 + 2.5 * rng.f64(), 5.5);
        world.entity_mut(camera).insert(ParentFromObject::looking_at(from, DVec3::ZERO));
        world.resource_mut::<Environment>().rotation = (TAU * rng.f64()) as f32;
        let objects = scatter(world, &meshes, rng);

        picture.sample(|_| {})?;
        let file = |extension| folder.join(format!("{index:04}.{extension}"));
        picture.save(file("png"))?;
        let (mask, labels) = label(&mut picture, &objects)?;
        let size = picture.size();
        image::save_buffer(file("mask.png"), &mask, size.x, size.y, image::ColorType::L8)?;
        fs::write(file("json"), serde_json::to_string_pretty(&labels)?)?;

        for object in objects {
            picture.world_mut().despawn(object);
        }
    }
    Ok(())
}

/// Spawns three to six objects. Each entity carries its own material, and goes away with it.
fn scatter(world: &mut World, meshes: &[Entity], rng: &mut Rng) -> Vec<Entity> {
    let mut cells = Vec::from_iter(0..CELLS * CELLS);
    rng.shuffle(&mut cells);
    cells.truncate(rng.usize(3..=6));
    let spawn = |cell: usize| {
        let radius = 0.22 + 0.18 * rng.f64();
        let position = 1.2 * dvec3((cell % CELLS) as f64 - 1.0, 0.0, (cell / CELLS) as f64 - 1.0);
        let turn = DQuat::from_rotation_y(TAU * rng.f64());
        let placement = DAffine3::from_scale_rotation_translation(
            DVec3::splat(radius),
            turn,
            position.with_y(radius),
        );
        let finish = if rng.f32() < 0.3 { Material::metal } else { Material::plastic };
        let material =
            finish(vec3(rng.f32(), rng.f32(), rng.f32()).powf(2.0), 0.2 + 0.4 * rng.f32());
        let mut object = world.spawn((material, ParentFromObject(placement)));
        let instance = MeshInstance::new(meshes[rng.usize(..meshes.len())], object.id());
        object.insert(instance).id()
    };
    cells.into_iter().map(spawn).collect()
}

/// The mask, and a label for each object that can be seen.
fn label(
    picture: &mut Picture,
    objects: &[Entity],
) -> Result<(Vec<u8>, Vec<Value>), alhazen::Error> {
    let (_, ids) = picture.pass(Aov::Instance)?.remove(0);
    let (world, width) = (picture.world(), picture.size().x);
    // The pass counts all instances from 1; the mask counts only the objects.
    let instances = instances_by_id(world);
    let in_mask = |&id: &f32| {
        let instance = instances.get((id as usize).checked_sub(1)?)?;
        Some(objects.iter().position(|object| object == instance)? as u8 + 1)
    };
    let mask: Vec<u8> = ids.iter().map(|id| in_mask(id).unwrap_or(0)).collect();

    let describe = |(id, &object): (u8, &Entity)| {
        let own = (0..).zip(&mask).filter(|&(_, &it)| it == id);
        let pixels = own.map(|(index, _)| uvec2(index % width, index / width));
        let (min, max) = (pixels.clone().reduce(UVec2::min)?, pixels.clone().reduce(UVec2::max)?);
        Some(json!({
            "id": id,
            "class": world.get::<Name>(world.get::<MeshInstance>(object)?.mesh)?.as_str(),
            "position": world.get::<ParentFromObject>(object)?.0.translation,
            "pixels": pixels.count(),
            "box": { "min": min, "max": max },
        }))
    };
    let labels = (1..).zip(objects).filter_map(describe).collect();
    Ok((mask, labels))
}
