//! A window as Vulkan knows it.

use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::context::{OPENING, failure};
use crate::GpuError;
use crate::error::While;
use crate::instance::{Instance, loader};

/// Formats that take 8-bit sRGB values as they are.
const FORMATS: [vk::Format; 2] = [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM];

/// A window's surface, with the instance and the window that it must not outlive.
pub(super) struct Surface {
    pub raw: vk::SurfaceKHR,
    pub functions: khr::surface::Instance,
    pub instance: Instance,
    _window: Arc<dyn Send + Sync>,
}

impl Surface {
    pub fn new<W>(window: Arc<W>, validate: bool) -> Result<Self, GpuError>
    where
        W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static,
    {
        let display = window.display_handle().map_err(failure)?.as_raw();
        let handle = window.window_handle().map_err(failure)?.as_raw();
        let extensions = ash_window::enumerate_required_extensions(display).while_(OPENING)?;
        let (entry, instance) = (loader()?, Instance::with_extensions(validate, extensions)?);
        // SAFETY: the instance has the extensions, and the surface keeps the window alive.
        let raw =
            unsafe { ash_window::create_surface(entry, &instance.raw, display, handle, None) }
                .while_(OPENING)?;
        let functions = khr::surface::Instance::new(entry, &instance.raw);
        Ok(Self { raw, functions, instance, _window: window })
    }

    /// The queue family and the format with which a device can draw here, if it can.
    pub fn support(&self, device: vk::PhysicalDevice) -> Option<(u32, vk::SurfaceFormatKHR)> {
        // SAFETY: queries on a device and a surface of this instance.
        unsafe {
            let families = self.instance.raw.get_physical_device_queue_family_properties(device);
            let (family, _) = (0..).zip(families).find(|(index, family)| {
                family.queue_flags.contains(vk::QueueFlags::GRAPHICS)
                    && self.functions.get_physical_device_surface_support(device, *index, self.raw)
                        == Ok(true)
            })?;
            let formats = self.functions.get_physical_device_surface_formats(device, self.raw);
            let format = formats.ok()?.into_iter().find(|offered| {
                FORMATS.contains(&offered.format)
                    && offered.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
            })?;
            Some((family, format))
        }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchains keep the context alive, so none is left.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
