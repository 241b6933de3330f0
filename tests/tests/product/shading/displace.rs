//! The `displace` stage, seen through the normals and the shadow of what it makes.

use alhazen_render::Motion;
use alhazen_scene::{Displaced, Mesh, ParentFromObject, Playback, Show, Subdivide, world_bounds};

use super::*;

const BOWL: &str = "
    param float depth = 0.5;
    param vec3 facing;
    void displace(inout Vertex v) {
        v.position.y += (depth + v.time) * square(v.position.x);
        if (facing != vec3(0.0)) v.normal = facing;
    }";

fn bowl(levels: u32) -> (Renderer, Entity) {
    let mut stage = Stage { motion: Motion::Live, ..Stage::default() };
    stage.look_parallel(DVec3::Y * 5.0, DVec3::ZERO, 1.0);
    stage.settings().show = Some(Show::Normal);
    let (matte, bowl) = (Material::lambertian(Vec3::ONE), shader("bowl.glsl", BOWL));
    let material = add_shaded(&mut stage, Shape::Plane.mesh(), matte, DAffine3::IDENTITY, bowl);
    stage.world.entity_mut(material).insert(Subdivide(levels));
    (stage.renderer(), material)
}

/// Asserts that the picture shows the normals of `y = depth * x²`.
#[track_caller]
fn assert_bowl(renderer: &mut Renderer, depth: f32) {
    let picture = Picture::take(renderer, 16);
    for column in 1..15 {
        let x = (column as f32 + 0.5) / 8.0 - 1.0;
        let expected = Vec3::new(-2.0 * depth * x, 1.0, 0.0).normalize();
        let normal = 2.0 * picture.at(column, 7) - 1.0;
        assert!(normal.abs_diff_eq(expected, 0.01), "at x = {x}: {normal}, not {expected}");
    }
}

fn the_instance(renderer: &mut Renderer) -> (Entity, MeshInstance) {
    let world = renderer.world_mut();
    let (entity, instance) = world.query::<(Entity, &MeshInstance)>().single(world).unwrap();
    (entity, instance.clone())
}

#[test]
fn the_surface_follows_values_the_time_and_its_mesh_by_refitting() {
    let (mut renderer, material) = bowl(5);
    assert_bowl(&mut renderer, 0.5);
    let compiled = renderer.kernels_compiled();
    set(&mut renderer, material, "depth", 0.25);
    assert_bowl(&mut renderer, 0.25);
    renderer.world_mut().resource_mut::<Playback>().time = Some(0.5);
    assert_bowl(&mut renderer, 0.75);
    assert_eq!(world_bounds(renderer.world_mut()).unwrap().max.y, 0.75);

    let mesh = the_instance(&mut renderer).1.mesh;
    let part = &mut renderer.world_mut().get_mut::<Mesh>(mesh).unwrap().into_inner().parts[0];
    assert_eq!(part.triangles.len(), 2, "the user's mesh is as it was");
    part.positions = part.positions.iter().map(|&position| position * 1.5).collect();
    assert_bowl(&mut renderer, 0.75);
    assert_eq!(world_bounds(renderer.world_mut()).unwrap().max.x, 1.5);
    assert_eq!((renderer.geometry_stats().trees_built, renderer.kernels_compiled()), (1, compiled));

    set(&mut renderer, material, "facing", [3.0, 4.0, 0.0]);
    let normal = 2.0 * Picture::take(&mut renderer, 1).at(8, 8) - 1.0;
    assert!(normal.abs_diff_eq(Vec3::new(0.6, 0.8, 0.0), 1e-3), "the shader's own: {normal}");
    assert!(faulty(&renderer).is_empty());
}

#[test]
fn instances_share_the_derived_mesh_and_it_goes_with_the_shader() {
    let (mut renderer, material) = bowl(5);
    renderer.sync().unwrap();
    let (first, instance) = the_instance(&mut renderer);
    let before = renderer.geometry_stats().meshes_uploaded;
    let second = renderer.world_mut().spawn((instance, ParentFromObject(raised(-1.0)))).id();
    assert_bowl(&mut renderer, 0.5);
    assert_eq!(renderer.geometry_stats().meshes_uploaded, before);
    let derived = *renderer.world().get::<Displaced>(first).unwrap();
    assert_eq!(renderer.world().get(second), Some(&derived));

    renderer.world_mut().entity_mut(material).remove::<(Shader, Subdivide)>();
    assert_bowl(&mut renderer, 0.0);
    assert!(renderer.world().get_entity(derived.0).is_err());
}

#[test]
fn too_many_triangles_are_an_error_and_a_bad_position_is_not() {
    let (mut renderer, material) = bowl(12);
    let error = renderer.sync().unwrap_err().to_string();
    assert!(error.contains("2 triangles into 33554432, and at most 16777216"), "{error}");

    let lost = shader("lost.glsl", "void displace(inout Vertex v) { v.position.y = log(v.time); }");
    renderer.world_mut().entity_mut(material).insert((lost, Subdivide(1)));
    assert_bowl(&mut renderer, 0.0);
    assert_eq!(faulty(&renderer), ["lost.glsl"]);
}
