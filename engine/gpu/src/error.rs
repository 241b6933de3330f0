//! What can go wrong on a device, and what to do about it.

use alhazen_shaders::ShaderError;
use ash::vk;

use crate::DeviceInfo;

const INSTALL_A_DRIVER: &str = "install your GPU's Vulkan driver, or Mesa's lavapipe to render on \
    the CPU (Debian and Ubuntu: apt install libvulkan1 mesa-vulkan-drivers; macOS: MoltenVK)";

const USE_LESS_MEMORY: &str =
    "close other programs, use a smaller picture or scene, or choose another device with --device";

/// A failure of the device, or a use of it that cannot work.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field means")]
pub enum GpuError {
    #[error("cannot load Vulkan ({reason}); {INSTALL_A_DRIVER}")]
    NoLoader { reason: String },
    #[error("no Vulkan device was found; {INSTALL_A_DRIVER}")]
    NoDevice,
    #[error("{reasons}; update the driver, or see `alhazen devices` for other devices")]
    UnusableDevice { reasons: String },
    #[error("no Vulkan device matches {selector:?}; give an index or part of a name: {choices}")]
    NoSuchDevice { selector: String, choices: String },
    #[error(
        "{device} has no ray queries (VK_KHR_ray_query) under {driver}; use --traversal compute \
         or auto, or see `alhazen devices` for other devices"
    )]
    NoRayQueries { device: String, driver: String },
    #[error(
        "validation needs the layer VK_LAYER_KHRONOS_validation, which cannot be loaded \
         (Debian and Ubuntu: apt install vulkan-validationlayers)"
    )]
    NoValidationLayer,
    #[error(
        "{device} has too little memory: {name} needs {} on top of the {} in use; {USE_LESS_MEMORY}",
        show_bytes(*wanted), show_bytes(*in_use)
    )]
    OutOfMemory { device: String, name: String, wanted: u64, in_use: u64 },
    #[error(
        "this machine has too little memory: {name} needs {}, and {} can be spared; \
         close other programs, raise the job's limit, or use a smaller picture or scene",
        show_bytes(*wanted), show_bytes(*left)
    )]
    OutOfHostMemory { name: String, wanted: u64, left: u64 },
    #[error("the Vulkan driver ran out of memory while {doing}; {USE_LESS_MEMORY}")]
    DriverOutOfMemory { doing: &'static str },
    #[error(
        "{what} is {wanted}, but {device} allows {allowed} ({limit}); \
         use a smaller picture or scene, or choose another device with --device"
    )]
    OverLimit { device: String, what: String, wanted: u64, allowed: u64, limit: &'static str },
    #[error(
        "the GPU was lost while {doing}: its driver crashed, or reset it for taking too long. \
         Look for an endless loop in your shaders, update the driver, or choose another --device"
    )]
    DeviceLost { doing: &'static str },
    #[error("Vulkan failed while {doing}: {reason}; update the driver or choose another --device")]
    Driver { doing: &'static str, reason: String },
    #[error("{buffer} has {len} elements, so {start}..{end} is out of range")]
    OutOfRange { buffer: String, len: usize, start: usize, end: usize },
    #[error("{kernel}: {problem}")]
    Binding { kernel: String, problem: String },
    #[error("Vulkan validation failed:\n{}", messages.join("\n"))]
    Validation { messages: Vec<String> },
    #[error(transparent)]
    Shader(#[from] ShaderError),
}

impl GpuError {
    /// For a device that is asked for ray queries and has none.
    pub fn no_ray_queries(device: &DeviceInfo) -> Self {
        Self::NoRayQueries { device: device.name.clone(), driver: device.driver.clone() }
    }
}

/// Turns a Vulkan status into an error that says what we were doing.
pub(crate) trait While<T> {
    fn while_(self, doing: &'static str) -> Result<T, GpuError>;
}

impl<T> While<T> for Result<T, vk::Result> {
    fn while_(self, doing: &'static str) -> Result<T, GpuError> {
        self.map_err(|status| match status {
            vk::Result::ERROR_DEVICE_LOST => GpuError::DeviceLost { doing },
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                GpuError::DriverOutOfMemory { doing }
            }
            other => GpuError::Driver { doing, reason: format!("{other:?}") },
        })
    }
}

fn show_bytes(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{bytes} bytes"),
        0x10_0000..0x4000_0000 => format!("{} MiB", bytes >> 20),
        _ => format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)),
    }
}
