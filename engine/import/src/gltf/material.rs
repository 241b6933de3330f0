//! Materials with their extensions. The tables serve reading and `KHR_animation_pointer` alike.

use alhazen_scene::{AlphaMode, Field, Material, MaterialField, Texture, TextureSlot, Workflow};
use bevy_ecs::prelude::*;
use glam::{DVec4, Vec3};
use serde_json::Value;

use super::asset::Asset;
use super::fault::{Result, Within, find, label, malformed};
use super::fields::{Fields, as_index, field_at};
use super::placement::Placement;

/// The JSON pointer to a property of a `KHR_materials_*` extension.
macro_rules! khr {
    ($path:literal) => {
        concat!("/extensions/KHR_materials_", $path)
    };
}

const METALLIC_ROUGHNESS: &str = "/pbrMetallicRoughness";
const TRANSFORM: &str = "/extensions/KHR_texture_transform";

const FACTORS: &[(&str, MaterialField)] = {
    use MaterialField::*;
    &[
        ("/pbrMetallicRoughness/baseColorFactor", BaseColor),
        ("/pbrMetallicRoughness/metallicFactor", Metallic),
        ("/pbrMetallicRoughness/roughnessFactor", Roughness),
        ("/alphaCutoff", AlphaCutoff),
        ("/normalTexture/scale", NormalScale),
        ("/occlusionTexture/strength", OcclusionStrength),
        ("/emissiveFactor", Emissive),
        (khr!("emissive_strength/emissiveStrength"), EmissiveStrength),
        (khr!("ior/ior"), Ior),
        (khr!("specular/specularFactor"), Specular),
        (khr!("specular/specularColorFactor"), SpecularColor),
        (khr!("transmission/transmissionFactor"), Transmission),
        (khr!("volume/thicknessFactor"), Thickness),
        (khr!("volume/attenuationColor"), AttenuationColor),
        (khr!("volume/attenuationDistance"), AttenuationDistance),
        (khr!("dispersion/dispersion"), Dispersion),
        (khr!("diffuse_transmission/diffuseTransmissionFactor"), DiffuseTransmission),
        (khr!("diffuse_transmission/diffuseTransmissionColorFactor"), DiffuseTransmissionColor),
        (khr!("clearcoat/clearcoatFactor"), Clearcoat),
        (khr!("clearcoat/clearcoatRoughnessFactor"), ClearcoatRoughness),
        (khr!("clearcoat/clearcoatNormalTexture/scale"), ClearcoatNormalScale),
        (khr!("sheen/sheenColorFactor"), Sheen),
        (khr!("sheen/sheenRoughnessFactor"), SheenRoughness),
        (khr!("anisotropy/anisotropyStrength"), Anisotropy),
        (khr!("anisotropy/anisotropyRotation"), AnisotropyRotation),
        (khr!("iridescence/iridescenceFactor"), Iridescence),
        (khr!("iridescence/iridescenceIor"), IridescenceIor),
        (khr!("iridescence/iridescenceThicknessMinimum"), IridescenceThicknessMin),
        (khr!("iridescence/iridescenceThicknessMaximum"), IridescenceThicknessMax),
        (khr!("pbrSpecularGlossiness/diffuseFactor"), BaseColor),
        (khr!("pbrSpecularGlossiness/specularFactor"), GlossySpecular),
        (khr!("pbrSpecularGlossiness/glossinessFactor"), Glossiness),
    ]
};

const TEXTURES: &[(&str, TextureSlot)] = {
    use TextureSlot::*;
    &[
        ("/pbrMetallicRoughness/baseColorTexture", BaseColor),
        ("/pbrMetallicRoughness/metallicRoughnessTexture", MetallicRoughness),
        ("/normalTexture", Normal),
        ("/occlusionTexture", Occlusion),
        ("/emissiveTexture", Emissive),
        (khr!("specular/specularTexture"), Specular),
        (khr!("specular/specularColorTexture"), SpecularColor),
        (khr!("transmission/transmissionTexture"), Transmission),
        (khr!("diffuse_transmission/diffuseTransmissionTexture"), DiffuseTransmission),
        (khr!("diffuse_transmission/diffuseTransmissionColorTexture"), DiffuseTransmissionColor),
        (khr!("clearcoat/clearcoatTexture"), Clearcoat),
        (khr!("clearcoat/clearcoatRoughnessTexture"), ClearcoatRoughness),
        (khr!("clearcoat/clearcoatNormalTexture"), ClearcoatNormal),
        (khr!("sheen/sheenColorTexture"), SheenColor),
        (khr!("sheen/sheenRoughnessTexture"), SheenRoughness),
        (khr!("anisotropy/anisotropyTexture"), Anisotropy),
        (khr!("iridescence/iridescenceTexture"), Iridescence),
        (khr!("iridescence/iridescenceThicknessTexture"), IridescenceThickness),
        (khr!("pbrSpecularGlossiness/diffuseTexture"), BaseColor),
        (khr!("pbrSpecularGlossiness/specularGlossinessTexture"), SpecularGlossiness),
    ]
};

/// A material whose textures still lack their images and samplers.
pub struct MaterialSource {
    pub material: Material,
    /// The index of the glTF texture in each slot.
    pub textures: Vec<(TextureSlot, usize)>,
    /// The UV set that tangents are to follow, if the material needs any.
    pub tangent_set: Option<usize>,
}

/// The field that an animation's pointer names, below `/materials/N`.
pub fn animated_field(pointer: &str) -> Option<MaterialField> {
    let Some((texture, property)) = pointer.split_once(TRANSFORM) else {
        return field_at(FACTORS, pointer);
    };
    field_at(&transform_fields(field_at(TEXTURES, texture)?), property)
}

fn transform_fields(slot: TextureSlot) -> [(&'static str, MaterialField); 3] {
    [
        ("/offset", MaterialField::TextureOffset(slot)),
        ("/rotation", MaterialField::TextureRotation(slot)),
        ("/scale", MaterialField::TextureScale(slot)),
    ]
}

/// Every material of the file. Only those that something placed can wear get their textures.
pub fn read_used(asset: &Asset, placements: &[Placement]) -> Result<Vec<MaterialSource>> {
    let json = &asset.json;
    let mut placed = vec![false; json.meshes.len()];
    placements.iter().for_each(|placement| placed[placement.mesh] = true);
    let mut worn = vec![false; json.materials.len()];
    for (mesh, of_mesh) in json.meshes.iter().enumerate().filter(|&(mesh, _)| placed[mesh]) {
        for (index, primitive) in of_mesh.primitives.iter().enumerate() {
            for material in primitive.materials() {
                find("material", &worn, material).within(|| json.primitive_label(mesh, index))?;
                worn[material] = true;
            }
        }
    }
    let read_one = |(index, json): (usize, &Value)| {
        let label = label("material", index, json["name"].as_str());
        let mut fields = Fields::new(json);
        let source = read(asset, &mut fields, worn[index]).within(|| label.clone());
        fields.report(asset, &label);
        source
    };
    json.materials.iter().enumerate().map(read_one).collect()
}

fn read(asset: &Asset, fields: &mut Fields, with_textures: bool) -> Result<MaterialSource> {
    let mut material = read_modes(fields);
    let workflow = material.workflow;
    // Beside specular-glossiness, the core values are only a fallback for other viewers.
    let applies = |pointer: &str| match workflow {
        Workflow::SpecularGlossiness { .. } => !pointer.starts_with(METALLIC_ROUGHNESS),
        Workflow::MetallicRoughness => true,
        Workflow::Unlit => pointer.contains("/baseColor") || pointer == "/alphaCutoff",
    };
    for &(pointer, field) in FACTORS.iter().filter(|(pointer, _)| applies(pointer)) {
        match field {
            // `KHR_materials_ior` lets 0 stand for infinity.
            MaterialField::Ior if fields.get(pointer).and_then(Value::as_f64) == Some(0.0) => {
                field.replace(&mut material, DVec4::INFINITY);
            }
            MaterialField::AttenuationDistance if !fields.has_above(pointer, 0.0) => {}
            _ => fields.read(pointer, field, &mut material),
        }
    }

    let mut textures = Vec::new();
    for &(pointer, slot) in TEXTURES.iter().filter(|(pointer, _)| with_textures && applies(pointer))
    {
        let Some(info) = fields.get(pointer) else { continue };
        let Some(index) = fields.get(&format!("{pointer}/index")) else {
            fields.repaired(pointer, "absent");
            continue;
        };
        let texture = as_index(index).ok_or_else(|| malformed(format!("{index} is not an index")));
        let texture = texture.and_then(|i| find("texture", &asset.json.textures, i).map(|_| i));
        textures.push((slot, texture.within(|| pointer[1..].into())?));
        let uv_set = info.pointer(&format!("{TRANSFORM}/texCoord")).or(info.get("texCoord"));
        let uv_set = uv_set.and_then(as_index).unwrap_or(0).try_into().unwrap_or(u32::MAX);
        material.textures.insert(slot, Texture { uv_set, ..Texture::new(Entity::PLACEHOLDER) });
        for (property, field) in transform_fields(slot) {
            fields.read(&format!("{pointer}{TRANSFORM}{property}"), field, &mut material);
        }
    }

    let directed = [TextureSlot::Normal, TextureSlot::ClearcoatNormal, TextureSlot::Anisotropy];
    let mapped =
        directed.iter().find_map(|slot| Some(material.textures.get(slot)?.uv_set as usize));
    let tangent_set = mapped.or(fields.get(khr!("anisotropy")).map(|_| 0));
    Ok(MaterialSource { material, textures, tangent_set })
}

/// A default material with the choices that are not numbers.
fn read_modes(fields: &mut Fields) -> Material {
    let workflow = if fields.get(khr!("unlit")).is_some() {
        Workflow::Unlit
    } else if fields.get(khr!("pbrSpecularGlossiness")).is_some() {
        Workflow::SpecularGlossiness { specular: Vec3::ONE, glossiness: 1.0 }
    } else {
        Workflow::MetallicRoughness
    };
    let alpha_mode = match fields.get("/alphaMode").map(Value::as_str) {
        None | Some(Some("OPAQUE")) => AlphaMode::Opaque,
        Some(Some("MASK")) => AlphaMode::Mask { cutoff: 0.5 },
        Some(Some("BLEND")) => AlphaMode::Blend,
        Some(_) => {
            fields.repaired("/alphaMode", "OPAQUE");
            AlphaMode::Opaque
        }
    };
    let double_sided =
        fields.get("/doubleSided").is_some_and(|value| *value == true || *value == 1);
    Material { workflow, alpha_mode, double_sided, ..Material::default() }
}
