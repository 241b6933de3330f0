//! A folder with a small model, a shader, an image and an environment in it.

use std::fs;
use std::path::PathBuf;

use alhazen::{Picture, Scene, Settings, Size};
use alhazen_tests::device;
use glam::Vec3;
use tempfile::TempDir;

/// Triangles: two called `Wheel` under a body that slides, and one with no name. Two materials are
/// called `Paint`, and a variant swaps them. A lamp and a camera stand before them.
const CAR: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 3, 4, 5]}],
    "extensions": {
        "KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 9, "range": 30, "spot": {}}]},
        "KHR_materials_variants": {"variants": [{"name": "Racing"}]}},
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
    "nodes": [
        {"name": "Body", "children": [1, 2], "scale": [-1, 1, -1], "rotation": [0, 1, 0, 0]},
        {"name": "Wheel", "mesh": 0, "translation": [-1, 0, 0]},
        {"name": "Wheel", "mesh": 1, "translation": [1, 0, 0]},
        {"mesh": 1, "matrix": [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1]},
        {"name": "Lamp", "translation": [0, 0, 3], "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "Eye", "translation": [0, 0, 6], "camera": 0}],
    "meshes": [
        {"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "extensions":
            {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]},
        {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}],
    "materials": [
        {"name": "Paint", "doubleSided": true, "pbrMetallicRoughness": {"metallicFactor": 0}},
        {"name": "Paint", "doubleSided": true,
         "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 1, 1]}}}],
    "animations": [{"name": "Slide", "samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 68}],
    "buffers": [{"uri": "car.bin", "byteLength": 68}]
}"#;
const CAR_DATA: [f32; 17] = [-1., 0., 0., 1., 0., 0., 0., 2., 0., 0., 1., 0., 0., 0., 1., 0., 0.];

pub const TINT: &str = "\
param color tint = color(0.5); // Its colour
param float gain = 1.0;        // [0, 2] Multiplies it
param image mask;
void surface(State s, inout Surface m) { m.base_color = gain * tint; }
";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("car.gltf", CAR);
        folder.write("car.bin", bytemuck::bytes_of(&CAR_DATA));
        folder.write("tint.glsl", TINT);
        image::RgbImage::new(2, 2).save(folder.path("mask.png")).unwrap();
        let sky = image::Rgb32FImage::from_fn(4, 2, |x, y| [x as f32, y as f32, 0.5].into());
        sky.save(folder.path("sky.hdr")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, contents).unwrap();
        file
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

pub fn thumbnail() -> Settings {
    Settings { size: Some(Size::new(32, 24)), spp: Some(2), ..Settings::default() }
}

pub fn render(scene: Scene) -> Vec<Vec3> {
    let mut picture = Picture::new(&device(), scene).unwrap();
    picture.sample(|_| {}).unwrap();
    picture.radiance().unwrap()
}
