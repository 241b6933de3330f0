//! How long large glTF files take to reach their first sample, and their size on the device.
//!
//! `cargo bench -p alhazen-benches --bench scale [-- NAME]` runs the cases whose name has `NAME`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use alhazen::{Device, DeviceOptions, Picture, Scene, Settings, Size};
use alhazen_benches as models;
use anyhow::Result;
use glam::UVec2;

/// What is counted, how to write a model with so many of them, and the counts to try.
type Case = (&'static str, fn(&Path, u32) -> Result<PathBuf>, [u32; 2]);

const CASES: [Case; 3] = [
    ("triangles", models::terrain, [1_000_000, 10_000_000]),
    ("instances", models::forest, [100_000, 1_000_000]),
    ("textures", |folder, count| models::tiles(folder, count, 2048), [20, 200]),
];

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let device = Device::open(&DeviceOptions::default())?;
    println!("{}, {}\n", device.info().name, device.info().driver);
    println!("| Model | Import, s | First sample, s | On the device, MiB | Bytes each |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    for (name, write, counts) in CASES.into_iter().filter(|(name, ..)| name.contains(&filter)) {
        for count in counts {
            let folder = tempfile::tempdir()?;
            let file = write(folder.path(), count)?;

            let start = Instant::now();
            let size = Some(Size(UVec2::new(320, 180)));
            let scene = Scene::load(file, Settings { size, spp: Some(1), ..Settings::default() })?;
            let imported = start.elapsed().as_secs_f64();
            let mut picture = Picture::new(&device, scene)?;
            picture.sample(|_| {})?;
            let sampled = start.elapsed().as_secs_f64();

            let bytes = device.memory_in_use();
            let (mebibytes, each) = (bytes >> 20, bytes / u64::from(count));
            println!("| {count} {name} | {imported:.1} | {sampled:.1} | {mebibytes} | {each} |");
        }
    }
    Ok(())
}
