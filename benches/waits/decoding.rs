//! From a file to texels or triangles. Nothing here uses the device.

use std::path::{Path, PathBuf};
use std::{env, fs};

use alhazen::{Scene, Settings};
use alhazen_benches::grainy_image;
use alhazen_import::{decode_image, load_environment_map};
use anyhow::{Context, Result};
use image::{DynamicImage, Rgb32FImage};

use crate::{Timed, Trial, timed};

pub fn image(trial: &Trial, extension: &str) -> Result<Timed> {
    let (side, file) =
        (trial.pick(1024, 8192), trial.folder.join("image").with_extension(extension));
    grainy_image(side, side).save(&file)?;
    let bytes = fs::read(file)?;
    timed(format!("{side}²"), || decode_image(&bytes))
}

pub fn ktx2(trial: &Trial) -> Result<Timed> {
    let etc1s = ("CesiumBalloon, ETC1S", "CesiumBalloonKTX2/CesiumBalloonKTX2.glb");
    let uastc = (
        "AnisotropyBarnLamp, UASTC",
        "AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp.gltf",
    );
    sample_model(trial.pick(etc1s, uastc))
}

pub fn draco(trial: &Trial) -> Result<Timed> {
    let sponza = ("Sponza, with its WebP textures", "Sponza/glTF-Draco-WebP/Sponza.glb");
    sample_model(trial.pick(("Duck", "Duck/glTF-Draco/Duck.gltf"), sponza))
}

pub fn hdr(trial: &Trial) -> Result<Timed> {
    environment(trial, "sky.hdr", |map, file| Ok(map.save(file)?))
}

pub fn exr(trial: &Trial) -> Result<Timed> {
    environment(trial, "sky.exr", |map, file| {
        let texel = |x, y| <(f32, f32, f32)>::from(map.get_pixel(x as u32, y as u32).0);
        Ok(exr::prelude::write_rgb_file(file, map.width() as usize, map.height() as usize, texel)?)
    })
}

pub fn terrain(trial: &Trial, write: fn(&Path, u32) -> Result<PathBuf>) -> Result<Timed> {
    let triangles = trial.pick(50_000, 5_000_000);
    let file = write(trial.folder, triangles)?;
    timed(format!("{triangles} triangles"), || Scene::load(file, Settings::default()))
}

fn environment(
    trial: &Trial,
    name: &str,
    save: fn(&Rgb32FImage, &Path) -> Result<()>,
) -> Result<Timed> {
    let (height, file) = (trial.pick(512, 4096), trial.folder.join(name));
    save(&DynamicImage::from(grainy_image(2 * height, height)).into_rgb32f(), &file)?;
    timed(format!("{}x{height}", 2 * height), || load_environment_map(&file))
}

fn sample_model((input, path): (&str, &str)) -> Result<Timed> {
    let assets =
        env::var_os("ALHAZEN_ASSETS").context("set ALHAZEN_ASSETS to the sample models")?;
    let file = Path::new(&assets).join("models").join(path);
    timed(input, || Scene::load(file, Settings::default()))
}
