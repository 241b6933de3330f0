//! A change to the world reaches the picture, and causes no more work than it must.

use alhazen_render::{GeometryStats, Motion, RenderError, Renderer};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    Deforming, Hidden, Image, Material, Mesh, MeshInstance, MeshPart, ParentFromObject,
};
use alhazen_tests::stage::{Picture, Stage};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3, Vec3};

/// A black square that hides a white sky.
fn eclipse() -> (Renderer, Entity) {
    let mut stage = Stage { motion: Motion::Live, ..Stage::default() };
    stage.sky(1.0);
    stage.look_parallel(DVec3::Y, DVec3::ZERO, 1.0);
    let square =
        stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ZERO), DAffine3::IDENTITY);
    (stage.renderer(), square)
}

fn sky_shown(renderer: &mut Renderer) -> f32 {
    Picture::take(renderer, 1).mean().x
}

#[test]
fn moving_or_hiding_an_instance_uploads_no_mesh_and_builds_no_tree() {
    let (mut renderer, square) = eclipse();
    assert_eq!(sky_shown(&mut renderer), 0.0);
    let before = renderer.geometry_stats();
    assert_eq!((before.meshes_uploaded, before.trees_built), (1, 1));

    renderer
        .world_mut()
        .entity_mut(square)
        .insert(ParentFromObject(DAffine3::from_translation(DVec3::X)));
    assert_eq!(sky_shown(&mut renderer), 0.5);
    renderer.world_mut().entity_mut(square).insert(Hidden);
    assert_eq!(sky_shown(&mut renderer), 1.0);
    renderer.world_mut().entity_mut(square).remove::<Hidden>();
    assert_eq!(sky_shown(&mut renderer), 0.5);
    let after = renderer.geometry_stats();
    assert_eq!(after, GeometryStats { build_time: after.build_time, ..before });
}

#[test]
fn a_deforming_mesh_is_refitted() {
    let (mut renderer, square) = eclipse();
    let mesh = renderer.world().get::<MeshInstance>(square).unwrap().mesh;
    renderer.world_mut().entity_mut(mesh).insert(Deforming);
    assert_eq!(sky_shown(&mut renderer), 0.0);
    let part = &mut renderer.world_mut().get_mut::<Mesh>(mesh).unwrap().into_inner().parts[0];
    part.positions = part.positions.iter().map(|&position| position * 0.5).collect();
    assert_eq!(sky_shown(&mut renderer), 0.75);
    assert_eq!(renderer.geometry_stats().trees_built, 1);
}

#[test]
fn the_film_restarts_only_when_the_picture_would_differ() {
    let (mut renderer, square) = eclipse();
    renderer.render(3).unwrap();
    renderer.world_mut().spawn(ParentFromObject::default());
    renderer.sync().unwrap();
    assert_eq!(renderer.samples(), 3);

    let material = renderer.world().get::<MeshInstance>(square).unwrap().materials[0];
    renderer.world_mut().entity_mut(material).insert(Material::lambertian(Vec3::splat(0.5)));
    renderer.sync().unwrap();
    assert_eq!(renderer.samples(), 0);
    assert!((sky_shown(&mut renderer) - 0.5).abs() < 1e-5);
}

#[test]
fn a_mesh_that_contradicts_itself_is_an_error_until_it_is_mended() {
    let (mut renderer, square) = eclipse();
    let mesh = renderer.world().get::<MeshInstance>(square).unwrap().mesh;
    let broken = MeshPart { triangles: [[0, 1, 9]].into(), ..Shape::Plane.mesh() };
    renderer.world_mut().entity_mut(mesh).insert((Mesh::from(broken), Name::new("kite")));
    for _ in 0..2 {
        let error = renderer.render(1).unwrap_err();
        assert!(matches!(error, RenderError::InvalidScene { .. }));
        assert!(
            error.to_string().contains("kite: index 9 is out of range for 4 vertices"),
            "{error}"
        );
    }
    renderer.world_mut().entity_mut(mesh).insert(Mesh::from(Shape::Plane.mesh()));
    assert_eq!(sky_shown(&mut renderer), 0.0);
}

#[test]
fn a_scene_that_does_not_fit_says_how_much_it_needs() {
    let (mut renderer, _) = eclipse();
    let image = Image { width: 4096, height: 4096, texels: vec![[0; 4]; 4096 * 4096].into() };
    renderer.world_mut().spawn_batch(vec![image; 16_384]);
    let message = renderer.render(1).unwrap_err().to_string();
    assert!(message.contains("needs at least 1048576 MiB"), "{message}");
}
