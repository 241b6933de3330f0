//! Intel Open Image Denoise, where it is installed. It is loaded when first needed.

#[expect(unsafe_code, reason = "it calls a C library")]
mod api;
mod print;
mod runtime;

use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use glam::{UVec2, Vec3};

use self::api::{Images, Oidn};

/// Names the library or a prefix that holds it; `none` turns it off.
const OVERRIDE: &str = "ALHAZEN_OIDN";
/// Its place in a conda prefix, and its name. Only version 2 has the functions that we call.
const LIBRARY: (&str, &str) = if cfg!(windows) {
    ("Library/bin", "OpenImageDenoise.dll")
} else if cfg!(target_os = "macos") {
    ("lib", "libOpenImageDenoise.2.dylib")
} else {
    ("lib", "libOpenImageDenoise.so.2")
};
/// Large enough to keep all cores busy, and a thirtieth of the default picture.
const REHEARSAL_SIZE: UVec2 = UVec2::new(192, 160);

/// The library, if there is one that works. It is never unloaded, as its threads outlive its calls.
pub(crate) fn find() -> Option<&'static Oidn> {
    static FOUND: OnceLock<Option<Oidn>> = OnceLock::new();
    FOUND.get_or_init(load).as_ref()
}

/// Lets Open Image Denoise work beside a Vulkan driver that was built for an older C++ runtime, as
/// Debian 12's are. Call it before the first device is opened or listed.
pub fn prepare_denoiser() {
    if let Place::File(library) = place()
        && let Some(runtime) = runtime::newer_beside(&library)
    {
        api::keep_loaded(&runtime);
    }
}

enum Place {
    TurnedOff,
    File(PathBuf),
    /// Wherever the system's loader finds it, if anywhere.
    System,
}

fn place() -> Place {
    let in_prefix = |prefix: PathBuf| prefix.join(LIBRARY.0).join(LIBRARY.1);
    match env::var_os(OVERRIDE).filter(|path| !path.is_empty()).map(PathBuf::from) {
        Some(path) if path.as_os_str() == "none" => Place::TurnedOff,
        Some(prefix) if prefix.is_dir() => Place::File(in_prefix(prefix)),
        Some(library) => Place::File(library),
        None => dirs::data_local_dir()
            .map(|data| in_prefix(data.join("alhazen/oidn")))
            .filter(|library| library.exists())
            .map_or(Place::System, Place::File),
    }
}

fn load() -> Option<Oidn> {
    let warn = |cause: &_| tracing::warn!("Open Image Denoise cannot be used: {cause}");
    match place() {
        Place::TurnedOff => None,
        Place::File(library) => Oidn::load(&library).inspect_err(warn).ok(),
        Place::System => Oidn::load(LIBRARY.1.as_ref()).ok(),
    }
}

impl Oidn {
    /// Estimates how long a picture of this size will take.
    pub fn rehearse(&self, size: UVec2) -> Result<Duration, String> {
        let small = REHEARSAL_SIZE.min(size);
        let guide = vec![Vec3::Z; small.element_product() as usize];
        let images =
            Images { size: small, color: &mut guide.clone(), albedo: &guide, normal: &guide };
        let scale = f64::from(size.element_product()) / f64::from(small.element_product());
        Ok(self.denoise(images, &false.into())?.mul_f64(scale))
    }
}
