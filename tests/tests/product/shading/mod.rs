//! Users' shaders in whole renders, against closed forms.

mod changes;
mod classic;
mod displace;
mod docs;
mod emission;
mod light;
mod opacity;
mod scene_files;
mod surface;

use alhazen_render::Renderer;
use alhazen_render::shading::Shaders;
use alhazen_scene::shapes::Shape;
use alhazen_scene::{Material, MeshInstance, MeshPart, ParamValue, Shader, ShaderSource, Workflow};
use alhazen_tests::stage::{Picture, Stage};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3, Vec3};

fn shader(name: &str, glsl: &str) -> Shader {
    Shader::new(ShaderSource::Text { name: name.into(), text: glsl.into(), folder: None })
}

/// Places a mesh whose material has a shader, and returns that material.
fn add_shaded(
    stage: &mut Stage,
    part: MeshPart,
    material: Material,
    placement: DAffine3,
    shader: Shader,
) -> Entity {
    let instance = stage.add(part, material, placement);
    let material = stage.world.get::<MeshInstance>(instance).unwrap().materials[0];
    stage.world.entity_mut(material).insert(shader);
    material
}

/// Looks down on the square of `Shape::Plane`, which fills the picture: +X is right, +Z is down.
fn from_above() -> Stage {
    let mut stage = Stage::default();
    stage.look_parallel(DVec3::Y, DVec3::ZERO, 1.0);
    stage
}

/// That square with a shader, under a white sky. Matte or unlit, it shows its base colour.
fn swatch(material: Material, shader: Shader) -> (Renderer, Entity) {
    let mut stage = from_above();
    stage.sky(1.0);
    let material =
        add_shaded(&mut stage, Shape::Plane.mesh(), material, DAffine3::IDENTITY, shader);
    (stage.renderer(), material)
}

fn unlit() -> Material {
    Material { workflow: Workflow::Unlit, ..Material::default() }
}

fn set(renderer: &mut Renderer, entity: Entity, name: &str, value: impl Into<ParamValue>) {
    let mut shader = renderer.world_mut().get_mut::<Shader>(entity).unwrap();
    shader.params.insert(name.into(), value.into());
}

fn mean(renderer: &mut Renderer, samples: u32) -> Vec3 {
    Picture::take(renderer, samples).mean()
}

fn faulty(renderer: &Renderer) -> Vec<&str> {
    renderer.world().resource::<Shaders>().faulty()
}

fn raised(metres: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::Y * metres)
}
