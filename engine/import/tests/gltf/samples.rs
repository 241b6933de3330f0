//! The sample models that `ALHAZEN_ASSETS` names.

use std::path::{Path, PathBuf};

use alhazen_scene::{Image, TextureSlot};
use glam::{DVec2, DVec3};

use crate::fixture::Loaded;

/// The folder of sample models, which only CI must have.
pub fn models() -> Option<PathBuf> {
    let assets = std::env::var_os("ALHAZEN_ASSETS");
    if assets.is_none() {
        assert!(std::env::var_os("CI").is_none(), "CI needs ALHAZEN_ASSETS");
        eprintln!("skipped: set ALHAZEN_ASSETS to test with the sample models");
    }
    assets.map(|assets| Path::new(&assets).join("models"))
}

fn gltf_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_gltf =
        |path: &PathBuf| path.extension().is_some_and(|end| end == "gltf" || end == "glb");
    paths
        .flat_map(|path| if path.is_dir() { gltf_files(&path) } else { vec![path] })
        .filter(is_gltf)
        .collect()
}

#[test]
fn every_sample_loads_and_plays() {
    let Some(models) = models() else { return };
    let files = gltf_files(&models);
    assert!(!files.is_empty());
    for file in files {
        let mut loaded = Loaded::open(&file).unwrap();
        assert_eq!(loaded.model.warnings, [""; 0], "{}", file.display());
        loaded.seek(0.7);
        loaded.assert_sound();
        assert!(loaded.bounds().radius().is_normal(), "{}", file.display());
    }
}

/// What does not depend on the order of vertices or triangles: the area, its centre, and the
/// enclosed volume, whose sign follows the winding.
fn moments(loaded: &mut Loaded, scale: f64) -> (f64, DVec3, f64) {
    let (mut area, mut center, mut volume) = (0.0, DVec3::ZERO, 0.0);
    for [a, b, c] in loaded.triangles().iter().map(|corners| corners.map(|corner| corner / scale)) {
        let own_area = (b - a).cross(c - a).length() / 2.0;
        area += own_area;
        center += own_area * (a + b + c) / 3.0;
        volume += a.cross(b).dot(c) / 6.0;
    }
    (area, center / area, volume)
}

/// The means over the first part's corners of the UV that its base colour reads, and of how well
/// its normals agree with its faces.
fn shading(loaded: &mut Loaded) -> (DVec2, f64) {
    let (part, material) = loaded.first();
    let (mut uv, mut agreement) = (DVec2::ZERO, 0.0);
    for corners in part.triangles.iter().map(|triangle| triangle.map(|corner| corner as usize)) {
        let [a, b, c] = corners.map(|corner| part.positions[corner]);
        for corner in corners {
            if let Some(texture) = material.textures.get(&TextureSlot::BaseColor) {
                uv += (part.uvs[0][corner] * texture.scale + texture.offset).as_dvec2();
            }
            let face = (b - a).cross(c - a).normalize_or_zero();
            agreement += f64::from(part.normals.as_ref().unwrap()[corner].dot(face));
        }
    }
    let corners = 3.0 * part.triangles.len() as f64;
    (uv / corners, agreement / corners)
}

#[test]
fn compressed_twins_match_their_plain_versions() {
    let Some(models) = models() else { return };
    for (plain, twin) in [
        ("Box/glTF/Box.gltf", "Box/glTF-Draco/Box.gltf"),
        ("Duck/glTF/Duck.gltf", "Duck/glTF-Draco/Duck.gltf"),
        ("Duck/glTF/Duck.gltf", "Duck/glTF-Quantized/Duck.gltf"),
        ("Duck/glTF/Duck.gltf", "DuckMeshopt/Duck-vp-12-vt-12-vn-12.glb"),
        ("CesiumMan/glTF-Binary/CesiumMan.glb", "CesiumMan/glTF-Draco/CesiumMan.gltf"),
        (
            "AnimatedMorphCube/glTF/AnimatedMorphCube.gltf",
            "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf",
        ),
        (
            "MorphPrimitivesTest/glTF-Binary/MorphPrimitivesTest.glb",
            "MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf",
        ),
        (
            "MeshoptEXT/meshopt-fallback/meshopt-fallback.gltf",
            "MeshoptKHR/meshopt-no-fallback/meshopt-no-fallback.gltf",
        ),
    ] {
        let mut pair = [plain, twin].map(|name| Loaded::open(&models.join(name)).unwrap());
        pair.iter_mut().for_each(|loaded| loaded.seek(0.7));
        let scale = pair[0].bounds().radius();
        let [a, b] = pair.each_mut().map(|loaded| moments(loaded, scale));
        let error = ((a.0 - b.0) / a.0).abs().max(a.1.distance(b.1)).max((a.2 - b.2).abs());
        assert!(error < 5e-3, "{twin}: {b:?} against {a:?}");
        let [a, b] = pair.each_mut().map(shading);
        assert!(
            a.0.distance(b.0) < 5e-3 && (a.1 - b.1).abs() < 1e-2,
            "{twin}: {b:?} against {a:?}"
        );
    }
}

#[test]
fn a_webp_texture_matches_its_png() {
    let Some(models) = models() else { return };
    let folder = models.join("BoxTexturedWebP/box-textured-separate");
    let mut loaded = Loaded::open(&folder.join("box-textured-with-fallback.gltf")).unwrap();
    assert!(loaded.model.files.iter().any(|file| file.ends_with("cesium logo.webp")));
    let webp = &loaded.all::<Image>()[0];
    let png = alhazen_import::decode_image(&std::fs::read(folder.join("cesium logo.png")).unwrap())
        .unwrap();
    assert_eq!((webp.width, webp.height), (png.width, png.height));
    let pairs = webp.texels.as_flattened().iter().zip(png.texels.as_flattened());
    let difference: usize = pairs.map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(difference < 3 * 4 * png.texels.len(), "{difference}");
}
