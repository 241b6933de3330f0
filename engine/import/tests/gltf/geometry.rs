//! Accessors, primitives, hierarchies and instances.

use alhazen_scene::{Mesh, MeshInstance, Workflow};
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::fixture::{F32, Fixture, I8, I16, U8, U16};

#[test]
fn quantized_interleaved_attributes_are_scaled_as_they_say() {
    let mut fixture = Fixture::triangle();
    let vertices: [i16; 18] =
        [0, 0, 0, 0, 0, 0, 200, 0, 0, 0, i16::MAX, 0, 0, 300, -100, 0, 0, i16::MIN];
    let view = fixture.view(&vertices);
    fixture.json["bufferViews"][view]["byteStride"] = 12.into();
    fixture.json["accessors"] = json!([
        { "bufferView": view, "componentType": I16, "type": "VEC3", "count": 3 },
        { "bufferView": view, "byteOffset": 8, "componentType": I16, "normalized": true, "type": "VEC2", "count": 3 },
    ]);
    fixture.primitive()["attributes"]["TEXCOORD_0"] = 1.into();
    fixture.primitive()["attributes"]["NORMAL"] =
        fixture.accessor(I8, "VEC3", &[0_i8, 0, 127].repeat(3)).into();
    fixture.primitive()["attributes"]["COLOR_0"] = fixture.accessor(U8, "VEC3", &[51_u8; 9]).into();
    fixture.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    let mut loaded = fixture.load();
    loaded.assert_reaches([2.0, 3.0, 0.0]);
    let (part, _) = loaded.first();
    assert_eq!(*part.uvs[0], [Vec2::ZERO, Vec2::X, Vec2::NEG_Y]);
    assert_eq!(part.normals.unwrap()[0], Vec3::Z);
    assert_eq!(part.colors.unwrap()[0], Vec4::new(0.2, 0.2, 0.2, 1.0));
}

#[test]
fn a_sparse_accessor_patches_its_view_or_zeros() {
    let mut fixture = Fixture::triangle();
    let (indices, values) = (fixture.view(&[2_u8]), fixture.view(&[0.0_f32, 5.0, 0.0]));
    fixture.json["accessors"][0]["sparse"] = json!({
        "count": 1, "indices": { "bufferView": indices, "componentType": U8 }, "values": { "bufferView": values },
    });
    fixture.load().assert_reaches([1.0, 5.0, 0.0]);
    fixture.json["accessors"][0]["bufferView"].take();
    fixture.load().assert_reaches([0.0, 5.0, 0.0]);
    fixture.json["accessors"][0]["count"] = 2.into();
    fixture.assert_refused(&["sparse", "index 2 is out of range"]);
}

#[test]
fn counts_and_indices_are_checked_before_use() {
    let mut fixture = Fixture::triangle();
    fixture.primitive()["indices"] = fixture.accessor(U16, "SCALAR", &[0_u16, 1, 7]).into();
    fixture.assert_refused(&[
        "mesh 0 \"Sail\", primitive 0",
        "index 7 is out of range for 3 vertices",
    ]);
    fixture.json["accessors"][0]["count"] = 400_000_000.into();
    fixture.assert_refused(&["accessor 0", "400000000", "has 36"]);
    fixture.json["accessors"][0]["bufferView"].take();
    fixture.assert_refused(&["accessor 0", "400000000", "limit"]);
    fixture.json["accessors"][0]["count"] = u64::MAX.into();
    fixture.assert_refused(&["accessor 0", "limit"]);
}

#[test]
fn instances_that_no_bytes_back_are_refused() {
    let mut fixture = Fixture::triangle();
    let zeros = fixture
        .push("accessors", json!({ "componentType": F32, "type": "VEC3", "count": 16_000_000 }));
    fixture.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": zeros } } });
    fixture.assert_refused(&["node 0", "limit"]);
}

#[test]
fn instances_replace_the_mesh_and_come_before_the_node() {
    let mut fixture = Fixture::triangle();
    let translation = fixture.floats("VEC3", &[10., 0., 0., 0., 10., 0.]);
    let rotation = fixture.accessor(I8, "VEC4", &[0_i8, 0, 90, 90, 0, 0, 0, 127]);
    let attributes = json!({ "TRANSLATION": translation, "ROTATION": rotation });
    fixture.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    fixture.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let mut loaded = fixture.load();
    assert_eq!(loaded.triangles().len(), 2);
    loaded.assert_reaches([20.0, 22.0, 0.0]);
}

#[test]
fn meshes_of_one_shape_share_it_and_primitives_take_only_their_vertices() {
    let mut fixture = Fixture::triangle();
    fixture.attribute("POSITION", "VEC3", &(0..300).map(|x| x as f32).collect::<Vec<_>>());
    fixture.primitive()["indices"] = fixture.accessor(U8, "SCALAR", &[50_u8, 10, 30]).into();
    let mut twin = fixture.json["meshes"][0].clone();
    twin["primitives"][0]["material"].take();
    fixture.push("meshes", twin);
    fixture.push("nodes", json!({ "mesh": 1 }));
    fixture.json["scenes"].take();
    let mut loaded = fixture.load();
    assert_eq!(loaded.all::<Mesh>().len(), 1);
    let instances = loaded.all::<MeshInstance>();
    assert_ne!(instances[0].materials, instances[1].materials);
    assert_eq!(loaded.first().0.positions.len(), 3);
    assert_eq!(loaded.triangles()[0].map(|corner| corner.x), [150.0, 30.0, 90.0]);
}

#[test]
fn tangents_are_generated_only_for_a_material_that_needs_them() {
    let mut fixture = Fixture::textured("a.png");
    fixture.write("a.png", crate::fixture::red_png());
    fixture.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(3));
    fixture.attribute("TEXCOORD_1", "VEC2", &[0., 0., 0., 1., 1., 0.]);
    assert!(fixture.load().first().0.tangents.is_none());
    for (set, tangent) in [(0, Vec3::X), (1, Vec3::Y)] {
        fixture.json["materials"][0]["normalTexture"] = json!({ "index": 0, "texCoord": set });
        assert_eq!(fixture.load().first().0.tangents.unwrap()[0], tangent.extend(1.0));
    }
}

#[test]
fn points_and_lines_are_thin_at_any_scale_and_unlit_without_normals() {
    for (mode, triangles, scale) in [(0, 24, 1e-3), (2, 24, 1e3), (3, 16, 1.0)] {
        let mut fixture = Fixture::triangle();
        fixture.primitive()["mode"] = mode.into();
        fixture.json["nodes"][0]["scale"] = json!([scale, scale, scale]);
        let mut loaded = fixture.load();
        assert_eq!(loaded.triangles().len(), triangles);
        let thickness = (loaded.bounds().max - loaded.bounds().min).z / scale;
        assert!((0.002..0.02).contains(&thickness), "mode {mode} is {thickness} thick");
        assert_eq!(loaded.first().1.workflow, Workflow::Unlit);
        fixture.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(3));
        assert_eq!(fixture.load().first().1.workflow, Workflow::MetallicRoughness);
    }
}

#[test]
fn a_deep_hierarchy_keeps_f64_and_a_cycle_is_refused() {
    const DEPTH: usize = 30_000;
    let mut fixture = Fixture::triangle();
    let links =
        (1..=DEPTH).map(|child| json!({ "children": [child], "translation": [200.001, 0, 0] }));
    fixture.json["nodes"] = Value::Array(links.chain([json!({ "mesh": 0 })]).collect());
    let mut loaded = fixture.load();
    loaded.assert_reaches([6_000_031.0, 1.0, 0.0]);
    loaded.model.instantiate(&mut loaded.world);
    assert_eq!(loaded.triangles().len(), 2);
    fixture.json["nodes"][DEPTH]["children"] = json!([5]);
    fixture.assert_refused(&["node 5", "cycle"]);
}

#[test]
fn a_node_with_two_parents_is_placed_once() {
    let mut fixture = Fixture::triangle();
    fixture.json["nodes"] = json!([{ "mesh": 0 }, { "children": [0] }, { "children": [0] }]);
    fixture.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    let mut loaded = fixture.load();
    loaded.assert_one_warning(&["node 0", "once"]);
    assert_eq!(loaded.triangles().len(), 1);
}

#[test]
fn a_scene_is_chosen_by_name_or_index() {
    let mut fixture = Fixture::triangle();
    fixture.push("nodes", json!({ "mesh": 0, "translation": [5, 0, 0] }));
    fixture.push("scenes", json!({ "name": "Far", "nodes": [1] }));
    for (scene, x) in [(None, 1.0), (Some("Far"), 6.0), (Some("1"), 6.0)] {
        fixture.options.scene = scene.map(String::from);
        fixture.load().assert_reaches([x, 1.0, 0.0]);
    }
    fixture.options.scene = Some("2".into());
    fixture.assert_refused(&["no scene \"2\"", "\"Far\""]);
}

#[test]
fn meshopt_version_1_and_its_colour_filter_are_decoded() {
    let colors = [[1.0, 0.0, 0.0, 1.0], [0.2, 0.4, 0.6, 0.8], [0.0, 0.0, 0.0, 0.0]];
    let filtered = meshopt::encode_filter_color::<u16>(&colors, 12);
    let packed = meshopt::encode_vertex_buffer_level(&filtered, 3, Some(1)).unwrap();
    let mut fixture = Fixture::triangle();
    let view = fixture.view(&packed);
    let mut compression = fixture.json["bufferViews"][view].clone();
    let layout = json!({ "byteStride": 8, "count": 3, "mode": "ATTRIBUTES", "filter": "COLOR" });
    compression.as_object_mut().unwrap().extend(layout.as_object().unwrap().clone());
    let placeholder = fixture.push("buffers", json!({ "byteLength": 24 }));
    fixture.json["bufferViews"][view] = json!({ "buffer": placeholder, "byteLength": 24, "extensions": { "KHR_meshopt_compression": compression } });
    let accessor = json!({ "bufferView": view, "componentType": U16, "normalized": true, "type": "VEC4", "count": 3 });
    fixture.primitive()["attributes"]["COLOR_0"] = fixture.push("accessors", accessor).into();
    for (found, wanted) in fixture.load().first().0.colors.unwrap().iter().zip(colors) {
        assert!(found.abs_diff_eq(wanted.into(), 1e-3), "{found} for {wanted:?}");
    }
    for (property, value, cause) in
        [("byteStride", 6, "no mode"), ("count", 1 << 30, "cannot hold")]
    {
        fixture.json["bufferViews"][view]["extensions"]["KHR_meshopt_compression"][property] =
            value.into();
        fixture.assert_refused(&["meshopt", cause]);
    }
}
