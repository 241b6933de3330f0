//! The paths in flight and the queues between the kernels.

use alhazen_gpu::{Bindings, Buffer, Device, Frame, GpuError, Push, Threads};
use alhazen_shaders::shared::{
    GuideSample, Hit, PASSING_SEGMENTS, Path, PathResult, QUEUES_PER_SEGMENT, Queue, ShadowRay,
    View, Wave,
};
use glam::UVec4;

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
            paths: [Buffer::new(device, "paths", paths)?, Buffer::new(device, "paths", paths)?],
            volumes: VolumeBuffers::new(device, 0)?,
        })
    }

    pub fn holds(&self, paths: u32, segments: u32) -> bool {
        self.results.len() >= paths as usize && self.queues.len() >= queue_count(segments)
    }

    /// Makes or frees the queues that only volumes need.
    pub fn provide_for_volumes(&mut self, has_volumes: bool) -> Result<(), GpuError> {
        let paths = if has_volumes { self.results.len() } else { 0 };
        if self.volumes.len() != paths {
            self.volumes = VolumeBuffers::new(self.results.device(), paths)?;
        }
        Ok(())
    }

    /// Makes or frees what only guides need. Each wave leaves it empty for the next.
    pub fn provide_for_guides(&mut self, has_guides: bool) -> Result<(), GpuError> {
        let (device, paths) = (self.results.device(), self.results.len());
        if has_guides != self.guide_samples.is_some() {
            let samples = has_guides.then(|| Buffer::new(device, "guide samples", paths));
            self.guide_samples = samples.transpose()?;
        }
        Ok(())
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
        };
        (self, roles)
    }

    pub fn empty_queues(&self, frame: &mut Frame) {
        frame.fill(&self.queues, 0);
    }

    /// One thread for each entry of a queue.
    pub fn queued(&self, kind: u32, segment: u32) -> Threads<'_> {
        Threads::Queued(&self.queues, queue_index(kind, segment))
    }

    pub fn queue_length(&self, kind: u32, segment: u32) -> Result<u32, GpuError> {
        let index = queue_index(kind, segment);
        Ok(self.queues.read(index..=index)?[0].count)
    }
}

fn queue_count(segments: u32) -> usize {
    queue_index(0, segments + 1 + PASSING_SEGMENTS)
}

fn queue_index(kind: u32, segment: u32) -> usize {
    (segment * QUEUES_PER_SEGMENT + kind) as usize
}
