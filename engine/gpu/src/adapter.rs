//! The machine's Vulkan devices: what each can do, and which to use.

use std::cmp::Reverse;
use std::ffi::{CStr, FromBytesUntilNulError};
use std::fmt;

use ash::{khr, vk};

use crate::error::While;
use crate::instance::{Instance, has_extension};
use crate::{GpuError, Limits, RayQueries};

/// A Vulkan device, as `alhazen devices` lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct DeviceInfo {
    /// Its place in the loader's list, by which it can be chosen.
    pub index: usize,
    /// As the driver gives it.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version: major, minor, patch.
    pub vulkan: [u32; 3],
    /// What sort of hardware it is.
    pub kind: DeviceKind,
    /// Whether it runs on the CPU, as lavapipe does.
    pub is_cpu: bool,
    /// Bytes in its largest device-local heap, or of main memory if it runs on the CPU.
    pub memory: u64,
    /// Threads that run in lockstep.
    pub subgroup_size: u32,
    /// Whether kernels can trace through the driver.
    pub ray_queries: RayQueries,
    /// How large things may be.
    pub limits: Limits,
    /// What alhazen needs and the device lacks. It can be used if this is empty.
    pub missing: Vec<&'static str>,
}

/// A sort of hardware. Later ones are usually faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// A software driver.
    Cpu,
    /// A virtual GPU, or one that the driver does not class.
    Other,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A GPU with memory of its own.
    Discrete,
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "CPU",
            Self::Other => "GPU",
            Self::Integrated => "integrated GPU",
            Self::Discrete => "discrete GPU",
        })
    }
}

impl DeviceInfo {
    /// The device that `selector` names by index or by part of its name; or else the fastest.
    ///
    /// # Errors
    /// If none matches, or none that matches can be used.
    pub fn choose<'a>(devices: &'a [Self], selector: Option<&str>) -> Result<&'a Self, GpuError> {
        if devices.is_empty() {
            return Err(GpuError::NoDevice);
        }
        let wanted = selector.unwrap_or_default();
        // A number past the last index may be part of a name, such as 4090.
        let index = wanted.parse().ok().filter(|&index| index < devices.len().max(10));
        let matches = |device: &&Self| match index {
            Some(index) => device.index == index,
            None => device.name.to_lowercase().contains(&wanted.to_lowercase()),
        };
        let usable = devices.iter().filter(matches).filter(|device| device.missing.is_empty());
        let speed =
            |device: &&Self| (device.kind, device.memory, device.vulkan, Reverse(device.index));
        usable.max_by_key(speed).ok_or_else(|| {
            let lacks =
                |device: &Self| format!("{} lacks {}", device.name, device.missing.join(", "));
            let reasons: Vec<_> = devices.iter().filter(matches).map(lacks).collect();
            if !reasons.is_empty() {
                return GpuError::UnusableDevice { reasons: reasons.join("; ") };
            }
            let choices: Vec<_> = devices
                .iter()
                .map(|device| format!("{} = {}", device.index, device.name))
                .collect();
            GpuError::NoSuchDevice { selector: wanted.into(), choices: choices.join(", ") }
        })
    }
}

/// Every Vulkan device, also those that cannot be used.
///
/// # Errors
/// If there is no Vulkan loader, or no device at all.
pub fn list_devices() -> Result<Vec<DeviceInfo>, GpuError> {
    Ok(adapters(&Instance::new(false)?)?.into_iter().map(|adapter| adapter.info).collect())
}

/// A device that has not been opened.
pub(crate) struct Adapter {
    pub(crate) raw: vk::PhysicalDevice,
    pub(crate) info: DeviceInfo,
    pub(crate) extensions: Vec<vk::ExtensionProperties>,
    pub(crate) queue_family: u32,
    /// How many bits of a timestamp count; 0 if the queue has no clock.
    pub(crate) timestamp_bits: u32,
    pub(crate) nanoseconds_per_tick: f32,
}

pub(crate) fn adapters(instance: &Instance) -> Result<Vec<Adapter>, GpuError> {
    // SAFETY: a query on a live instance.
    let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
        // The loader says this when it has drivers but none finds its hardware.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        other => other.while_("listing devices")?,
    };
    if devices.is_empty() {
        return Err(GpuError::NoDevice);
    }
    devices
        .into_iter()
        .enumerate()
        .map(|(index, raw)| describe(&instance.raw, raw, index))
        .collect()
}

fn describe(
    instance: &ash::Instance,
    raw: vk::PhysicalDevice,
    index: usize,
) -> Result<Adapter, GpuError> {
    // SAFETY: queries on a device of this instance.
    let (properties, memory, families, extensions) = unsafe {
        (
            instance.get_physical_device_properties(raw),
            instance.get_physical_device_memory_properties(raw),
            instance.get_physical_device_queue_family_properties(raw),
            instance
                .enumerate_device_extension_properties(raw)
                .while_("listing a device's extensions")?,
        )
    };
    let mut properties_11 = vk::PhysicalDeviceVulkan11Properties::default();
    let mut properties_12 = vk::PhysicalDeviceVulkan12Properties::default();
    let mut sizes = vk::PhysicalDeviceMaintenance4Properties::default().max_buffer_size(u64::MAX);
    let version = properties.api_version;
    let (mut missing, ray_queries) = if version >= vk::API_VERSION_1_2 {
        let mut chain = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut properties_11)
            .push_next(&mut properties_12);
        if has_extension(&extensions, khr::maintenance4::NAME) {
            chain = chain.push_next(&mut sizes);
        }
        // SAFETY: the device has the version and the extension that these structs need.
        unsafe { instance.get_physical_device_properties2(raw, &mut chain) };
        (
            missing_features(instance, raw, &properties_11),
            RayQueries::of(instance, raw, &properties, &extensions),
        )
    } else {
        (vec!["Vulkan 1.2"], RayQueries::Absent)
    };
    let family =
        families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
    missing.extend(family.is_none().then_some("a compute queue"));

    let kind = match properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
        vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
        vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
        _ => DeviceKind::Other,
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    let local_heaps = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let heap = local_heaps.map(|heap| heap.size).max().unwrap_or(0);
    // Mesa 22 reports a heap of 2 GiB, and allocates from all of main memory.
    let memory = crate::host_memory::total().filter(|_| kind == DeviceKind::Cpu).unwrap_or(heap);
    let driver = [properties_12.driver_name_as_c_str(), properties_12.driver_info_as_c_str()];
    let largest_buffer =
        properties_11.max_memory_allocation_size.min(sizes.max_buffer_size).min(heap);
    let limits = Limits::new(&properties.limits, largest_buffer);
    missing.extend(limits.missing());
    let info = DeviceInfo {
        index,
        name: text(properties.device_name_as_c_str()),
        driver: driver.map(text).join(" ").trim().into(),
        vulkan: [vk::api_version_major, vk::api_version_minor, vk::api_version_patch]
            .map(|part| part(version)),
        kind,
        is_cpu: kind == DeviceKind::Cpu,
        memory,
        subgroup_size: properties_11.subgroup_size,
        ray_queries,
        limits,
        missing,
    };
    Ok(Adapter {
        raw,
        info,
        extensions,
        queue_family: family.unwrap_or(0) as u32,
        timestamp_bits: family.map_or(0, |family| families[family].timestamp_valid_bits),
        nanoseconds_per_tick: properties.limits.timestamp_period,
    })
}

/// For a device with Vulkan 1.2.
fn missing_features(
    instance: &ash::Instance,
    raw: vk::PhysicalDevice,
    properties: &vk::PhysicalDeviceVulkan11Properties,
) -> Vec<&'static str> {
    use vk::SubgroupFeatureFlags as Subgroup;
    let mut features_12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut features_12);
    // SAFETY: a query on a device of this instance, which has the version that the struct needs.
    unsafe { instance.get_physical_device_features2(raw, &mut chain) };
    let has_int64 = chain.features.shader_int64 == vk::TRUE;
    let has_ballot = properties.subgroup_supported_stages.contains(vk::ShaderStageFlags::COMPUTE)
        && (properties.subgroup_supported_operations)
            .contains(Subgroup::BASIC | Subgroup::VOTE | Subgroup::BALLOT);
    let needs = [
        ("bufferDeviceAddress", features_12.buffer_device_address == vk::TRUE),
        ("scalarBlockLayout", features_12.scalar_block_layout == vk::TRUE),
        ("shaderInt64", has_int64),
        ("subgroup votes and ballots", has_ballot),
    ];
    needs.into_iter().filter(|(_, present)| !present).map(|(name, _)| name).collect()
}

fn text(field: Result<&CStr, FromBytesUntilNulError>) -> String {
    field.unwrap_or_default().to_string_lossy().into_owned()
}
