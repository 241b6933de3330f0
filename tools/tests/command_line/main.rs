//! The `alhazen` command, run as a user runs it.

mod batches;
mod checkpoints;
mod denoising;
mod folder;
mod sequences;
mod shards;
#[cfg(target_os = "linux")]
mod slurm;
#[cfg(unix)]
mod submit;

use std::fs;

use serde_json::Value;

use self::folder::{Folder, LAMP_DATA, LAMP_SCENE};

#[test]
fn a_bright_lamp_is_metered_and_the_backdrop_and_the_exr_are_not() {
    let folder = Folder::new();
    let outputs = "-o a.png -o a.jpg -o a.exr --report a.json --profile";
    let log = folder.succeed(&format!("render lamp.gltf --size 48x32 --spp 4 {outputs}"));
    assert!(log.contains("Metered an exposure of -"), "{log}");
    let png = image::open(folder.path("a.png")).unwrap().into_rgb8();
    let ([red, green, _], [grey, ..]) = (png[(24, 20)].0, png[(0, 0)].0);
    assert!(red > 200 && green < 170, "the model is {red}, {green}");
    assert!((80..180).contains(&grey), "the backdrop is {grey}");
    assert_eq!(image::image_dimensions(folder.path("a.jpg")).unwrap(), (48, 32));
    let exr = alhazen_import::load_environment_map(&folder.path("a.exr")).unwrap();
    assert!(exr.texels[20 * 48 + 24].x > 100.0);

    let report: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!(report["spp"], 4);
    assert!(report["device"].is_string() && report["kernels"][0]["seconds"].is_f64(), "{report}");
    for clock in ["seconds", "cpu_seconds"] {
        let [load, render, total] =
            ["load", "render", "total"].map(|phase| report[clock][phase].as_f64().unwrap());
        assert!(load + render <= total, "{report}");
    }
}

/// The lamp's triangle, and left of it a ball that the lamp reaches only from behind.
const BACKLIT_SCENE: &str = "camera = { look_from = [0, 1, -12], look_at = [0, 1, 0], fov = 12 }
    model = [{ file = 'lamp.gltf' }, { shape = 'sphere', translation = [0.4, 1, -9], scale = 0.1 }]";

#[test]
fn the_studio_fills_the_shadows_of_a_metered_picture_and_never_an_exr() {
    let folder = Folder::new();
    fs::write(folder.path("set.toml"), BACKLIT_SCENE).unwrap();
    let common = "render set.toml --size 48x32 --spp 4";
    let log = folder.succeed(&format!("{common} -o filled.png"));
    assert!(log.contains("Metered an exposure of -") && log.contains("at 4 spp"), "{log}");
    folder.succeed(&format!("{common} -o plain.png -o both.exr"));
    folder.succeed(&format!("{common} -o alone.exr"));
    assert!(folder.exr("both.exr") == folder.exr("alone.exr"));

    let (lit, shadow, backdrop) = ((24, 20), (3, 16), (47, 0));
    let red = |name, at| image::open(folder.path(name)).unwrap().into_rgb8()[at].0[0];
    let [filled, plain] =
        ["filled.png", "plain.png"].map(|name| [lit, shadow, backdrop].map(|at| red(name, at)));
    assert!(plain[1] < 20 && filled[1] > 60, "{plain:?} became {filled:?}");
    assert!((filled[1] + 50..255).contains(&filled[0]), "{filled:?}");
    assert!(filled[2].abs_diff(plain[2]) <= 1, "{plain:?} became {filled:?}");
}

#[test]
fn radiance_is_that_under_the_unchanged_studio() {
    let folder = Folder::new();
    let device = alhazen::Device::open(&Default::default()).unwrap();
    let [filled, plain] = [true, false].map(|display_only| {
        let size = Some(alhazen::Size([16, 16].into()));
        let settings = alhazen::Settings { size, spp: Some(1), ..Default::default() };
        let scene = alhazen::Scene::load(folder.path("lamp.gltf"), settings).unwrap();
        let mut picture = alhazen::Picture::new(&device, scene).unwrap();
        picture.meter_ahead(display_only).unwrap();
        picture.sample(|_| {}).unwrap();
        (picture.renderer().film().radiance().unwrap(), picture.radiance().unwrap())
    });
    assert!(filled.0 != plain.0 && filled.1 == plain.1);
}

#[test]
fn a_sequence_is_exposed_for_its_brightest_frame() {
    let folder = Folder::new();
    let mut scene: Value = serde_json::from_str(LAMP_SCENE).unwrap();
    let pointer = "/extensions/KHR_lights_punctual/lights/0/intensity";
    scene["animations"][0]["channels"][0]["target"] = serde_json::json!(
        {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    scene["accessors"][2]["type"] = "SCALAR".into();
    fs::write(folder.path("fade.gltf"), scene.to_string()).unwrap();
    let mut data = LAMP_DATA;
    data[12] = 50000.0;
    fs::write(folder.path("data.bin"), data.map(f32::to_le_bytes).as_flattened()).unwrap();

    for (flags, at_first) in [("", 60..160), (" -o f#.exr", 0..20)] {
        let common = "render fade.gltf --size 48x32 --spp 4 --frames 0..1 --fps 1 -o f#.png";
        folder.succeed(&format!("{common}{flags}"));
        let model = |name| image::open(folder.path(name)).unwrap().into_rgb8()[(24, 20)].0;
        let ([first, ..], [red, green, _]) = (model("f0.png"), model("f1.png"));
        assert!(at_first.contains(&first) && red > 200 && green < 170, "{first}; {red}, {green}");
    }
}

#[test]
fn a_black_picture_gets_one_warning() {
    let folder = Folder::new();
    let room = "camera = { look_from = [0, 0, 0], look_at = [0, 0, -1] }
        model = [{ shape = 'box', scale = 4, material = { double_sided = true } }]";
    fs::write(folder.path("room.toml"), room).unwrap();
    let common = "render room.toml --size 16x16 --spp 2 -o a.png -o a.jpg";
    let warnings = |line: &str| folder.succeed(line).matches("next to no light").count();
    assert_eq!(warnings(common), 1);
    assert_eq!(warnings(&format!("{common} --look-from=0,0,20")), 0);
}

#[test]
fn a_frame_is_the_picture_of_its_time() {
    let folder = Folder::new();
    let common =
        "render lamp.gltf --size 16x16 --spp 2 --look-from -1,1,-5 --look-at=0,1,0 --exposure -9";
    folder.succeed(&format!("{common} --frames 0..1 --fps 2"));
    folder.succeed(&format!("{common} --animation Slide --time 0.5"));
    let pixels = |name| image::open(folder.path(name)).unwrap().into_bytes();
    let difference =
        |a, b| pixels(a).iter().zip(pixels(b)).map(|(a, b)| a.abs_diff(b)).max().unwrap();
    assert!(difference("lamp.render.0001.png", "lamp.render.png") <= 1);
    assert!(difference("lamp.render.0000.png", "lamp.render.png") > 50);
}

#[test]
fn flags_override_a_scene_file_and_a_clean_picture_stops_early() {
    let folder = Folder::new();
    let scene = "[render]\nsize = '32x8'\ntonemap = 'linear'\n[environment]\nsource = 1
                 [[model]]\nfile = 'lamp.gltf'\nmaterial = { unlit = true }";
    fs::write(folder.path("room.toml"), scene).unwrap();
    let log = folder.succeed("render room.toml --env 0.5,0,1");
    assert!(log.contains("Rendered 32x8") && log.contains("until clean"), "{log}");
    let png = image::open(folder.path("room.render.png")).unwrap().into_rgb8();
    assert_eq!(png[(0, 0)].0, [188, 0, 255]);
}

#[test]
fn an_exr_has_its_passes_and_is_denoised_only_when_asked() {
    let folder = Folder::new();
    let common = "render lamp.gltf --size 48x32 --aov albedo,normal,depth,alpha";
    folder.succeed(&format!("{common} --spp 32 -o plain.exr -o plain.png"));
    folder.succeed(&format!("{common} --spp 32 --denoise -o clean.exr -o clean.png"));
    folder.succeed(&format!("{common} --noise-target 1 -o default.exr -o default.png"));
    let [default, plain, clean] =
        ["default.exr", "plain.exr", "clean.exr"].map(|it| folder.exr(it));
    assert!(default == plain && default != clean);
    let [default, plain, clean] =
        ["default.png", "plain.png", "clean.png"].map(|it| folder.png(it));
    assert!(default == clean && default != plain);

    let image = exr::prelude::read_first_flat_layer_from_file(folder.path("clean.exr")).unwrap();
    let channels = &image.layer_data.channel_data.list;
    assert_eq!(channels.len(), 11);
    let at = |name: &str, pixel| {
        let channel = channels.iter().find(|channel| channel.name == *name).expect(name);
        channel.sample_data.value_by_flat_index(pixel).to_f32()
    };
    let (model, backdrop) = (20 * 48 + 24, 0);
    for (name, value) in
        [("albedo.R", 0.8), ("albedo.B", 0.2), ("normal.Z", -1.0), ("alpha.A", 1.0)]
    {
        assert!((at(name, model) - value).abs() < 1e-4, "{name} is {}", at(name, model));
        assert_eq!(at(name, backdrop), 0.0, "{name}");
    }
    assert!(at("depth.Z", model) > 1.0 && at("depth.Z", backdrop) == 0.0);
}

#[test]
fn info_needs_no_driver() {
    let folder = Folder::new();
    let output = folder.without_driver("info lamp.gltf --json --time 1");
    let lamp: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(lamp["animations"][0]["name"], "Slide");
    assert_eq!(lamp["materials"][0], "Paint");
    assert_eq!(lamp["bounds"]["max"][0], 2.0);
    for scene in alhazen::BUILTIN_SCENES {
        let output = folder.without_driver(&format!("info {}", scene.name));
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn devices_marks_the_default() {
    let output = Folder::new().command("devices").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).matches("(default)").count(), 1);
}

/// With no driver, so each fault is found before the render would start.
#[test]
fn faults_have_a_status_and_a_message_and_write_nothing() {
    let folder = Folder::new();
    fs::write(folder.path("sky.exr"), "an environment").unwrap();
    for (flags, status, message) in [
        ("lamp.gltf --size 0x10", 2, "--size is 0x10"),
        ("lamp.gltf --look-at=0,nan,0", 2, "--look-at is"),
        ("lamp.gltf -o a.bmp", 2, ".png, .jpg or .exr"),
        ("lamp.gltf --frames 1..2 -o a.png", 2, "####"),
        ("lamp.gltf cornell -o a.png", 2, "{name}"),
        ("lamp.gltf --shard 0/2", 2, "--spp is needed"),
        ("lamp.gltf --shard 0/4 --spp 3", 2, "at least one for each"),
        ("lamp.gltf --shard 0/2 --spp 8 --time-limit 1", 2, "--time-limit cannot"),
        ("lamp.gltf --shard 0/2 --spp 8 --noise-target 1", 2, "--noise-target cannot"),
        ("lamp.gltf --shard 0/2 --spp 8 -o a.png", 2, "a shard is an .exr"),
        ("lamp.gltf --shard 2/2 --spp 8", 2, "I/N"),
        ("lamp.gltf --checkpoint data.bin", 1, "the scene reads"),
        ("lamp.gltf --checkpoint sky.exr", 1, "not a checkpoint"),
        ("absent.glb", 1, "absent.glb is neither a file nor"),
        ("lamp.gltf --animation Run", 1, "0 = \"Slide\""),
        ("lamp.gltf -o absent/a.png", 1, "cannot write absent/a.png"),
        ("lamp.gltf --frames 7..8 -o absent/####_take#2.png", 1, "absent/0007_take#2.png"),
        ("lamp.gltf --frames 7..8 -o ###/é#_##_##.png", 1, "###/é#_##_07.png"),
        ("lamp.gltf --report new/", 1, "new/: it names a folder"),
        ("lamp.gltf --report new/.", 1, "it names a folder"),
        ("lamp.gltf --frames 0..1 -o a#.png/", 1, "a0.png/: it names a folder"),
        ("lamp.gltf --report data.bin", 1, "the scene reads"),
        ("lamp.gltf --env sky.exr -o ./sky.exr", 1, "the scene reads"),
        ("lamp.gltf -o a.png --report ./a.png", 1, "written twice"),
        ("lamp.gltf", 1, "Vulkan"),
    ] {
        let output = folder.without_driver(&format!("render {flags}"));
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && log.contains(message),
            "{flags}: {output:?}"
        );
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 3);
    assert_eq!(folder.read("sky.exr"), b"an environment");
}

#[test]
fn shaders_are_listed_shown_and_checked_without_a_driver() {
    let folder = Folder::new();
    fs::write(folder.path("bad.glsl"), "// A slip\nfloat opacity(State s) { return oops; }\n")
        .unwrap();
    let output_of = |line| String::from_utf8(folder.without_driver(line).stdout).unwrap();
    assert!(output_of("shader list").contains("marble"));
    fs::write(folder.path("mine.glsl"), output_of("shader show marble")).unwrap();
    assert!(output_of("shader check mine.glsl").contains("scale"));

    let failed = folder.without_driver("shader check bad.glsl");
    assert_eq!(failed.status.code(), Some(1));
    assert!(String::from_utf8(failed.stderr).unwrap().starts_with("bad.glsl:2: error: "));
}

#[test]
fn a_blinding_shader_is_metered_and_finds_its_image_beside_the_scene_file() {
    let folder = Folder::new();
    fs::create_dir(folder.path("set")).unwrap();
    let shader = "param image slide;
        void surface(State s, inout Surface m) { m.emission = 1024.0 * image_color(slide, s.uv[0]).rgb; }";
    let scene = r#"render = { set = ["slide=white.png"] }
        model = [{ shape = "sphere", material = { shader = "glow.glsl" } }]"#;
    fs::write(folder.path("set/glow.glsl"), shader).unwrap();
    fs::write(folder.path("set/scene.toml"), scene).unwrap();
    image::RgbImage::from_pixel(1, 1, [255; 3].into()).save(folder.path("set/white.png")).unwrap();
    let log = folder.succeed("render set/scene.toml --size 32x32 --spp 2");
    assert!(log.contains("Metered an exposure of -10."), "{log}");
}

#[test]
fn a_dim_interior_is_brought_up_and_a_dark_model_is_not() {
    let folder = Folder::new();
    let scene = r#"model = [
        { shape = "plane", scale = 9, material = { base_color = 0.5, specular = 0 } },
        { shape = "plane", scale = 3, translation = [0, 1, 0], material = { base_color = 0.5, specular = 0 } }]"#;
    fs::write(folder.path("roof.toml"), scene).unwrap();
    let view = "--look-from=0,0.9,0.1 --look-at=0,0,0 --size 32x32 --spp 256";
    assert!(folder.succeed(&format!("render roof.toml {view}")).contains("exposure of +"));

    let ball = r#"model = [{ shape = "sphere", material = { base_color = 0.02, specular = 0 } }]"#;
    fs::write(folder.path("ball.toml"), ball).unwrap();
    assert!(!folder.succeed("render ball.toml --size 48x32 --spp 4").contains("exposure"));
}
