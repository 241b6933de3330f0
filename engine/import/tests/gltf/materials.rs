//! Materials, lights and cameras.

use alhazen_scene::{
    AlphaMode, Camera, Image, Light, LightKind, Material, Name, Projection, Sampler, Texture,
    TextureSlot, Workflow, Wrap, select_variant,
};
use glam::{Vec2, Vec3, Vec4};
use serde_json::json;

use crate::fixture::{Fixture, U8, red_png};

fn textured() -> Fixture {
    let fixture = Fixture::textured("a.png");
    fixture.write("a.png", red_png());
    fixture
}

#[test]
fn every_factor_and_texture_reaches_its_place() {
    let mut fixture = textured();
    // Two faces close the mesh, as a solid needs.
    fixture.primitive()["indices"] = fixture.accessor(U8, "SCALAR", &[0_u8, 1, 2, 0, 2, 1]).into();
    let t = json!({ "index": 0 });
    fixture.json["materials"][0] = json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0.1, 0.1, 0.1, 0.1], "metallicFactor": 0.11,
            "roughnessFactor": 0.12, "baseColorTexture": t, "metallicRoughnessTexture": t },
        "normalTexture": { "index": 0, "scale": -2 }, "occlusionTexture": { "index": 0, "strength": 0.13 },
        "emissiveTexture": t, "emissiveFactor": [0.14, 0.14, 0.14],
        "alphaMode": "MASK", "alphaCutoff": 0.15, "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 3 },
            "KHR_materials_ior": { "ior": 1.7 },
            "KHR_materials_dispersion": { "dispersion": 4 },
            "KHR_materials_specular": { "specularFactor": 0.16, "specularColorFactor": [5, 5, 5],
                "specularTexture": t, "specularColorTexture": t },
            "KHR_materials_transmission": { "transmissionFactor": 0.17, "transmissionTexture": t },
            "KHR_materials_volume": { "thicknessFactor": 6, "attenuationDistance": 7,
                "attenuationColor": [0.18, 0.18, 0.18] },
            "KHR_materials_diffuse_transmission": { "diffuseTransmissionFactor": 0.19,
                "diffuseTransmissionColorFactor": [0.2, 0.2, 0.2],
                "diffuseTransmissionTexture": t, "diffuseTransmissionColorTexture": t },
            "KHR_materials_clearcoat": { "clearcoatFactor": 0.21, "clearcoatRoughnessFactor": 0.22,
                "clearcoatTexture": t, "clearcoatRoughnessTexture": t,
                "clearcoatNormalTexture": { "index": 0, "scale": 8 } },
            "KHR_materials_sheen": { "sheenColorFactor": [0.23, 0.23, 0.23], "sheenRoughnessFactor": 0.24,
                "sheenColorTexture": t, "sheenRoughnessTexture": t },
            "KHR_materials_anisotropy": { "anisotropyStrength": 0.25, "anisotropyRotation": -9,
                "anisotropyTexture": t },
            "KHR_materials_iridescence": { "iridescenceFactor": 0.26, "iridescenceIor": 1.8,
                "iridescenceThicknessMinimum": 10, "iridescenceThicknessMaximum": 11,
                "iridescenceTexture": t, "iridescenceThicknessTexture": t },
        },
    });
    let mut loaded = fixture.load();
    let (_, material) = loaded.first();
    assert_eq!((material.textures.len(), loaded.all::<Image>().len()), (18, 1));
    let expected = Material {
        workflow: Workflow::MetallicRoughness,
        base_color: Vec4::splat(0.1),
        metallic: 0.11,
        roughness: 0.12,
        alpha_mode: AlphaMode::Mask { cutoff: 0.15 },
        double_sided: true,
        normal_scale: -2.0,
        occlusion_strength: 0.13,
        emissive: Vec3::splat(0.14),
        emissive_strength: 3.0,
        ior: 1.7,
        specular: 0.16,
        specular_color: Vec3::splat(5.0),
        transmission: 0.17,
        thickness: 6.0,
        attenuation_color: Vec3::splat(0.18),
        attenuation_distance: 7.0,
        dispersion: 4.0,
        diffuse_transmission: 0.19,
        diffuse_transmission_color: Vec3::splat(0.2),
        clearcoat: 0.21,
        clearcoat_roughness: 0.22,
        clearcoat_normal_scale: 8.0,
        sheen_color: Vec3::splat(0.23),
        sheen_roughness: 0.24,
        anisotropy: 0.25,
        anisotropy_rotation: -9.0,
        iridescence: 0.26,
        iridescence_ior: 1.8,
        iridescence_thickness_min: 10.0,
        iridescence_thickness_max: 11.0,
        textures: material.textures.clone(),
    };
    assert_eq!(material, expected);
    assert_eq!(loaded.model.warnings, [""; 0]);
}

#[test]
fn a_texture_has_its_sampler_and_transform_and_falls_back() {
    let mut fixture = textured();
    fixture.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33648, "wrapT": 33071 }]);
    fixture.push("images", json!({ "uri": "gone.webp" }));
    fixture.push("images", json!({ "uri": "unused.png" }));
    fixture.json["textures"][0] =
        json!({ "source": 0, "sampler": 0, "extensions": { "EXT_texture_webp": { "source": 1 } } });
    fixture.attribute("TEXCOORD_1", "VEC2", &[0.0; 6]);
    fixture.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = json!({ "KHR_texture_transform": { "offset": [1, 2], "rotation": 3, "scale": [4, 5], "texCoord": 1 } });
    let mut loaded = fixture.load();
    loaded.assert_one_warning(&["gone.webp"]);
    let texture = loaded.first().1.textures[&TextureSlot::BaseColor];
    let sampler = Sampler { wrap_u: Wrap::Mirror, wrap_v: Wrap::Clamp, nearest: true };
    let (offset, scale) = (Vec2::new(1.0, 2.0), Vec2::new(4.0, 5.0));
    assert_eq!(
        texture,
        Texture { image: texture.image, sampler, uv_set: 1, offset, rotation: 3.0, scale }
    );
}

#[test]
fn specular_glossiness_replaces_its_fallback() {
    let mut fixture = textured();
    fixture.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 0, 0]);
    fixture.json["materials"][0]["extensions"] =
        json!({ "KHR_materials_pbrSpecularGlossiness": { "glossinessFactor": 0.5 } });
    let workflow = Workflow::SpecularGlossiness { specular: Vec3::ONE, glossiness: 0.5 };
    assert_eq!(fixture.load().first().1, Material { workflow, ..Material::default() });
}

#[test]
fn bad_values_are_cleaned_with_one_warning() {
    let mut fixture = Fixture::triangle();
    fixture.json["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorFactor": [2, -1, 0.5], "roughnessFactor": 1e300, "metallicFactor": "high" });
    fixture.json["materials"][0]["extensions"] = json!({ "KHR_materials_volume": { "attenuationDistance": 0 }, "KHR_materials_ior": { "ior": 0 } });
    let mut loaded = fixture.load();
    loaded.assert_one_warning(&[
        "\"Cloth\"",
        "baseColorFactor",
        "roughness",
        "metallic",
        "attenuationDistance",
    ]);
    let base_color = Vec4::new(1.0, 0.0, 0.5, 1.0);
    assert_eq!(loaded.first().1, Material { base_color, ior: 1e4, ..Material::default() });
}

#[test]
fn a_variant_is_chosen_on_loading_or_later() {
    let mut fixture = Fixture::triangle();
    fixture.push("materials", json!({ "doubleSided": true }));
    fixture.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Plain" }, { "name": "Lined" }] } });
    fixture.primitive()["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [1] }] } });
    fixture.options.variant = Some("1".into());
    let mut loaded = fixture.load();
    assert!(loaded.first().1.double_sided);
    for (variant, lined) in [(Some("Plain"), false), (Some("Lined"), true), (None, false)] {
        select_variant(&mut loaded.world, loaded.model.root, variant);
        assert_eq!(loaded.first().1.double_sided, lined, "{variant:?}");
    }
    fixture.options.variant = Some("Gilt".into());
    fixture.assert_refused(&["no variant \"Gilt\"", "\"Plain\", \"Lined\""]);
}

#[test]
fn cameras_come_in_the_order_of_the_file() {
    let mut fixture = Fixture::triangle();
    fixture.json["cameras"] = json!([
        { "type": "orthographic", "orthographic": { "xmag": 6, "ymag": 2, "znear": 0, "zfar": 9 } },
        { "name": "Wide", "type": "perspective", "perspective": { "yfov": 1, "znear": 0.5, "zfar": 0.25 } },
    ]);
    fixture.json["nodes"] =
        json!([{ "camera": 1, "children": [1] }, { "name": "Top", "camera": 0 }]);
    let loaded = fixture.load();
    loaded.assert_one_warning(&["\"Wide\"", "zfar"]);
    let found = loaded
        .model
        .cameras
        .iter()
        .map(|&camera| loaded.world.entity(camera).components::<(&Name, &Camera)>());
    let projection = Projection::Orthographic { half_height: 2.0 };
    let top = Camera { projection, aspect_ratio: Some(3.0), near: 0.0, far: 9.0, lens: None };
    let wide = Camera { near: 0.5, ..Camera::perspective(1.0) };
    assert_eq!(found.collect::<Vec<_>>(), [(&Name::new("Top"), &top), (&Name::new("Wide"), &wide)]);
}

#[test]
fn a_light_is_read_and_cleaned() {
    let mut fixture = Fixture::triangle();
    let spot = json!({ "type": "spot", "color": [1, 0, 0], "intensity": 50_000, "range": 0, "spot": { "innerConeAngle": 0.5, "outerConeAngle": 0.25 } });
    fixture.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot] } });
    fixture.json["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    let mut loaded = fixture.load();
    loaded.assert_one_warning(&["light 0", "range", "innerConeAngle"]);
    let kind = LightKind::Spot { inner_angle: 0.25, outer_angle: 0.25 };
    assert_eq!(
        loaded.all::<Light>(),
        [Light { kind, color: Vec3::X, intensity: 50_000.0, range: None }]
    );
}

/// The triangle in solid glass, placed by each of `nodes`.
fn glass_sheets(nodes: &[serde_json::Value]) -> Fixture {
    let mut fixture = Fixture::triangle();
    fixture.json["materials"][0]["extensions"] = json!({
        "KHR_materials_transmission": { "transmissionFactor": 1 },
        "KHR_materials_volume": { "thicknessFactor": 0.1, "attenuationDistance": 0.1,
            "attenuationColor": [0.5, 1, 0] },
    });
    fixture.json["nodes"] = nodes.into();
    fixture.json["scenes"][0]["nodes"] = (0..nodes.len()).collect();
    fixture
}

#[test]
fn open_sheets_of_solid_glass_become_tinted_thin_walls() {
    let window =
        |side: f64| json!({ "mesh": 0, "translation": [0, 0, side], "scale": [2, 2, side] });
    for nodes in [vec![window(2.0)], vec![window(2.0), window(-2.0)]] {
        let mut loaded = glass_sheets(&nodes).load();
        loaded.assert_one_warning(&["Cloth", "thin wall"]);
        let (_, material) = loaded.first();
        assert!(!material.is_solid());
        assert!(material.base_color.abs_diff_eq(Vec4::new(0.25, 1.0, 0.0, 1.0), 1e-6));
    }
}

#[test]
fn sheets_that_close_around_a_body_stay_solid() {
    let octahedron = (0..8).map(|octant| {
        let scale = [1, 2, 4].map(|axis| if octant & axis == 0 { 1 } else { -1 });
        json!({ "mesh": 0, "translation": [5, 6, 7], "scale": scale })
    });
    let mut fixture = glass_sheets(&Vec::from_iter(octahedron));
    fixture.attribute("POSITION", "VEC3", &[1., 0., 0., 0., 2., 0., 0., 0., 3.]);
    let mut loaded = fixture.load();
    assert!(loaded.first().1.is_solid() && loaded.model.warnings.is_empty());
}
