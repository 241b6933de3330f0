//! Records commands, and runs them in order.

use std::mem;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use crate::device::lock;
use crate::error::While;
use crate::memory::RawBuffer;
use crate::recorder::Recorder;
use crate::timing::Stopwatch;
use crate::{AnyBuffer, Bindings, Buffer, Device, GpuError, Kernel};

/// The size of an indirect dispatch's three group counts.
const COUNTS_BYTES: u64 = 12;

/// Under validation, so many indirect dispatches of a frame have their counts checked.
const MAX_AUDITS: usize = 4096;

/// How many threads a dispatch starts.
#[derive(Clone, Copy)]
pub enum Threads<'a> {
    /// At least this many along x, in whole workgroups: the kernel must ignore the extra ones.
    Count(u32),
    /// This many workgroups along each axis.
    Groups([u32; 3]),
    /// As many workgroups as the three `uint`s at the start of this element say when the dispatch
    /// runs. They must keep within [`Kernel::max_threads`], which a validating device checks.
    Queued(&'a dyn AnyBuffer, usize),
}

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

enum Launch {
    Direct([u32; 3]),
    Indirect(vk::Buffer, u64),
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
        if let Some((mut copies, kernels)) = self.audit.take() {
            for (kernel, counts) in
                kernels.iter().zip(copies.mapped().chunks(COUNTS_BYTES as usize))
            {
                self.check_group_counts(kernel, bytemuck::pod_read_unaligned(counts))?;
            }
        }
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

    fn launch(&mut self, kernel: &Kernel, threads: Threads) -> Result<Launch, GpuError> {
        let counts = match threads {
            Threads::Count(count) => [count.div_ceil(kernel.group_size()), 1, 1],
            Threads::Groups(counts) => counts,
            Threads::Queued(buffer, index) => {
                let (buffer, offset) = buffer.locate(index)?;
                self.assert_owns(&buffer.device);
                if !offset.is_multiple_of(4) || offset + COUNTS_BYTES > buffer.size {
                    let problem =
                        format!("{}[{index}] does not start three group counts", buffer.name);
                    return Err(kernel.misbound(problem));
                }
                if self.device.0.instance.validates() {
                    self.audit(kernel, buffer, offset)?;
                }
                return Ok(Launch::Indirect(buffer.handle, offset));
            }
        };
        self.check_group_counts(&kernel.name, counts)?;
        Ok(Launch::Direct(counts))
    }

    /// Keeps a copy of indirect counts, which the host can check only after they have been used.
    fn audit(&mut self, kernel: &Kernel, counts: &RawBuffer, offset: u64) -> Result<(), GpuError> {
        let size = MAX_AUDITS as u64 * COUNTS_BYTES;
        let (copies, mut kernels) = match self.audit.take() {
            Some(audit) => audit,
            None => {
                (RawBuffer::new(&self.device, "audit", size, MemoryLocation::GpuToCpu)?, Vec::new())
            }
        };
        if kernels.len() < MAX_AUDITS {
            let slot = kernels.len() as u64 * COUNTS_BYTES;
            self.copy_bytes((counts, offset), (&copies, slot), COUNTS_BYTES);
            kernels.push(kernel.name.clone());
        }
        self.audit = Some((copies, kernels));
        Ok(())
    }

    fn check_group_counts(&self, kernel: &str, counts: [u32; 3]) -> Result<(), GpuError> {
        let allowed = self.device.info().limits.max_group_count;
        counts.into_iter().zip(allowed).try_for_each(|(count, allowed)| {
            let limit = ("maxComputeWorkGroupCount", allowed.into());
            self.device.0.check_limit(count.into(), limit, || {
                format!("the number of workgroups of {kernel}")
            })
        })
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
