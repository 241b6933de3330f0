//! A glTF or GLB file is refused, or loads into a world that can be instanced, posed and measured.

#![no_main]

use std::fs;

use alhazen_import::{GltfOptions, load_gltf};
use alhazen_scene::{Mesh, Playback, new_world, update, world_bounds};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Alone in its folder, outside of which a model may read nothing.
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("model.gltf");
    fs::write(&file, bytes).unwrap();
    let mut world = new_world();
    let Ok(model) = load_gltf(&mut world, &file, &GltfOptions::default()) else { return };
    model.instantiate(&mut world);
    world.insert_resource(Playback { time: Some(0.5), animation: None });
    update(&mut world);
    world_bounds(&mut world);

    // The renderer indexes these without looking.
    for part in world.query::<&Mesh>().iter(&world).flat_map(|mesh| &mesh.parts) {
        let count = part.positions.len();
        assert!(part.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count));
        assert!(part.normals.iter().all(|normals| normals.len() == count));
        assert!(part.tangents.iter().all(|tangents| tangents.len() == count));
        assert!(part.colors.iter().all(|colors| colors.len() == count));
        assert!(part.uvs.iter().all(|uvs| uvs.len() == count));
    }
});
