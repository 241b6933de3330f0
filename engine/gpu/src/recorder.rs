//! The Vulkan objects behind a frame, which later frames use again.

use ash::vk;

use crate::GpuError;
use crate::descriptors::DescriptorSets;
use crate::device::{Shared, lock};
use crate::error::While;

/// Each has a command pool of its own, so that threads can record at once.
#[derive(Default)]
pub(crate) struct Recorder {
    pool: vk::CommandPool,
    fence: vk::Fence,
    pub(crate) commands: vk::CommandBuffer,
    pub(crate) descriptor_sets: DescriptorSets,
}

impl Recorder {
    /// Creates the objects that it does not have yet, and starts recording.
    pub(crate) fn begin(&mut self, shared: &Shared) -> Result<(), vk::Result> {
        let raw = &shared.raw;
        // SAFETY: the objects are ours alone, and are new or have been reset by `recycle`.
        unsafe {
            if self.pool == vk::CommandPool::null() {
                let info = vk::CommandPoolCreateInfo::default()
                    .flags(vk::CommandPoolCreateFlags::TRANSIENT)
                    .queue_family_index(shared.queue_family);
                self.pool = raw.create_command_pool(&info, None)?;
                self.fence = raw.create_fence(&vk::FenceCreateInfo::default(), None)?;
                let info = vk::CommandBufferAllocateInfo::default()
                    .command_pool(self.pool)
                    .command_buffer_count(1);
                self.commands = raw.allocate_command_buffers(&info)?[0];
            }
            let once = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
            raw.begin_command_buffer(
                self.commands,
                &vk::CommandBufferBeginInfo::default().flags(once),
            )
        }
    }

    /// Runs what has been recorded since `begin`, and waits for it.
    pub(crate) fn run(&mut self, shared: &Shared) -> Result<(), GpuError> {
        let raw = &shared.raw;
        let commands = [self.commands];
        let submission = vk::SubmitInfo::default().command_buffers(&commands);
        // SAFETY: the buffer is recording, the fence is unsignalled, and the queue is locked for
        // the calls that use it. The open frame keeps alive all that the commands use.
        unsafe {
            raw.end_command_buffer(self.commands).while_("recording commands")?;
            raw.queue_submit(*lock(&shared.queue), &[submission], self.fence)
                .while_("starting kernels")?;
            let waited = raw.wait_for_fences(&[self.fence], true, u64::MAX);
            if waited.is_err() {
                // Our objects are about to be reused, so the GPU must be idle or lost.
                raw.queue_wait_idle(*lock(&shared.queue)).ok();
            }
            waited.while_("running kernels")
        }
    }

    /// Hands it back to the device for a later frame.
    pub(crate) fn recycle(mut self, shared: &Shared) {
        let raw = &shared.raw;
        // SAFETY: `run` waits, so the GPU is done with all of these.
        unsafe {
            let reusable = self.commands != vk::CommandBuffer::null()
                && raw.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty()).is_ok()
                && raw.reset_fences(&[self.fence]).is_ok()
                && self.descriptor_sets.reset(raw).is_ok();
            if reusable { lock(&shared.idle_recorders).push(self) } else { self.destroy(raw) }
        }
    }

    /// # Safety
    /// The GPU is done with it.
    pub(crate) unsafe fn destroy(self, device: &ash::Device) {
        // SAFETY: the caller's promise. Null handles are allowed.
        unsafe {
            device.destroy_command_pool(self.pool, None);
            device.destroy_fence(self.fence, None);
            self.descriptor_sets.destroy(device);
        }
    }
}
