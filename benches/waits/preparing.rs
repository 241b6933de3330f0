//! From a file to its first sample, and from one frame to the next. Kernels are in the caches for
//! all tries but the first.

use std::fs;
use std::path::Path;

use alhazen::{Picture, Scene, Settings};
use alhazen_benches::{folding_terrain, tiles};
use anyhow::Result;

use crate::{Timed, Trial, one_tiny_sample, timed};

pub fn textures(trial: &Trial) -> Result<Timed> {
    let (count, side) = trial.pick((4, 1024), (4, 8192));
    let file = tiles(trial.folder, count, side)?;
    timed(format!("{count} JPEGs of {side}²"), || first_sample(trial, &file, one_tiny_sample()))
}

pub fn subdivision(trial: &Trial) -> Result<Timed> {
    let levels = trial.pick(1, 4);
    let material = format!("{{ shader = 'terrain', subdivide = {levels} }}");
    let scene = format!("[[model]]\nshape = 'sphere'\nmaterial = {material}");
    scene_file(trial, format!("A displaced sphere, split {}-fold", 1 << (2 * levels)), &scene)
}

pub fn volumes(trial: &Trial) -> Result<Timed> {
    let count = trial.pick(1, 16);
    let cloud = |x| {
        format!(
            "[[volume]]\nmin = [{x}, 0, 0]\nmax = [{x}.9, 1, 1]\nshader = 'cloud'\nparams = {{ seed = {x} }}\n"
        )
    };
    scene_file(trial, format!("Clouds: {count}"), &(0..count).map(cloud).collect::<String>())
}

/// The mean over a whole fold, so the rebuilds of the tree count as well as its refits.
pub fn skinning(trial: &Trial) -> Result<Timed> {
    const FRAMES: u32 = 24;
    let triangles = trial.pick(10_000, 1_000_000);
    let settings = Settings { frames: format!("0..{FRAMES}").parse().ok(), ..one_tiny_sample() };
    let mut picture =
        first_sample(trial, &folding_terrain(trial.folder, triangles)?, settings.clone())?;
    let all = timed(format!("{triangles} triangles"), || {
        (1..=FRAMES).try_for_each(|frame| picture.set_time(settings.time_of_frame(frame)))
    })?;
    Ok(Timed { time: all.time / FRAMES, ..all })
}

fn scene_file(trial: &Trial, input: String, text: &str) -> Result<Timed> {
    let file = trial.folder.join("scene.toml");
    fs::write(&file, text)?;
    timed(input, || first_sample(trial, &file, one_tiny_sample()))
}

pub fn first_sample(trial: &Trial, scene: &Path, settings: Settings) -> Result<Picture> {
    let mut picture = Picture::new(trial.device, Scene::load(scene, settings)?)?;
    picture.sample(|_| {})?;
    Ok(picture)
}
