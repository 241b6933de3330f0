//! A Vulkan buffer with its memory, whatever it holds.

use std::ffi::CString;
use std::mem;
use std::sync::Mutex;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation};
use rayon::prelude::*;

use crate::device::lock;
use crate::error::While;
use crate::retire::Garbage;
use crate::{Device, GpuError, check_host_memory};

/// Bytes in an RGBA32UI texel. Buffers are padded to whole ones.
pub(crate) const TEXEL_BYTES: u64 = 16;

/// Vulkan asks this of an acceleration structure's address.
const STRUCTURE_ALIGNMENT: u64 = 256;

/// Small buffers share allocations of this size.
const BLOCK_BYTES: u64 = 64 << 20;

/// One core touches so much of a software device's new memory at a time.
const SHARE_BYTES: usize = 2 << 20;

pub(crate) fn allocator(
    instance: &ash::Instance,
    device: &ash::Device,
    physical_device: vk::PhysicalDevice,
) -> Result<Allocator, GpuError> {
    Allocator::new(&AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address: true,
        allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
    })
    .map_err(|error| GpuError::Driver { doing: "preparing memory", reason: error.to_string() })
}

/// Bytes that the GPU can use in every way that a kernel might.
pub struct RawBuffer {
    pub(crate) device: Device,
    pub(crate) name: String,
    pub(crate) handle: vk::Buffer,
    /// With padding, so never 0.
    pub(crate) size: u64,
    pub(crate) memory: Allocation,
    /// Null until a kernel first reads the buffer as texels.
    view: Mutex<vk::BufferView>,
}

impl RawBuffer {
    /// Its contents are undefined.
    pub(crate) fn new(
        device: &Device,
        name: &str,
        size: u64,
        location: MemoryLocation,
    ) -> Result<Self, GpuError> {
        let mut usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        if device.0.builder.is_some() {
            usage |= Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        }
        // A buffer reference assumes this alignment unless it says otherwise.
        Self::with_usage(device, name, size, location, (usage, TEXEL_BYTES))
    }

    /// Room for an acceleration structure, on a device that has them.
    pub(crate) fn for_structure(device: &Device, size: u64) -> Result<Self, GpuError> {
        let usage = (Usage::ACCELERATION_STRUCTURE_STORAGE_KHR, STRUCTURE_ALIGNMENT);
        Self::with_usage(device, "an acceleration structure", size, MemoryLocation::GpuOnly, usage)
    }

    fn with_usage(
        device: &Device,
        name: &str,
        size: u64,
        location: MemoryLocation,
        (usage, alignment): (Usage, u64),
    ) -> Result<Self, GpuError> {
        let (shared, info) = (&device.0, device.info());
        let too_little = || GpuError::OutOfMemory {
            device: info.name.clone(),
            name: name.into(),
            wanted: size,
            in_use: device.memory_in_use(),
        };
        if size > info.memory {
            return Err(too_little());
        }
        if info.is_cpu {
            check_host_memory(name, size)?;
        }
        let size = size.max(1).next_multiple_of(TEXEL_BYTES);
        let limit = ("maxMemoryAllocationSize", info.limits.max_memory_allocation_size);
        shared.check_limit(size, limit, || format!("the size in bytes of {name}"))?;

        let usage = usage | Usage::SHADER_DEVICE_ADDRESS;
        let description = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is positive and within the device's limit.
        let handle =
            unsafe { shared.raw.create_buffer(&description, None) }.while_("making a buffer")?;
        let (memory, view) = Default::default();
        let mut buffer =
            Self { device: device.clone(), name: name.into(), handle, size, memory, view };
        shared.name_object(handle, &CString::new(name).unwrap_or_default());

        // SAFETY: a query on a buffer of this device.
        let mut requirements = unsafe { shared.raw.get_buffer_memory_requirements(handle) };
        requirements.alignment = requirements.alignment.max(alignment);
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let request =
            AllocationCreateDesc { name, requirements, location, linear: true, allocation_scheme };
        let allocation = lock(&shared.allocator).allocate(&request);
        buffer.memory = allocation.map_err(|error| match error {
            AllocationError::OutOfMemory => too_little(),
            other => GpuError::Driver { doing: "allocating memory", reason: other.to_string() },
        })?;
        // SAFETY: the memory meets the buffer's requirements, and is freed only after the buffer.
        unsafe {
            shared.raw.bind_buffer_memory(handle, buffer.memory.memory(), buffer.memory.offset())
        }
        .while_("binding memory")?;
        if info.is_cpu && size > SHARE_BYTES as u64 {
            buffer.memory.mapped_slice_mut().into_iter().for_each(touch_pages);
        }
        Ok(buffer)
    }

    pub(crate) fn address(&self) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.handle);
        // SAFETY: the buffer has memory, and both were made for use by address.
        unsafe { self.device.0.raw.get_buffer_device_address(&info) }
    }

    /// All of the buffer as RGBA32UI texels.
    pub(crate) fn texel_view(&self) -> Result<vk::BufferView, GpuError> {
        let mut view = lock(&self.view);
        if *view == vk::BufferView::null() {
            let shared = &self.device.0;
            let limit = ("maxTexelBufferElements", shared.info.limits.max_texel_buffer_elements);
            let what = || format!("the number of texels in {}", self.name);
            shared.check_limit(self.size / TEXEL_BYTES, limit, what)?;
            let info = vk::BufferViewCreateInfo::default()
                .buffer(self.handle)
                .format(vk::Format::R32G32B32A32_UINT)
                .range(self.size);
            // SAFETY: every device has this format, and the range is whole texels within the limit.
            *view = unsafe { shared.raw.create_buffer_view(&info, None) }
                .while_("making a texel view")?;
        }
        Ok(*view)
    }

    /// The bytes of a staging buffer. No frame that uses it may be running.
    pub(crate) fn mapped(&mut self) -> &mut [u8] {
        self.memory.mapped_slice_mut().expect("staging memory is mapped")
    }
}

/// Takes the page faults of new memory on all cores. A software driver fills and copies on one.
fn touch_pages(memory: &mut [u8]) {
    const PAGE_BYTES: usize = 4096;
    let shares = memory.par_chunks_mut(SHARE_BYTES);
    shares.for_each(|share| share.iter_mut().step_by(PAGE_BYTES).for_each(|byte| *byte = 0));
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        let view = *lock(&self.view);
        self.device.0.retire(Garbage::Buffer(self.handle, view, mem::take(&mut self.memory)));
    }
}
