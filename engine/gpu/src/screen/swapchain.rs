//! The images that a window shows in turn.

use std::sync::Arc;

use ash::vk;

use super::context::{Context, WHOLE_IMAGE, failure};
use crate::GpuError;
use crate::error::While;

const RESIZING: &str = "sizing the window";

pub(super) struct Swapchain {
    context: Arc<Context>,
    raw: vk::SwapchainKHR,
    targets: Vec<Target>,
    /// The size of window that it was made for; `None` once the driver has called it out of date.
    made_for: Option<[u32; 2]>,
}

/// One image of a swapchain.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub image: vk::Image,
    pub extent: vk::Extent2D,
    pub framebuffer: vk::Framebuffer,
    /// One for each image, since only acquiring it again shows that its presentation has waited.
    pub drawn: vk::Semaphore,
    view: vk::ImageView,
    index: u32,
}

impl Swapchain {
    /// `None` for a window with no area, as a minimised one may be.
    pub fn new(
        context: &Arc<Context>,
        size: [u32; 2],
        old: Option<&Self>,
    ) -> Result<Option<Self>, GpuError> {
        let (surface, device) = (&context.surface, context.physical_device);
        // SAFETY: a query on a device that supports the surface.
        let offer = unsafe {
            surface.functions.get_physical_device_surface_capabilities(device, surface.raw)
        }
        .while_(RESIZING)?;
        let Some(extent) = extent_for(&offer, size) else { return Ok(None) };
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_DST;
        if !offer.supported_usage_flags.contains(usage) {
            return Err(failure("the driver cannot copy a picture into a window"));
        }
        let most_images = Some(offer.max_image_count).filter(|&most| most > 0);
        // The lowest bit that is offered, which is the opaque one if that is.
        let composites = offer.supported_composite_alpha.as_raw();
        let composite = vk::CompositeAlphaFlagsKHR::from_raw(1 << composites.trailing_zeros());
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((offer.min_image_count + 1).min(most_images.unwrap_or(u32::MAX)))
            .image_format(context.format.format)
            .image_color_space(context.format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(offer.current_transform)
            .composite_alpha(composite)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old.map_or(vk::SwapchainKHR::null(), |old| old.raw));
        // SAFETY: every value is one that the surface offers.
        let raw = unsafe { context.swapchains.create_swapchain(&info, None) }.while_(RESIZING)?;
        let mut swapchain =
            Self { context: context.clone(), raw, targets: Vec::new(), made_for: Some(size) };
        swapchain.make_targets(extent).while_(RESIZING)?;
        Ok(Some(swapchain))
    }

    pub fn suits(&self, size: [u32; 2]) -> bool {
        self.made_for == Some(size)
    }

    /// The next image, which is ready once the context's `image_acquired` is signalled.
    pub fn acquire(&mut self) -> Result<Option<Target>, GpuError> {
        let (swapchains, signal) = (&self.context.swapchains, self.context.image_acquired);
        // SAFETY: the last frame is done, so nothing waits for the semaphore or will signal it.
        match unsafe {
            swapchains.acquire_next_image(self.raw, u64::MAX, signal, vk::Fence::null())
        } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.made_for = None;
                Ok(None)
            }
            other => Ok(Some(self.targets[other.while_("drawing the window")?.0 as usize])),
        }
    }

    pub fn present(&mut self, target: &Target) -> Result<(), GpuError> {
        let (waits, swapchains, indices) = ([target.drawn], [self.raw], [target.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the image was acquired, and a submitted frame signals the semaphore.
        match unsafe { self.context.swapchains.queue_present(self.context.queue, &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            // A suboptimal swapchain still shows, and some drivers call every one that.
            other => _ = other.while_("showing the window")?,
        }
        Ok(())
    }

    fn make_targets(&mut self, extent: vk::Extent2D) -> Result<(), vk::Result> {
        let context = &*self.context;
        // SAFETY: each object is made of live ones, and `drop` destroys whatever has been made.
        unsafe {
            for (index, image) in (0..).zip(context.swapchains.get_swapchain_images(self.raw)?) {
                let target =
                    self.targets.push_mut(Target { image, extent, index, ..Target::default() });
                let view = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D)
                    .format(context.format.format)
                    .subresource_range(WHOLE_IMAGE);
                target.view = context.device.create_image_view(&view, None)?;
                let attachments = [target.view];
                let framebuffer = vk::FramebufferCreateInfo::default()
                    .render_pass(context.render_pass)
                    .attachments(&attachments)
                    .width(extent.width)
                    .height(extent.height)
                    .layers(1);
                target.framebuffer = context.device.create_framebuffer(&framebuffer, None)?;
                target.drawn = context.device.create_semaphore(&Default::default(), None)?;
            }
        }
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.context.wait_until_idle();
        // SAFETY: the queue is idle. Null handles are allowed.
        unsafe {
            for target in &self.targets {
                self.context.device.destroy_semaphore(target.drawn, None);
                self.context.device.destroy_framebuffer(target.framebuffer, None);
                self.context.device.destroy_image_view(target.view, None);
            }
            self.context.swapchains.destroy_swapchain(self.raw, None);
        }
    }
}

/// The surface's own size, or the window's where the surface leaves that open, as on Wayland.
fn extent_for(
    offer: &vk::SurfaceCapabilitiesKHR,
    [width, height]: [u32; 2],
) -> Option<vk::Extent2D> {
    let (least, most) = (offer.min_image_extent, offer.max_image_extent);
    let extent = match offer.current_extent.width {
        u32::MAX => vk::Extent2D {
            width: width.max(least.width).min(most.width),
            height: height.max(least.height).min(most.height),
        },
        _ => offer.current_extent,
    };
    (![width, height, extent.width, extent.height].contains(&0)).then_some(extent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extent_follows_the_surface_or_else_the_window_and_may_be_none() {
        let extent = |width, height| vk::Extent2D { width, height };
        let offer = |current_extent| vk::SurfaceCapabilitiesKHR {
            current_extent,
            min_image_extent: extent(1, 1),
            max_image_extent: extent(4096, 4096),
            ..Default::default()
        };
        let undefined = offer(extent(u32::MAX, u32::MAX));
        assert_eq!(extent_for(&offer(extent(640, 480)), [800, 600]), Some(extent(640, 480)));
        assert_eq!(extent_for(&undefined, [5000, 600]), Some(extent(4096, 600)));
        assert_eq!(extent_for(&undefined, [0, 0]), None);
        assert_eq!(extent_for(&offer(extent(0, 0)), [800, 600]), None);
    }
}
