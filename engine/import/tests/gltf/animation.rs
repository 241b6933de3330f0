//! Skins, morphs, pointers, and copies of an animated model.

use alhazen_scene::{Camera, Deforming, Light, ParentFromObject, Projection, TextureSlot};
use glam::{DAffine3, DVec3, Vec2, Vec4};
use serde_json::json;

use crate::fixture::{Fixture, red_png};

#[test]
fn a_skin_under_a_small_armature_is_bounded_as_drawn() {
    let mut fixture = Fixture::triangle();
    fixture.rig();
    fixture.animate("/nodes/2/translation", "VEC3", &[0., 0., 0., 0., 0., 800.]);
    let mut loaded = fixture.load();
    loaded.assert_reaches([1.0, 1.0, 0.0]);
    loaded.seek(0.5);
    loaded.assert_reaches([1.0, 1.0, 4.0]);
}

#[test]
fn joints_outside_the_scene_still_bind() {
    let mut fixture = Fixture::triangle();
    fixture.rig();
    fixture.json["nodes"][1]["children"] = json!([2]);
    fixture.json["nodes"][1]["mesh"] = 0.into();
    fixture.json["scenes"][0]["nodes"] = json!([0]);
    let mut loaded = fixture.load();
    loaded.assert_reaches([1.0, 1.0, 0.0]);
    assert_eq!(loaded.triangles().len(), 1);
}

#[test]
fn weights_come_from_the_mesh_the_node_or_a_channel() {
    let mut fixture = Fixture::triangle();
    fixture.attribute("TEXCOORD_0", "VEC2", &[0.0; 6]);
    let targets = json!([
        { "POSITION": fixture.floats("VEC3", &[1., 0., 0.].repeat(3)) },
        { "POSITION": fixture.floats("VEC3", &[0., 0., 1.].repeat(3)), "TEXCOORD_0": fixture.floats("VEC2", &[1.0; 6]) },
    ]);
    fixture.primitive()["targets"] = targets;
    assert!(fixture.load().all::<Deforming>().is_empty());
    fixture.json["meshes"][0]["weights"] = json!([1, 2]);
    fixture.load().assert_reaches([2.0, 1.0, 2.0]);
    fixture.json["nodes"][0]["weights"] = json!([3, 0]);
    fixture.animate("/nodes/0/weights/1", "SCALAR", &[5., 5.]);
    fixture.animate("/nodes/0/weights", "SCALAR", &[0., 0., 8., 8.]);
    let mut loaded = fixture.load();
    loaded.assert_reaches([4.0, 1.0, 0.0]);
    loaded.seek(0.25);
    loaded.assert_reaches([3.0, 1.0, 5.0]);
    assert_eq!(loaded.first().0.uvs[0][0], Vec2::splat(5.0));
}

#[test]
fn pointers_reach_materials_lights_cameras_and_visibility() {
    let mut fixture = Fixture::textured("a.png");
    fixture.write("a.png", red_png());
    fixture.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    fixture.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 1 } }]);
    let extensions = json!({ "KHR_lights_punctual": { "light": 0 }, "KHR_node_visibility": { "visible": false } });
    fixture.json["nodes"][0] = json!({ "mesh": 0, "camera": 0, "extensions": extensions });
    let pbr = "/materials/0/pbrMetallicRoughness";
    fixture.animate(&format!("{pbr}/baseColorFactor"), "VEC4", &[[0.0; 4], [1.0; 4]].concat());
    fixture.animate(
        &format!("{pbr}/baseColorTexture/extensions/KHR_texture_transform/offset"),
        "VEC2",
        &[0., 0., 2., 4.],
    );
    fixture.animate("/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR", &[0., 10.]);
    fixture.animate("/cameras/0/perspective/yfov", "SCALAR", &[1., 2.]);
    fixture.animate("/nodes/0/extensions/KHR_node_visibility/visible", "SCALAR", &[1., 1.]);
    fixture.animate("/nodes/0/extras/mood", "SCALAR", &[0., 1.]);
    let mut loaded = fixture.load();
    loaded.assert_one_warning(&["animation 5, channel 0", "/nodes/0/extras/mood"]);
    assert!(loaded.triangles().is_empty());

    loaded.seek(0.5);
    assert_eq!(loaded.triangles().len(), 1);
    let (_, material) = loaded.first();
    assert_eq!(material.base_color, Vec4::splat(0.5));
    assert_eq!(material.textures[&TextureSlot::BaseColor].offset, Vec2::new(1.0, 2.0));
    assert_eq!(loaded.all::<Light>()[0].intensity, 5.0);
    assert_eq!(loaded.all::<Camera>()[0].projection, Projection::Perspective { fov_y: 1.5 });
}

#[test]
fn a_channel_with_unusable_keys_is_skipped() {
    for (values, why) in [(&[f32::NAN; 6][..], "finite"), (&[9.0; 3], "fewer values")] {
        let mut fixture = Fixture::triangle();
        fixture.animate("/nodes/0/scale", "VEC3", values);
        let mut loaded = fixture.load();
        loaded.assert_one_warning(&["channel 0", why]);
        loaded.seek(0.5);
        loaded.assert_reaches([1.0, 1.0, 0.0]);
    }
}

#[test]
fn a_copy_has_its_own_joints_and_plays_along() {
    let mut fixture = Fixture::triangle();
    fixture.rig();
    fixture.animate("/nodes/2/translation", "VEC3", &[0., 0., 0., 0., 0., 800.]);
    let mut loaded = fixture.load();
    for x in [10.0, 20.0] {
        let copy = loaded.model.instantiate(&mut loaded.world);
        loaded
            .world
            .entity_mut(copy)
            .insert(ParentFromObject(DAffine3::from_translation(DVec3::X * x)));
    }
    loaded.seek(0.25);
    let mut corners: Vec<_> =
        loaded.triangles().iter().map(|[first, ..]| first.round().as_ivec3().to_array()).collect();
    corners.sort();
    assert_eq!(corners, [[0, 0, 2], [10, 0, 2], [20, 0, 2]]);
}

#[test]
fn a_scene_files_own_material_is_animated_too() {
    let mut fixture = Fixture::triangle();
    fixture.animate("/materials/0/pbrMetallicRoughness/metallicFactor", "SCALAR", &[0.0, 1.0]);
    fixture.write("model.glb", fixture.glb());
    let text = "[[model]]\nfile = 'model.glb'\nmaterial = { roughness = 0.25 }";
    let mut world = alhazen_scene::new_world();
    let file = alhazen_import::load_scene_file(
        &mut world,
        &fixture.path("a.toml"),
        text,
        &Default::default(),
    );
    let mut loaded = crate::fixture::Loaded { world, model: file.unwrap().models.remove(0) };
    loaded.seek(0.5);
    let (_, material) = loaded.first();
    assert_eq!((material.metallic, material.roughness), (0.5, 0.25));
}
