//! A folder to run `alhazen` in, and ways to look at what it writes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tempfile::TempDir;

/// A triangle that faces -Z and slides along X for a second, under a lamp as Blender exports one.
pub const LAMP_SCENE: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
    "extensionsUsed": ["KHR_lights_punctual"],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 50000}]}},
    "nodes": [{"mesh": 0},
              {"translation": [1, 2, -5], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"name": "Paint", "pbrMetallicRoughness":
                  {"baseColorFactor": [0.8, 0.2, 0.2, 1], "metallicFactor": 0}}],
    "animations": [{"name": "Slide", "samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 68}],
    "buffers": [{"uri": "data.bin", "byteLength": 68}]
}"#;
pub const LAMP_DATA: [f32; 17] =
    [-1., 0., 0., 0., 2., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0.];

/// A working folder that holds `lamp.gltf`.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("lamp.gltf"), LAMP_SCENE).unwrap();
        fs::write(folder.path("data.bin"), LAMP_DATA.map(f32::to_le_bytes).as_flattened()).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_alhazen"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    pub fn without_driver(&self, line: &str) -> Output {
        let absent = self.path("no-driver.json");
        self.command(line)
            .env("VK_ICD_FILENAMES", &absent)
            .env("VK_DRIVER_FILES", absent)
            .output()
            .unwrap()
    }

    /// Returns standard error.
    pub fn succeed(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {log}");
        log
    }

    /// Expects this exit status, and returns standard error.
    pub fn fail(&self, line: &str, status: i32) -> String {
        let output = self.command(line).output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {log}");
        log
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Starts a render, and returns once it has written the file `awaited` anew.
    pub fn start(&self, line: &str, awaited: &str) -> Running {
        let contents = || fs::read(self.path(awaited)).ok();
        let before = contents();
        let mut command = self.command(line);
        let mut child =
            Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
        wait_until(line, || {
            assert!(child.0.try_wait().unwrap().is_none(), "{line}: {}", child.log());
            contents() != before
        });
        child
    }

    pub fn png(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// An EXR's channels by name.
    pub fn exr(&self, name: &str) -> BTreeMap<String, Vec<f32>> {
        let image = exr::prelude::read_first_flat_layer_from_file(self.path(name)).unwrap();
        let channels = image.layer_data.channel_data.list.into_iter();
        channels.map(|it| (it.name.to_string(), it.sample_data.values_as_f32().collect())).collect()
    }

    /// Two images that differ only by the order in which their samples were added.
    pub fn assert_same_to_rounding(&self, first: &str, second: &str) {
        if first.ends_with(".png") {
            let (a, b) = (self.png(first), self.png(second));
            let most = a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max();
            return assert!(most <= Some(1), "{first} and {second} differ by {most:?}");
        }
        let (a, b) = (self.exr(first), self.exr(second));
        assert!(a.keys().eq(b.keys()), "{:?} and {:?}", a.keys(), b.keys());
        for (name, values) in &a {
            for (pixel, (a, b)) in values.iter().zip(&b[name]).enumerate() {
                assert!((a - b).abs() <= 1e-4 * (1.0 + a.abs()), "{name} of {pixel}: {a}, {b}");
            }
        }
    }
}

/// A process, which is killed as by `kill -9` when this is dropped.
pub struct Running(pub Child);

impl Running {
    /// Sends a signal, and returns the exit status and standard error.
    pub fn end_by(mut self, signal: &str) -> (Option<i32>, String) {
        let kill = format!("kill -s {signal} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let log = self.log();
        (self.0.wait().unwrap().code(), log)
    }

    fn log(&mut self) -> String {
        io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// The limit only turns a hang into a failure.
pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(600), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}
