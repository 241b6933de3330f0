//! An open device, and all that its buffers, kernels and frames share.

use std::ffi::CStr;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::Allocator;

use crate::acceleration::{self, Builder};
use crate::adapter::{Adapter, adapters};
use crate::error::While;
use crate::instance::{Instance, has_extension};
use crate::kernel::Spares;
use crate::recorder::Recorder;
use crate::retire::Retired;
use crate::timing::Clock;
use crate::{DeviceInfo, Frame, GpuError, RayQueries, Timing, memory};

/// Which device to open, and how closely to watch it.
#[derive(Clone, Debug, Default)]
pub struct DeviceOptions {
    /// An index, or part of a name. By default, the fastest device.
    pub selector: Option<String>,
    /// Runs under the validation layer, synchronization checks included. Any message of the layer
    /// fails the next submission, and kernels are held to the limits that every device has.
    pub validate: bool,
    /// Times every dispatch, for [`Device::take_timings`].
    pub timing: bool,
}

/// An open Vulkan device. Clones share it, and everything made from it keeps it open.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    // Fields drop in order: memory, then the device, then the instance.
    pub(crate) allocator: Mutex<Allocator>,
    pub(crate) raw: LogicalDevice,
    pub(crate) instance: Instance,
    pub(crate) info: DeviceInfo,
    pub(crate) queue: Mutex<vk::Queue>,
    pub(crate) queue_family: u32,
    pub(crate) idle_recorders: Mutex<Vec<Recorder>>,
    pub(crate) retired: Mutex<Retired>,
    pub(crate) spares: Mutex<Spares>,
    pub(crate) clock: Option<Clock>,
    pub(crate) debug_utils: Option<ext::debug_utils::Device>,
    /// For acceleration structures, if the device has ray queries.
    pub(crate) builder: Option<Builder>,
    /// How many validation messages have already failed a submission.
    reported_messages: Mutex<usize>,
}

/// Destroys the device when dropped.
pub(crate) struct LogicalDevice(ash::Device);

impl Device {
    /// Loads Vulkan and opens a device.
    ///
    /// # Errors
    /// If there is no loader, or no matching device that has what alhazen needs.
    pub fn open(options: &DeviceOptions) -> Result<Self, GpuError> {
        let open = || Self::open_here(options);
        #[cfg(target_os = "linux")]
        let open = || crate::driver_threads::open_and_spread(open);
        open()
    }

    fn open_here(options: &DeviceOptions) -> Result<Self, GpuError> {
        let instance = Instance::new(options.validate)?;
        let adapters = adapters(&instance)?;
        let infos: Vec<_> = adapters.iter().map(|adapter| adapter.info.clone()).collect();
        let adapter = &adapters[DeviceInfo::choose(&infos, options.selector.as_deref())?.index];
        let raw = LogicalDevice::new(&instance.raw, adapter)?;
        // SAFETY: the device was made with one queue of this family.
        let queue = unsafe { raw.get_device_queue(adapter.queue_family, 0) };
        let mut info = adapter.info.clone();
        if options.validate {
            info.limits = info.limits.portable();
        }
        Ok(Self(Arc::new(Shared {
            allocator: Mutex::new(memory::allocator(&instance.raw, &raw, adapter.raw)?),
            info,
            queue: Mutex::new(queue),
            queue_family: adapter.queue_family,
            idle_recorders: Mutex::default(),
            retired: Mutex::default(),
            spares: Mutex::default(),
            clock: options.timing.then(|| Clock::new(adapter)).flatten(),
            debug_utils: (instance.has_debug_utils)
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            builder: (adapter.info.ray_queries != RayQueries::Absent)
                .then(|| Builder::new(&instance.raw, adapter.raw, &raw)),
            reported_messages: Mutex::new(0),
            raw,
            instance,
        })))
    }

    /// Its name, memory and limits.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// Starts recording commands.
    ///
    /// # Errors
    /// If the driver is out of memory.
    pub fn record(&self) -> Result<Frame, GpuError> {
        Frame::begin(self)
    }

    /// Bytes in all live buffers.
    pub fn memory_in_use(&self) -> u64 {
        lock(&self.0.allocator).generate_report().total_allocated_bytes
    }

    /// GPU time by kernel since the last call, longest first. Empty unless
    /// [`DeviceOptions::timing`] is on.
    pub fn take_timings(&self) -> Vec<Timing> {
        self.0.clock.as_ref().map(Clock::take).unwrap_or_default()
    }

    /// Every warning and error of the validation layer so far.
    pub fn validation_messages(&self) -> Vec<String> {
        self.0.instance.messages(0)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn builder(&self) -> Result<&Builder, GpuError> {
        self.0.builder.as_ref().ok_or_else(|| GpuError::no_ray_queries(self.info()))
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Device").field(&self.0.info.name).finish()
    }
}

impl Shared {
    /// Fails with the validation messages that have arrived since the last call.
    pub(crate) fn check_validation(&self) -> Result<(), GpuError> {
        let mut reported = lock(&self.reported_messages);
        let messages = self.instance.messages(*reported);
        *reported += messages.len();
        if messages.is_empty() { Ok(()) } else { Err(GpuError::Validation { messages }) }
    }

    /// Fails if `wanted` is past the device's `limit`, which has the value `allowed`.
    pub(crate) fn check_limit(
        &self,
        wanted: u64,
        (limit, allowed): (&'static str, u64),
        what: impl FnOnce() -> String,
    ) -> Result<(), GpuError> {
        if wanted > allowed {
            let device = self.info.name.clone();
            return Err(GpuError::OverLimit { device, what: what(), wanted, allowed, limit });
        }
        Ok(())
    }

    /// Names a new object for debuggers and validation messages.
    pub(crate) fn name_object(&self, object: impl vk::Handle, name: &CStr) {
        let Some(utils) = &self.debug_utils else { return };
        let info =
            vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(name);
        // SAFETY: the object is of this device, and no other thread knows it yet.
        // An object works as well without a name.
        unsafe { utils.set_debug_utils_object_name(&info) }.ok();
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        let spares = lock(&self.spares).take_all();
        spares.into_iter().for_each(|spare| self.retire(spare.into()));
        for recorder in lock(&self.idle_recorders).drain(..) {
            // SAFETY: the GPU is done with an idle recorder.
            unsafe { recorder.destroy(&self.raw) };
        }
    }
}

impl LogicalDevice {
    fn new(instance: &ash::Instance, adapter: &Adapter) -> Result<Self, GpuError> {
        // A device that offers this extension demands it.
        let portability = Some(khr::portability_subset::NAME)
            .filter(|name| has_extension(&adapter.extensions, name));
        let has_ray_queries = adapter.info.ray_queries != RayQueries::Absent;
        let for_rays = acceleration::EXTENSIONS.into_iter().filter(|_| has_ray_queries);
        let extensions: Vec<_> = for_rays.chain(portability).map(CStr::as_ptr).collect();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let features = vk::PhysicalDeviceFeatures::default().shader_int64(true);
        let mut features_12 = vk::PhysicalDeviceVulkan12Features::default()
            .buffer_device_address(true)
            .scalar_block_layout(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_12);
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(true);
        let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default()
            .acceleration_structure(true);
        if has_ray_queries {
            info = info.push_next(&mut queries).push_next(&mut structures);
        }
        // SAFETY: only adapters that have these features are chosen.
        unsafe { instance.create_device(adapter.raw, &info, None) }
            .while_("opening the device")
            .map(Self)
    }
}

impl std::ops::Deref for LogicalDevice {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for LogicalDevice {
    fn drop(&mut self) {
        // SAFETY: every object keeps the device alive, so none is left; and submissions wait.
        unsafe { self.0.destroy_device(None) };
    }
}

/// Locks even after another thread's panic: no update here leaves its data half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
