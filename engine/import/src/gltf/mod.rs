//! glTF 2.0 and its extensions.
//!
//! Only what the chosen scene uses is read, and each index and range is checked where it is
//! followed. What is broken is a [`GltfFault`]; what other viewers forgive is repaired, with a warning.

mod accessor;
mod animation;
mod asset;
mod camera;
mod container;
mod draco;
mod extensions;
mod fault;
mod fields;
mod files;
mod geometry;
mod hierarchy;
mod light;
mod limits;
mod material;
mod meshopt;
mod model;
mod nodes;
mod particles;
mod placement;
mod primitive;
mod schema;
mod sheets;
mod spawner;
mod texture;
mod topology;
mod wardrobe;

use std::path::{Path, PathBuf};

use alhazen_scene::select_variant;
use bevy_ecs::prelude::*;
pub use fault::GltfFault;
pub use model::Model;

use self::asset::Asset;
use self::fault::{Result, choose};
use self::hierarchy::Hierarchy;
use self::spawner::Spawner;
use self::wardrobe::Wardrobe;
use crate::ImportError;

/// What to take from a glTF file, and where it may read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GltfOptions {
    /// The file may read regular files in and below this folder. Default: its own.
    pub asset_root: Option<PathBuf>,
    /// The name or index of a scene. Default: the file's choice, else its first.
    pub scene: Option<String>,
    /// The name or index of a material variant.
    pub variant: Option<String>,
}

/// Adds one scene of a glTF file, text or binary, to `world`. On an error, nothing is added.
pub fn load_gltf(
    world: &mut World,
    path: &Path,
    options: &GltfOptions,
) -> Result<Model, ImportError> {
    let in_file = |fault| ImportError::Gltf { file: path.to_owned(), fault };
    let asset = Asset::open(path, options.asset_root.as_deref()).map_err(in_file)?;
    let mut spawner = Spawner::new(world);
    let model = import(&mut spawner, &asset, options).inspect_err(|_| spawner.undo());
    let model = model.map_err(in_file)?;
    for warning in &model.warnings {
        tracing::warn!("{}: {warning}", path.display());
    }
    Ok(model)
}

fn import(spawner: &mut Spawner, asset: &Asset, options: &GltfOptions) -> Result<Model> {
    extensions::check(asset)?;
    let scenes = asset.json.scene_names();
    let variants = asset.json.variant_names();
    let scene = options.scene.as_deref().map(|name| choose("scene", name, &scenes)).transpose()?;
    let variant = options.variant.as_deref().map(|name| choose("variant", name, &variants));
    let variant = variant.transpose()?.map(|index| variants[index].as_str());

    let hierarchy = Hierarchy::new(asset, scene)?;
    let placements = placement::read_all(asset, &hierarchy)?;
    let mut materials = material::read_used(asset, &placements)?;
    let (textures, geometry) = rayon::join(
        || texture::decode_used(asset, &materials),
        || geometry::decode_used(asset, &hierarchy, &placements, &materials),
    );
    let (textures, geometry) = (textures?, geometry?);
    sheets::thin_out(asset, &hierarchy, &placements, &geometry, &mut materials);

    let mut wardrobe = Wardrobe::spawn(spawner, asset, materials, textures);
    let mut nodes = nodes::spawn(spawner, asset, &hierarchy)?;
    placement::spawn_all(spawner, asset, placements, &geometry, &mut wardrobe, &mut nodes)?;
    let animations = animation::spawn_all(spawner, asset, &nodes, &wardrobe)?;
    if variant.is_some() {
        select_variant(spawner.world, nodes.root, variant);
    }
    let files = asset.named_files();
    Ok(Model {
        root: nodes.root,
        cameras: nodes.cameras.into_values().flatten().collect(),
        materials: wardrobe.entities(),
        animations,
        variants,
        scenes,
        extensions: extensions::used(&asset.json),
        sources: files.iter().filter(|file| asset.files.may_read(file)).cloned().collect(),
        files,
        warnings: asset.warnings(),
    })
}
