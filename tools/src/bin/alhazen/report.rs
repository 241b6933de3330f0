//! The JSON of `--report`.

use std::path::{Path, PathBuf};

use alhazen::{Device, Picture, Sampled, Spent, Stop, Traversal, write_atomically};
use serde::Serialize;

/// What a command has done so far.
#[derive(Default)]
pub struct Report {
    is_batch: bool,
    pictures: Vec<PictureReport>,
    /// The pictures that an earlier run had finished.
    pub kept: u32,
    pub failed: Vec<Failure>,
    pub times: Times,
    kernels: Vec<KernelReport>,
    traversal: Option<Traversal>,
    device_bytes: u64,
}

/// With several pictures the figures are those of the last, but the times are those of all.
#[derive(Serialize)]
struct Json<'a> {
    version: &'static str,
    device: &'a str,
    driver: &'a str,
    traversal: Option<Traversal>,
    #[serde(flatten)]
    last: &'a PictureReport,
    seconds: Phases,
    cpu_seconds: Phases,
    device_bytes: u64,
    kept: u32,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    frames: &'a [PictureReport],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    scenes: &'a [PictureReport],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    failed: &'a [Failure],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    kernels: &'a [KernelReport],
}

#[derive(Default, Serialize)]
pub struct PictureReport {
    scene: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<u32>,
    size: [u32; 2],
    spp: u32,
    mean_spp: f64,
    stopped_by: Option<Stop>,
    noise: Option<f32>,
    exposure: Option<f32>,
    denoiser: Option<String>,
    outputs: Vec<String>,
}

#[derive(Serialize)]
pub struct Failure {
    pub scene: String,
    error: String,
}

#[derive(Serialize)]
struct KernelReport {
    name: String,
    dispatches: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct Phases {
    load: f64,
    render: f64,
    total: f64,
}

/// Where the time went.
#[derive(Clone, Copy, Default)]
pub struct Times {
    /// Reading, building, uploading and compiling.
    pub load: Spent,
    /// Tracing rays.
    pub render: Spent,
}

impl PictureReport {
    pub fn new(
        scene: &Path,
        frame: Option<u32>,
        picture: &Picture,
        sampled: &Sampled,
        exposure: Option<f32>,
        files: &[PathBuf],
    ) -> Self {
        Self {
            scene: scene.display().to_string(),
            frame,
            size: picture.size().into(),
            spp: sampled.samples,
            mean_spp: sampled.mean_samples,
            stopped_by: Some(sampled.stop),
            noise: sampled.noise,
            exposure,
            denoiser: picture.denoiser().map(|denoiser| denoiser.to_string()),
            outputs: files.iter().map(|file| file.display().to_string()).collect(),
        }
    }
}

impl Report {
    pub fn new(is_batch: bool) -> Self {
        Self { is_batch, ..Self::default() }
    }

    pub fn add(&mut self, picture: PictureReport) {
        self.pictures.push(picture);
    }

    pub fn add_failure(&mut self, scene: &Path, error: &anyhow::Error) {
        self.failed.push(Failure { scene: scene.display().to_string(), error: error.to_string() });
    }

    /// Notes how a scene has used the device, and prints the kernels' times if it keeps them.
    pub fn note_device(&mut self, picture: &mut Picture) {
        let renderer = picture.renderer();
        self.traversal = Some(renderer.geometry_stats().traversal);
        self.device_bytes = self.device_bytes.max(renderer.device().memory_in_use());
        for timing in renderer.device().take_timings() {
            let (name, dispatches, seconds) = (timing.kernel, timing.dispatches, timing.seconds);
            tracing::info!("{seconds:>10.4} s {dispatches:>8} dispatches  {name}");
            self.kernels.push(KernelReport { name, dispatches, seconds });
        }
    }

    pub fn write(&self, file: &Path, device: &Device, total: Spent) -> anyhow::Result<()> {
        let phases = |seconds: fn(Spent) -> f64| Phases {
            load: seconds(self.times.load),
            render: seconds(self.times.render),
            total: seconds(total),
        };
        let is_sequence = !self.is_batch && self.pictures.iter().any(|it| it.frame.is_some());
        let nothing = PictureReport::default();
        let json = Json {
            version: env!("CARGO_PKG_VERSION"),
            device: &device.info().name,
            driver: &device.info().driver,
            traversal: self.traversal,
            last: self.pictures.last().unwrap_or(&nothing),
            seconds: phases(|spent| spent.wall.as_secs_f64()),
            cpu_seconds: phases(|spent| spent.cpu.as_secs_f64()),
            device_bytes: self.device_bytes,
            kept: self.kept,
            frames: if is_sequence { &self.pictures } else { &[] },
            scenes: if self.is_batch { &self.pictures } else { &[] },
            failed: &self.failed,
            kernels: &self.kernels,
        };
        Ok(write_atomically(file, (serde_json::to_string_pretty(&json)? + "\n").as_bytes())?)
    }
}
