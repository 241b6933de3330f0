//! Which extensions a file may require.

use super::asset::Asset;
use super::fault::{GltfFault, Result};
use super::schema::Document;

const SUPPORTED: &[&str] = &[
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Metadata and hints, which change no picture.
const WITHOUT_EFFECT: &[&str] = &[
    "AGI_stk_metadata",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "FB_geometry_metadata",
    "GODOT_single_root",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// Refuses an unknown extension that is required, and warns of one that is only used.
pub fn check(asset: &Asset) -> Result<()> {
    let unknown = |names: &[String]| {
        let known = |name: &str| SUPPORTED.contains(&name) || WITHOUT_EFFECT.contains(&name);
        names.iter().filter(|name| !known(name)).cloned().collect::<Vec<_>>()
    };
    let required = unknown(&asset.json.extensions_required);
    if !required.is_empty() {
        return Err(GltfFault::UnsupportedExtension(required.join(" and ")));
    }
    for name in unknown(&asset.json.extensions_used) {
        asset.warn(format!("the extension {name} is not supported, and is ignored"));
    }
    Ok(())
}

/// All that the file declares, sorted.
pub fn used(json: &Document) -> Vec<String> {
    let mut names = [&json.extensions_used[..], &json.extensions_required[..]].concat();
    names.sort();
    names.dedup();
    names
}
