//! Valid documents, damaged at random: each loads soundly or is refused, and none panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

use alhazen_import::{ImportError, decode_image};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, Loaded, U8, encode, red_png};
use crate::samples::models;

/// Uses most of what the importer reads.
fn rich_fixture() -> Fixture {
    let mut fixture = Fixture::textured("unused.png");
    fixture.json["images"][0] = json!({ "bufferView": fixture.view(&red_png()) });
    fixture.json["samplers"] = json!([{ "wrapS": 33071 }]);
    fixture.json["textures"][0]["sampler"] = 0.into();
    fixture.json["materials"][0]["normalTexture"] =
        json!({ "index": 0, "texCoord": 0, "scale": 1 });
    fixture.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    fixture.rig();
    fixture.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(3));
    let (indices, values) = (fixture.view(&[1_u8]), fixture.view(&[1.0_f32; 3]));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": U8 }, "values": { "bufferView": values } });
    let deltas = fixture.push(
        "accessors",
        json!({ "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse }),
    );
    fixture.primitive()["targets"] = json!([{ "POSITION": deltas, "NORMAL": deltas }]);
    fixture.primitive()["indices"] = fixture.accessor(U8, "SCALAR", &[0_u8, 1, 2]).into();
    fixture.primitive()["mode"] = 4.into();
    fixture.primitive()["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 0, "variants": [0] }] } });
    let mut lines = fixture.primitive().clone();
    lines["mode"] = 2.into();
    fixture.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(lines);
    fixture.json["cameras"] =
        json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }]);
    fixture.json["extensions"] = json!({
        "KHR_lights_punctual": { "lights": [{ "type": "spot", "range": 1, "spot": { "outerConeAngle": 1 } }] },
        "KHR_materials_variants": { "variants": [{ "name": "Only" }] },
    });
    fixture.json["nodes"][2] = json!({ "mesh": 0, "camera": 0, "weights": [1], "rotation": [0, 0, 0, 1], "extensions": {
        "KHR_lights_punctual": { "light": 0 },
        "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 0 } },
    } });
    fixture.animate("/nodes/2/rotation", "VEC4", &[0., 0., 0., 1., 1., 0., 0., 0.]);
    fixture.animate("/nodes/0/weights", "SCALAR", &[0., 1.]);
    fixture.animate("/materials/0/emissiveFactor", "VEC3", &[0.5; 6]);
    fixture
}

/// Replaces one value, most often a leaf, and most often by one of its own type.
fn mutate_json(mut value: &mut Value, rng: &mut Rng) {
    while rng.u32(..16) != 0 {
        let count =
            value.as_object().map_or(value.as_array().map_or(0, Vec::len), |members| members.len());
        if count == 0 {
            break;
        }
        value = match value {
            Value::Object(members) => members.values_mut().nth(rng.usize(..count)).unwrap(),
            items => &mut items[rng.usize(..count)],
        };
    }
    let numbers = json!([
        0,
        1,
        2,
        3,
        4,
        5,
        6,
        7,
        255,
        5120,
        5123,
        5125,
        65536,
        u32::MAX,
        u64::MAX,
        -1,
        0.5,
        1e308
    ]);
    let words = json!([
        "",
        "SCALAR",
        "VEC2",
        "VEC4",
        "MAT3",
        "MAT4",
        "INDICES",
        "TRIANGLES",
        "/nodes/9/scale",
        "data:"
    ]);
    let others = json!([null, [], {}, true, [0, 0], "0"]);
    let choices = match value {
        Value::Number(_) if rng.u32(..8) != 0 => numbers,
        Value::String(_) if rng.u32(..8) != 0 => words,
        _ => others,
    };
    *value = rng.choice(choices.as_array().unwrap()).unwrap().clone();
}

fn mutate_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    for _ in 0..rng.usize(1..4) {
        // Headers are where sizes are.
        let reach = if rng.bool() { bytes.len().min(128) } else { bytes.len() };
        let at = rng.usize(..reach);
        bytes[at] = [0, 0x7f, 0xff, rng.u8(..)][rng.usize(..4)];
    }
    if rng.u32(..8) == 0 {
        bytes.truncate(rng.usize(..bytes.len()));
    }
}

/// Runs seeded cases, and checks that the damage is neither always fatal nor always harmless.
fn survive(name: &str, cases: u64, mut loads: impl FnMut(&mut Rng) -> bool) {
    let run = |seed: &u64| {
        let outcome = catch_unwind(AssertUnwindSafe(|| loads(&mut Rng::with_seed(*seed))));
        outcome.unwrap_or_else(|_| panic!("{name} panics with seed {seed}"))
    };
    let loaded = (0..cases).filter(run).count() as u64;
    assert!(0 < loaded && loaded < cases, "{name}: {loaded} of {cases} cases loaded");
}

fn exercise(result: Result<Loaded, ImportError>) -> bool {
    let Ok(mut loaded) = result else { return false };
    loaded.model.instantiate(&mut loaded.world);
    loaded.seek(0.5);
    alhazen_scene::world_bounds(&mut loaded.world);
    loaded.assert_sound();
    true
}

#[test]
fn damaged_json() {
    let mut fixture = rich_fixture();
    assert_eq!(fixture.load().model.warnings, [""; 0]);
    let intact = fixture.json.clone();
    survive("JSON", 2000, |rng| {
        fixture.json = intact.clone();
        (0..rng.usize(1..3)).for_each(|_| mutate_json(&mut fixture.json, rng));
        exercise(fixture.try_load())
    });
}

#[test]
fn damaged_bytes() {
    let mut fixture = rich_fixture();
    let (glb, buffer) = (fixture.glb(), fixture.buffer.clone());
    survive("GLB", 300, |rng| {
        let mut bytes = glb.clone();
        mutate_bytes(&mut bytes, rng);
        exercise(Loaded::open(&fixture.write("model.glb", bytes)))
    });
    survive("buffer", 300, |rng| {
        fixture.buffer = buffer.clone();
        mutate_bytes(&mut fixture.buffer, rng);
        exercise(fixture.try_load())
    });
}

#[test]
fn damaged_compressed_models() {
    let Some(models) = models() else { return };
    for name in [
        "Box/glTF-Draco/Box.gltf",
        "MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf",
        "MeshoptKHR/meshopt-no-fallback/meshopt-no-fallback.gltf",
    ] {
        let path = models.join(name);
        let intact: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let buffer =
            std::fs::read(path.with_file_name(intact["buffers"][0]["uri"].as_str().unwrap()))
                .unwrap();
        let mut fixture = Fixture::triangle();
        survive(name, 300, |rng| {
            (fixture.json, fixture.buffer) = (intact.clone(), buffer.clone());
            fixture.json["buffers"][0]["uri"] = "data.bin".into();
            if rng.bool() {
                mutate_json(&mut fixture.json, rng)
            } else {
                mutate_bytes(&mut fixture.buffer, rng)
            }
            exercise(fixture.try_load())
        });
    }
}

#[test]
fn damaged_images() {
    use image::ImageFormat::{Jpeg, Png, WebP};
    let picture = image::RgbImage::from_fn(24, 24, |x, y| [10 * x as u8, 10 * y as u8, 0].into());
    for format in [Png, Jpeg, WebP] {
        let intact = encode(picture.clone(), format);
        survive(format.to_mime_type(), 200, |rng| {
            let mut bytes = intact.clone();
            mutate_bytes(&mut bytes, rng);
            decode_image(&bytes).is_ok()
        });
    }
}
