//! Small glTF files written from code, and ways to look at what they become.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use alhazen_import::{GltfOptions, ImportError, Model, load_gltf};
use alhazen_scene::{
    Bounds, Material, Mesh, MeshInstance, MeshPart, Playback, Shown, WorldFromObject, new_world,
    update, world_bounds,
};
use bevy_ecs::prelude::*;
use glam::DVec3;
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

/// A document and its one buffer, in a folder of their own.
pub struct Fixture {
    pub json: Value,
    pub buffer: Vec<u8>,
    pub options: GltfOptions,
    folder: TempDir,
}

impl Fixture {
    /// One node with the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0) of material 0, in accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "name": "Sail", "primitives": [{ "attributes": {}, "material": 0 }] }],
            "materials": [{ "name": "Cloth" }],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{ "uri": "data.bin" }],
        });
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("model")).unwrap();
        let mut fixture =
            Self { json, buffer: Vec::new(), options: GltfOptions::default(), folder };
        fixture.attribute("POSITION", "VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0.]);
        fixture
    }

    /// The triangle with a base colour texture from `uri`.
    pub fn textured(uri: &str) -> Self {
        let mut fixture = Self::triangle();
        fixture.attribute("TEXCOORD_0", "VEC2", &[0., 1., 1., 1., 0., 0.]);
        fixture.json["materials"][0]["pbrMetallicRoughness"] =
            json!({ "baseColorTexture": { "index": 0 } });
        fixture.json["textures"] = json!([{ "source": 0 }]);
        fixture.json["images"] = json!([{ "uri": uri }]);
        fixture
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, array: &str, item: Value) -> usize {
        if self.json[array].is_null() {
            self.json[array] = json!([]);
        }
        let items = self.json[array].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view<T: bytemuck::Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(data) });
        self.buffer.extend_from_slice(bytemuck::cast_slice(data));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, component: u32, kind: &str, data: &[T]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let (view, count) = (self.view(data), data.len() / width);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        )
    }

    pub fn floats(&mut self, kind: &str, data: &[f32]) -> usize {
        self.accessor(F32, kind, data)
    }

    pub fn attribute(&mut self, name: &str, kind: &str, data: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, data).into();
    }

    /// Adds an animation that takes `pointer` from the first half of `values` to the second in 1 s.
    pub fn animate(&mut self, pointer: &str, kind: &str, values: &[f32]) {
        let (input, output) = (self.floats("SCALAR", &[0.0, 1.0]), self.floats(kind, values));
        let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
        let channels = json!([{ "sampler": 0, "target": target }]);
        self.push(
            "animations",
            json!({ "samplers": [{ "input": input, "output": output }], "channels": channels }),
        );
    }

    /// Binds the triangle to a joint, node 2, under an armature of scale 0.01, node 1.
    pub fn rig(&mut self) {
        self.primitive()["attributes"]["JOINTS_0"] = self.accessor(U8, "VEC4", &[0_u8; 12]).into();
        self.attribute("WEIGHTS_0", "VEC4", &[1., 0., 0., 0.].repeat(3));
        let from_bind = glam::Mat4::from_scale(glam::Vec3::splat(100.0)).to_cols_array();
        let from_bind = self.floats("MAT4", &from_bind);
        self.json["skins"] = json!([{ "joints": [2], "inverseBindMatrices": from_bind }]);
        self.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, { "scale": [0.01, 0.01, 0.01], "children": [0, 2] }, {}]);
        self.json["scenes"][0]["nodes"] = json!([1]);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let length = 28 + json.len() + self.buffer.len();
        let headers = [*b"glTF", word(2), word(length), word(json.len()), *b"JSON"];
        [headers.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    /// A path relative to the model's folder, whose parent is ours too.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("model").join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn try_load(&self) -> Result<Loaded, ImportError> {
        self.write("data.bin", &self.buffer);
        Loaded::new(&self.write("model.gltf", self.json.to_string()), &self.options)
    }

    pub fn load(&self) -> Loaded {
        self.try_load().unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &[&str]) {
        assert_error(self.try_load(), words);
    }
}

#[track_caller]
pub fn assert_error(result: Result<Loaded, ImportError>, words: &[&str]) {
    let Err(error) = result else { panic!("it loaded, instead of failing with {words:?}") };
    assert_mentions(&error.to_string(), words);
}

#[track_caller]
fn assert_mentions(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn red_png() -> Vec<u8> {
    encode(image::RgbImage::from_pixel(2, 2, [255, 0, 0].into()), ImageFormat::Png)
}

/// A world with one model, brought up to date.
pub struct Loaded {
    pub world: World,
    pub model: Model,
}

impl Loaded {
    pub fn new(path: &Path, options: &GltfOptions) -> Result<Self, ImportError> {
        let mut world = new_world();
        let model = load_gltf(&mut world, path, options)?;
        update(&mut world);
        Ok(Self { world, model })
    }

    pub fn open(path: &Path) -> Result<Self, ImportError> {
        Self::new(path, &GltfOptions::default())
    }

    pub fn seek(&mut self, time: f64) {
        self.world.resource_mut::<Playback>().time = Some(time);
        update(&mut self.world);
    }

    pub fn all<C: Component + Clone>(&mut self) -> Vec<C> {
        self.world.query::<&C>().iter(&self.world).cloned().collect()
    }

    /// The first part of the first instance, and what it wears.
    pub fn first(&mut self) -> (MeshPart, Material) {
        let instance = &self.all::<MeshInstance>()[0];
        let part = self.world.get::<Mesh>(instance.mesh).unwrap().parts[0].clone();
        (part, self.world.get::<Material>(instance.materials[0]).unwrap().clone())
    }

    pub fn bounds(&mut self) -> Bounds {
        world_bounds(&mut self.world).unwrap()
    }

    /// The triangles that are drawn, in world space.
    pub fn triangles(&mut self) -> Vec<[DVec3; 3]> {
        let mut triangles = Vec::new();
        let mut instances = self.world.query::<(&MeshInstance, &WorldFromObject, &Shown)>();
        for (instance, placement, _) in instances.iter(&self.world).filter(|(.., shown)| shown.0) {
            for part in &self.world.get::<Mesh>(instance.mesh).unwrap().parts {
                let place =
                    |i: u32| placement.0.transform_point3(part.positions[i as usize].into());
                triangles.extend(part.triangles.iter().map(|corners| corners.map(place)));
            }
        }
        triangles
    }

    #[track_caller]
    pub fn assert_reaches(&mut self, max: [f64; 3]) {
        let found = self.bounds().max;
        assert!(found.abs_diff_eq(max.into(), 1e-5), "the bounds reach {found}, not {max:?}");
    }

    #[track_caller]
    pub fn assert_one_warning(&self, words: &[&str]) {
        let [warning] = &self.model.warnings[..] else { panic!("{:?}", self.model.warnings) };
        assert_mentions(warning, words);
    }

    /// What the renderer relies on.
    pub fn assert_sound(&mut self) {
        for instance in self.all::<MeshInstance>() {
            let mesh = self.world.get::<Mesh>(instance.mesh).unwrap();
            assert_eq!(mesh.parts.len(), instance.materials.len());
        }
        for part in self.all::<Mesh>().iter().flat_map(|mesh| &mesh.parts) {
            let count = part.positions.len();
            assert!(part.triangles.as_flattened().iter().all(|&index| (index as usize) < count));
            assert!(part.uvs.iter().all(|set| set.len() == count));
            assert!(part.normals.iter().all(|normals| normals.len() == count));
            assert!(part.tangents.iter().chain(&part.colors).all(|values| values.len() == count));
        }
        for material in self.all::<Material>() {
            assert!(material.emission().is_finite() && (0.0..=1.0).contains(&material.roughness));
            for texture in material.textures.values() {
                let image = self.world.get::<alhazen_scene::Image>(texture.image).unwrap();
                assert_eq!(image.texels.len(), (image.width * image.height) as usize);
            }
        }
    }
}
