//! Whether a device has ray queries, and whether there is hardware behind them.

use std::ffi::CStr;

use ash::{khr, vk};

use crate::instance::has_extension;

pub(crate) const EXTENSIONS: [&CStr; 3] =
    [khr::ray_query::NAME, khr::acceleration_structure::NAME, khr::deferred_host_operations::NAME];

const AMD: u32 = 0x1002;

/// What a device offers of `VK_KHR_ray_query`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RayQueries {
    /// Nothing.
    Absent,
    /// The driver traces in software.
    Emulated,
    /// The device has units that trace.
    Hardware,
}

impl RayQueries {
    /// For a device with Vulkan 1.2.
    pub(crate) fn of(
        instance: &ash::Instance,
        device: vk::PhysicalDevice,
        properties: &vk::PhysicalDeviceProperties,
        extensions: &[vk::ExtensionProperties],
    ) -> Self {
        if !EXTENSIONS.iter().all(|name| has_extension(extensions, name)) {
            return Self::Absent;
        }
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
        let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut queries)
            .push_next(&mut structures);
        // SAFETY: the device has the extensions that these structs belong to.
        unsafe { instance.get_physical_device_features2(device, &mut chain) };
        if queries.ray_query == vk::FALSE || structures.acceleration_structure == vk::FALSE {
            Self::Absent
        } else if is_emulated(properties, extensions) {
            Self::Emulated
        } else {
            Self::Hardware
        }
    }
}

/// Vulkan does not say, so this goes by the drivers that are known to emulate.
fn is_emulated(
    properties: &vk::PhysicalDeviceProperties,
    extensions: &[vk::ExtensionProperties],
) -> bool {
    // AMD's ray units and its variable shading rates both came with RDNA 2.
    let is_before_rdna_2 =
        properties.vendor_id == AMD && !has_extension(extensions, khr::fragment_shading_rate::NAME);
    let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy();
    properties.device_type == vk::PhysicalDeviceType::CPU
        || is_before_rdna_2
        || ["GeForce GTX ", "Apple M1", "Apple M2"].iter().any(|family| name.contains(family))
}

/// The functions and limits of a device that builds acceleration structures.
pub(crate) struct Builder {
    pub(crate) raw: khr::acceleration_structure::Device,
    pub(super) scratch_alignment: u64,
    pub(super) max_instances: u64,
}

impl Builder {
    /// For a device that was opened with [`EXTENSIONS`].
    pub(crate) fn new(
        instance: &ash::Instance,
        adapter: vk::PhysicalDevice,
        device: &ash::Device,
    ) -> Self {
        let mut limits = vk::PhysicalDeviceAccelerationStructurePropertiesKHR::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the device has the extension that the struct belongs to.
        unsafe { instance.get_physical_device_properties2(adapter, &mut chain) };
        Self {
            raw: khr::acceleration_structure::Device::new(instance, device),
            scratch_alignment: limits.min_acceleration_structure_scratch_offset_alignment.into(),
            max_instances: limits.max_instance_count,
        }
    }
}

#[cfg(test)]
mod tests {
    use vk::PhysicalDeviceType as Type;

    use super::*;

    #[test]
    fn emulation_is_told_from_hardware() {
        let rates = vk::ExtensionProperties::default();
        let rates = [rates.extension_name(khr::fragment_shading_rate::NAME).unwrap()];
        for (name, vendor, kind, extensions, expected) in [
            (c"llvmpipe", 0x10005, Type::CPU, &rates[..], true),
            (c"AMD Radeon RX 5700 XT", AMD, Type::DISCRETE_GPU, &[], true),
            (c"AMD Radeon RX 6600", AMD, Type::DISCRETE_GPU, &rates, false),
            (c"NVIDIA GeForce GTX 1660 Ti", 0x10de, Type::DISCRETE_GPU, &rates, true),
            (c"NVIDIA GeForce RTX 2060", 0x10de, Type::DISCRETE_GPU, &rates, false),
            (c"Apple M2 Pro", 0x106b, Type::INTEGRATED_GPU, &[], true),
            (c"Apple M3", 0x106b, Type::INTEGRATED_GPU, &[], false),
        ] {
            let device =
                vk::PhysicalDeviceProperties::default().vendor_id(vendor).device_type(kind);
            assert_eq!(
                is_emulated(&device.device_name(name).unwrap(), extensions),
                expected,
                "{name:?}"
            );
        }
    }
}
