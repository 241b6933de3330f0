//! The paths in flight, and what the kernels hand to each other.

use alhazen_gpu::{Bindings, Buffer, Device, Frame, GpuError, Push};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{
    GuideSample, Hit, LightSplit, Path, PathResult, ShadowRay, View, Wave,
};
use bytemuck::Pod;
use glam::{UVec4, Vec4};

use super::queues::Queues;
use super::volumes::VolumeBuffers;

/// What one path in flight takes on the device.
pub(super) const BYTES_PER_PATH: usize = 2 * size_of::<Path>()
    + size_of::<Hit>()
    + size_of::<ShadowRay>()
    + size_of::<PathResult>()
    + 2 * size_of::<u32>();

/// Structs of which kernels store only the 64-bit words that the scene has a use for.
type Records = Buffer<u64>;

#[derive(Bindings)]
pub(super) struct WaveBuffers {
    pub view: Buffer<View>,
    camera_solids: Buffer<UVec4>,
    #[bindings(flatten)]
    pub queues: Queues,
    hits: Records,
    escapes: Buffer<u32>,
    shadow_rays: Records,
    glass_shadows: Buffer<u32>,
    results: Buffer<PathResult>,
    guide_samples: Option<Buffer<GuideSample>>,
    light_splits: Option<Buffer<LightSplit>>,
    mattes: Option<Buffer<Vec4>>,
    /// Each segment reads one and writes the other.
    #[bindings(skip)]
    paths: [Records; 2],
    #[bindings(skip)]
    pub volumes: VolumeBuffers,
}

/// What differs between dispatches, and second names for the buffers that are written as storage
/// and read as texels, which is faster.
#[derive(Bindings)]
struct Roles<'a> {
    wave: Push<Wave>,
    paths: &'a Records,
    tracked_paths: &'a Records,
    new_paths: &'a Records,
    new_hits: &'a Records,
    new_shadow_rays: &'a Records,
    finished_paths: &'a Buffer<PathResult>,
    seen: Option<&'a Buffer<GuideSample>>,
    finished_splits: Option<&'a Buffer<LightSplit>>,
    finished_mattes: Option<&'a Buffer<Vec4>>,
}

impl WaveBuffers {
    pub fn new(device: &Device, paths: u32, segments: u32) -> Result<Self, GpuError> {
        let queues = Queues::new(device, segments)?;
        let paths = queues.entries(paths);
        let records = |name, bytes: usize| Buffer::new(device, name, paths * bytes / 8);
        Ok(Self {
            view: Buffer::new(device, "view", 1)?,
            camera_solids: Buffer::new(device, "camera solids", 1)?,
            queues,
            hits: records("hits", size_of::<Hit>())?,
            escapes: Buffer::new(device, "escapes", paths)?,
            shadow_rays: records("shadow rays", size_of::<ShadowRay>())?,
            glass_shadows: Buffer::new(device, "glass shadows", paths)?,
            results: Buffer::new(device, "results", paths)?,
            guide_samples: None,
            light_splits: None,
            mattes: None,
            paths: [records("paths", size_of::<Path>())?, records("paths", size_of::<Path>())?],
            volumes: VolumeBuffers::new(device, 0)?,
        })
    }

    pub fn holds(&self, paths: u32, segments: u32) -> bool {
        self.results.len() >= self.queues.entries(paths) && self.queues.holds(segments)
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
            new_hits: &self.hits,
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
        self.queues.empty(frame);
        self.guide_samples.iter().for_each(|buffer| frame.fill(buffer, 0));
        self.light_splits.iter().for_each(|buffer| frame.fill(buffer, 0));
        self.mattes.iter().for_each(|buffer| frame.fill(buffer, 0));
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
