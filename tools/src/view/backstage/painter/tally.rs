//! Keeps the statistics of the picture that is being taken.

use std::time::{Duration, Instant};

use alhazen_gpu::Timing;
use alhazen_render::Renderer;

use crate::Progress;
use crate::view::backstage::document::Document;
use crate::view::backstage::line::Reporter;
use crate::view::messages::{Report, Statistics};

/// Each report has the window drawn again, which costs a software device some of its samples.
const REPORT_EVERY: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct Tally {
    tracing: Duration,
    rays_before: u64,
    kernels: Vec<Timing>,
    reported: Option<Instant>,
}

impl Tally {
    pub fn restart(&mut self, renderer: &Renderer) {
        renderer.device().take_timings();
        *self = Self { rays_before: renderer.ray_counts().total(), ..Self::default() };
    }

    pub fn tracing(&self) -> Duration {
        self.tracing
    }

    /// Counts the time of `trace` as tracing.
    pub fn time<T>(&mut self, trace: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = trace();
        self.tracing += start.elapsed();
        outcome
    }

    /// Tells the window now and then. A draft has no `progress`.
    pub fn report(
        &mut self,
        document: &mut Document,
        progress: Option<Progress>,
        reporter: &Reporter,
    ) {
        if self.reported.is_none_or(|last| last.elapsed() >= REPORT_EVERY) {
            // 1 is kept for the end.
            let done = progress.map_or(0.0, |progress| progress.done.min(0.99));
            self.send(document, progress.map(|progress| progress.samples), done, reporter);
        }
    }

    pub fn conclude(&mut self, document: &mut Document, reporter: &Reporter) {
        let samples = document.picture.renderer().progress();
        self.send(document, Some(samples), 1.0, reporter);
    }

    fn send(
        &mut self,
        document: &mut Document,
        samples: Option<f64>,
        done: f64,
        reporter: &Reporter,
    ) {
        self.reported = Some(Instant::now());
        let size = document.picture.size();
        let renderer = document.picture.renderer();
        for timing in renderer.device().take_timings() {
            match self.kernels.iter_mut().find(|known| known.kernel == timing.kernel) {
                Some(known) => known.seconds += timing.seconds,
                None => self.kernels.push(timing),
            }
        }
        self.kernels.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let rays = renderer.ray_counts().total().saturating_sub(self.rays_before) as f64;
        reporter.send(Report::Statistics(Statistics {
            device: renderer.device().info().name.clone(),
            size,
            samples,
            done,
            tracing: self.tracing,
            rays_per_second: rays / self.tracing.as_secs_f64().max(f64::MIN_POSITIVE),
            memory: renderer.device().memory_in_use(),
            geometry_memory: renderer.geometry_stats().device_bytes,
            kernels: self.kernels.clone(),
        }));
    }
}
