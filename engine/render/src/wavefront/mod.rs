//! Traces waves of paths: kernels joined by queues and sized by indirect dispatch.

mod buffers;
mod kernels;
mod pacing;
mod queues;
mod ray_counts;
mod volumes;

use std::time::{Duration, Instant};

use alhazen_gpu::{Bindings, Device, Frame, GpuError, Named, Threads};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{
    FREE_SEGMENTS, PASSING_SEGMENTS, QUEUE_ESCAPES, QUEUE_GLASS_SHADOWS, QUEUE_HITS, QUEUE_RAYS,
    QUEUE_SHADOWS, QUEUE_VOLUME_SHADOWS, View, Wave,
};
use bytemuck::Zeroable;

use self::buffers::WaveBuffers;
use self::kernels::{Kernels, Stage};
pub use self::pacing::Pace;
use self::pacing::Pacing;
pub use self::ray_counts::RayCounts;
use crate::Film;
use crate::shading::Shaders;

/// After this many segments the host looks whether any path is left.
const SEGMENTS_PER_SUBMISSION: u32 = 8;

/// The stages of every segment after its ray is traced, with the queue that feeds each.
const STAGES: [(Stage, u32); 8] = [
    (Stage::ShadeEscapes, QUEUE_ESCAPES),
    (Stage::ShadeGround, QUEUE_ESCAPES),
    (Stage::ShadeSurfaces, QUEUE_HITS),
    (Stage::ShadeClassic, QUEUE_HITS),
    (Stage::ShowState, QUEUE_HITS),
    (Stage::TraceShadows, QUEUE_SHADOWS),
    (Stage::TraceGlassShadows, QUEUE_GLASS_SHADOWS),
    (Stage::TraceVolumeShadows, QUEUE_VOLUME_SHADOWS),
];

/// The stages that add a wave to the film, in the order of [`Film::addresses`].
const RESOLVES: [Stage; 3] = [Stage::Resolve, Stage::ResolveGuides, Stage::ResolveLight];

/// One sweep over the film's roster, which adds a power of two of samples to each.
#[derive(Clone, Copy)]
struct Pass {
    log2_samples: u32,
    next_pixel: u32,
}

pub(crate) struct Wavefront {
    device: Device,
    kernels: Kernels,
    buffers: WaveBuffers,
    pacing: Pacing,
    view: Option<View>,
    pass: Option<Pass>,
    pub pace: Pace,
    pub ray_counts: RayCounts,
}

impl Wavefront {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            device: device.clone(),
            kernels: Kernels::default(),
            buffers: WaveBuffers::new(device, 0, 0)?,
            pacing: Pacing::new(device.info()),
            view: None,
            pass: None,
            pace: Pace::default(),
            ray_counts: RayCounts::default(),
        })
    }

    pub fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    pub fn kernels_compiled(&self) -> usize {
        self.kernels.compiled
    }

    /// Whether some pixels are a pass ahead of the others.
    pub fn is_in_pass(&self) -> bool {
        self.pass.is_some()
    }

    /// The mean number of samples that the unfinished pass has added to a pixel of the roster.
    pub fn samples_under_way(&self, film: &Film) -> f64 {
        self.pass.map_or(0.0, |pass| {
            f64::from(1 << pass.log2_samples) * f64::from(pass.next_pixel)
                / f64::from(film.roster().len())
        })
    }

    /// Drops the pass under way, for a film that has been emptied.
    pub fn restart(&mut self) {
        self.pass = None;
        self.pacing.hedge();
    }

    /// Gets ready to trace a scene from a view.
    pub fn aim(
        &mut self,
        view: View,
        film: &Film,
        defines: &Defines,
        shaders: &Shaders,
        scene: &(impl Bindings + Sync),
    ) -> Result<(), GpuError> {
        self.view = None;
        let paths = self.pacing.most_paths(film.size().element_product());
        if !self.buffers.holds(paths, most_segments(&view)) {
            self.buffers = WaveBuffers::new(&self.device, paths, most_segments(&view))?;
        }
        self.buffers.provide_for(defines)?;
        self.buffers.view.write(0, &[view])?;
        let bindings = (scene, film_bindings(film), self.buffers.bindings(Wave::zeroed(), 0));
        if self.kernels.specialise(&self.device, defines, shaders, &bindings)? {
            self.pacing = Pacing::new(self.device.info());
        }
        let mut frame = self.device.record()?;
        self.kernels.dispatch(&mut frame, Stage::LocateCamera, &bindings, Threads::Count(1))?;
        frame.submit()?;
        self.view = Some(view);
        Ok(())
    }

    /// Traces one wave of the pass under way, or of a new one with at most `most_samples` samples.
    /// The film's samples are those from `first_sample` on.
    pub fn trace(
        &mut self,
        film: &mut Film,
        first_sample: u32,
        most_samples: u32,
        scene: &impl Bindings,
    ) -> Result<(), GpuError> {
        let pixels = film.roster().len();
        let Some(view) = self.view.filter(|_| pixels > 0) else { return Ok(()) };
        let mut pass = self.pass.unwrap_or_else(|| Pass {
            log2_samples: self.pacing.log2_samples(pixels, most_samples),
            next_pixel: 0,
        });
        let pixel_count = self.pacing.pixels(pixels - pass.next_pixel, pass.log2_samples);
        let wave = Wave {
            first_row: film.rows().start,
            first_pixel: pass.next_pixel,
            pixel_count,
            strand_length: self.buffers.queues.strand_length(pixel_count << pass.log2_samples),
            first_sample: first_sample.wrapping_add(film.samples),
            log2_samples: pass.log2_samples,
            ..Wave::zeroed()
        };
        let start = Instant::now();
        let first_submission = self.trace_wave(wave, most_segments(&view), film, scene)?;
        // A few paths that go on and on, as in a cloud, take as long in a smaller wave.
        let time = start.elapsed().min(2 * first_submission);
        self.pacing.observe(wave.pixel_count << wave.log2_samples, time, &self.pace);

        pass.next_pixel += wave.pixel_count;
        self.pass = (pass.next_pixel < pixels).then_some(pass);
        if self.pass.is_none() {
            film.samples += 1 << pass.log2_samples;
        }
        Ok(())
    }

    /// Returns the time of the first submission, which has the most paths.
    fn trace_wave(
        &mut self,
        wave: Wave,
        segments: u32,
        film: &Film,
        scene: &impl Bindings,
    ) -> Result<Duration, GpuError> {
        let scene = &(scene, film_bindings(film));
        let (start, mut first_submission) = (Instant::now(), None);
        let mut frame = self.device.record()?;
        self.buffers.start_wave(&mut frame);
        self.ray_counts.camera += u64::from(wave.pixel_count << wave.log2_samples);
        let (max_bounces, mut counted) = (segments - FREE_SEGMENTS - 1, 0);
        for segment in 0..segments {
            self.trace_segment(&mut frame, Wave { segment, ..wave }, scene)?;
            if segment == max_bounces || (segment + 1).is_multiple_of(SEGMENTS_PER_SUBMISSION) {
                std::mem::replace(&mut frame, self.device.record()?).submit()?;
                first_submission.get_or_insert_with(|| start.elapsed());
                let mut lengths = self.buffers.queues.lengths(counted..segment + 2)?;
                let next = lengths.pop().unwrap_or_default();
                self.ray_counts.add_queues(&lengths);
                counted = segment + 1;
                if next[QUEUE_RAYS as usize] == 0 {
                    break;
                }
            }
        }
        if self.buffers.volumes.len() > 0 {
            let in_passing = segments + 1..segments + 1 + PASSING_SEGMENTS;
            self.ray_counts.add_queues(&self.buffers.queues.lengths(in_passing)?);
        }
        self.resolve(&mut frame, wave, film)?;
        frame.submit()?;
        Ok(first_submission.unwrap_or_default())
    }

    fn resolve(&self, frame: &mut Frame, wave: Wave, film: &Film) -> Result<(), GpuError> {
        for (stage, sums) in RESOLVES.into_iter().zip(film.addresses()) {
            let Some(sums) = sums else { continue };
            let wave = Wave {
                sums: sums.totals,
                // Never null: lavapipe may run a load that no lane asks for.
                excesses: sums.excesses.unwrap_or(sums.totals),
                compensates: sums.excesses.is_some().into(),
                ..wave
            };
            let bindings = (film_bindings(film), self.buffers.bindings(wave, 0));
            self.kernels.dispatch(frame, stage, &bindings, Threads::Count(wave.pixel_count))?;
        }
        Ok(())
    }

    fn trace_segment(
        &self,
        frame: &mut Frame,
        wave: Wave,
        scene: &impl Bindings,
    ) -> Result<(), GpuError> {
        let bindings = (scene, self.buffers.bindings(wave, wave.segment + 1));
        let queued = |kind| self.buffers.queues.queued(kind, wave.segment);
        if wave.segment == 0 {
            let bindings = (scene, self.buffers.bindings(wave, 0));
            let slots = self.buffers.queues.starting(wave.pixel_count << wave.log2_samples);
            self.kernels.dispatch(frame, Stage::TraceCamera, &bindings, slots)?;
        } else {
            self.kernels.dispatch(frame, Stage::TraceBounces, &bindings, queued(QUEUE_RAYS))?;
        }
        self.track_volumes(frame, wave, scene)?;
        for (stage, queue) in STAGES {
            self.kernels.dispatch(frame, stage, &bindings, queued(queue))?;
        }
        Ok(())
    }
}

fn film_bindings(film: &Film) -> impl Bindings + Sync {
    (film.roster(), Named("counts", film.counts()))
}

fn most_segments(view: &View) -> u32 {
    view.max_bounces + 1 + FREE_SEGMENTS
}
