//! The JSON of a glTF file.
//!
//! The `gltf` crate's types are used where they hold all that we need. The others are declared
//! here, for f64 transforms and for extensions. Materials, lights and cameras stay untyped: their
//! numbers are found by the same JSON pointers that animations use.

use std::collections::BTreeMap;

use alhazen_scene::Pose;
use glam::{DAffine3, DMat4, DQuat, DVec3};
use gltf::json;
use serde::Deserialize;
use serde_json::Value;

use super::fault::label;

/// Accessors by the name of an attribute.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub asset: Option<Version>,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<json::Skin>,
    pub animations: Vec<Animation>,
    pub cameras: Vec<Value>,
    pub materials: Vec<Value>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<json::texture::Sampler>,
    pub images: Vec<json::Image>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    pub extensions: DocumentExtensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    /// A string, but some exporters write a number.
    pub version: Option<Value>,
    pub min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DocumentExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
    #[serde(rename = "CESIUM_RTC")]
    pub relative_to: Option<Center>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variants {
    pub variants: Vec<Variant>,
}

#[derive(Deserialize)]
pub struct Variant {
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub struct Center {
    pub center: DVec3,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub matrix: Option<Box<DMat4>>,
    pub translation: Option<DVec3>,
    pub rotation: Option<DQuat>,
    pub scale: Option<DVec3>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub camera: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<NodeLight>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub struct NodeLight {
    pub light: Option<usize>,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
    pub material: Option<usize>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Mappings,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: usize,
    /// Draco's own id of each attribute.
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mappings {
    pub mappings: Vec<Mapping>,
}

#[derive(Deserialize)]
pub struct Mapping {
    pub material: usize,
    pub variants: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Target {
    pub node: Option<usize>,
    pub path: String,
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    pub sampler: Option<usize>,
    pub source: Option<usize>,
    pub extensions: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: BufferViewExtensions,
}

#[derive(Default, Deserialize)]
pub struct BufferViewExtensions {
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
}

/// The name by which users choose an object: its own, else such as `scene 2`.
pub fn name_or_number(kind: &str, index: usize, name: Option<&str>) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| label(kind, index, None), str::to_owned)
}

impl Document {
    pub fn scene_names(&self) -> Vec<String> {
        let scenes = self.scenes.iter().enumerate();
        scenes.map(|(index, scene)| name_or_number("scene", index, scene.name.as_deref())).collect()
    }

    pub fn variant_names(&self) -> Vec<String> {
        let variants = self.extensions.variants.variants.iter().enumerate();
        variants.map(|(index, v)| name_or_number("variant", index, v.name.as_deref())).collect()
    }

    pub fn node_label(&self, index: usize) -> String {
        label("node", index, self.nodes[index].name.as_deref())
    }

    pub fn primitive_label(&self, mesh: usize, primitive: usize) -> String {
        format!("{}, primitive {primitive}", label("mesh", mesh, self.meshes[mesh].name.as_deref()))
    }
}

impl Node {
    /// A matrix that changes nothing gives way, since some exporters write both forms.
    fn effective_matrix(&self) -> Option<DAffine3> {
        self.matrix.as_deref().filter(|&m| *m != DMat4::IDENTITY).map(|&m| DAffine3::from_mat4(m))
    }

    pub fn transform(&self) -> DAffine3 {
        self.effective_matrix().unwrap_or_else(|| self.pose().into())
    }

    pub fn pose(&self) -> Pose {
        let (scale, rotation, translation) = match self.effective_matrix() {
            Some(matrix) => matrix.to_scale_rotation_translation(),
            None => (
                self.scale.unwrap_or(DVec3::ONE),
                self.rotation.unwrap_or_default(),
                self.translation.unwrap_or_default(),
            ),
        };
        Pose { translation, rotation, scale }
    }
}

impl Primitive {
    /// Its own material and those of its variants.
    pub fn materials(&self) -> impl Iterator<Item = usize> {
        let mappings = &self.extensions.variants.mappings;
        self.material.into_iter().chain(mappings.iter().map(|mapping| mapping.material))
    }
}
