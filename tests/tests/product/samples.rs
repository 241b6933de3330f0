//! The sample models, from their files to pictures, with no settings but a small size.

use std::path::Path;

use alhazen::{Picture, Scene, Settings, Size};
use alhazen_tests::stage;
use glam::UVec2;

fn render(file: &Path) -> stage::Picture {
    let (size, traversal) = (Some(Size(UVec2::new(48, 32))), Some(alhazen_tests::traversal()));
    let settings = Settings { size, traversal, ..Settings::default() };
    let scene = Scene::load(file, settings).unwrap();
    let mut picture = Picture::new(&alhazen_tests::device(), scene).unwrap();
    stage::Picture::take(picture.renderer(), 16)
}

#[test]
fn compressed_twins_give_the_picture_of_their_plain_versions() {
    let Some(assets) = alhazen_tests::assets() else { return };
    let twins = [
        ("Duck/glTF/Duck.gltf", "Duck/glTF-Draco/Duck.gltf"),
        ("Duck/glTF/Duck.gltf", "Duck/glTF-Quantized/Duck.gltf"),
        ("Duck/glTF/Duck.gltf", "DuckMeshopt/Duck-vp-15-vt-15-vn-15.glb"),
        ("CesiumMan/glTF-Binary/CesiumMan.glb", "CesiumMan/glTF-Draco/CesiumMan.gltf"),
    ];
    for (plain, compressed) in twins {
        let [plain, twin] =
            [plain, compressed].map(|file| render(&assets.join("models").join(file)));
        let difference = plain.difference(&twin);
        assert!(difference < 0.01, "{compressed} differs by {difference}");
    }
}

#[test]
fn models_are_framed_and_lit() {
    let Some(assets) = alhazen_tests::assets() else { return };
    let models = [
        "DamagedHelmet/glTF-Binary/DamagedHelmet.glb",
        "AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp.gltf",
        "Fox/glTF-Binary/Fox.glb",
    ];
    for model in models {
        let picture = render(&assets.join("models").join(model));
        let backdrop = |y: u32| picture.at(0, y);
        let covered = |x: u32, y: u32| {
            (picture.at(x, y) - backdrop(y)).length() > 0.25 * backdrop(y).length()
        };
        let share =
            (0..48 * 32).filter(|pixel| covered(pixel % 48, pixel / 48)).count() as f32 / 1536.0;
        assert!((0.05..0.7).contains(&share), "{model} covers {share} of the picture");
        assert!(
            (0.05..1.0).contains(&picture.mean().y),
            "{model} has a mean of {}",
            picture.mean()
        );
    }
}
