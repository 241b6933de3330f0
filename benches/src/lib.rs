//! Writes glTF files and images of any size, for the benchmarks.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bytemuck::Pod;
use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, vec3};
use image::RgbImage;
use serde_json::{Value, json};

const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const MESHOPT: &str = "KHR_meshopt_compression";

/// Rugged ground of about `triangles` triangles, with normals and UVs.
pub fn terrain(folder: &Path, triangles: u32) -> Result<PathBuf> {
    let mut document = Document::default();
    let primitive = document.ground(triangles);
    let content = json!({ "meshes": [{ "primitives": [primitive] }], "nodes": [{ "mesh": 0 }] });
    document.write(folder, content)
}

/// The same, with every buffer view compressed by meshopt.
pub fn packed_terrain(folder: &Path, triangles: u32) -> Result<PathBuf> {
    let mut document = Document { is_packed: true, ..Document::default() };
    let primitive = document.ground(triangles);
    let content = json!({
        "extensionsUsed": [MESHOPT], "extensionsRequired": [MESHOPT],
        "meshes": [{ "primitives": [primitive] }], "nodes": [{ "mesh": 0 }],
    });
    document.write(folder, content)
}

/// Ground on two joints, which folds over in a second.
pub fn folding_terrain(folder: &Path, triangles: u32) -> Result<PathBuf> {
    let mut document = Document::default();
    let mut primitive = document.ground(triangles);
    let vertices = document.accessors[0]["count"].as_u64().unwrap_or_default() as usize;
    let shares = (0..vertices).map(|index| index as f32 / vertices as f32);
    let weights: Vec<_> = shares.map(|share| [1.0 - share, share, 0.0, 0.0]).collect();
    let joints = vec![[0_u8, 1, 0, 0]; vertices];
    primitive["attributes"]["WEIGHTS_0"] = document.accessor(&weights, "VEC4", FLOAT).into();
    primitive["attributes"]["JOINTS_0"] = document.accessor(&joints, "VEC4", UNSIGNED_BYTE).into();
    let times = document.accessor(&[0.0_f32, 1.0], "SCALAR", FLOAT);
    let turns = document.accessor(&[Quat::IDENTITY, Quat::from_rotation_x(-1.5)], "VEC4", FLOAT);
    let content = json!({
        "meshes": [{ "primitives": [primitive] }],
        "nodes": [{ "mesh": 0, "skin": 0 }, {}, {}],
        "skins": [{ "joints": [1, 2] }],
        "animations": [{
            "samplers": [{ "input": times, "output": turns }],
            "channels": [{ "sampler": 0, "target": { "node": 2, "path": "rotation" } }],
        }],
    });
    document.write(folder, content)
}

/// Gradients under grain, which compress about as badly as a photograph.
pub fn grainy_image(width: u32, height: u32) -> RgbImage {
    let mut rng = Rng::with_seed(1);
    let grain =
        |x: u32, y: u32| [x / 8, y / 8, x ^ y].map(|value| value as u8 / 2 + rng.u8(..32)).into();
    RgbImage::from_fn(width, height, grain)
}

/// Scattered copies of a mesh of 200 triangles, a node each.
pub fn forest(folder: &Path, instances: u32) -> Result<PathBuf> {
    let mut document = Document::default();
    let primitive = document.ground(200);
    let (mut rng, reach) = (Rng::with_seed(1), (instances as f32).sqrt());
    let node = |_| {
        let mut point = || vec3(rng.f32(), rng.f32(), rng.f32());
        let translation = point() * vec3(reach, 1.0, reach);
        json!({ "mesh": 0, "translation": translation, "rotation": Quat::from_scaled_axis(point()) })
    };
    let nodes: Vec<_> = (0..instances).map(node).collect();
    document.write(folder, json!({ "meshes": [{ "primitives": [primitive] }], "nodes": nodes }))
}

/// A row of tiles, each with a square JPEG file of its own.
pub fn tiles(folder: &Path, textures: u32, side: u32) -> Result<PathBuf> {
    let original = folder.join("original.jpg");
    grainy_image(side, side).save(&original)?;
    for index in 0..textures {
        fs::copy(&original, folder.join(format!("{index}.jpg")))?;
    }
    let mut document = Document::default();
    let primitive = document.ground(2);
    let each = |entry: &dyn Fn(u32) -> Value| (0..textures).map(entry).collect::<Value>();
    let mesh = |index| {
        let mut primitive = primitive.clone();
        primitive["material"] = json!(index);
        json!({ "primitives": [primitive] })
    };
    let material =
        |index| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
    let content = json!({
        "images": each(&|index| json!({ "uri": format!("{index}.jpg") })),
        "textures": each(&|index| json!({ "source": index })),
        "materials": each(&material),
        "meshes": each(&mesh),
        "nodes": each(&|index| json!({ "mesh": index, "translation": [index % 16, 0, index / 16] })),
    });
    document.write(folder, content)
}

#[derive(Default)]
struct Document {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    is_packed: bool,
    /// Of all views, once they are unpacked.
    length: usize,
}

impl Document {
    fn accessor<T: Pod>(&mut self, values: &[T], kind: &str, component: u32) -> usize {
        let index = self.views.len();
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.length, "byteLength": size_of_val(values) });
        self.length += size_of_val(values);
        if self.is_packed {
            view["buffer"] = json!(1);
            view["extensions"][MESHOPT] = self.pack(values, component == UNSIGNED_INT);
        } else {
            self.binary.extend_from_slice(bytemuck::cast_slice(values));
        }
        self.views.push(view);
        self.accessors.push(
            json!({ "bufferView": index, "count": values.len(), "type": kind, "componentType": component }),
        );
        index
    }

    /// Stores the values compressed, and says where.
    fn pack<T: Pod>(&mut self, values: &[T], are_indices: bool) -> Value {
        let (mode, packed) = if are_indices {
            ("TRIANGLES", meshopt::encode_index_buffer(bytemuck::cast_slice(values), values.len()))
        } else {
            ("ATTRIBUTES", meshopt::encode_vertex_buffer(values))
        };
        let (offset, packed) = (self.binary.len(), packed.expect("meshopt sizes its own output"));
        self.binary.extend_from_slice(&packed);
        json!({
            "buffer": 0, "byteOffset": offset, "byteLength": packed.len(),
            "byteStride": size_of::<T>(), "count": values.len(), "mode": mode,
        })
    }

    /// A primitive over the unit square, with hills of many sizes and jittered vertices.
    fn ground(&mut self, triangles: u32) -> Value {
        let side = (triangles / 2).isqrt();
        let grid = |count: u32| (0..count * count).map(move |index| (index % count, index / count));
        let mut rng = Rng::with_seed(2);
        let jittered = |(x, y)| {
            (Vec2::new(x as f32, y as f32) + 0.4 * Vec2::new(rng.f32(), rng.f32())) / side as f32
        };
        let uvs: Vec<_> = grid(side + 1).map(jittered).collect();
        let hills = |uv: Vec2| {
            [7.0, 41.0, 230.0, 1300.0].map(|k: f32| (k * uv.x).sin() * (k * uv.y).cos() / k)
        };
        let positions: Vec<_> =
            uvs.iter().map(|&uv| vec3(uv.x, hills(uv).iter().sum(), uv.y)).collect();
        let quad =
            |(x, y)| [0, side + 1, side + 2, 0, side + 2, 1].map(|step| y * (side + 1) + x + step);
        let indices: Vec<u32> = grid(side).flat_map(quad).collect();
        json!({
            "attributes": {
                "POSITION": self.accessor(&positions, "VEC3", FLOAT),
                "NORMAL": self.accessor(&vec![Vec3::Y; uvs.len()], "VEC3", FLOAT),
                "TEXCOORD_0": self.accessor(&uvs, "VEC2", FLOAT),
            },
            "indices": self.accessor(&indices, "SCALAR", UNSIGNED_INT),
        })
    }

    /// Completes `content` to a document whose scene has all its nodes.
    fn write(self, folder: &Path, mut content: Value) -> Result<PathBuf> {
        let nodes = content["nodes"].as_array().map_or(0, Vec::len);
        content["asset"] = json!({ "version": "2.0" });
        content["scenes"] = json!([{ "nodes": Vec::from_iter(0..nodes) }]);
        let stored = json!({ "uri": "model.bin", "byteLength": self.binary.len() });
        let unpacked =
            json!({ "byteLength": self.length, "extensions": { MESHOPT: { "fallback": true } } });
        content["buffers"] =
            if self.is_packed { json!([stored, unpacked]) } else { json!([stored]) };
        content["bufferViews"] = self.views.into();
        content["accessors"] = self.accessors.into();
        let file = folder.join("model.gltf");
        fs::write(folder.join("model.bin"), self.binary)?;
        fs::write(&file, serde_json::to_vec(&content)?)?;
        Ok(file)
    }
}
