//! A kernel that runs users' shaders outside the wavefront.

use alhazen_gpu::{Device, GpuError, Kernel};
use alhazen_shaders::KernelSource;

/// Compiled when it is first needed, and kept for as long as its source stays the same.
#[derive(Default)]
pub(crate) struct KeptKernel(Option<(KernelSource, Kernel)>);

impl KeptKernel {
    pub fn get(&mut self, device: &Device, source: KernelSource) -> Result<&Kernel, GpuError> {
        let kernel = match self.0.take() {
            Some((known, kernel)) if known == source => kernel,
            _ => Kernel::new(device, &source)?,
        };
        Ok(&self.0.insert((source, kernel)).1)
    }
}
