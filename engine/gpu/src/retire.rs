//! Puts off the destruction of an object until no frame can be using it.

use std::collections::BTreeSet;

use ash::vk;
use gpu_allocator::vulkan::Allocation;

use crate::device::{Shared, lock};

/// An object that has lost its owner. Null handles are allowed.
pub(crate) enum Garbage {
    Buffer(vk::Buffer, vk::BufferView, Allocation),
    Kernel(vk::Pipeline, vk::PipelineLayout, vk::DescriptorSetLayout),
    Queries(vk::QueryPool),
    Structure(vk::AccelerationStructureKHR),
}

/// Frames are numbered as they begin. Any that was open when an object was dropped may use it,
/// if only by address; none that begins later can.
#[derive(Default)]
pub(crate) struct Retired {
    next_frame: u64,
    open_frames: BTreeSet<u64>,
    /// Each with the number of the first frame that cannot use it.
    waiting: Vec<(u64, Garbage)>,
}

impl Shared {
    /// Keeps all that is alive now until [`Self::close_frame`] is given the returned number.
    pub(crate) fn open_frame(&self) -> u64 {
        let mut retired = lock(&self.retired);
        let number = retired.next_frame;
        retired.next_frame += 1;
        retired.open_frames.insert(number);
        number
    }

    /// For a frame that the GPU has finished, or will never see.
    pub(crate) fn close_frame(&self, number: u64) {
        lock(&self.retired).open_frames.remove(&number);
        self.collect_garbage();
    }

    pub(crate) fn retire(&self, garbage: Garbage) {
        let mut retired = lock(&self.retired);
        let first_safe_frame = retired.next_frame;
        retired.waiting.push((first_safe_frame, garbage));
        drop(retired);
        self.collect_garbage();
    }

    fn collect_garbage(&self) {
        let mut retired = lock(&self.retired);
        let oldest_open = retired.open_frames.first().copied().unwrap_or(u64::MAX);
        let unused: Vec<_> =
            retired.waiting.extract_if(.., |(safe, _)| *safe <= oldest_open).collect();
        drop(retired);
        for (_, garbage) in unused {
            // SAFETY: it has no owner, and every frame that began while it had one is closed.
            unsafe { self.destroy(garbage) };
        }
    }

    /// # Safety
    /// Nothing uses the object any more.
    unsafe fn destroy(&self, garbage: Garbage) {
        // SAFETY: the caller's promise.
        unsafe {
            match garbage {
                Garbage::Buffer(buffer, view, memory) => {
                    self.raw.destroy_buffer_view(view, None);
                    self.raw.destroy_buffer(buffer, None);
                    if let Err(error) = lock(&self.allocator).free(memory) {
                        tracing::warn!("cannot free GPU memory: {error}");
                    }
                }
                Garbage::Kernel(pipeline, layout, set_layout) => {
                    self.raw.destroy_pipeline(pipeline, None);
                    self.raw.destroy_pipeline_layout(layout, None);
                    self.raw.destroy_descriptor_set_layout(set_layout, None);
                }
                Garbage::Queries(pool) => self.raw.destroy_query_pool(pool, None),
                Garbage::Structure(structure) => {
                    if let Some(builder) = &self.builder {
                        builder.raw.destroy_acceleration_structure(structure, None);
                    }
                }
            }
        }
    }
}
