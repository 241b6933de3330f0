//! What alhazen's whole-product tests share.

pub mod chi_square;
pub mod stage;

use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use alhazen_gpu::{Device, DeviceOptions};
use alhazen_scene::Traversal;

/// The one device that all tests share: the fastest, or the one that `ALHAZEN_DEVICE` names.
///
/// It validates, synchronization included, and any message of the layer makes the next submission
/// fail. So a test that unwraps its results needs no check of its own.
pub fn device() -> Device {
    static DEVICE: LazyLock<Result<Device, String>> =
        LazyLock::new(|| Device::open(&device_options()).map_err(|error| error.to_string()));
    DEVICE.clone().unwrap_or_else(|error| panic!("{error}"))
}

/// How [`device`] is opened, for a test that needs a device of its own.
pub fn device_options() -> DeviceOptions {
    DeviceOptions { selector: env::var("ALHAZEN_DEVICE").ok(), validate: true, timing: false }
}

/// The back end that the tests trace with: the one that `ALHAZEN_TRAVERSAL` names, or `auto`.
///
/// # Panics
/// If the variable is no value of `--traversal`.
pub fn traversal() -> Traversal {
    env::var("ALHAZEN_TRAVERSAL").map_or(Traversal::Auto, |name| {
        serde_json::from_value(name.into()).unwrap_or_else(|why| panic!("ALHAZEN_TRAVERSAL: {why}"))
    })
}

/// The folder of sample models that `ALHAZEN_ASSETS` names. Without it, a test should return early.
///
/// # Panics
/// If the variable names no folder, or is unset while `CI` is set.
pub fn assets() -> Option<PathBuf> {
    let Some(folder) = env::var_os("ALHAZEN_ASSETS").filter(|value| !value.is_empty()) else {
        assert!(env::var_os("CI").is_none(), "CI needs the sample models: set ALHAZEN_ASSETS");
        eprintln!("skipped: set ALHAZEN_ASSETS to the folder of sample models");
        return None;
    };
    let folder = PathBuf::from(folder);
    assert!(folder.is_dir(), "ALHAZEN_ASSETS is {}, which is not a folder", folder.display());
    Some(folder)
}

/// Runs the program in the library's manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct LibraryManual;
