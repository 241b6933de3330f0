//! The back end of ray queries against our own BVH. All other tests of tracing also run on it when
//! `ALHAZEN_TRAVERSAL` is `ray-query`.

use alhazen_gpu::{Device, RayQueries};
use alhazen_render::{Motion, Renderer};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    AlphaMode, Deforming, Material, Mesh, MeshInstance, ParentFromObject, RenderSettings, Traversal,
};
use alhazen_tests::stage::{Picture, Stage};
use alhazen_tests::{device, device_options};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3, Vec3};

/// Returns whether the device could switch. One without ray queries must say so.
fn switch(renderer: &mut Renderer, traversal: Traversal) -> bool {
    renderer.world_mut().resource_mut::<RenderSettings>().traversal = traversal;
    let result = renderer.sync();
    if traversal == Traversal::RayQuery && device().info().ray_queries == RayQueries::Absent {
        let message = result.unwrap_err().to_string();
        assert!(message.contains("has no ray queries") && message.contains("--traversal compute"));
        return false;
    }
    result.unwrap();
    true
}

fn at(x: f64, y: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, 0.0))
}

fn veil(alpha: f32) -> Material {
    let mut material = Material::lambertian(Vec3::ZERO);
    (material.base_color.w, material.alpha_mode) = (alpha, AlphaMode::Blend);
    material
}

/// A black square that hides a white sky, and its mesh.
fn eclipse(motion: Motion) -> (Stage, Entity, Entity) {
    let mut stage = Stage { motion, ..Stage::default() };
    stage.sky(1.0);
    stage.look_parallel(DVec3::Y, DVec3::ZERO, 1.0);
    let square = stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ZERO), at(0.0, 0.0));
    let mesh = stage.world.get::<MeshInstance>(square).unwrap().mesh;
    (stage, square, mesh)
}

fn sky_shown(renderer: &mut Renderer) -> f32 {
    Picture::take(renderer, 1).mean().x
}

#[test]
fn auto_takes_ray_queries_only_on_ray_hardware() {
    let mut renderer = eclipse(Motion::Still).0.renderer();
    switch(&mut renderer, Traversal::Auto);
    let info = renderer.device().info();
    let has_hardware = info.ray_queries == RayQueries::Hardware;
    assert!(!(has_hardware && info.is_cpu));
    let expected = if has_hardware { Traversal::RayQuery } else { Traversal::Compute };
    assert_eq!(renderer.geometry_stats().traversal, expected);
}

#[test]
fn both_back_ends_draw_one_mesh_as_stone_as_glass_and_as_a_veil() {
    let mut stage = Stage { motion: Motion::Live, ..Stage::default() };
    stage.sky(1.0);
    stage.look(DVec3::new(0.0, 3.0, 9.0), DVec3::ZERO, 40.0);
    let stone = Material::lambertian(Vec3::splat(0.5));
    stage.add(
        Shape::Plane.mesh(),
        stone.clone(),
        at(0.0, -1.1) * DAffine3::from_scale(DVec3::splat(9.0)),
    );
    let glass = Material {
        transmission: 1.0,
        thickness: 1.0,
        metallic: 0.0,
        roughness: 0.0,
        ..Material::default()
    };
    let ball = stage.world.spawn(Mesh::from(Shape::Sphere.mesh())).id();
    for (x, material) in [(-2.1, stone), (0.0, glass), (2.1, veil(0.5))] {
        let material = stage.world.spawn(material).id();
        stage.world.spawn((MeshInstance::new(ball, material), ParentFromObject(at(x, 0.0))));
    }
    let mut renderer = stage.renderer();
    switch(&mut renderer, Traversal::Compute);
    let ours = Picture::take(&mut renderer, 16);
    if switch(&mut renderer, Traversal::RayQuery) {
        assert_eq!(renderer.geometry_stats().traversal, Traversal::RayQuery);
        // The samples are the same, so only rays that graze an edge differ.
        let difference = ours.difference(&Picture::take(&mut renderer, 16));
        assert!(difference < 1e-3, "{difference}");
    }
    switch(&mut renderer, Traversal::Compute);
    assert_eq!(Picture::take(&mut renderer, 16), ours);
}

#[test]
fn a_material_that_gains_or_loses_alpha_reaches_the_hardware() {
    for motion in [Motion::Still, Motion::Live] {
        let (stage, square, _) = eclipse(motion);
        let material = stage.world.get::<MeshInstance>(square).unwrap().materials[0];
        let mut renderer = stage.renderer();
        if switch(&mut renderer, Traversal::RayQuery) {
            for (edit, shown) in [(veil(0.0), 1.0), (Material::lambertian(Vec3::ZERO), 0.0)] {
                renderer.world_mut().entity_mut(material).insert(edit);
                assert_eq!(sky_shown(&mut renderer), shown, "{motion:?}");
            }
        }
    }
}

#[test]
fn a_long_animation_is_refitted_through_nan_and_zero_scale_and_leaks_nothing() {
    let (mut stage, square, mesh) = eclipse(Motion::Live);
    stage.world.entity_mut(mesh).insert(Deforming);
    let device = Device::open(&device_options()).unwrap();
    let mut renderer = Renderer::new(&device, stage.world, stage.motion).unwrap();
    if switch(&mut renderer, Traversal::RayQuery) {
        let mut memory = None;
        // The size of the mesh, the scale of its instance, and the share of the sky that shows.
        let poses = [
            (1.0, 1.0, 0.0),
            (f32::NAN, 1.0, 1.0),
            (0.5, 1.0, 0.75),
            (1.0, 0.0, 1.0),
            (1.0, 0.5, 0.75),
        ];
        for (size, scale, shown) in poses.into_iter().cycle().take(40) {
            let world = renderer.world_mut();
            let positions = Shape::Plane.mesh().positions.iter().map(|&at| at * size).collect();
            world.get_mut::<Mesh>(mesh).unwrap().parts[0].positions = positions;
            world
                .entity_mut(square)
                .insert(ParentFromObject(DAffine3::from_scale(DVec3::splat(scale))));
            assert_eq!(sky_shown(&mut renderer), shown, "size {size}, scale {scale}");
            let bytes = renderer.geometry_stats().device_bytes;
            assert_eq!(*memory.get_or_insert(bytes), bytes);
        }
        assert_eq!(renderer.geometry_stats().trees_built, 1);
    }
    drop(renderer);
    assert_eq!(device.memory_in_use(), 0);
}

#[test]
fn more_meshes_than_one_submission_builds_are_all_drawn() {
    const SIDE: u32 = 40;
    let (mut stage, square, _) = eclipse(Motion::Live);
    stage.world.despawn(square);
    let tile = DAffine3::from_scale(DVec3::splat(1.001 / f64::from(SIDE)));
    for index in 0..SIDE * SIDE {
        let [x, z] =
            [index % SIDE, index / SIDE].map(|n| f64::from(2 * n + 1) / f64::from(SIDE) - 1.0);
        let placement = DAffine3::from_translation(DVec3::new(x, 0.0, z)) * tile;
        stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ZERO), placement);
    }
    let mut renderer = stage.renderer();
    if switch(&mut renderer, Traversal::RayQuery) {
        assert_eq!(Picture::take(&mut renderer, 64).range(), (0.0, 0.0));
    }
}
