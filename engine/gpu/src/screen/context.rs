//! The device that draws into a window, and what lasts as long as it does.

use std::sync::{Arc, Mutex};

use ash::{khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::surface::Surface;
use crate::GpuError;
use crate::adapter::adapters;
use crate::error::While;
use crate::instance::has_extension;

pub(super) const OPENING: &str = "opening the window";
const BLOCK_BYTES: u64 = 16 << 20;

pub(super) const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub(super) struct Context {
    pub device: ash::Device,
    pub physical_device: vk::PhysicalDevice,
    pub swapchains: khr::swapchain::Device,
    pub queue: vk::Queue,
    pub format: vk::SurfaceFormatKHR,
    pub max_image_side: u32,
    /// Draws over an image that transfers have filled, and leaves it ready to present.
    pub render_pass: vk::RenderPass,
    pub pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    pub frame_done: vk::Fence,
    pub image_acquired: vk::Semaphore,
    /// Always there, until it is freed ahead of the device.
    allocator: Option<Arc<Mutex<Allocator>>>,
    pub surface: Surface,
}

impl Context {
    pub fn new<W>(window: Arc<W>, validate: bool) -> Result<Self, GpuError>
    where
        W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static,
    {
        let surface = Surface::new(window, validate)?;
        let instance = &surface.instance.raw;
        let mut all = adapters(&surface.instance)?;
        all.sort_by_key(|adapter| std::cmp::Reverse(adapter.info.kind));
        let (physical_device, (family, format)) = (all.iter())
            .find_map(|adapter| Some((adapter.raw, surface.support(adapter.raw)?)))
            .ok_or_else(|| failure("no Vulkan device can draw on this display"))?;
        let device = open_device(instance, physical_device, family)?;
        // SAFETY: queries on a device of this instance, which has one queue of this family.
        let (properties, queue) = unsafe {
            (
                instance.get_physical_device_properties(physical_device),
                device.get_device_queue(family, 0),
            )
        };
        let mut context = Self {
            swapchains: khr::swapchain::Device::new(instance, &device),
            device,
            physical_device,
            queue,
            format,
            max_image_side: properties.limits.max_image_dimension2_d,
            render_pass: vk::RenderPass::null(),
            pool: vk::CommandPool::null(),
            commands: vk::CommandBuffer::null(),
            frame_done: vk::Fence::null(),
            image_acquired: vk::Semaphore::null(),
            allocator: None,
            surface,
        };
        context.furnish(family).while_(OPENING)?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: context.surface.instance.raw.clone(),
            device: context.device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        });
        context.allocator = Some(Arc::new(Mutex::new(allocator.map_err(failure)?)));
        Ok(context)
    }

    pub fn allocator(&self) -> &Arc<Mutex<Allocator>> {
        self.allocator.as_ref().expect("it is made with the context")
    }

    pub fn wait_for_frame(&self) -> Result<(), GpuError> {
        // SAFETY: the fence is signalled, or belongs to a frame that was submitted.
        unsafe { self.device.wait_for_fences(&[self.frame_done], true, u64::MAX) }
            .while_("drawing the window")
    }

    pub fn wait_until_idle(&self) {
        // SAFETY: one thread uses the queue. A device that fails here is lost, and so idle too.
        unsafe { self.device.device_wait_idle() }.ok();
    }

    pub fn check_validation(&self) -> Result<(), GpuError> {
        let messages = self.surface.instance.messages(0);
        if messages.is_empty() { Ok(()) } else { Err(GpuError::Validation { messages }) }
    }

    fn furnish(&mut self, family: u32) -> Result<(), vk::Result> {
        let attachments = [vk::AttachmentDescription::default()
            .format(self.format.format)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::LOAD)
            .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
            .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
            .initial_layout(vk::ImageLayout::TRANSFER_DST_OPTIMAL)
            .final_layout(vk::ImageLayout::PRESENT_SRC_KHR)];
        let colors =
            [vk::AttachmentReference::default().layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
        let after_transfers = [vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(vk::PipelineStageFlags::TRANSFER)
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
            .dst_access_mask(
                vk::AccessFlags::COLOR_ATTACHMENT_READ | vk::AccessFlags::COLOR_ATTACHMENT_WRITE,
            )];
        let pass = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&after_transfers);
        let pool = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(family);
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the descriptions are complete, and `drop` destroys whatever has been made.
        unsafe {
            self.render_pass = self.device.create_render_pass(&pass, None)?;
            self.pool = self.device.create_command_pool(&pool, None)?;
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.pool)
                .command_buffer_count(1);
            self.commands = self.device.allocate_command_buffers(&one)?[0];
            self.frame_done = self.device.create_fence(&signalled, None)?;
            self.image_acquired = self.device.create_semaphore(&Default::default(), None)?;
        }
        Ok(())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.allocator = None;
        // SAFETY: all that was made of the device has kept this alive, and the screen has waited
        // for the queue. Null handles are allowed.
        unsafe {
            self.device.destroy_semaphore(self.image_acquired, None);
            self.device.destroy_fence(self.frame_done, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_render_pass(self.render_pass, None);
            self.device.destroy_device(None);
        }
    }
}

fn open_device(
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
    family: u32,
) -> Result<ash::Device, GpuError> {
    // SAFETY: a query on a device of this instance.
    let offered = unsafe { instance.enumerate_device_extension_properties(device) };
    let mut extensions = vec![khr::swapchain::NAME.as_ptr()];
    // A device that offers this extension demands it.
    if has_extension(&offered.while_(OPENING)?, khr::portability_subset::NAME) {
        extensions.push(khr::portability_subset::NAME.as_ptr());
    }
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions);
    // SAFETY: a device that supports a surface has the family and the swapchain extension.
    unsafe { instance.create_device(device, &info, None) }.while_(OPENING)
}

/// Orders the transfers of an image, and changes its layout between them.
///
/// # Safety
/// The context's commands are recording, outside a render pass.
pub(super) unsafe fn transition(
    context: &Context,
    image: vk::Image,
    from: vk::ImageLayout,
    to: vk::ImageLayout,
) {
    let barrier = vk::ImageMemoryBarrier::default()
        .image(image)
        .subresource_range(WHOLE_IMAGE)
        .old_layout(from)
        .new_layout(to)
        .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
        .dst_access_mask(vk::AccessFlags::TRANSFER_READ | vk::AccessFlags::TRANSFER_WRITE)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED);
    let (device, stage) = (&context.device, vk::PipelineStageFlags::TRANSFER);
    let flags = vk::DependencyFlags::empty();
    // SAFETY: the caller's promise.
    unsafe {
        device.cmd_pipeline_barrier(context.commands, stage, stage, flags, &[], &[], &[barrier])
    };
}

pub(super) fn failure(reason: impl ToString) -> GpuError {
    GpuError::Driver { doing: "drawing the window", reason: reason.to_string() }
}
