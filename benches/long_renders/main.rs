//! What passes and checkpoints cost, and how a render scales over shards.
//!
//! `cargo bench -p alhazen-benches --bench long_renders [-- SCENE WxH SPP]`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use alhazen::{Aov, Device, DeviceOptions, Picture, Recipe, Scene, Settings, Shards, Share};
use anyhow::{Error, Result};

const PASSES: [Aov; 14] = [
    Aov::Albedo,
    Aov::Normal,
    Aov::Depth,
    Aov::Position,
    Aov::Uv,
    Aov::Instance,
    Aov::Material,
    Aov::Samples,
    Aov::Diffuse,
    Aov::Specular,
    Aov::Transmission,
    Aov::Volume,
    Aov::Emission,
    Aov::Ambient,
];
/// Thirty times as often as by default, so that a short run has several.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
/// The cases take turns so many times, and each counts by its best.
const ROUNDS: usize = 3;

struct Bench {
    device: Device,
    scene: PathBuf,
    settings: Settings,
}

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let word = |place: usize, default| words.get(place).map_or(default, String::as_str);
    let (scene, size, spp) = (word(0, "showcase"), word(1, "640x360"), word(2, "64"));
    let settings = Settings {
        size: Some(size.parse().map_err(Error::msg)?),
        spp: Some(spp.parse()?),
        ..Settings::default()
    };
    let bench =
        Bench { device: Device::open(&DeviceOptions::default())?, scene: scene.into(), settings };
    let device = bench.device.info();
    println!("{scene} at {size} and {spp} spp on {}, {}\n", device.name, device.driver);
    bench.costs()?;
    bench.scaling()
}

impl Bench {
    fn costs(&self) -> Result<()> {
        let cases = [
            ("Neither", false, false),
            ("All passes", true, false),
            ("A checkpoint every 2 s", false, true),
            ("Both", true, true),
        ];
        let mut best = cases.map(|_| f64::MAX);
        for _ in 0..ROUNDS {
            for (best, (_, passes, checkpoints)) in best.iter_mut().zip(cases) {
                *best = best.min(self.sample(passes, checkpoints)?);
            }
        }
        println!("| With | Time, s | Cost |\n| --- | ---: | ---: |");
        for ((name, ..), seconds) in cases.iter().zip(best) {
            println!("| {name} | {seconds:.2} | {:+.1}% |", 100.0 * (seconds / best[0] - 1.0));
        }
        Ok(())
    }

    fn sample(&self, passes: bool, checkpoints: bool) -> Result<f64> {
        let settings = Settings { aov: passes.then(|| PASSES.into()), ..self.settings.clone() };
        let scene = Scene::load(&self.scene, settings)?;
        let (recipe, folder) = (Recipe::of(&self.scene, &scene)?, tempfile::tempdir()?);
        let mut picture = Picture::new(&self.device, scene)?;
        let (start, mut last_saved) = (Instant::now(), Instant::now());
        loop {
            let is_done = picture.step()?.is_break();
            if checkpoints && (is_done || last_saved.elapsed() >= CHECKPOINT_EVERY) {
                picture.save_checkpoint(&folder.path().join("checkpoint"), &recipe, None)?;
                last_saved = Instant::now();
            }
            if is_done {
                return Ok(start.elapsed().as_secs_f64());
            }
        }
    }

    fn scaling(&self) -> Result<()> {
        println!(
            "\n| Shards | Slowest, s | Its tracing, s | Merge, s | Speed-up of tracing | Of the whole |"
        );
        println!("| ---: | ---: | ---: | ---: | ---: | ---: |");
        // Fills the shader caches, which the first row would otherwise pay for.
        let least = Share::new(0, self.settings.spp.unwrap_or(1)).unwrap_or(Share::WHOLE);
        self.shard(least, &tempfile::tempdir()?.path().join("warm.exr"))?;
        let mut alone = None;
        for count in [1, 2, 4, 8] {
            let folder = tempfile::tempdir()?;
            let (mut files, mut slowest, mut tracing) = (Vec::new(), 0.0f64, 0.0f64);
            for share in (0..count).filter_map(|index| Share::new(index, count)) {
                let (file, start) =
                    (folder.path().join(format!("{}.exr", share.index())), Instant::now());
                tracing = tracing.max(self.shard(share, &file)?.as_secs_f64());
                slowest = slowest.max(start.elapsed().as_secs_f64());
                files.push(file);
            }
            let start = Instant::now();
            let mut merged = Shards::open(&files)?[0].merge(&self.device, &Settings::default())?;
            merged.save(folder.path().join("merged.exr"))?;
            let merge = start.elapsed().as_secs_f64();

            let (whole_alone, tracing_alone) = *alone.get_or_insert((slowest, tracing));
            let (of_tracing, of_whole) = (tracing_alone / tracing, whole_alone / (slowest + merge));
            println!(
                "| {count} | {slowest:.2} | {tracing:.2} | {merge:.2} | {of_tracing:.2} | {of_whole:.2} |"
            );
        }
        Ok(())
    }

    /// Opens a device of its own, as a farm's task does. Returns the time in which it traced.
    fn shard(&self, share: Share, file: &Path) -> Result<Duration> {
        let scene = Scene::load(&self.scene, self.settings.clone())?;
        let recipe = Recipe::of(&self.scene, &scene)?;
        let mut picture = Picture::shard(&Device::open(&DeviceOptions::default())?, scene, share)?;
        let sampled = picture.sample(|_| {})?;
        picture.save_shard(file, &recipe, ("bench", None), None)?;
        Ok(sampled.tracing.wall)
    }
}
