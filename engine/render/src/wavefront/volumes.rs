//! The queues and the stages that volumes add to a segment.

use alhazen_gpu::{Bindings, Buffer, Device, Frame, GpuError};
use alhazen_shaders::shared::{
    PASSING_SEGMENTS, QUEUE_GLASS_SHADOWS, QUEUE_SCATTERINGS, QUEUE_SHADOWS, QUEUE_VOLUME_RAYS,
    QUEUE_VOLUME_SHADOWS, Scattering, VolumeRay, VolumeShadow, Wave,
};

use super::kernels::Stage;
use super::{Wavefront, most_segments};

/// The stages that carry a light that is sampled in passing to the film.
const PASSING_STAGES: [(Stage, u32); 4] = [
    (Stage::ScatterInVolumes, QUEUE_SCATTERINGS),
    (Stage::TraceShadows, QUEUE_SHADOWS),
    (Stage::TraceGlassShadows, QUEUE_GLASS_SHADOWS),
    (Stage::TraceVolumeShadows, QUEUE_VOLUME_SHADOWS),
];

/// Empty in a scene without volumes.
pub(super) struct VolumeBuffers {
    rays: Buffer<VolumeRay>,
    scatterings: Buffer<Scattering>,
    passings: Buffer<Scattering>,
    shadows: Buffer<VolumeShadow>,
}

/// Each is written as storage and read as texels.
#[derive(Bindings)]
struct Roles<'a> {
    new_volume_rays: &'a Buffer<VolumeRay>,
    volume_rays: &'a Buffer<VolumeRay>,
    new_scatterings: &'a Buffer<Scattering>,
    new_passings: &'a Buffer<Scattering>,
    new_volume_shadows: &'a Buffer<VolumeShadow>,
    volume_shadows: &'a Buffer<VolumeShadow>,
}

#[derive(Bindings)]
struct Scatter<'a> {
    scatterings: &'a Buffer<Scattering>,
}

impl VolumeBuffers {
    pub fn new(device: &Device, paths: usize) -> Result<Self, GpuError> {
        Ok(Self {
            rays: Buffer::new(device, "volume rays", paths)?,
            scatterings: Buffer::new(device, "scatterings", paths)?,
            passings: Buffer::new(device, "passings", paths)?,
            shadows: Buffer::new(device, "volume shadows", paths)?,
        })
    }

    pub fn len(&self) -> usize {
        self.rays.len()
    }

    pub fn bindings(&self, in_passing: bool) -> impl Bindings + Sync {
        let roles = Roles {
            new_volume_rays: &self.rays,
            volume_rays: &self.rays,
            new_scatterings: &self.scatterings,
            new_passings: &self.passings,
            new_volume_shadows: &self.shadows,
            volume_shadows: &self.shadows,
        };
        (
            roles,
            Scatter { scatterings: if in_passing { &self.passings } else { &self.scatterings } },
        )
    }
}

impl Wavefront {
    /// Takes the segment's traced rays through the volumes, before what they hit is shaded.
    pub(super) fn track_volumes(
        &self,
        frame: &mut Frame,
        wave: Wave,
        scene: &impl Bindings,
    ) -> Result<(), GpuError> {
        let bindings = (scene, self.buffers.bindings(wave, wave.segment + 1));
        let queued = |kind| self.buffers.queues.queued(kind, wave.segment);
        self.kernels.dispatch(frame, Stage::TrackVolumes, &bindings, queued(QUEUE_VOLUME_RAYS))?;

        let has_volumes = self.buffers.volumes.len() > 0;
        if let Some(view) = self.view.filter(|_| has_volumes && wave.segment < PASSING_SEGMENTS) {
            // As `passing_segment` in lib/volumes/wave.glsl.
            let apart = Wave { segment: most_segments(&view) + 1 + wave.segment, ..wave };
            let bindings = (scene, self.buffers.bindings_in_passing(apart, wave.segment + 1));
            for (stage, queue) in PASSING_STAGES {
                let queued = self.buffers.queues.queued(queue, apart.segment);
                self.kernels.dispatch(frame, stage, &bindings, queued)?;
            }
        }
        self.kernels.dispatch(frame, Stage::ScatterInVolumes, &bindings, queued(QUEUE_SCATTERINGS))
    }
}
