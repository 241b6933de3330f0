//! Draws a picture and egui's panels into a window.
//!
//! A [`Screen`] has a Vulkan instance and device of its own. A software driver has one queue, and
//! the window would otherwise wait behind every wave of rays.

mod context;
mod panels;
mod photo;
mod surface;
mod swapchain;

use std::sync::Arc;

use ash::vk;
use egui::{ClippedPrimitive, Color32, TexturesDelta};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use self::context::{Context, transition};
use self::panels::Panels;
use self::photo::Photo;
use self::swapchain::{Swapchain, Target};
use crate::GpuError;
use crate::error::While;

/// What a window shows, from back to front.
pub struct Layers<'a> {
    /// The window's size in pixels.
    pub size: [u32; 2],
    /// Fills the window. That is far cheaper than a mesh on a software driver.
    pub background: Color32,
    /// Where the picture of [`Screen::set_picture`] goes, in pixels. At its own size it is copied
    /// exactly.
    pub picture: Option<egui::Rect>,
    /// egui's meshes.
    pub primitives: &'a [ClippedPrimitive],
    /// egui's scale.
    pub pixels_per_point: f32,
}

/// The means to draw into one window. One frame is in flight at a time.
pub struct Screen {
    /// `None` until the first frame, and whenever it no longer suits the window.
    swapchain: Option<Swapchain>,
    photo: Option<Photo>,
    panels: Panels,
    context: Arc<Context>,
}

impl Screen {
    /// Opens the fastest device that can draw into `window`.
    ///
    /// # Errors
    /// If there is none.
    pub fn new<W>(window: Arc<W>, validate: bool) -> Result<Self, GpuError>
    where
        W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static,
    {
        let context = Arc::new(Context::new(window, validate)?);
        Ok(Self { swapchain: None, photo: None, panels: Panels::new(&context)?, context })
    }

    /// The longest side of a picture or a texture.
    pub fn max_image_side(&self) -> u32 {
        self.context.max_image_side
    }

    /// Replaces the picture with 8-bit sRGB pixels, in rows from the top.
    ///
    /// # Errors
    /// If the device cannot hold it.
    ///
    /// # Panics
    /// If the number of pixels does not fit the size.
    pub fn set_picture(&mut self, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<(), GpuError> {
        self.context.wait_for_frame()?;
        let kept = self.photo.take().filter(|photo| photo.size() == size);
        let photo = kept.map_or_else(|| Photo::new(&self.context, size), Ok)?;
        self.photo.insert(photo).load(pixels);
        Ok(())
    }

    /// Takes over egui's new textures. Call it before [`Self::present`], with what egui has put out
    /// since the last call.
    ///
    /// # Errors
    /// If the device cannot hold them.
    pub fn update_textures(&mut self, delta: TexturesDelta) -> Result<(), GpuError> {
        self.panels.update_textures(delta)
    }

    /// Draws a frame, and calls `before_presenting` just before it goes to the window. Returns false
    /// if the window changed meanwhile, and should be drawn again.
    ///
    /// # Errors
    /// If the device fails, or the validation layer has a message.
    pub fn present(
        &mut self,
        layers: &Layers,
        before_presenting: impl FnOnce(),
    ) -> Result<bool, GpuError> {
        self.context.wait_for_frame()?;
        // Wayland reports no resize of its own: the swapchain sets the size there.
        // The old one lives until this frame is presented, since the compositor still shows it.
        let old = self.swapchain.take_if(|swapchain| !swapchain.suits(layers.size));
        if self.swapchain.is_none() {
            self.swapchain = Swapchain::new(&self.context, layers.size, old.as_ref())?;
        }
        let Some(mut swapchain) = self.swapchain.take() else { return Ok(true) };
        if let Some(target) = swapchain.acquire()? {
            self.draw(&target, layers)?;
            before_presenting();
            swapchain.present(&target)?;
        }
        let is_up_to_date = self.swapchain.insert(swapchain).suits(layers.size);
        self.context.check_validation()?;
        Ok(is_up_to_date)
    }

    fn draw(&mut self, target: &Target, layers: &Layers) -> Result<(), GpuError> {
        use vk::ImageLayout as Layout;
        let context = &*self.context;
        let (device, commands) = (&context.device, context.commands);
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let float32 = layers.background.to_array().map(|level| f32::from(level) / 255.0);
        let pass = vk::RenderPassBeginInfo::default()
            .render_pass(context.render_pass)
            .framebuffer(target.framebuffer)
            .render_area(target.extent.into());
        let (waits, signals) = ([context.image_acquired], [target.drawn]);
        let submission = vk::SubmitInfo::default()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&[vk::PipelineStageFlags::TRANSFER])
            .command_buffers(std::slice::from_ref(&context.commands))
            .signal_semaphores(&signals);
        // SAFETY: the last frame is done, so the commands, the fence and the buffers are free. The
        // image is ours once `image_acquired` is signalled, and each use has its layout.
        unsafe {
            device.begin_command_buffer(commands, &once).while_("drawing the window")?;
            let writable = Layout::TRANSFER_DST_OPTIMAL;
            transition(context, target.image, Layout::UNDEFINED, writable);
            let (color, whole) = (vk::ClearColorValue { float32 }, [context::WHOLE_IMAGE]);
            device.cmd_clear_color_image(commands, target.image, writable, &color, &whole);
            if let Some((photo, place)) = self.photo.as_mut().zip(layers.picture) {
                transition(context, target.image, writable, writable);
                photo.draw(target, place);
            }
            device.cmd_begin_render_pass(commands, &pass, vk::SubpassContents::INLINE);
            self.panels.draw(target.extent, layers)?;
            device.cmd_end_render_pass(commands);
            device.end_command_buffer(commands).while_("drawing the window")?;
            device.reset_fences(&[context.frame_done]).while_("drawing the window")?;
            device.queue_submit(context.queue, &[submission], context.frame_done)
        }
        .while_("drawing the window")
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.context.wait_until_idle();
    }
}
