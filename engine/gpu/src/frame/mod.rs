//! Records commands, and runs them in order.

mod launch;

use std::mem;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

use self::launch::Launch;
pub use self::launch::Threads;
use crate::device::lock;
use crate::error::While;
use crate::memory::RawBuffer;
use crate::recorder::Recorder;
use crate::timing::Stopwatch;
use crate::{Bindings, Buffer, Device, GpuError, Kernel};

/// A list of commands, each of which sees all that the earlier ones wrote.
///
/// Nothing runs until [`Self::submit`]; a dropped frame is discarded. Buffers and kernels that are
/// dropped meanwhile last until it ends.
pub struct Frame {
    device: Device,
    number: u64,
    recorder: Recorder,
    stopwatch: Stopwatch,
    /// Copies of the counts of indirect dispatches, and their kernels' names.
    audit: Option<(RawBuffer, Vec<Arc<str>>)>,
}

impl Frame {
    pub(crate) fn begin(device: &Device) -> Result<Self, GpuError> {
        let recorder = lock(&device.0.idle_recorders).pop().unwrap_or_default();
        let (number, stopwatch) = (device.0.open_frame(), Stopwatch::default());
        let mut frame = Self { device: device.clone(), number, recorder, stopwatch, audit: None };
        frame.recorder.begin(&device.0).while_("recording commands")?;
        Ok(frame)
    }

    /// Runs a kernel on what `bindings` offers under the names that the kernel uses.
    ///
    /// # Errors
    /// If a binding is missing or differs from its GLSL, or something is past the device's limits.
    ///
    /// # Panics
    /// If the kernel is of another device.
    pub fn dispatch(
        &mut self,
        kernel: &Kernel,
        bindings: &(impl Bindings + ?Sized),
        threads: Threads,
    ) -> Result<(), GpuError> {
        self.dispatch_erased(kernel, &bindings, threads)
    }

    fn dispatch_erased(
        &mut self,
        kernel: &Kernel,
        bindings: &dyn Bindings,
        threads: Threads,
    ) -> Result<(), GpuError> {
        self.assert_owns(&kernel.device);
        let descriptors = kernel.descriptors(bindings)?;
        let push_constants = kernel.push_constants(bindings)?;
        let launch = self.launch(kernel, threads)?;
        self.wait_for_earlier_commands();

        let (shared, commands) = (&*self.device.0, self.recorder.commands);
        let (raw, compute) = (&shared.raw, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: `commands` is recording and ours alone. All handles are of this device and last
        // until the frame closes. The kernel has checked the descriptors and push constants against
        // its reflection, and `launch` the counts.
        unsafe {
            raw.cmd_bind_pipeline(commands, compute, kernel.pipeline);
            if !descriptors.is_empty() {
                let set =
                    self.recorder.descriptor_sets.get(shared, kernel.set_layout, descriptors)?;
                raw.cmd_bind_descriptor_sets(commands, compute, kernel.layout, 0, &[set], &[]);
            }
            if let Some(bytes) = push_constants {
                raw.cmd_push_constants(
                    commands,
                    kernel.layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    bytes,
                );
            }
            self.stopwatch.time(shared, commands, &kernel.name, || {
                if let Some(utils) = &shared.debug_utils {
                    let label = vk::DebugUtilsLabelEXT::default().label_name(&kernel.label);
                    utils.cmd_begin_debug_utils_label(commands, &label);
                }
                match launch {
                    Launch::Direct([x, y, z]) => raw.cmd_dispatch(commands, x, y, z),
                    Launch::Indirect(buffer, offset) => {
                        raw.cmd_dispatch_indirect(commands, buffer, offset)
                    }
                }
                if let Some(utils) = &shared.debug_utils {
                    utils.cmd_end_debug_utils_label(commands);
                }
            })
        }
    }

    /// Sets every 32-bit word of a buffer.
    ///
    /// # Panics
    /// If the buffer is of another device.
    pub fn fill<T>(&mut self, buffer: &Buffer<T>, word: u32) {
        self.fill_from(&buffer.raw, 0, word);
    }

    /// Copies as many elements from the start of one buffer to the start of another as both have.
    ///
    /// # Panics
    /// If they are the same buffer, or of another device.
    pub fn copy<T: Pod>(&mut self, from: &Buffer<T>, to: &Buffer<T>) {
        let size = from.len().min(to.len()) * size_of::<T>();
        self.copy_bytes((&from.raw, 0), (&to.raw, 0), size as u64);
    }

    /// Runs the commands and waits for them.
    ///
    /// # Errors
    /// If the device is lost or out of memory, or validation has found a fault.
    pub fn submit(mut self) -> Result<(), GpuError> {
        self.barrier(vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ);
        self.recorder.run(&self.device.0)?;
        self.stopwatch.report(&self.device.0)?;
        self.check_audit()?;
        self.device.0.check_validation()
    }

    /// Where to record a command that sees all that the earlier ones wrote.
    pub(crate) fn next_command(&mut self) -> vk::CommandBuffer {
        self.wait_for_earlier_commands();
        self.recorder.commands
    }

    /// `offset` is a multiple of 4 within the buffer.
    pub(crate) fn fill_from(&mut self, buffer: &RawBuffer, offset: u64, word: u32) {
        self.assert_owns(&buffer.device);
        self.wait_for_earlier_commands();
        let (raw, size) = (&self.device.0.raw, buffer.size - offset);
        // SAFETY: we are recording, and the range is whole words of a buffer of this device.
        unsafe { raw.cmd_fill_buffer(self.recorder.commands, buffer.handle, offset, size, word) };
    }

    pub(crate) fn copy_bytes(
        &mut self,
        (from, src_offset): (&RawBuffer, u64),
        (to, dst_offset): (&RawBuffer, u64),
        size: u64,
    ) {
        self.assert_owns(&from.device);
        self.assert_owns(&to.device);
        assert!(from.handle != to.handle, "{} is copied onto itself", from.name);
        assert!(src_offset + size <= from.size && dst_offset + size <= to.size);
        if size > 0 {
            self.wait_for_earlier_commands();
            let (raw, region) =
                (&self.device.0.raw, vk::BufferCopy { src_offset, dst_offset, size });
            // SAFETY: we are recording, and the ranges lie in two buffers of this device.
            unsafe {
                raw.cmd_copy_buffer(self.recorder.commands, from.handle, to.handle, &[region])
            };
        }
    }

    fn assert_owns(&self, device: &Device) {
        assert!(self.device.is(device), "a frame cannot use another device's objects");
    }

    /// One global barrier, also against earlier frames. Each stage of a wavefront needs the one
    /// before, and a use by address could not be tracked, so finer barriers would gain nothing.
    fn wait_for_earlier_commands(&mut self) {
        self.barrier(self.stages(), vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    }

    /// Every stage in which a frame's commands touch memory.
    fn stages(&self) -> vk::PipelineStageFlags {
        use vk::PipelineStageFlags as Stage;
        let builds =
            self.device.0.builder.is_some().then_some(Stage::ACCELERATION_STRUCTURE_BUILD_KHR);
        Stage::DRAW_INDIRECT | Stage::COMPUTE_SHADER | Stage::TRANSFER | builds.unwrap_or_default()
    }

    fn barrier(&mut self, stages: vk::PipelineStageFlags, access: vk::AccessFlags) {
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(access);
        let (raw, flags) = (&self.device.0.raw, vk::DependencyFlags::empty());
        // SAFETY: we are recording, and a compute queue has these stages.
        unsafe {
            raw.cmd_pipeline_barrier(
                self.recorder.commands,
                self.stages(),
                stages,
                flags,
                &[barrier],
                &[],
                &[],
            );
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        let shared = &self.device.0;
        mem::take(&mut self.recorder).recycle(shared);
        self.stopwatch.retire(shared);
        shared.close_frame(self.number);
    }
}
