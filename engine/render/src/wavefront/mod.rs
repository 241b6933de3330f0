//! Traces waves of paths: kernels joined by queues and sized by indirect dispatch.

mod buffers;
mod kernels;
mod pacing;
mod volumes;

use std::time::{Duration, Instant};

use alhazen_gpu::{Bindings, Buffer, Device, Frame, GpuError, Threads};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{
    FREE_SEGMENTS, QUEUE_ESCAPES, QUEUE_GLASS_SHADOWS, QUEUE_HITS, QUEUE_RAYS, QUEUE_SHADOWS,
    QUEUE_VOLUME_SHADOWS, TILE_SIDE, View, Wave,
};
use bytemuck::Zeroable;

use self::buffers::WaveBuffers;
use self::kernels::{Kernels, Stage};
use self::pacing::Pacing;
use crate::Film;
use crate::shading::Shaders;

/// After this many segments the host looks whether any path is left.
const SEGMENTS_PER_SUBMISSION: u32 = 8;

/// The stages of every segment after its ray is traced, with the queue that feeds each.
const STAGES: [(Stage, u32); 7] = [
    (Stage::ShadeEscapes, QUEUE_ESCAPES),
    (Stage::ShadeSurfaces, QUEUE_HITS),
    (Stage::ShadeClassic, QUEUE_HITS),
    (Stage::ShowState, QUEUE_HITS),
    (Stage::TraceShadows, QUEUE_SHADOWS),
    (Stage::TraceGlassShadows, QUEUE_GLASS_SHADOWS),
    (Stage::TraceVolumeShadows, QUEUE_VOLUME_SHADOWS),
];

/// One sweep over all pixels, which adds a power of two of samples to each.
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
        })
    }

    pub fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    pub fn kernels_compiled(&self) -> usize {
        self.kernels.compiled
    }

    /// The mean number of samples that the unfinished pass has added to a pixel.
    pub fn samples_under_way(&self) -> f64 {
        self.pass.zip(self.view).map_or(0.0, |(pass, view)| {
            f64::from(1 << pass.log2_samples) * f64::from(pass.next_pixel)
                / f64::from(pixels(&view))
        })
    }

    /// Gets ready to fill an empty film.
    pub fn restart(
        &mut self,
        view: View,
        defines: &Defines,
        shaders: &Shaders,
        scene: &(impl Bindings + Sync),
    ) -> Result<(), GpuError> {
        (self.view, self.pass) = (None, None);
        self.pacing.hedge();
        let (paths, segments) = (self.pacing.most_paths(pixels(&view)), most_segments(&view));
        if !self.buffers.holds(paths, segments) {
            self.buffers = WaveBuffers::new(&self.device, paths, segments)?;
        }
        self.buffers.provide_for_volumes(defines.get("HAS_VOLUMES") == Some(1))?;
        self.buffers.provide_for_guides(defines.get("HAS_GUIDES") == Some(1))?;
        self.buffers.view.write(0, &[view])?;
        let bindings = (scene, self.buffers.bindings(Wave::zeroed(), 0));
        if self.kernels.specialise(&self.device, defines, shaders, &bindings)? {
            self.pacing = Pacing::new(self.device.info());
        }
        let mut frame = self.device.record()?;
        self.kernels.dispatch(&mut frame, Stage::LocateCamera, &bindings, Threads::Count(1))?;
        frame.submit()?;
        self.view = Some(view);
        Ok(())
    }

    /// Traces one wave, unless the film has `samples` samples.
    pub fn trace(
        &mut self,
        film: &mut Film,
        samples: u32,
        scene: &impl Bindings,
    ) -> Result<(), GpuError> {
        let Some(view) = self.view.filter(|_| film.samples < samples) else { return Ok(()) };
        let mut pass = self.pass.unwrap_or_else(|| Pass {
            log2_samples: self.pacing.log2_samples(pixels(&view), samples - film.samples),
            next_pixel: 0,
        });
        let wave = Wave {
            film: film.pixels().address(),
            guides: film.guide_sums().map_or(0, Buffer::address),
            first_pixel: pass.next_pixel,
            pixel_count: self.pacing.pixels(pixels(&view) - pass.next_pixel, pass.log2_samples),
            first_sample: film.samples,
            log2_samples: pass.log2_samples,
            ..Wave::zeroed()
        };
        let start = Instant::now();
        let first_submission = self.trace_wave(wave, most_segments(&view), scene)?;
        // A few paths that go on and on, as in a cloud, take as long in a smaller wave.
        let time = start.elapsed().min(2 * first_submission);
        self.pacing.observe(wave.pixel_count << wave.log2_samples, time);

        pass.next_pixel += wave.pixel_count;
        self.pass = (pass.next_pixel < pixels(&view)).then_some(pass);
        if self.pass.is_none() {
            film.samples += 1 << pass.log2_samples;
        }
        Ok(())
    }

    /// Returns the time of the first submission, which has the most paths.
    fn trace_wave(
        &self,
        wave: Wave,
        segments: u32,
        scene: &impl Bindings,
    ) -> Result<Duration, GpuError> {
        let (start, mut first_submission) = (Instant::now(), None);
        let mut frame = self.device.record()?;
        self.buffers.empty_queues(&mut frame);
        let max_bounces = segments - FREE_SEGMENTS - 1;
        for segment in 0..segments {
            self.trace_segment(&mut frame, Wave { segment, ..wave }, scene)?;
            if segment == max_bounces || (segment + 1).is_multiple_of(SEGMENTS_PER_SUBMISSION) {
                std::mem::replace(&mut frame, self.device.record()?).submit()?;
                first_submission.get_or_insert_with(|| start.elapsed());
                if self.buffers.queue_length(QUEUE_RAYS, segment + 1)? == 0 {
                    break;
                }
            }
        }
        let bindings = self.buffers.bindings(wave, 0);
        for stage in [Stage::Resolve, Stage::ResolveGuides] {
            self.kernels.dispatch(
                &mut frame,
                stage,
                &bindings,
                Threads::Count(wave.pixel_count),
            )?;
        }
        frame.submit()?;
        Ok(first_submission.unwrap_or_default())
    }

    fn trace_segment(
        &self,
        frame: &mut Frame,
        wave: Wave,
        scene: &impl Bindings,
    ) -> Result<(), GpuError> {
        let bindings = (scene, self.buffers.bindings(wave, wave.segment + 1));
        let queued = |kind| self.buffers.queued(kind, wave.segment);
        if wave.segment == 0 {
            let bindings = (scene, self.buffers.bindings(wave, 0));
            let slots = Threads::Count(wave.pixel_count << wave.log2_samples);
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

/// The pixels of all tiles, those past the image's edge included.
fn pixels(view: &View) -> u32 {
    view.tile_count * TILE_SIDE * TILE_SIDE
}

fn most_segments(view: &View) -> u32 {
    view.max_bounces + 1 + FREE_SEGMENTS
}
