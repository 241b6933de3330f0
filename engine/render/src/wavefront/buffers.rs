//! The paths in flight and the queues between the kernels.

use std::ops::Range;

use alhazen_gpu::{Bindings, Buffer, Device, Frame, GpuError, Push, Threads};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{
    GuideSample, Hit, LightSplit, PASSING_SEGMENTS, Path, PathResult, QUEUES_PER_SEGMENT, Queue,
    ShadowRay, View, Wave,
};
use bytemuck::Pod;
use glam::{UVec4, Vec4};

use super::volumes::VolumeBuffers;

/// What one path in flight takes on the device.
pub(super) const BYTES_PER_PATH: usize = 2 * size_of::<Path>()
    + size_of::<Hit>()
    + size_of::<ShadowRay>()
    + size_of::<PathResult>()
    + 2 * size_of::<u32>();

#[derive(Bindings)]
pub(super) struct WaveBuffers {
    pub view: Buffer<View>,
    camera_solids: Buffer<UVec4>,
    queues: Buffer<Queue>,
    hits: Buffer<Hit>,
    escapes: Buffer<u32>,
    shadow_rays: Buffer<ShadowRay>,
    glass_shadows: Buffer<u32>,
    results: Buffer<PathResult>,
    guide_samples: Option<Buffer<GuideSample>>,
    light_splits: Option<Buffer<LightSplit>>,
    mattes: Option<Buffer<Vec4>>,
    /// Each segment reads one and writes the other.
    #[bindings(skip)]
    paths: [Buffer<Path>; 2],
    #[bindings(skip)]
    pub volumes: VolumeBuffers,
}

/// What differs between dispatches, and second names for the buffers that are written as storage
/// and read as texels, which is faster.
#[derive(Bindings)]
struct Roles<'a> {
    wave: Push<Wave>,
    paths: &'a Buffer<Path>,
    tracked_paths: &'a Buffer<Path>,
    new_paths: &'a Buffer<Path>,
    new_shadow_rays: &'a Buffer<ShadowRay>,
    finished_paths: &'a Buffer<PathResult>,
    seen: Option<&'a Buffer<GuideSample>>,
    finished_splits: Option<&'a Buffer<LightSplit>>,
    finished_mattes: Option<&'a Buffer<Vec4>>,
}

impl WaveBuffers {
    pub fn new(device: &Device, paths: u32, segments: u32) -> Result<Self, GpuError> {
        let paths = paths as usize;
        Ok(Self {
            view: Buffer::new(device, "view", 1)?,
            camera_solids: Buffer::new(device, "camera solids", 1)?,
            queues: Buffer::new(device, "queues", queue_count(segments))?,
            hits: Buffer::new(device, "hits", paths)?,
            escapes: Buffer::new(device, "escapes", paths)?,
            shadow_rays: Buffer::new(device, "shadow rays", paths)?,
            glass_shadows: Buffer::new(device, "glass shadows", paths)?,
            results: Buffer::new(device, "results", paths)?,
            guide_samples: None,
            light_splits: None,
            mattes: None,
            paths: [Buffer::new(device, "paths", paths)?, Buffer::new(device, "paths", paths)?],
            volumes: VolumeBuffers::new(device, 0)?,
        })
    }

    pub fn holds(&self, paths: u32, segments: u32) -> bool {
        self.results.len() >= paths as usize && self.queues.len() >= queue_count(segments)
    }

    /// Makes or frees what only some features need.
    pub fn provide_for(&mut self, defines: &Defines) -> Result<(), GpuError> {
        let (device, paths) = (self.results.device(), self.results.len());
        let paths_for = |flag| (defines.get(flag) == Some(1)).then_some(paths);
        let in_volumes = paths_for("HAS_VOLUMES").unwrap_or(0);
        if self.volumes.len() != in_volumes {
            self.volumes = VolumeBuffers::new(device, in_volumes)?;
        }
        provide(&mut self.guide_samples, device, "guide samples", paths_for("HAS_GUIDES"))?;
        provide(&mut self.light_splits, device, "light splits", paths_for("HAS_LIGHT_PASSES"))?;
        provide(&mut self.mattes, device, "mattes", paths_for("HAS_MATTE"))
    }

    /// For a kernel that writes the paths of segment `written`, and reads those of the one before.
    pub fn bindings(&self, wave: Wave, written: u32) -> impl Bindings + Sync {
        (self.roles(wave, written), self.volumes.bindings(false))
    }

    /// The same, for the lights that are sampled in passing through a volume.
    pub fn bindings_in_passing(&self, wave: Wave, written: u32) -> impl Bindings + Sync {
        (self.roles(wave, written), self.volumes.bindings(true))
    }

    fn roles(&self, wave: Wave, written: u32) -> impl Bindings + Sync {
        let roles = Roles {
            wave: Push(wave),
            paths: &self.paths[1 - written as usize % 2],
            tracked_paths: &self.paths[1 - written as usize % 2],
            new_paths: &self.paths[written as usize % 2],
            new_shadow_rays: &self.shadow_rays,
            finished_paths: &self.results,
            seen: self.guide_samples.as_ref(),
            finished_splits: self.light_splits.as_ref(),
            finished_mattes: self.mattes.as_ref(),
        };
        (self, roles)
    }

    /// Empties the queues, and what paths note beside their radiance.
    pub fn start_wave(&self, frame: &mut Frame) {
        frame.fill(&self.queues, 0);
        self.guide_samples.iter().for_each(|buffer| frame.fill(buffer, 0));
        self.light_splits.iter().for_each(|buffer| frame.fill(buffer, 0));
        self.mattes.iter().for_each(|buffer| frame.fill(buffer, 0));
    }

    /// One thread for each entry of a queue.
    pub fn queued(&self, kind: u32, segment: u32) -> Threads<'_> {
        Threads::Queued(&self.queues, queue_index(kind, segment))
    }

    /// The lengths of each segment's queues.
    pub fn queue_lengths(
        &self,
        segments: Range<u32>,
    ) -> Result<Vec<[u32; QUEUES_PER_SEGMENT as usize]>, GpuError> {
        let queues =
            self.queues.read(queue_index(0, segments.start)..queue_index(0, segments.end))?;
        Ok(queues
            .as_chunks()
            .0
            .iter()
            .map(|queues| queues.map(|queue: Queue| queue.count))
            .collect())
    }
}

fn provide<T: Pod>(
    buffer: &mut Option<Buffer<T>>,
    device: &Device,
    name: &str,
    len: Option<usize>,
) -> Result<(), GpuError> {
    if buffer.as_ref().map(Buffer::len) != len {
        *buffer = len.map(|len| Buffer::new(device, name, len)).transpose()?;
    }
    Ok(())
}

fn queue_count(segments: u32) -> usize {
    queue_index(0, segments + 1 + PASSING_SEGMENTS)
}

fn queue_index(kind: u32, segment: u32) -> usize {
    (segment * QUEUES_PER_SEGMENT + kind) as usize
}
