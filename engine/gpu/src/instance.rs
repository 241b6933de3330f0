//! The Vulkan loader and instance, and the messages of the validation layer.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, LazyLock, Mutex};

use ash::{ext, khr, vk};

use crate::GpuError;
use crate::device::lock;
use crate::error::While;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Loaded once and never unloaded: drivers leave threads and exit handlers behind.
static LOADER: LazyLock<Result<ash::Entry, String>> = LazyLock::new(|| {
    // SAFETY: this runs the initialisers of the system's Vulkan loader, which we have to trust.
    unsafe { ash::Entry::load() }.map_err(|error| error.to_string())
});

type Messages = Mutex<Vec<String>>;

pub(crate) struct Instance {
    pub(crate) raw: ash::Instance,
    pub(crate) has_debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// The messenger points at these, so they must not move.
    messages: Arc<Messages>,
}

impl Instance {
    pub(crate) fn new(validate: bool) -> Result<Self, GpuError> {
        Self::with_extensions(validate, &[])
    }

    /// `required` are the names of extensions, as static C strings.
    pub(crate) fn with_extensions(
        validate: bool,
        required: &'static [*const c_char],
    ) -> Result<Self, GpuError> {
        let entry = loader()?;
        let mut offered = offered_extensions(entry, None)?;
        if validate {
            let of_layer = offered_extensions(entry, Some(VALIDATION_LAYER));
            offered.extend(of_layer.map_err(|_| GpuError::NoValidationLayer)?);
        }
        let has = |name| has_extension(&offered, name);
        let raw = create(entry, validate, required, has)?;
        let has_debug_utils = has(ext::debug_utils::NAME);
        let mut instance = Self { raw, has_debug_utils, messenger: None, messages: Arc::default() };
        if validate {
            instance.listen(entry)?;
        }
        Ok(instance)
    }

    pub(crate) fn validates(&self) -> bool {
        self.messenger.is_some()
    }

    /// The layer's warnings and errors, without the first `skip`.
    pub(crate) fn messages(&self, skip: usize) -> Vec<String> {
        lock(&self.messages).iter().skip(skip).cloned().collect()
    }

    fn listen(&mut self, entry: &ash::Entry) -> Result<(), GpuError> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(collect_message))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        let utils = ext::debug_utils::Instance::new(entry, &self.raw);
        // SAFETY: the layer brings the extension, and `drop` ends the messenger before `messages`.
        let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) };
        self.messenger = Some((utils, messenger.while_("starting validation")?));
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: a device owns its instance, and has destroyed all else by now.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(crate) fn loader() -> Result<&'static ash::Entry, GpuError> {
    LOADER.as_ref().map_err(|reason| GpuError::NoLoader { reason: reason.clone() })
}

pub(crate) fn has_extension(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn offered_extensions(
    entry: &ash::Entry,
    layer: Option<&CStr>,
) -> Result<Vec<vk::ExtensionProperties>, GpuError> {
    // SAFETY: a query with no requirements.
    unsafe { entry.enumerate_instance_extension_properties(layer) }.while_("listing extensions")
}

fn create(
    entry: &ash::Entry,
    validate: bool,
    required: &[*const c_char],
    has: impl Fn(&'static CStr) -> bool,
) -> Result<ash::Instance, GpuError> {
    let application = vk::ApplicationInfo::default()
        .application_name(c"alhazen")
        .api_version(vk::API_VERSION_1_2);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut extensions = required.to_vec();
    if has(ext::debug_utils::NAME) {
        extensions.push(ext::debug_utils::NAME.as_ptr());
    }
    // Without this the loader hides MoltenVK.
    if has(khr::portability_enumeration::NAME) {
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }

    // Synchronization validation is a setting in current layers, and a feature in older ones.
    let on = vk::TRUE;
    let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| {
        vk::LayerSettingEXT {
            value_count: 1,
            p_values: (&raw const on).cast(),
            ..Default::default()
        }
        .layer_name(VALIDATION_LAYER)
        .setting_name(name)
        .ty(vk::LayerSettingTypeEXT::BOOL32)
    });
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    let features = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&features);
    let layers = [VALIDATION_LAYER.as_ptr()];
    if validate {
        info = info.enabled_layer_names(&layers);
        if has(ext::layer_settings::NAME) {
            // The layer reads these without the extension, which older loaders refuse to enable.
            info = info.push_next(&mut settings);
        } else {
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut features);
        }
    }

    // SAFETY: all that `info` points at lives until the end of this function.
    match unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) } {
        Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => Err(GpuError::NoDevice),
        Err(vk::Result::ERROR_LAYER_NOT_PRESENT) => Err(GpuError::NoValidationLayer),
        Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) if !required.is_empty() => {
            let reason = "the driver cannot draw on this window system".into();
            Err(GpuError::Driver { doing: "opening the window", reason })
        }
        other => other.while_("starting Vulkan"),
    }
}

/// # Safety
/// `data` is valid, and `messages` points at live [`Messages`].
unsafe extern "system" fn collect_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `listen` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    lock(messages).push(text.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}
