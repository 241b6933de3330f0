//! A scene file is refused, or loads; and what loads can be edited, saved and loaded again.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use alhazen_import::{Record, load_scene_file};
use alhazen_scene::{Hidden, Material, ParentFromObject, new_world, update, world_bounds};
use bevy_ecs::entity::Entity;
use tempfile::TempDir;

/// Has the one model that inputs can name.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.gltf"), include_str!("../seeds/gltf/extensions.gltf")).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // No path may lead out of the folder.
    if text.contains(['/', '\\']) {
        return;
    }
    let (file, mut world) = (FOLDER.path().join("scene.toml"), new_world());
    let Ok(loaded) = load_scene_file(&mut world, &file, text, &Default::default()) else { return };
    let record = Record::of_scene_file(&world, &file, text, &loaded);

    for mut material in world.query::<&mut Material>().iter_mut(&mut world) {
        material.clearcoat = 0.25;
    }
    let mut placed = world.query::<(Entity, &mut ParentFromObject)>();
    let moved = placed.iter_mut(&mut world).map(|(entity, mut placed)| {
        placed.0.translation.x = 1.5;
        entity
    });
    for entity in moved.collect::<Vec<_>>() {
        world.entity_mut(entity).insert(Hidden);
    }
    update(&mut world);
    world_bounds(&mut world);

    // A seed past 63 bits is refused here.
    let Ok(saved) = record.write(&record.edits(&world), &loaded.settings, &file) else { return };
    if let Err(error) = load_scene_file(&mut new_world(), &file, &saved, &Default::default()) {
        panic!("{error}, in:\n{saved}");
    }
});
