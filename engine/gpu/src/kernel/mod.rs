//! A compute pipeline.

mod binding;
mod pipeline;
mod spares;

use std::any::TypeId;
use std::collections::HashSet;
use std::ffi::CString;
use std::fmt;
use std::sync::{Arc, Mutex};

use alhazen_shaders::{KernelSource, Program};
use ash::vk;

use self::spares::Spare;
pub(crate) use self::spares::Spares;
use crate::device::lock;
use crate::{Bindings, Device, GpuError, Threads};

/// A compiled compute shader. Several threads may compile and use kernels at once.
pub struct Kernel {
    pub(crate) device: Device,
    pub(crate) name: Arc<str>,
    pub(crate) label: CString,
    pub(crate) pipeline: vk::Pipeline,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) set_layout: vk::DescriptorSetLayout,
    program: Program,
    /// The Rust types that have been found to fit each binding; `None` is the push constant.
    checked: Mutex<HashSet<(Option<usize>, TypeId)>>,
}

impl Kernel {
    /// Compiles and reflects a kernel.
    ///
    /// # Errors
    /// If the GLSL is wrong, or asks for more than the device has.
    pub fn new(device: &Device, source: &KernelSource) -> Result<Self, GpuError> {
        let mut kernel = Self {
            device: device.clone(),
            name: source.name().into(),
            label: CString::new(source.name()).unwrap_or_default(),
            pipeline: vk::Pipeline::null(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            program: source.compile()?,
            checked: Mutex::default(),
        };
        kernel.check_limits()?;
        let spare = lock(&device.0.spares).take(&kernel.program.spirv);
        if let Some(Spare { pipeline, layout, set_layout, .. }) = spare {
            (kernel.pipeline, kernel.layout, kernel.set_layout) = (pipeline, layout, set_layout);
        } else {
            kernel.create_layouts()?;
            kernel.create_pipeline()?;
        }
        Ok(kernel)
    }

    /// The name of its source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Threads in one workgroup.
    pub fn group_size(&self) -> u32 {
        self.program.group_size.iter().product()
    }

    /// Runs it in a frame of its own, and waits for it.
    ///
    /// # Errors
    /// As for [`Frame::dispatch`](crate::Frame::dispatch) and [`Frame::submit`](crate::Frame::submit).
    pub fn run(
        &self,
        bindings: &(impl Bindings + ?Sized),
        threads: Threads,
    ) -> Result<(), GpuError> {
        let mut frame = self.device.record()?;
        frame.dispatch(self, bindings, threads)?;
        frame.submit()
    }

    /// Makes a driver that compiles at the first dispatch, as lavapipe does, compile now.
    ///
    /// It dispatches no threads, so it needs the bindings of a real dispatch but touches none of
    /// them. Any thread may call it; lavapipe does this half of its work one kernel at a time.
    ///
    /// # Errors
    /// As for [`Frame::dispatch`](crate::Frame::dispatch).
    pub fn warm(&self, bindings: &(impl Bindings + ?Sized)) -> Result<(), GpuError> {
        self.run(bindings, Threads::Groups([0, 1, 1]))
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        let Self { pipeline, layout, set_layout, .. } = *self;
        let spirv = std::mem::take(&mut self.program.spirv);
        let spare = Spare { spirv, pipeline, layout, set_layout };
        let has_failed = pipeline == vk::Pipeline::null();
        let unwanted =
            if has_failed { Some(spare) } else { lock(&self.device.0.spares).keep(spare) };
        unwanted.into_iter().for_each(|spare| self.device.0.retire(spare.into()));
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name).finish()
    }
}
