//! The JSON of `--report`.

use std::path::PathBuf;

use alhazen::{Device, Sampled, Spent, Stop};
use serde::Serialize;

/// What a render did. In a sequence the figures are those of its last picture, but the times are
/// those of all.
#[derive(Serialize)]
pub struct Report<'a> {
    version: &'static str,
    device: &'a str,
    driver: &'a str,
    size: [u32; 2],
    #[serde(flatten)]
    last: Option<&'a PictureReport>,
    seconds: Phases,
    cpu_seconds: Phases,
    device_bytes: u64,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    frames: &'a [PictureReport],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    kernels: &'a [KernelReport],
}

#[derive(Serialize)]
pub struct PictureReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<u32>,
    spp: u32,
    stopped_by: Stop,
    noise: Option<f32>,
    exposure: Option<f32>,
    outputs: Vec<String>,
}

#[derive(Serialize)]
pub struct KernelReport {
    pub name: String,
    pub dispatches: u64,
    pub seconds: f64,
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
    pub total: Spent,
}

impl PictureReport {
    pub fn new(
        frame: Option<u32>,
        sampled: &Sampled,
        exposure: Option<f32>,
        files: &[PathBuf],
    ) -> Self {
        let outputs = files.iter().map(|file| file.display().to_string()).collect();
        Self {
            frame,
            spp: sampled.samples,
            stopped_by: sampled.stop,
            noise: sampled.noise,
            exposure,
            outputs,
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(
        device: &'a Device,
        size: [u32; 2],
        pictures: &'a [PictureReport],
        times: Times,
        kernels: &'a [KernelReport],
    ) -> Self {
        let phases = |seconds: fn(Spent) -> f64| Phases {
            load: seconds(times.load),
            render: seconds(times.render),
            total: seconds(times.total),
        };
        let is_sequence = pictures.iter().any(|picture| picture.frame.is_some());
        Self {
            version: env!("CARGO_PKG_VERSION"),
            device: &device.info().name,
            driver: &device.info().driver,
            size,
            last: pictures.last(),
            seconds: phases(|spent| spent.wall.as_secs_f64()),
            cpu_seconds: phases(|spent| spent.cpu.as_secs_f64()),
            device_bytes: device.memory_in_use(),
            frames: if is_sequence { pictures } else { &[] },
            kernels,
        }
    }
}

impl KernelReport {
    /// The kernels that have run since the device was last asked, longest first.
    pub fn take_all(device: &Device) -> Vec<Self> {
        let timings = device.take_timings().into_iter();
        timings
            .map(|it| Self { name: it.kernel, dispatches: it.dispatches, seconds: it.seconds })
            .collect()
    }
}
