//! `--shard` and `alhazen merge`.

use crate::Folder;

/// The lamp's scene under an imager of the user's, with an image, and one that reads other pixels.
const GRADED_SCENE: &str = "model = [{ file = 'lamp.gltf' }]
    imager = [{ shader = 'tint.glsl', params = { filter_image = 'tint.png' } }, { shader = 'bloom' }]";
const TINT: &str = "param image filter_image;
    void imager(inout Pixel p) { p.color = sqrt(p.color) * image_color(filter_image, p.uv).rgb; }";

#[test]
fn a_merge_is_the_image_of_one_machine_and_needs_no_scene() {
    let folder = Folder::new();
    folder.write("set/graded.toml", GRADED_SCENE.replace("lamp", "../lamp"));
    folder.write("set/tint.glsl", TINT);
    image::RgbImage::from_pixel(1, 1, [255, 200, 99].into())
        .save(folder.path("set/tint.png"))
        .unwrap();
    let passes =
        "albedo,normal,depth,position,uv,instance,material,samples,diffuse,specular,ambient";
    let common =
        format!("render set/graded.toml --size 24x16 --spp 11 --transparent --aov {passes}");
    folder.succeed(&format!("{common} -o one.exr -o one.png"));
    folder.succeed(&format!("{common} -o one-clean.exr -o one-clean.png --denoise --tonemap agx"));
    for shard in 0..3 {
        folder.succeed(&format!("{common} --shard {shard}/3 --output-dir parts"));
    }
    std::fs::remove_dir_all(folder.path("set")).unwrap();

    folder.succeed("merge parts -o merged.exr -o merged.png");
    folder.succeed("merge parts -o clean.png --denoise --tonemap agx");
    folder.assert_same_to_rounding("one.exr", "merged.exr");
    folder.assert_same_to_rounding("one.png", "merged.png");
    folder.assert_same_to_rounding("one-clean.png", "clean.png");
}

#[test]
fn shards_of_a_sequence_for_a_display_are_lit_and_exposed_as_on_one_machine() {
    let folder = Folder::new();
    let common = "render lamp.gltf --size 24x16 --spp 4 --frames 0..1 --fps 1";
    folder.succeed(&format!("{common} -o one#.png"));
    for shard in 0..2 {
        folder.succeed(&format!("{common} --shard {shard}/2 --for-display --output-dir parts"));
    }
    folder.succeed("merge parts");
    folder.assert_same_to_rounding("one0.png", "lamp.render.0000.png");
    folder.assert_same_to_rounding("one1.png", "lamp.render.0001.png");
    assert!(folder.fail("merge parts -o #.exr", 1).contains("--for-display"));
}

#[test]
fn a_merge_refuses_what_does_not_belong_and_names_what_is_missing() {
    let folder = Folder::new();
    for flags in [
        "--shard 0/3 -o 0.exr",
        "--shard 1/3 -o 1.exr",
        "--shard 2/3 -o 2.exr",
        "--shard 2/3 -o seed.exr --seed 1",
        "--shard 2/3 -o more.exr --spp 9",
        "--shard 1/2 -o half.exr",
        "-o plain.exr",
    ] {
        folder.succeed(&format!("render lamp.gltf --size 8x8 --spp 6 {flags}"));
    }
    let last = folder.read("2.exr");
    folder.write("copy.exr", &last);
    folder.write("cut.exr", &last[..last.len() - 9]);
    for (parts, message) in [
        ("1.exr", "missing: 0/3, 2/3"),
        ("0.exr 1.exr 2.exr copy.exr", "shard 2/3 is given twice"),
        ("0.exr 1.exr seed.exr", "seed.exr: it is a shard of another render"),
        ("0.exr 1.exr more.exr", "--spp is 9 there, and 6 here"),
        ("0.exr half.exr", "--shard is 1/2 there"),
        ("0.exr 1.exr plain.exr", "not a shard"),
        ("0.exr 1.exr cut.exr", "cut.exr: it is damaged"),
        ("0.exr 1.exr 2.exr -o 1.exr", "1.exr is a file that"),
    ] {
        let log = folder.fail(&format!("merge {parts} -o merged.exr"), 1);
        assert!(log.contains(message) && !folder.path("merged.exr").exists(), "{parts}: {log}");
    }
}
