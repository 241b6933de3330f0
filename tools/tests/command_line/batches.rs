//! Several scenes in one command.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, LAMP_SCENE};

#[test]
fn a_folder_gives_distinct_thumbnails_past_a_bad_file() {
    let folder = Folder::new();
    for model in ["a/chair.gltf", "b/Chair.gltf", "b/sofa#1.gltf", "b/sofa#1.GLB"] {
        folder.write(&format!("models/{model}"), LAMP_SCENE);
    }
    for place in ["a", "b"] {
        folder.write(&format!("models/{place}/data.bin"), folder.read("data.bin"));
    }
    folder.write("models/a/broken.glb", "no model");
    let command =
        "render models --size 8x8 --spp 1 --output-dir new/thumbs -o {name}.png --report r";
    let log = folder.fail(command, 1);
    assert!(log.contains("1 of the scenes failed: models/a/broken.glb"), "{log}");
    let files = fs::read_dir(folder.path("new/thumbs")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["a-chair.png", "b-Chair.png", "sofa#1.GLB.png", "sofa#1.gltf.png"]);

    folder.write("models/a/broken.glb", LAMP_SCENE);
    folder.succeed(command);
    let report: Value = serde_json::from_slice(&folder.read("r")).unwrap();
    assert_eq!(report["kept"], 4);
    assert_eq!(report["scenes"][0]["outputs"], json!(["new/thumbs/broken.png"]));
}

#[test]
fn no_image_replaces_what_a_later_scene_reads() {
    let folder = Folder::new();
    let mut textured: Value = serde_json::from_str(LAMP_SCENE).unwrap();
    textured["images"] = json!([{"uri": "lamp.png"}]);
    folder.write("textured.gltf", textured.to_string());
    image::RgbImage::new(1, 1).save(folder.path("lamp.png")).unwrap();
    let log = folder.fail("render lamp.gltf textured.gltf --size 8x8 --spp 1 -o {name}.png", 1);
    assert!(log.contains("lamp.png is a file that"), "{log}");
    assert_eq!([folder.png("lamp.png").width(), folder.png("textured.png").width()], [1, 8]);
}
