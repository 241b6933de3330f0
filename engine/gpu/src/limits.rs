//! How large things may be on a device.

use ash::vk;

/// A kernel may have this many `buffer` blocks, and as many tables. Vulkan promises only 4 and 16,
/// so a device has to offer more than it must.
const BINDINGS_OF_A_KIND: u32 = 24;

/// A device's limits, by their Vulkan names where there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes in any one buffer: also within `maxBufferSize` and the largest heap.
    pub max_memory_allocation_size: u64,
    /// Bytes in a buffer that is bound to a `buffer` block.
    pub max_storage_buffer_range: u64,
    /// Bytes in a `uniform` block.
    pub max_uniform_buffer_range: u64,
    /// 16-byte texels in a buffer that is bound to a `usamplerBuffer`.
    pub max_texel_buffer_elements: u64,
    /// Bytes of push constants.
    pub max_push_constants_size: u32,
    /// Bytes of `shared` memory in a workgroup.
    pub max_shared_memory_size: u32,
    /// Threads in a workgroup.
    pub max_group_size: u32,
    /// Workgroups in a dispatch, along each axis.
    pub max_group_count: [u32; 3],
    /// `buffer` blocks that one kernel uses.
    pub max_storage_buffers: u32,
    /// `uniform` blocks that one kernel uses.
    pub max_uniform_buffers: u32,
    /// `usamplerBuffer`s that one kernel uses.
    pub max_texel_buffers: u32,
}

impl Limits {
    pub(crate) fn new(limits: &vk::PhysicalDeviceLimits, max_memory_allocation_size: u64) -> Self {
        Self {
            max_memory_allocation_size,
            max_storage_buffer_range: limits.max_storage_buffer_range.into(),
            max_uniform_buffer_range: limits.max_uniform_buffer_range.into(),
            max_texel_buffer_elements: limits.max_texel_buffer_elements.into(),
            max_push_constants_size: limits.max_push_constants_size,
            max_shared_memory_size: limits.max_compute_shared_memory_size,
            max_group_size: limits.max_compute_work_group_invocations,
            max_group_count: limits.max_compute_work_group_count,
            max_storage_buffers: limits.max_per_stage_descriptor_storage_buffers,
            max_uniform_buffers: limits.max_per_stage_descriptor_uniform_buffers,
            max_texel_buffers: limits.max_per_stage_descriptor_sampled_images,
        }
    }

    /// What the kernels need beyond Vulkan's promises, and this device lacks.
    pub(crate) fn missing(&self) -> Option<&'static str> {
        let has_enough = self.max_storage_buffers.min(self.max_texel_buffers) >= BINDINGS_OF_A_KIND;
        (!has_enough).then_some("24 storage buffers and 24 texel buffers in a kernel")
    }

    /// The limits on kernels and dispatches that every usable device allows. How large a table or
    /// an allocation may be stays, since that bounds the user's scene and not our code.
    pub(crate) fn portable(self) -> Self {
        Self {
            max_storage_buffer_range: 1 << 27,
            max_uniform_buffer_range: 1 << 14,
            max_push_constants_size: 128,
            max_shared_memory_size: 1 << 14,
            max_group_size: 128,
            max_group_count: [65_535; 3],
            max_storage_buffers: BINDINGS_OF_A_KIND,
            max_uniform_buffers: 12,
            max_texel_buffers: BINDINGS_OF_A_KIND,
            ..self
        }
    }
}
