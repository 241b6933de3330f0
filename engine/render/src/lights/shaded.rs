//! Estimates the power of emitters whose shaders decide their light, by running those.

use alhazen_gpu::{Bindings, Buffer, GpuError, Named, Push, Threads};
use alhazen_scene::{Material, MeshPart};
use alhazen_shaders::KernelSource;
use alhazen_shaders::shared::EmissiveTriangle;
use bevy_ecs::prelude::*;
use glam::{Affine3A, UVec2};

use super::emitter::Emitter;
use crate::Gpu;
use crate::shading::{EMITTER_STAGES, KeptKernel, Shaders};
use crate::tables::{surface_defines, tables};

/// About how often the shader of one emitter is run, unless it has more triangles than that.
const RUNS: usize = 1 << 16;
const FEWEST_SAMPLES: usize = 4;
const MOST_SAMPLES: usize = 1024;
/// Every triangle is taken to have this share of the mean radiance on top of its own estimate:
/// samples miss small spots, and a pattern may differ between instances.
const BENEFIT_OF_DOUBT: f32 = 1.0 / 16.0;

/// Holds the kernel that measures.
#[derive(Resource, Default)]
pub(super) struct GlowMeter(KeptKernel);

#[derive(Bindings)]
struct Batch {
    triangles: Buffer<EmissiveTriangle>,
    triangles_and_samples: Push<UVec2>,
}

impl GlowMeter {
    /// A part that measures black is never sampled. Rays that meet it then count its light in full,
    /// so a wrong estimate adds noise and no bias.
    pub(super) fn measure(
        &mut self,
        world: &World,
        part: &MeshPart,
        material: &Material,
        placements: &[(u32, Affine3A)],
    ) -> Result<Emitter, GpuError> {
        let mut emitter = Emitter::shaded(part, material);
        let count = part.triangles.len().max(1);
        let step = placements.len().div_ceil(RUNS.div_ceil(count * FEWEST_SAMPLES));
        let placements: Vec<_> = placements.iter().step_by(step).collect();
        let samples = (RUNS / (count * placements.len())).clamp(FEWEST_SAMPLES, MOST_SAMPLES);

        let indices: Vec<u32> = (0..part.triangles.len() as u32).collect();
        let mut means = Vec::with_capacity(indices.len());
        for batch in indices.chunks(RUNS) {
            let records = batch.iter().flat_map(|&triangle| {
                placements.iter().map(move |(part, transform)| (triangle, *part, transform))
            });
            let records = records.map(|(index, part, placed)| emitter.record(index, part, placed));
            let radiances = self.run(world, &records.collect::<Vec<_>>(), samples)?;
            means.extend(radiances.chunks(samples * placements.len()).map(mean));
        }
        let doubt = BENEFIT_OF_DOUBT * mean(&means);
        emitter.set_estimates(means.into_iter().map(|radiance| radiance + doubt));
        Ok(emitter)
    }

    fn run(
        &mut self,
        world: &World,
        triangles: &[EmissiveTriangle],
        samples: usize,
    ) -> Result<Vec<f32>, GpuError> {
        let device = &world.resource::<Gpu>().0;
        let source = KernelSource::builtin("kernels/measure_glow.comp");
        let source = source.defines(&surface_defines(world));
        let source = world.resource::<Shaders>().splice(source, EMITTER_STAGES);
        let kernel = self.0.get(device, source)?;

        let batch = Batch {
            triangles: Buffer::from_slice(device, "glowing triangles", triangles)?,
            triangles_and_samples: Push(UVec2::new(triangles.len() as u32, samples as u32)),
        };
        let radiances = Buffer::<f32>::new(device, "radiances", triangles.len() * samples)?;
        let bindings = (batch, Named("radiances", &radiances), tables(world));
        kernel.run(&bindings, Threads::Count(radiances.len() as u32))?;
        radiances.read(..)
    }
}

/// A triangle that is not drawn gives NaN.
fn mean(values: &[f32]) -> f32 {
    let finite = values.iter().filter(|value| value.is_finite());
    (finite.map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64) as f32
}
