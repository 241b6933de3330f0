//! Loads one scene, warms up, and times its runs. Their samples add up to the picture that is
//! checked, so what was timed is what is judged.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use alhazen_gpu::Timing;
use alhazen_render::RayCounts;
use alhazen_scene::MAX_SAMPLES;

use super::signature::Snapshot;
use super::{BenchError, Check, KernelTime, Rate, SceneResult, Signature, reference};
use crate::{Device, Picture, Scene, Settings, Traversal};

/// A run takes at most this share of a scene's time, and the warm-up twice as much as a run.
const RUN_SHARE: f64 = 1.0 / 8.0;
const LEAST_RUNS: usize = 3;
const MOST_RUNS: usize = 32;
/// Leaves room in the film for the warm-up and all runs.
const MOST_SPP_PER_RUN: u32 = MAX_SAMPLES / 64;
/// The share of a scene's time that its runs get, however long it took to load.
const LEAST_SHARE_AFTER_LOADING: f64 = 0.5;

/// One measurement of one scene.
pub(super) struct Trial<'a> {
    pub device: &'a Device,
    pub path: &'a Path,
    pub name: String,
    pub settings: Settings,
    /// For loading, the warm-up and the runs.
    pub seconds: f64,
    /// The same view of the same scene in the baseline.
    pub earlier: Option<&'a SceneResult>,
}

struct Run {
    wall_seconds: f64,
    rays: RayCounts,
    kernels: Vec<Timing>,
}

impl Trial<'_> {
    /// Also returns the back end that traced.
    pub fn run(self) -> Result<(Traversal, SceneResult), BenchError> {
        let start = Instant::now();
        let scene = load(self.path, self.settings.clone())?;
        let files = scene.files.clone();
        let mut picture = Picture::new(self.device, scene)?;
        let load_seconds = start.elapsed().as_secs_f64();
        let seconds = (self.seconds - load_seconds).max(self.seconds * LEAST_SHARE_AFTER_LOADING);

        let spp_per_run = self.warm_up(&mut picture, seconds * RUN_SHARE)?;
        let warm = Snapshot::of(&mut picture)?;
        let has_time_for_another =
            |last: &Run| start.elapsed().as_secs_f64() + last.wall_seconds < load_seconds + seconds;
        let mut runs = Vec::new();
        while runs.len() < LEAST_RUNS
            || runs.len() < MOST_RUNS && runs.last().is_some_and(has_time_for_another)
        {
            runs.push(Run::new(&mut picture, spp_per_run)?);
        }
        let device_bytes = self.device.memory_in_use();
        let signature = Signature::complete(&mut picture, &warm, Signature::ENOUGH_PATHS)?;

        let samples = picture.size().as_dvec2().element_product() * f64::from(spp_per_run);
        let samples_per_second =
            Rate::of(runs.iter().map(|run| samples / run.seconds_in(|_| true)));
        let rays = |count: fn(&RayCounts) -> u64, traces_them: fn(&str) -> bool| {
            Rate::of(runs.iter().map(|run| count(&run.rays) as f64 / run.seconds_in(traces_them)))
        };
        let sum = |seconds: fn(&Run) -> f64| runs.iter().map(seconds).sum::<f64>();
        let geometry = picture.renderer().geometry_stats();
        let result = SceneResult {
            check: self.check(&signature),
            name: self.name,
            runs: runs.len() as u32,
            spp_per_run,
            samples_per_second: samples_per_second
                .ok_or_else(|| BenchError::NoTimestamps(self.device.info().name.clone()))?,
            camera_rays_per_second: rays(|rays| rays.camera, |kernel| kernel == "trace_camera"),
            bounce_rays_per_second: rays(|rays| rays.bounce, |kernel| kernel == "trace_bounces"),
            shadow_rays_per_second: rays(|rays| rays.shadow, |kernel| kernel.ends_with("_shadows")),
            busy: sum(|run| run.seconds_in(|_| true)) / sum(|run| run.wall_seconds),
            load_seconds,
            bvh_seconds: geometry.build_time.as_secs_f64(),
            device_bytes,
            kernels: kernel_times(&runs, samples),
            signature: signature.ok(),
            files,
        };
        Ok((geometry.traversal, result))
    }

    /// Lets clocks, caches and the size of waves settle. Returns the samples for a run: a power of
    /// two, as the renderer's passes are, that takes at most `seconds`.
    fn warm_up(&self, picture: &mut Picture, seconds: f64) -> Result<u32, BenchError> {
        if let Some(spp) = self.settings.spp.map(|spp| spp.min(MOST_SPP_PER_RUN)) {
            return Run::new(picture, spp).map(|_| spp);
        }
        let mut spp = 1;
        while 2.0 * Run::new(picture, spp)?.wall_seconds < seconds && spp < MOST_SPP_PER_RUN {
            spp *= 2;
        }
        // Longer runs have more coherent rays, so like is compared with like if the time allows.
        let is_near =
            |earlier: &u32| (spp.div_ceil(4)..=MOST_SPP_PER_RUN.min(2 * spp)).contains(earlier);
        Ok(self.earlier.map(|earlier| earlier.spp_per_run).filter(is_near).unwrap_or(spp))
    }

    fn check(&self, signature: &Result<Signature, String>) -> Check {
        let earlier = self.earlier.and_then(|earlier| earlier.signature.clone());
        let (expected, source, verdict) = match reference(&self.name) {
            Some(reference) => (Some(reference), "the reference", Check::Right),
            None => (earlier, "the baseline's", Check::Unchanged),
        };
        match (signature, expected) {
            (Err(fault), _) => Check::Wrong(fault.clone()),
            (Ok(_), None) => Check::Plausible,
            (Ok(signature), Some(expected)) => signature
                .difference_from(&expected)
                .map_or(verdict, |how| Check::Wrong(format!("against {source}, {how}"))),
        }
    }
}

/// Loads a scene as one long still, in which every pixel gets the same samples and nothing else.
pub(super) fn load(path: &Path, settings: Settings) -> Result<Scene, BenchError> {
    let mut scene = Scene::load(path, settings)?;
    let Settings { time_limit, noise_target, frames, turntable, shutter, aov, .. } =
        Settings::default();
    let (spp, denoise) = (Some(MAX_SAMPLES), Some(false));
    scene.settings = Settings {
        spp,
        denoise,
        time_limit,
        noise_target,
        frames,
        turntable,
        shutter,
        aov,
        ..scene.settings
    };
    Ok(scene)
}

impl Run {
    fn new(picture: &mut Picture, spp: u32) -> Result<Self, BenchError> {
        let renderer = picture.renderer();
        renderer.device().take_timings();
        let (start, rays_before) = (Instant::now(), renderer.ray_counts());
        renderer.render(renderer.samples() + spp)?;
        Ok(Self {
            wall_seconds: start.elapsed().as_secs_f64(),
            rays: renderer.ray_counts() - rays_before,
            kernels: renderer.device().take_timings(),
        })
    }

    fn seconds_in(&self, is_counted: fn(&str) -> bool) -> f64 {
        let counted = self.kernels.iter().filter(|timing| is_counted(short_name(timing)));
        counted.map(|timing| timing.seconds).sum()
    }
}

fn short_name(timing: &Timing) -> &str {
    Path::new(&timing.kernel).file_stem().and_then(|stem| stem.to_str()).unwrap_or(&timing.kernel)
}

fn kernel_times(runs: &[Run], samples_per_run: f64) -> Vec<KernelTime> {
    let mut seconds = BTreeMap::<&str, f64>::new();
    for timing in runs.iter().flat_map(|run| &run.kernels) {
        *seconds.entry(short_name(timing)).or_default() += timing.seconds;
    }
    let samples = samples_per_run * runs.len() as f64;
    let time = |(name, seconds): (&str, f64)| KernelTime {
        name: name.into(),
        nanoseconds_per_sample: 1e9 * seconds / samples,
    };
    let mut times: Vec<_> = seconds.into_iter().map(time).collect();
    times.sort_by(|a, b| b.nanoseconds_per_sample.total_cmp(&a.nanoseconds_per_sample));
    times
}
