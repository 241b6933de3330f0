//! What a benchmark found, and its JSON.

use std::fs;
use std::path::{Path, PathBuf};

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::{BenchError, Rate, Signature};
use crate::{DeviceInfo, Error, Traversal};

/// The outcome of a [`Benchmark`](super::Benchmark). It displays as tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// [`Self::FORMAT`].
    pub format: u32,
    /// That of the alhazen that ran.
    pub version: String,
    /// What it ran on.
    #[serde(flatten)]
    pub setup: Setup,
    /// The geometric mean of the scenes' thousands of samples per second, if no picture is wrong.
    pub score: Option<Rate>,
    /// In the order in which they ran.
    pub scenes: Vec<SceneResult>,
}

/// The device, and how it was used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// As the driver names it.
    pub device: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether the device is the CPU, which it shares with all else on the machine.
    pub is_cpu: bool,
    /// The back end that traced; never `auto`.
    pub traversal: Traversal,
    /// Width and height in pixels.
    pub size: UVec2,
}

/// The figures of one scene. Rates are by the device's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneResult {
    /// As it was given, followed by the flags that change its picture.
    pub name: String,
    /// Whether its picture is right.
    #[serde(flatten)]
    pub check: Check,
    /// How many runs were timed, after the warm-up.
    pub runs: u32,
    /// The samples that each run added to a pixel.
    pub spp_per_run: u32,
    /// Whole paths, in the time of all kernels.
    pub samples_per_second: Rate,
    /// In the time of the kernel that traces them.
    pub camera_rays_per_second: Option<Rate>,
    /// Likewise, if there were any.
    pub bounce_rays_per_second: Option<Rate>,
    /// Likewise, if there were any.
    pub shadow_rays_per_second: Option<Rate>,
    /// The share of the runs' wall-clock time that was spent in kernels.
    pub busy: f64,
    /// From the path to the first sample, by the wall clock: reading, building and compiling.
    pub load_seconds: f64,
    /// The part of that in which BVHs were built.
    pub bvh_seconds: f64,
    /// In all buffers on the device.
    pub device_bytes: u64,
    /// Longest first.
    pub kernels: Vec<KernelTime>,
    /// Of its picture, unless that is unsound.
    pub signature: Option<Signature>,
    /// Those that the scene read.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

/// What a kernel adds to the time of a sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelTime {
    /// That of its source, without folder or extension.
    pub name: String,
    /// The mean over all runs.
    pub nanoseconds_per_sample: f64,
}

/// What is known about a picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "picture", content = "fault", rename_all = "kebab-case")]
pub enum Check {
    /// It agrees with the built-in reference.
    Right,
    /// It has no reference, and agrees with the baseline's picture.
    Unchanged,
    /// It is finite and not black, and there is nothing to compare it with.
    Plausible,
    /// It is wrong in this way.
    Wrong(String),
}

impl Results {
    /// The version of the JSON. It grows when a field goes away or changes its meaning.
    pub const FORMAT: u32 = 1;

    pub(super) fn new(setup: Setup, scenes: Vec<SceneResult>) -> Self {
        let all_count = scenes.iter().all(|scene| scene.fault().is_none());
        let rates: Vec<_> = scenes.iter().map(|scene| scene.samples_per_second).collect();
        let mean = Rate::geometric_mean(&rates);
        let score = all_count.then_some(Rate { median: mean.median / 1e3, ..mean });
        Self {
            format: Self::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            setup,
            score,
            scenes,
        }
    }

    /// Reads what [`Self::to_json`] made.
    pub fn read(file: &Path) -> Result<Self, BenchError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let text =
            fs::read_to_string(file).map_err(|cause| Error::Read { file: file.into(), cause })?;
        let text = text.trim_start_matches('\u{feff}');
        let not_results = |cause| BenchError::NotResults { file: file.into(), cause };
        match serde_json::from_str(text).map_err(not_results)? {
            Header { format: Self::FORMAT } => serde_json::from_str(text).map_err(not_results),
            Header { format } => Err(BenchError::Format { file: file.into(), found: format }),
        }
    }

    /// The text of `--json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }

    /// The scene of this [name](SceneResult::name).
    pub fn scene(&self, name: &str) -> Option<&SceneResult> {
        self.scenes.iter().find(|scene| scene.name == name)
    }
}

impl Setup {
    pub(super) fn new(device: &DeviceInfo, size: UVec2, traversal: Traversal) -> Self {
        let DeviceInfo { name, driver, is_cpu, .. } = device.clone();
        Self { device: name, driver, is_cpu, traversal, size }
    }
}

impl SceneResult {
    /// What is wrong with its picture, if anything.
    pub fn fault(&self) -> Option<&str> {
        match &self.check {
            Check::Wrong(fault) => Some(fault),
            _ => None,
        }
    }

    /// Those of camera, bounce and shadow rays.
    pub(super) fn ray_rates(&self) -> [Option<Rate>; 3] {
        [self.camera_rays_per_second, self.bounce_rays_per_second, self.shadow_rays_per_second]
    }
}
