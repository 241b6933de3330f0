//! The rendered picture, on its way into the window.

use std::mem;
use std::sync::Arc;

use ash::vk;
use egui::{Pos2, Rect, vec2};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::context::{Context, failure, transition};
use super::swapchain::Target;
use crate::GpuError;
use crate::device::lock;
use crate::error::While;

const LAYER: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    mip_level: 0,
    base_array_layer: 0,
    layer_count: 1,
};

/// It is blitted, where egui's shader would round its levels and cost a software driver far more.
pub(super) struct Photo {
    context: Arc<Context>,
    extent: vk::Extent3D,
    image: vk::Image,
    image_memory: Allocation,
    staging: vk::Buffer,
    staging_memory: Allocation,
    /// Whether the staging buffer is newer than the image.
    is_stale: bool,
}

impl Photo {
    pub fn new(context: &Arc<Context>, [width, height]: [u32; 2]) -> Result<Self, GpuError> {
        const HOLDING: &str = "making room for the picture";
        let most = context.max_image_side;
        if width.min(height) == 0 || width.max(height) > most {
            return Err(failure(format!(
                "a picture of {width}x{height} is not within {most} a side"
            )));
        }
        let extent = vk::Extent3D { width, height, depth: 1 };
        let image = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(vk::Format::R8G8B8A8_UNORM)
            .extent(extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let staging = vk::BufferCreateInfo::default()
            .size(4 * u64::from(width) * u64::from(height))
            .usage(vk::BufferUsageFlags::TRANSFER_SRC);
        let allocate = |requirements, location, linear| {
            let (name, allocation_scheme) = ("picture", AllocationScheme::GpuAllocatorManaged);
            let request =
                AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
            lock(context.allocator()).allocate(&request).map_err(failure)
        };
        let mut photo = Self {
            context: context.clone(),
            extent,
            image: vk::Image::null(),
            image_memory: Allocation::default(),
            staging: vk::Buffer::null(),
            staging_memory: Allocation::default(),
            is_stale: true,
        };
        let device = &context.device;
        // SAFETY: the size is within the device's limit, each memory meets its object's
        // requirements, and `drop` frees whatever has been made.
        unsafe {
            photo.image = device.create_image(&image, None).while_(HOLDING)?;
            let needs = device.get_image_memory_requirements(photo.image);
            photo.image_memory = allocate(needs, MemoryLocation::GpuOnly, false)?;
            let memory = &photo.image_memory;
            device
                .bind_image_memory(photo.image, memory.memory(), memory.offset())
                .while_(HOLDING)?;

            photo.staging = device.create_buffer(&staging, None).while_(HOLDING)?;
            let needs = device.get_buffer_memory_requirements(photo.staging);
            photo.staging_memory = allocate(needs, MemoryLocation::CpuToGpu, true)?;
            let memory = &photo.staging_memory;
            device.bind_buffer_memory(photo.staging, memory.memory(), memory.offset())
        }
        .while_(HOLDING)?;
        Ok(photo)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.extent.width, self.extent.height]
    }

    /// No frame may be in flight.
    pub fn load(&mut self, pixels: &[[u8; 4]]) {
        let bytes = 4 * self.extent.width as usize * self.extent.height as usize;
        let mapped = self.staging_memory.mapped_slice_mut().expect("staging memory is mapped");
        mapped[..bytes].copy_from_slice(pixels.as_flattened());
        self.is_stale = true;
    }

    /// Stretches the picture over `place`, as far as that is within the target.
    ///
    /// # Safety
    /// The context's commands are recording, and the target is ready for a transfer.
    pub unsafe fn draw(&mut self, target: &Target, place: Rect) {
        use vk::ImageLayout as Layout;
        let (context, image) = (&*self.context, self.image);
        let (writable, readable) = (Layout::TRANSFER_DST_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        let whole =
            |width, height| Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32));
        let place = place.intersect(whole(target.extent.width, target.extent.height));
        if place.size().min_elem() < 1.0 {
            return;
        }
        let blit = vk::ImageBlit::default()
            .src_subresource(LAYER)
            .src_offsets(corners(whole(self.extent.width, self.extent.height)))
            .dst_subresource(LAYER)
            .dst_offsets(corners(place));
        let is_scaled = place.size() != whole(self.extent.width, self.extent.height).size();
        let filter = if is_scaled { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let (device, commands) = (&context.device, context.commands);
        // SAFETY: the caller's promise, and both regions are within their images.
        unsafe {
            if mem::take(&mut self.is_stale) {
                let copy = vk::BufferImageCopy::default()
                    .image_subresource(LAYER)
                    .image_extent(self.extent);
                transition(context, image, Layout::UNDEFINED, writable);
                device.cmd_copy_buffer_to_image(commands, self.staging, image, writable, &[copy]);
                transition(context, image, writable, readable);
            }
            device.cmd_blit_image(
                commands,
                image,
                readable,
                target.image,
                writable,
                &[blit],
                filter,
            );
        }
    }
}

impl Drop for Photo {
    fn drop(&mut self) {
        // SAFETY: the screen waits for its frame before it lets go of a photo. Null handles are allowed.
        unsafe {
            self.context.device.destroy_image(self.image, None);
            self.context.device.destroy_buffer(self.staging, None);
        }
        for memory in [&mut self.image_memory, &mut self.staging_memory] {
            if let Err(error) = lock(self.context.allocator()).free(mem::take(memory)) {
                tracing::warn!("cannot free GPU memory: {error}");
            }
        }
    }
}

fn corners(rect: Rect) -> [vk::Offset3D; 2] {
    [(rect.min, 0), (rect.max, 1)].map(|(at, z)| vk::Offset3D { x: at.x as i32, y: at.y as i32, z })
}
