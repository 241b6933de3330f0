//! Shaders as scene files and settings bring them in.

use std::f32::consts::PI;
use std::fs;

use alhazen::{Error, Scene, Settings};
use alhazen_tests::device;
use alhazen_tests::stage::assert_close;
use tempfile::TempDir;

use super::*;

const RENDER: &str = "[render]\nsize = '16x16'\nspp = 16\nfilter = 'box'\n";

fn folder(scene: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), format!("{RENDER}{scene}")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn load(folder: &TempDir, set: &[&str]) -> Result<Scene, Error> {
    let set = Some(set.iter().map(|text| text.parse().unwrap()).collect());
    let traversal = Some(alhazen_tests::traversal());
    Scene::load(
        folder.path().join("scene.toml"),
        Settings { set, traversal, ..Settings::default() },
    )
}

fn render(scene: Scene) -> alhazen::Picture {
    let mut picture = alhazen::Picture::new(&device(), scene).unwrap();
    picture.sample(|_| {}).unwrap();
    picture
}

fn two_shaders() -> TempDir {
    let scene = "
        set = ['paint.tint=0.5', 'gain=0.5']
        env = 'none'
        look_from = [0, 1, 0]
        look_at = [0, 0, 0]
        [[model]]
        shape = 'plane'
        material = { shader = 'paint.glsl', unlit = true }
        [[light]]
        type = 'point'
        shader = 'lamp.glsl'";
    let paint = "#include \"values.png\"
        void surface(State s, inout Surface m) { m.base_color = tint * gain * image_color(decal, vec2(0)).rgb; }";
    let values = "param color tint; param float gain = 1.0; param image decal;";
    let lamp =
        "param color tint; param int bars; void light(LightState s, inout vec3 i) { i = tint; }";
    folder(scene, &[("paint.glsl", paint), ("values.png", values), ("lamp.glsl", lamp)])
}

#[test]
fn set_overrides_the_scene_and_what_shaders_read_is_never_overwritten() {
    let folder = two_shaders();
    let decal = folder.path().join("decal.png");
    image::RgbImage::from_pixel(1, 1, image::Rgb([255, 255, 0])).save(&decal).unwrap();
    let set = ["paint.tint=1,0.5,1", &format!("decal={}", decal.display())];
    let mut picture = render(load(&folder, &set).unwrap());
    assert_close(picture.radiance().unwrap()[136], Vec3::new(0.5, 0.25, 0.0), 1e-4, "the middle");
    for input in [decal, folder.path().join("values.png")] {
        assert!(matches!(picture.save(input), Err(Error::OutputIsInput(_))));
    }
}

#[test]
fn a_wrong_assignment_says_what_would_be_right() {
    let folder = two_shaders();
    let mistakes = [
        ("tint=1", "several shaders have a parameter \"tint\"; write lamp.tint or paint.tint"),
        ("gian=1", "the scene has no parameter \"gian\"; did you mean gain?"),
        ("lamp.gain=1", "lamp has no parameter \"gain\"; there are: bars, tint"),
        ("pant.gain=1", "the scene has no shader \"pant\"; did you mean paint?"),
        ("bars=1.5", "takes a whole number"),
        ("lamp.tint=1,2", "takes three finite numbers"),
        ("gain=high", "gain takes a finite number"),
        ("gain=nan", "takes a finite number"),
        ("decal=missing.png", "cannot read missing.png"),
    ];
    for (assignment, expected) in mistakes {
        let error = load(&folder, &[assignment]).err().expect(assignment).to_string();
        assert!(error.contains(assignment) && error.contains(expected), "{error}");
    }
}

#[test]
fn an_area_light_shines_down_its_own_z_axis() {
    let scene = "
        env = 'none'
        max_bounces = 1
        look_from = [1, 0.5, 0]
        look_at = [1, 0, 0]
        fov = 0.01
        [[model]]
        shape = 'plane'
        scale = 2
        material = { base_color = 1, metallic = 0, specular = 0 }
        [[light]]
        type = 'area'
        position = [0, 2, 0]
        size = [0.04, 0.01]
        intensity = 1000
        shader = 'louvre.glsl'";
    let louvre =
        "void light(LightState s, inout vec3 i) { i *= vec3(s.direction.x, -s.direction.z, 1); }";
    let mut picture = render(load(&folder(scene, &[("louvre.glsl", louvre)]), &[]).unwrap());
    let (sine, cosine) = (0.2_f32.sqrt(), 0.8_f32.sqrt());
    let expected = Vec3::new(sine, cosine, 1.0) * 0.4 * cosine * cosine / 5.0 / PI;
    assert_close(picture.radiance().unwrap()[136], expected, 0.005, "the floor");
}

#[test]
fn the_default_camera_frames_what_is_displaced_and_state_is_saved_as_it_is() {
    let scene = "show = 'roughness'
        [[model]]
        shape = 'box'
        material = { shader = 'away.glsl', roughness = 0.2 }";
    let away = "void displace(inout Vertex v) { v.position += 20.0; }";
    let pixels = render(load(&folder(scene, &[("away.glsl", away)]), &[]).unwrap()).srgb().unwrap();
    assert_eq!((pixels[0], pixels[136]), ([0, 0, 0, 255], [51, 51, 51, 255]));
}
