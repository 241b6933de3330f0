//! `alhazen bench`: times scenes on a device, checks their pictures, and compares the results with
//! earlier ones.
//!
//! ```
//! use alhazen::bench::{Benchmark, Comparison};
//! use alhazen::{Settings, Size, glam::uvec2};
//!
//! let settings = Settings { size: Some(Size(uvec2(64, 36))), ..Settings::default() };
//! let benchmark = Benchmark { scenes: vec!["cornell".into()], seconds: 0.1, settings, ..Benchmark::default() };
//! let results = benchmark.run()?;
//! assert!(results.score.is_some());
//! assert_eq!(Comparison::new(&results, &results)?.regressions().count(), 0);
//! println!("{results}");
//! # Ok::<(), alhazen::bench::BenchError>(())
//! ```

mod comparison;
mod error;
mod measure;
mod rate;
mod references;
mod results;
mod signature;
mod table;

use std::path::{Path, PathBuf};
use std::time::Instant;

use alhazen_scenes::{BuiltinScene, SUITE};
pub use comparison::Comparison;
pub use error::BenchError;
use glam::UVec2;
pub use rate::Rate;
pub use references::{reference, render_references};
pub use results::{Check, KernelTime, Results, SceneResult, Setup};
pub use signature::Signature;

use self::comparison::Change;
use self::measure::Trial;
use crate::{Device, DeviceOptions, Scene, Settings, Size};

/// Enough pixels to fill a GPU, and few enough for a CPU to take several samples of each.
const SIZE_ON_GPU: UVec2 = UVec2::new(1920, 1080);
const SIZE_ON_CPU: UVec2 = UVec2::new(320, 180);

/// What to measure. The default is the built-in suite, for a minute, on the fastest device.
#[derive(Clone, Debug)]
pub struct Benchmark {
    /// glTF files, scene files or built-in scenes. None means the suite.
    pub scenes: Vec<PathBuf>,
    /// An index or part of a name, as in [`DeviceOptions::selector`].
    pub device: Option<String>,
    /// About how long it all takes, loading included.
    pub seconds: f64,
    /// For every scene. `spp` is the length of one run.
    pub settings: Settings,
    /// Earlier results. They give the default size, and the pictures of scenes that have no
    /// reference. A scene that seems slower than it was on the same setup is measured again.
    pub baseline: Option<Results>,
}

impl Default for Benchmark {
    fn default() -> Self {
        let (scenes, device, settings, baseline) = Default::default();
        Self { scenes, device, seconds: 60.0, settings, baseline }
    }
}

impl Benchmark {
    /// Measures each scene in turn, and logs its name first.
    pub fn run(&self) -> Result<Results, BenchError> {
        let start = Instant::now();
        let suite = || SUITE.iter().map(|scene| scene.name.into()).collect();
        let scenes: Vec<PathBuf> =
            if self.scenes.is_empty() { suite() } else { self.scenes.clone() };
        self.check(&scenes)?;
        let selector = self.device.clone();
        let device = Device::open(&DeviceOptions { selector, timing: true, validate: false })?;
        let size = self.size(&device);

        let mut measured = Vec::new();
        for (index, path) in scenes.iter().enumerate() {
            tracing::info!("[{}/{}] {}", index + 1, scenes.len(), path.display());
            let left = self.seconds - start.elapsed().as_secs_f64();
            // A slow first load is made up for by the other scenes, but only so far.
            let least = self.seconds / scenes.len() as f64 / 2.0;
            let seconds = least.max(left / (scenes.len() - index) as f64);
            measured.push(self.trial(&device, path, size, seconds).run()?);
        }
        let setup = Setup::new(device.info(), size, measured[0].0);
        let mut results: Vec<_> = measured.into_iter().map(|(_, result)| result).collect();
        for (path, result) in scenes.iter().zip(&mut results) {
            if self.seems_slower(&setup, result) {
                tracing::info!("{} seems slower, and is measured again", path.display());
                *result =
                    self.trial(&device, path, size, self.seconds / scenes.len() as f64).run()?.1;
            }
        }
        Ok(Results::new(setup, results))
    }

    /// Finds what is wrong with the request before any time is spent on it.
    fn check(&self, scenes: &[PathBuf]) -> Result<(), BenchError> {
        if let Some(size) = self.settings.size.filter(|size| !Signature::suits(size.0)) {
            return Err(BenchError::Size(size));
        }
        let is_builtin = |path: &Path| path.to_str().and_then(BuiltinScene::named).is_some();
        if let Some(absent) = scenes.iter().find(|path| !path.is_file() && !is_builtin(path)) {
            Scene::load(absent, Settings::default())?;
        }
        match &self.baseline {
            Some(baseline)
                if scenes.iter().all(|path| baseline.scene(&self.name(path)).is_none()) =>
            {
                Err(BenchError::nothing_in_common(baseline))
            }
            _ => Ok(()),
        }
    }

    fn size(&self, device: &Device) -> UVec2 {
        let is_cpu = device.info().is_cpu;
        let earlier = self.baseline.as_ref().map(|baseline| &baseline.setup);
        let earlier = earlier.filter(|setup| setup.is_cpu == is_cpu).map(|setup| setup.size);
        let chosen = self
            .settings
            .size
            .map(|size| size.0)
            .or(earlier.filter(|&size| Signature::suits(size)));
        chosen.unwrap_or(if is_cpu { SIZE_ON_CPU } else { SIZE_ON_GPU })
    }

    /// A scene with flags that change its picture is another scene.
    fn name(&self, path: &Path) -> String {
        let Settings { size, spp, seed, traversal, .. } = Settings::default();
        let flags = Settings { size, spp, seed, traversal, ..self.settings.clone() }.to_flags();
        [vec![path.display().to_string()], flags].concat().join(" ")
    }

    fn trial<'a>(
        &'a self,
        device: &'a Device,
        path: &'a Path,
        size: UVec2,
        seconds: f64,
    ) -> Trial<'a> {
        let name = self.name(path);
        let baseline = self.baseline.as_ref();
        // A model is framed to suit the picture's shape, so another shape gives another view.
        let has_this_shape = |baseline: &&Results| {
            baseline.setup.size.as_u64vec2() * u64::from(size.y)
                == size.as_u64vec2() * u64::from(baseline.setup.size.y)
        };
        Trial {
            earlier: baseline.filter(has_this_shape).and_then(|baseline| baseline.scene(&name)),
            settings: Settings { size: Some(Size(size)), ..self.settings.clone() },
            device,
            path,
            name,
            seconds,
        }
    }

    fn seems_slower(&self, setup: &Setup, result: &SceneResult) -> bool {
        let baseline = self.baseline.as_ref().filter(|baseline| baseline.setup == *setup);
        let earlier = baseline.and_then(|baseline| baseline.scene(&result.name));
        earlier.is_some_and(|earlier| Change::new(earlier, result, setup.is_cpu).is_regression())
    }
}
