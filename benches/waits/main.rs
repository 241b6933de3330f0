//! Everything that a user waits for apart from sampling, on a small and a large input.
//!
//! ```sh
//! cargo build --release && cargo bench -p alhazen-benches --bench waits [-- WORD...]
//! ```
//!
//! It runs the rows that have every `WORD`, such as `small` or `decode`. Draco and KTX2 files cannot
//! be generated, and are taken from the sample models in `ALHAZEN_ASSETS`.

mod command;
mod decoding;
mod finishing;
mod preparing;

use std::env;
use std::path::Path;
use std::time::{Duration, Instant};

use alhazen::{Device, DeviceOptions, Settings, Size};
use anyhow::Result;
use glam::UVec2;

const REPEATS: usize = 3;

/// Makes its input, and returns the time of only the part that a user waits for.
type Wait = fn(&Trial) -> Result<Timed>;

const WAITS: [(&str, Wait); 20] = [
    ("start, cold", command::cold_start),
    ("start, warm", command::warm_start),
    ("decode PNG", |trial| decoding::image(trial, "png")),
    ("decode JPEG", |trial| decoding::image(trial, "jpg")),
    ("decode WebP", |trial| decoding::image(trial, "webp")),
    ("decode KTX2", decoding::ktx2),
    ("decode HDR", decoding::hdr),
    ("decode EXR", decoding::exr),
    ("decode plain glTF", |trial| decoding::terrain(trial, alhazen_benches::terrain)),
    ("decode meshopt", |trial| decoding::terrain(trial, alhazen_benches::packed_terrain)),
    ("decode Draco", decoding::draco),
    ("textures, to the first sample", preparing::textures),
    ("subdivision, to the first sample", preparing::subdivision),
    ("volumes, to the first sample", preparing::volumes),
    ("skinning, a frame", preparing::skinning),
    ("denoise", finishing::denoise),
    ("write PNG", |trial| finishing::write(trial, "png")),
    ("write JPEG", |trial| finishing::write(trial, "jpg")),
    ("write EXR", |trial| finishing::write(trial, "exr")),
    ("merge", command::merge),
];

/// One try at a wait.
struct Trial<'a> {
    device: &'a Device,
    /// Empty at first.
    folder: &'a Path,
    is_large: bool,
}

/// What was waited for, and how long.
struct Timed {
    input: String,
    time: Duration,
}

impl Trial<'_> {
    fn pick<T>(&self, small: T, large: T) -> T {
        if self.is_large { large } else { small }
    }

    /// Of a finished picture.
    fn size(&self) -> Size {
        Size(self.pick(UVec2::new(640, 360), UVec2::new(3840, 2160)))
    }
}

fn timed<T, E>(input: impl ToString, work: impl FnOnce() -> Result<T, E>) -> Result<Timed>
where
    anyhow::Error: From<E>,
{
    let start = Instant::now();
    // Freeing it is no part of the wait.
    let _outcome = std::hint::black_box(work()?);
    Ok(Timed { input: input.to_string(), time: start.elapsed() })
}

/// So little sampling that it does not count.
fn one_tiny_sample() -> Settings {
    Settings { size: Some(Size(UVec2::new(64, 36))), spp: Some(1), ..Settings::default() }
}

fn main() -> Result<()> {
    let words: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let device = Device::open(&DeviceOptions::default())?;
    println!("{}, {}; the median of {REPEATS}\n", device.info().name, device.info().driver);
    println!("| Wait | Small | Seconds | Large | Seconds |\n| --- | --- | ---: | --- | ---: |");
    let mut has_failed = false;
    for (name, wait) in WAITS {
        let cells = [("small", false), ("large", true)].map(|(scale, is_large)| {
            let is_wanted = words.iter().all(|word| format!("{name} {scale}").contains(word));
            is_wanted.then(|| match median(wait, &device, is_large) {
                Ok(Timed { input, time }) => format!("{input} | {:.3}", time.as_secs_f64()),
                Err(error) => {
                    has_failed = true;
                    format!("{error} | failed")
                }
            })
        });
        if cells.iter().any(Option::is_some) {
            println!("| {name} | {} |", cells.map(|cell| cell.unwrap_or(" | ".into())).join(" | "));
        }
    }
    anyhow::ensure!(!has_failed, "some waits could not be timed");
    Ok(())
}

fn median(wait: Wait, device: &Device, is_large: bool) -> Result<Timed> {
    let once = |_| wait(&Trial { device, folder: tempfile::tempdir()?.path(), is_large });
    let mut tries = (0..REPEATS).map(once).collect::<Result<Vec<_>>>()?;
    tries.sort_by_key(|timed| timed.time);
    Ok(tries.swap_remove(REPEATS / 2))
}
