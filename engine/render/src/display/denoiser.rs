//! Takes the noise out of a film, steered by its guides; `docs/imagers.md` has the method.

use alhazen_gpu::{Buffer, Device, GpuError, Kernel, Named};
use alhazen_shaders::KernelSource;
use alhazen_shaders::shared::{FinishPass, GuidePixel};
use glam::{UVec4, Vec4};
use rayon::prelude::*;

use super::sweep::Sweeper;
use crate::RenderError;

/// Kernels in their order, each with the distances between its taps in successive sweeps.
type Steps = &'static [(&'static str, &'static [u32])];

/// No step looks, all in all, further than this many pixels.
pub(super) const REACH: u32 = 96;
/// Changes the picture's alpha alone.
pub(super) const OF_ALPHA: Steps = &[("kernels/denoise_alpha.comp", &[0, 1, 2, 4, 8])];
pub(super) const OF_COLOR: Steps = &[
    ("kernels/denoise_clarity.comp", &[1, 2, 4, 8]),
    ("kernels/denoise_split.comp", &[1]),
    ("kernels/denoise_variance.comp", &[1]),
    ("kernels/denoise_smooth.comp", &[1, 2, 4, 8, 16]),
    ("kernels/denoise_join.comp", &[1]),
    ("kernels/denoise_polish.comp", &[1]),
];

pub(super) struct Denoiser {
    steps: Steps,
    kernels: Vec<Kernel>,
    /// Each sweep reads one and writes the other.
    layers: [Buffer<Vec4>; 2],
    features: Buffer<UVec4>,
}

impl Denoiser {
    pub fn new(device: &Device, steps: Steps) -> Result<Self, GpuError> {
        let compile = |(path, _): &(&str, _)| Kernel::new(device, &KernelSource::builtin(*path));
        let layer = || Buffer::new(device, "denoiser's layer", 0);
        Ok(Self {
            steps,
            kernels: steps.par_iter().map(compile).collect::<Result<_, _>>()?,
            layers: [layer()?, layer()?],
            features: Buffer::new(device, "denoiser's features", 0)?,
        })
    }

    /// Fills `pass.picture` from `pass.film`.
    pub fn run(
        &mut self,
        sweeper: &mut Sweeper,
        pass: FinishPass,
        guides: &Buffer<GuidePixel>,
    ) -> Result<(), RenderError> {
        let pixels = pass.film.size.element_product();
        self.layers.iter_mut().try_for_each(|layer| layer.grow(pixels as usize))?;
        self.features.grow(pixels as usize)?;
        let [mut source, mut target] = self.layers.each_ref();
        for (kernel, (_, strides)) in self.kernels.iter().zip(self.steps) {
            for &stride in *strides {
                let (layer, features) = (target.address(), self.features.address());
                let bindings = (
                    Named("source", source),
                    Named("features", &self.features),
                    Named("guides", guides),
                );
                let pass = FinishPass { layer, features, stride, ..pass };
                sweeper.sweep(kernel, &bindings, pass, pixels)?;
                (source, target) = (target, source);
            }
        }
        Ok(())
    }
}
