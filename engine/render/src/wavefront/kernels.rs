//! The wavefront's kernels, specialised to the features that the scene uses.

use alhazen_gpu::{Bindings, Device, Frame, GpuError, Kernel, Threads};
use alhazen_shaders::{Defines, KernelSource};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    LocateCamera,
    TraceCamera,
    TraceBounces,
    ShadeEscapes,
    ShadeSurfaces,
    TraceShadows,
    TraceGlassShadows,
    Resolve,
}

const SAMPLED_LIGHTS: &[&str] =
    &["SAMPLES_ENVIRONMENT", "HAS_DIRECTIONAL_LIGHTS", "HAS_LOCAL_LIGHTS"];

/// Each stage's kernel, slowest to compile first, and the flags of which it needs one to have work.
const KERNELS: [(Stage, &str, &[&str]); 8] = [
    (Stage::ShadeSurfaces, "kernels/shade_surfaces.comp", &[]),
    (Stage::TraceGlassShadows, "kernels/trace_glass_shadows.comp", &["HAS_TRANSMISSION"]),
    (Stage::TraceCamera, "kernels/trace_camera.comp", &[]),
    (Stage::TraceBounces, "kernels/trace_bounces.comp", &[]),
    (Stage::TraceShadows, "kernels/trace_shadows.comp", SAMPLED_LIGHTS),
    (Stage::LocateCamera, "kernels/locate_camera.comp", &["HAS_SOLIDS"]),
    (Stage::ShadeEscapes, "kernels/shade_escapes.comp", &["HAS_ENVIRONMENT"]),
    (Stage::Resolve, "kernels/resolve.comp", &[]),
];

#[derive(Default)]
pub(super) struct Kernels {
    defines: Defines,
    of_stage: Vec<(Stage, Kernel)>,
}

impl Kernels {
    /// Compiles the kernels for `defines` unless they are those already. Returns whether it did.
    pub fn specialise(
        &mut self,
        device: &Device,
        defines: &Defines,
        bindings: &(impl Bindings + Sync),
    ) -> Result<bool, GpuError> {
        if self.defines == *defines {
            return Ok(false);
        }
        let is_set = |flag: &&str| defines.get(flag).is_some_and(|value| value != 0);
        self.of_stage = KERNELS
            .into_iter()
            .filter(|(_, _, flags)| flags.is_empty() || flags.iter().any(is_set))
            .par_bridge()
            .map(|(stage, path, _)| {
                let kernel = Kernel::new(device, &KernelSource::builtin(path).defines(defines))?;
                kernel.warm(bindings)?;
                Ok((stage, kernel))
            })
            .collect::<Result<_, GpuError>>()?;
        self.defines = defines.clone();
        Ok(true)
    }

    /// Records a stage, unless the scene has no work for it.
    pub fn dispatch(
        &self,
        frame: &mut Frame,
        stage: Stage,
        bindings: &impl Bindings,
        threads: Threads,
    ) -> Result<(), GpuError> {
        let kernel = self.of_stage.iter().find(|(candidate, _)| *candidate == stage);
        kernel.map_or(Ok(()), |(_, kernel)| frame.dispatch(kernel, bindings, threads))
    }
}
