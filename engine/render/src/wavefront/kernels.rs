//! The wavefront's kernels, specialised to the features that the scene uses.

use alhazen_gpu::{Bindings, Device, Frame, GpuError, Kernel, Threads};
use alhazen_shaders::{Defines, KernelSource, user};
use rayon::prelude::*;

use crate::shading::{EMITTER_STAGES, Shaders};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    LocateCamera,
    TraceCamera,
    TraceBounces,
    ShadeEscapes,
    ShadeGround,
    ShadeSurfaces,
    ShadeClassic,
    ShowState,
    TraceShadows,
    TraceGlassShadows,
    TrackVolumes,
    ScatterInVolumes,
    TraceVolumeShadows,
    ResolveGuides,
    ResolveLight,
    Resolve,
}

const CASTS_SHADOWS: &[&str] =
    &["SAMPLES_ENVIRONMENT", "HAS_DIRECTIONAL_LIGHTS", "HAS_LOCAL_LIGHTS", "HAS_GROUND"];

/// Each stage's kernel, slowest to compile first, and the flags of which it needs one to have work.
const KERNELS: [(Stage, &str, &[&str]); 16] = [
    (Stage::ShadeSurfaces, "kernels/shade_surfaces.comp", &["TRACES_PATHS"]),
    (Stage::ShadeClassic, "kernels/shade_classic.comp", &["LIGHTS_CLASSICALLY"]),
    (Stage::ShowState, "kernels/show_state.comp", &["SHOWS_STATE"]),
    (Stage::TrackVolumes, "kernels/track_volumes.comp", &["HAS_VOLUMES"]),
    (Stage::ScatterInVolumes, "kernels/scatter_in_volumes.comp", &["HAS_VOLUMES"]),
    (Stage::TraceVolumeShadows, "kernels/trace_volume_shadows.comp", &["HAS_VOLUMES"]),
    (Stage::TraceGlassShadows, "kernels/trace_glass_shadows.comp", &["HAS_TRANSMISSION"]),
    (Stage::ShadeGround, "kernels/shade_ground.comp", &["HAS_GROUND"]),
    (Stage::TraceCamera, "kernels/trace_camera.comp", &[]),
    (Stage::TraceBounces, "kernels/trace_bounces.comp", &[]),
    (Stage::TraceShadows, "kernels/trace_shadows.comp", CASTS_SHADOWS),
    (Stage::LocateCamera, "kernels/locate_camera.comp", &["HAS_SOLIDS"]),
    (Stage::ShadeEscapes, "kernels/shade_escapes.comp", &["HAS_ENVIRONMENT", "HAS_MATTE"]),
    (Stage::ResolveLight, "kernels/resolve_light.comp", &["HAS_LIGHT_PASSES"]),
    (Stage::ResolveGuides, "kernels/resolve_guides.comp", &["HAS_GUIDES"]),
    (Stage::Resolve, "kernels/resolve.comp", &[]),
];

impl Stage {
    /// The stages of users' shaders that its kernel runs.
    fn user_stages(self) -> &'static [user::Stage] {
        use user::Stage::{Illuminate, Light, Opacity, Surface, Volume};
        match self {
            Self::ShadeSurfaces | Self::ShadeGround | Self::ScatterInVolumes => EMITTER_STAGES,
            Self::ShadeClassic => &[Opacity, Surface, Light, Illuminate],
            Self::ShowState => &[Surface],
            Self::TraceGlassShadows => &[Opacity, Surface],
            Self::TraceCamera | Self::TraceBounces | Self::TraceShadows => &[Opacity],
            Self::TrackVolumes | Self::TraceVolumeShadows => &[Volume],
            _ => &[],
        }
    }
}

#[derive(Default)]
pub(super) struct Kernels {
    of_stage: Vec<(Stage, KernelSource, Kernel)>,
    /// How many have been compiled so far.
    pub compiled: usize,
}

impl Kernels {
    /// Compiles the kernels whose source differs from the last time. Returns whether any did.
    pub fn specialise(
        &mut self,
        device: &Device,
        defines: &Defines,
        shaders: &Shaders,
        bindings: &(impl Bindings + Sync),
    ) -> Result<bool, GpuError> {
        let is_set = |flag: &&str| defines.get(flag).is_some_and(|value| value != 0);
        let mut wanted: Vec<_> = KERNELS
            .into_iter()
            .filter(|(_, _, flags)| flags.is_empty() || flags.iter().any(is_set))
            .map(|(stage, path, _)| {
                let source = KernelSource::builtin(path).defines(defines);
                (stage, shaders.splice(source, stage.user_stages()))
            })
            .collect();
        self.of_stage.retain(|(_, old, _)| wanted.iter().any(|(_, source)| source == old));
        wanted.retain(|(_, source)| self.of_stage.iter().all(|(_, old, _)| old != source));
        let compile = |(stage, source)| {
            let kernel = Kernel::new(device, &source)?;
            kernel.warm(bindings)?;
            Ok((stage, source, kernel))
        };
        let new: Vec<_> =
            wanted.into_iter().par_bridge().map(compile).collect::<Result<_, GpuError>>()?;
        let count = new.len();
        self.compiled += count;
        self.of_stage.extend(new);
        Ok(count > 0)
    }

    /// Records a stage, unless the scene has no work for it.
    pub fn dispatch(
        &self,
        frame: &mut Frame,
        stage: Stage,
        bindings: &impl Bindings,
        threads: Threads,
    ) -> Result<(), GpuError> {
        let kernel = self.of_stage.iter().find(|(candidate, ..)| *candidate == stage);
        kernel.map_or(Ok(()), |(.., kernel)| frame.dispatch(kernel, bindings, threads))
    }
}
