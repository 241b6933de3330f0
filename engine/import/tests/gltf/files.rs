//! Files as they come: containers, names, images, and what must be refused.

use alhazen_import::{ImageError, decode_image, load_gltf};
use alhazen_scene::{Image, new_world};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use image::{DynamicImage, GrayImage, ImageFormat};
use serde_json::json;

use crate::fixture::{Fixture, Loaded, assert_error, encode, red_png};

#[test]
fn every_kind_of_png_is_its_rgb_twin() {
    let grey = DynamicImage::from(GrayImage::from_fn(16, 16, |x, y| [(16 * y + x) as u8].into()));
    let twin = decode_image(&encode(grey.to_rgb8(), ImageFormat::Png)).unwrap();
    assert_eq!(twin.texels[200], [200, 200, 200, 255]);
    let kinds: [DynamicImage; 5] = [
        grey.clone(),
        grey.to_luma_alpha8().into(),
        grey.to_luma16().into(),
        grey.to_rgb16().into(),
        grey.to_rgba16().into(),
    ];
    for kind in kinds {
        let color = kind.color();
        assert_eq!(
            decode_image(&encode(kind, ImageFormat::Png)).unwrap().texels,
            twin.texels,
            "{color:?}"
        );
    }
}

/// A PNG of one-bit palette indices, whose first entry is half transparent, with a gamma of 1.
fn palette_png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(&[10, 20, 30, 40, 50, 60]);
    encoder.set_trns(&[128]);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    let mut writer = encoder.write_header().unwrap();
    // One stored deflate block with one row, whatever the header says.
    writer
        .write_chunk(png::chunk::IDAT, &[0x78, 1, 1, 2, 0, 0xfd, 0xff, 0, 0x40, 0, 0x42, 0, 0x41])
        .unwrap();
    drop(writer);
    bytes
}

#[test]
fn a_palette_is_expanded_and_gamma_is_ignored() {
    assert_eq!(
        *decode_image(&palette_png(2, 1)).unwrap().texels,
        [[10, 20, 30, 128], [40, 50, 60, 255]]
    );
}

#[test]
fn an_image_larger_than_its_bytes_or_the_limit_is_not_allocated() {
    assert!(
        decode_image(&palette_png(9000, 9000)).unwrap_err().to_string().contains("cannot hold")
    );
    assert!(matches!(decode_image(&palette_png(60_000, 60_000)), Err(ImageError::TooLarge { .. })));
    let fixture = Fixture::textured("huge.png");
    fixture.write("huge.png", palette_png(60_000, 60_000));
    fixture.assert_refused(&["huge.png", "60000x60000", "limit"]);
}

#[test]
fn a_grey_jpeg_labelled_png_is_read() {
    let mut fixture = Fixture::textured("a.png");
    fixture.json["images"][0]["mimeType"] = "image/png".into();
    fixture.write("a.png", encode(GrayImage::from_pixel(8, 8, [128].into()), ImageFormat::Jpeg));
    assert_eq!(fixture.load().all::<Image>()[0].texels[9], [128, 128, 128, 255]);
}

#[test]
fn names_are_found_as_exporters_spell_them() {
    for (uri, file) in [
        (r"tex\a.png", "tex/a.png"),
        ("a%20b.png", "a b.png"),
        ("a%20b.png", "a%20b.png"),
        ("10%.png", "10%.png"),
        ("%FF.png", "%FF.png"),
        ("./tex/../é #1.png", "tex/../é #1.png"),
        ("a.png?v=2", "a.png"),
    ] {
        let fixture = Fixture::textured(uri);
        let file = fixture.write(file, red_png()).canonicalize().unwrap();
        let mut loaded = fixture.load();
        assert_eq!(loaded.all::<Image>().len(), 1, "{uri}: {:?}", loaded.model.warnings);
        assert!(loaded.model.files.contains(&file) && loaded.model.files.len() == 3);
    }
    let mut fixture = Fixture::triangle();
    fixture.json["buffers"][0]["uri"] = "10%.bin".into();
    fixture.write("10%.bin", &fixture.buffer);
    fixture.load().assert_reaches([1.0, 1.0, 0.0]);
}

#[test]
fn files_that_are_named_but_not_read_are_listed() {
    let mut fixture = Fixture::triangle();
    let uris = ["thick%20map.png", "CASE.png", "absent.png", "data:,"];
    fixture.json["images"] = uris.map(|uri| json!({ "uri": uri })).into_iter().collect();
    fixture.push("buffers", json!({ "uri": "spare.bin", "byteLength": 1 }));
    let unread = ["thick map.png", "case.png", "spare.bin"].map(|name| fixture.write(name, "?"));
    let model = fixture.load().model;
    assert!(unread.iter().all(|file| model.files.contains(&file.canonicalize().unwrap())));
    assert_eq!((model.files.len(), model.warnings.len()), (5, 0));
}

#[test]
fn containers_are_told_by_content() {
    let mut fixture = Fixture::triangle();
    let mut with_unknown_chunk = [&fixture.glb()[..], b"\x04\0\0\0XTRAdata"].concat();
    with_unknown_chunk[8] += 12;
    let data = BASE64_STANDARD_NO_PAD.encode([&fixture.buffer[..], &[0]].concat());
    fixture.json["buffers"][0]["uri"] =
        format!("data:application/gltf-buffer;base64,{data}").into();
    fixture.json["accessors"][0]["count"] = 3.0.into();
    fixture.json["scene"].take();
    fixture.json["cameras"] = json!(null);
    let text = fixture.json.to_string();
    for (name, bytes) in [
        ("MODEL.GLB", fixture.glb()),
        ("binary.gltf", with_unknown_chunk),
        ("text.glb", text.clone().into()),
        ("marked.gltf", format!("\u{feff}{text}").into()),
    ] {
        Loaded::open(&fixture.write(name, bytes)).unwrap().assert_reaches([1.0, 1.0, 0.0]);
    }
}

#[test]
fn a_file_that_is_not_gltf_2_is_named_for_what_it_is() {
    let fixture = Fixture::triangle();
    let glb = fixture.glb();
    let deep = format!(r#"{{"asset":{{}},"materials":{}}}"#, "[".repeat(100_000));
    for (bytes, cause) in [
        (&b"version https://git-lfs.github.com/spec/v1\n"[..], "git lfs pull"),
        (br#"{"asset":{"version":"1.0"},"meshes":{"a":{}}}"#, "glTF 1.0"),
        (b"glTF\x01\0\0\0\x0c\0\0\0", "glTF 1.0"),
        (br#"{"asset":{"version":"2.1","minVersion":"2.1"}}"#, "minVersion"),
        (br#"{"asset":{},"nodes":[{"mesh":"a"}]}"#, "nodes[0].mesh"),
        (br#"{"asset":{},"extensionsRequired":["ACME_fur"]}"#, "ACME_fur"),
        (br#"{"name":"package"}"#, "not glTF"),
        (b"\xff\xfe{\0}\0", "UTF-16"),
        (b"<html>", "not glTF"),
        (b"", "empty"),
        (&glb[..glb.len() - 5], "truncated"),
        (deep.as_bytes(), "recursion limit"),
    ] {
        assert_error(Loaded::open(&fixture.write("odd.glb", bytes)), &["odd.glb", cause]);
    }
}

#[test]
fn a_buffer_that_cannot_be_had_is_explained() {
    let mut fixture = Fixture::triangle();
    fixture.write("pointer.bin", "version https://git-lfs.github.com/spec/v1\n");
    fixture.write("short.bin", [0; 20]);
    for (uri, cause) in
        [("gone.bin", "not found"), ("pointer.bin", "Git LFS"), ("short.bin", "truncated")]
    {
        fixture.json["buffers"][0]["uri"] = uri.into();
        fixture.assert_refused(&["model.gltf", "\"Sail\"", "buffer 0", uri, cause]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_in_the_wrong_case_is_pointed_out() {
    let mut fixture = Fixture::textured("TEX/A.PNG");
    fixture.write("tex/a.png", red_png());
    let mut loaded = fixture.load();
    loaded.assert_one_warning(&["TEX/A.PNG", "tex/a.png", "case"]);
    assert_eq!(loaded.all::<Image>().len(), 1);
    fixture.json["buffers"][0]["uri"] = "data.BIN".into();
    fixture.assert_refused(&["data.BIN", "data.bin", "case"]);
}

#[test]
fn a_missing_or_damaged_image_is_left_out() {
    let mut fixture = Fixture::textured("a.png");
    fixture.json["materials"][0]["emissiveTexture"] = json!({ "index": 0 });
    fixture.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    fixture.load().assert_one_warning(&["a.png", "not found"]);
    fixture.write("a.png", &red_png()[..45]);
    let mut loaded = fixture.load();
    loaded.assert_one_warning(&["a.png", "damaged"]);
    let (_, material) = loaded.first();
    assert!(material.textures.is_empty() && material.emission() == glam::Vec3::ZERO);
}

#[test]
fn a_model_reads_only_regular_files_under_its_root() {
    let mut fixture = Fixture::textured("../a.png");
    let outside = fixture.write("../a.png", red_png());
    fixture.write("folder/a.png", red_png());
    let mut refused = vec![
        ("../a.png", "--asset-root"),
        (r"..\a.png", "--asset-root"),
        ("%2e%2e%2fa.png", "--asset-root"),
        (outside.to_str().unwrap(), "--asset-root"),
        ("https://example.invalid/a.png", "URL"),
        ("file:///a.png", "URL"),
        ("folder", "not a regular file"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, fixture.path("link.png")).unwrap();
        std::os::unix::net::UnixListener::bind(fixture.path("socket.png")).unwrap();
        refused.extend([("link.png", "--asset-root"), ("socket.png", "not a regular file")]);
    }
    for (uri, cause) in refused {
        fixture.json["images"][0]["uri"] = uri.into();
        fixture.assert_refused(&["image 0", cause]);
    }
    fixture.json["images"][0]["uri"] = "../a.png".into();
    fixture.options.asset_root = Some(fixture.path(".."));
    assert_eq!(fixture.load().all::<Image>().len(), 1);
}

#[test]
fn a_fault_found_late_leaves_the_world_as_it_was() {
    let mut fixture = Fixture::triangle();
    fixture.animate("/nodes/0/scale", "VEC3", &[1.0; 6]);
    fixture.json["animations"][0]["samplers"][0]["output"] = 99.into();
    fixture.assert_refused(&["animation 0, channel 0", "accessor 99 does not exist"]);
    let mut world = new_world();
    load_gltf(&mut world, &fixture.path("model.gltf"), &fixture.options).unwrap_err();
    assert_eq!(world.query::<&alhazen_scene::Name>().iter(&world).count(), 0);
    assert_eq!(world.query::<&alhazen_scene::ParentFromObject>().iter(&world).count(), 0);
}
