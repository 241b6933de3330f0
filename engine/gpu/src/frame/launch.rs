//! The size of a dispatch, and its check against the device's limit.

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::Frame;
use crate::memory::RawBuffer;
use crate::{AnyBuffer, GpuError, Kernel};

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
    /// runs. They must keep within [`Limits::max_group_count`](crate::Limits::max_group_count),
    /// which a validating device checks.
    Queued(&'a dyn AnyBuffer, usize),
}

pub(super) enum Launch {
    Direct([u32; 3]),
    Indirect(vk::Buffer, u64),
}

impl Frame {
    pub(super) fn launch(&mut self, kernel: &Kernel, threads: Threads) -> Result<Launch, GpuError> {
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

    /// Checks those copies, once the frame has run.
    pub(super) fn check_audit(&mut self) -> Result<(), GpuError> {
        if let Some((mut copies, kernels)) = self.audit.take() {
            for (kernel, counts) in
                kernels.iter().zip(copies.mapped().chunks(COUNTS_BYTES as usize))
            {
                self.check_group_counts(kernel, bytemuck::pod_read_unaligned(counts))?;
            }
        }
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
}
