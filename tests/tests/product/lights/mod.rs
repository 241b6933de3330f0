//! Lights: their samplers against their densities, and whole renders against closed forms.

mod environment;
mod floor;
mod irradiance;
mod probe;
mod sampling;
mod updates;

use alhazen_scene::{
    EnvironmentMap, Image, Light, Material, Mesh, MeshInstance, MeshPart, ParentFromObject,
    Texture, TextureSlot,
};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3, Vec2, Vec3};

/// Spawns a mesh and a material, and one instance of them for each transform.
fn place(
    world: &mut World,
    part: MeshPart,
    material: Material,
    transforms: &[DAffine3],
) -> Vec<Entity> {
    let instance =
        MeshInstance::new(world.spawn(Mesh::from(part)).id(), world.spawn(material).id());
    transforms
        .iter()
        .map(|&transform| world.spawn((instance.clone(), ParentFromObject(transform))).id())
        .collect()
}

/// Spawns a light at `from` that shines toward `at`.
fn shine(world: &mut World, light: Light, from: Vec3, at: Vec3) -> Entity {
    world.spawn((light, ParentFromObject::looking_at(from.as_dvec3(), at.as_dvec3()))).id()
}

/// A square from -1 to 1 in x and z that faces down, of `cells` by `cells` quads. u grows with x.
fn panel(cells: usize) -> MeshPart {
    alhazen_scene::shapes::sheet(cells, cells, |uv| {
        Vec3::new(2.0 * uv.x - 1.0, 0.0, 1.0 - 2.0 * uv.y)
    })
}

fn scaled_at(scale: [f64; 3], position: [f64; 3]) -> DAffine3 {
    DAffine3::from_translation(position.into()) * DAffine3::from_scale(DVec3::from(scale))
}

/// An emitter whose texture is white where u is under a half, and black elsewhere.
fn half_lit(world: &mut World, radiance: f32) -> Material {
    let texels = (0..64).map(|x| if x < 32 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let mut texture = Texture::new(world.spawn(Image { width: 64, height: 1, texels }).id());
    texture.sampler.nearest = true;
    Material {
        textures: [(TextureSlot::Emissive, texture)].into(),
        ..Material::emitter(Vec3::splat(radiance))
    }
}

/// The direction that an environment map shows at `uv`.
fn map_direction(uv: Vec2) -> Vec3 {
    let (sin_theta, cos_theta) = (std::f32::consts::PI * uv.y).sin_cos();
    let (sin_phi, cos_phi) = (std::f32::consts::TAU * (uv.x - 0.5)).sin_cos();
    Vec3::new(sin_theta * cos_phi, cos_theta, sin_theta * sin_phi)
}

fn map_of(width: u32, height: u32, radiance: impl Fn(Vec3) -> Vec3) -> EnvironmentMap {
    let size = Vec2::new(width as f32, height as f32);
    let center =
        |index: u32| (Vec2::new((index % width) as f32, (index / width) as f32) + 0.5) / size;
    let texels = (0..width * height).map(|index| radiance(map_direction(center(index)))).collect();
    EnvironmentMap { width, height, texels }
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32, what: impl std::fmt::Display) {
    assert!(
        (found - expected).abs() <= tolerance * expected.abs(),
        "{what}: found {found}, expected {expected}"
    );
}
