//! The benchmark's check of pictures: right ones pass, and those of a broken renderer do not.

use alhazen::bench::{Signature, reference};
use alhazen::{Picture, Scene, Settings, Size};
use alhazen_scene::{AlphaMode, Hidden, Light, Material, MeshInstance, Name, Shader, Volume};
use alhazen_scenes::SUITE;
use alhazen_tests::{device, traversal};
use bevy_ecs::prelude::*;
use glam::uvec2;

/// How the scene's picture differs from its reference, once `spoil` has had the scene. Its size and
/// shape are not the reference's.
fn difference(name: &str, spoil: impl FnOnce(&mut Scene)) -> Option<String> {
    let size = Some(Size(uvec2(96, 60)));
    let settings =
        Settings { size, spp: Some(1), traversal: Some(traversal()), ..Settings::default() };
    let mut scene = Scene::load(name, settings).unwrap();
    spoil(&mut scene);
    let mut picture = Picture::new(&device(), scene).unwrap();
    let signature = Signature::render(&mut picture, Signature::ENOUGH_PATHS).unwrap().unwrap();
    signature.difference_from(&reference(name).expect("every scene of the suite has a reference"))
}

fn assert_caught(name: &str, spoil: impl FnOnce(&mut Scene)) {
    assert!(difference(name, spoil).is_some(), "the spoiled {name} passed");
}

fn change_all<C: Component<Mutability = bevy_ecs::component::Mutable>>(
    scene: &mut Scene,
    change: fn(&mut C),
) {
    scene.world.query::<&mut C>().iter_mut(&mut scene.world).for_each(|mut it| change(&mut it));
}

fn named<C: Component>(scene: &mut Scene, name: &str) -> Vec<Entity> {
    let mut query = scene.world.query_filtered::<(Entity, &Name), With<C>>();
    let matching = query.iter(&scene.world).filter(|(_, it)| it.as_str() == name);
    matching.map(|(entity, _)| entity).collect()
}

/// If a picture was meant to change, docs/bench.md says how to renew the references.
#[test]
fn every_scene_of_the_suite_agrees_with_its_reference() {
    for scene in SUITE {
        assert_eq!(difference(scene.name, |_| {}), None, "{}", scene.name);
    }
}

#[test]
fn dropped_bounces_are_caught() {
    assert_caught("bench-interior", |scene| scene.settings.max_bounces = Some(3));
}

#[test]
fn missed_instances_are_caught() {
    assert_caught("bench-instances", |scene| {
        for tree in named::<MeshInstance>(scene, "Larch").into_iter().step_by(3) {
            scene.world.entity_mut(tree).insert(Hidden);
        }
    });
}

#[test]
fn dim_lamps_among_many_lights_are_caught() {
    assert_caught("bench-lights", |scene| {
        change_all(scene, |light: &mut Light| light.intensity *= 0.5)
    });
}

#[test]
fn lost_absorption_is_caught() {
    assert_caught("bench-glass", |scene| {
        change_all(scene, |it: &mut Material| it.attenuation_distance *= 1.5)
    });
}

#[test]
fn ignored_alpha_is_caught() {
    assert_caught("bench-foliage", |scene| {
        change_all(scene, |it: &mut Material| it.alpha_mode = AlphaMode::Opaque)
    });
}

#[test]
fn a_missing_volume_is_caught() {
    assert_caught("bench-volumes", |scene| {
        for smoke in named::<Volume>(scene, "Smoke") {
            scene.world.despawn(smoke);
        }
    });
}

#[test]
fn a_skipped_shader_and_four_per_cent_of_light_are_caught() {
    assert_caught("bench-shaders", |scene| {
        scene.settings.env_intensity = scene.settings.env_intensity.map(|it| 0.96 * it)
    });
    assert_caught("bench-shaders", |scene| {
        for granite in named::<Material>(scene, "Granite") {
            scene.world.entity_mut(granite).remove::<Shader>();
        }
    });
}
