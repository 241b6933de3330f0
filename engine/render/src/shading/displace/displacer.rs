//! Runs a shader's `displace` on the device.

use alhazen_gpu::{Buffer, Device, GpuError, Named, Push, Threads};
use alhazen_shaders::KernelSource;
use alhazen_shaders::shared::MovedVertex;
use alhazen_shaders::user::Stage;
use glam::UVec2;

use crate::shading::{KeptKernel, Shaders};

/// So many vertices are moved in one submission, which bounds its time and memory.
const BATCH: usize = 1 << 18;

/// Holds the kernel that displaces.
#[derive(Default)]
pub(super) struct Displacer(KeptKernel);

impl Displacer {
    pub fn run(
        &mut self,
        device: &Device,
        shaders: &Shaders,
        shader_use: u32,
        vertices: &[MovedVertex],
    ) -> Result<Vec<MovedVertex>, GpuError> {
        let source = KernelSource::builtin("kernels/displace.comp");
        let kernel = self.0.get(device, shaders.splice(source, &[Stage::Displace]))?;
        let mut moved = Vec::with_capacity(vertices.len());
        for batch in vertices.chunks(BATCH) {
            let buffer = Buffer::from_slice(device, "displaced vertices", batch)?;
            let count = batch.len() as u32;
            let job = Named("use_and_count", Push(UVec2::new(shader_use, count)));
            let mut frame = device.record()?;
            frame.dispatch(
                kernel,
                &(Named("vertices", &buffer), job, shaders),
                Threads::Count(count),
            )?;
            frame.submit()?;
            moved.extend(buffer.read(..)?);
        }
        Ok(moved)
    }
}
