//! The part of Open Image Denoise's C API (`oidn.h`, version 2) that we call.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use glam::{UVec2, Vec3};
use libloading::Library;

type Handle = *mut c_void;
type Monitor = unsafe extern "C" fn(*mut c_void, f64) -> bool;

/// It reads host memory, and takes none from the device that renders.
const DEVICE_TYPE_CPU: c_int = 1;
const FORMAT_FLOAT3: c_int = 3;
const ERROR_NONE: c_int = 0;

/// Declares each function's name and signature once, for the struct and for loading it.
macro_rules! functions {
    ($($field:ident = $symbol:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions { $($field: unsafe extern "C" fn($($argument),*) $(-> $result)?,)* }

        impl Functions {
            fn of(library: &Library) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are those of oidn.h, and `Oidn` keeps the library loaded.
                unsafe { Ok(Self { $($field: *library.get(stringify!($symbol).as_bytes())?,)* }) }
            }
        }
    };
}

functions! {
    new_device = oidnNewDevice(c_int) -> Handle;
    commit_device = oidnCommitDevice(Handle);
    device_int = oidnGetDeviceInt(Handle, *const c_char) -> c_int;
    set_device_bool = oidnSetDeviceBool(Handle, *const c_char, bool);
    device_error = oidnGetDeviceError(Handle, *mut *const c_char) -> c_int;
    release_device = oidnReleaseDevice(Handle);
    new_filter = oidnNewFilter(Handle, *const c_char) -> Handle;
    set_image = oidnSetSharedFilterImage(
        Handle, *const c_char, *mut c_void, c_int, usize, usize, usize, usize, usize);
    set_filter_bool = oidnSetFilterBool(Handle, *const c_char, bool);
    set_monitor = oidnSetFilterProgressMonitorFunction(Handle, Monitor, *mut c_void);
    commit_filter = oidnCommitFilter(Handle);
    execute_filter = oidnExecuteFilter(Handle);
    release_filter = oidnReleaseFilter(Handle);
}

/// The loaded library.
pub struct Oidn {
    /// Such as `2.5.1`.
    pub version: String,
    functions: Functions,
    _library: Library,
}

/// A picture with its guides, in rows from the top.
pub struct Images<'a> {
    pub size: UVec2,
    /// Radiance, which is denoised in place.
    pub color: &'a mut [Vec3],
    pub albedo: &'a [Vec3],
    pub normal: &'a [Vec3],
}

/// A device or a filter, with the function that releases it. The handle may be null.
struct Owned(Handle, unsafe extern "C" fn(Handle));

impl Drop for Owned {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: this is the only reference to a live object of the function's type.
            unsafe { self.1(self.0) }
        }
    }
}

/// Loads a runtime library for good. If that fails, so will [`Oidn::load`], which says why.
pub fn keep_loaded(file: &Path) {
    // SAFETY: its initialisers have no preconditions.
    std::mem::forget(unsafe { Library::new(file) });
}

/// # Safety
/// `cancel` points to a live `AtomicBool`.
unsafe extern "C" fn goes_on(cancel: *mut c_void, _share_done: f64) -> bool {
    // SAFETY: as the caller promises.
    !unsafe { &*cancel.cast::<AtomicBool>() }.load(Ordering::Relaxed)
}

impl Oidn {
    /// Loads the library, and makes sure that it supports this processor.
    pub fn load(file: &Path) -> Result<Self, String> {
        // SAFETY: its initialisers have no preconditions.
        let library = unsafe { Library::new(file) }.map_err(|error| error.to_string())?;
        let functions = Functions::of(&library).map_err(|error| error.to_string())?;
        let mut oidn = Self { version: String::new(), functions, _library: library };
        let device = oidn.device()?;
        // SAFETY: the device is live, and the name ends in a zero.
        let number = unsafe { (oidn.functions.device_int)(device.0, c"version".as_ptr()) };
        oidn.version = format!("{}.{}.{}", number / 10_000, number / 100 % 100, number % 100);
        Ok(oidn)
    }

    /// Returns the time that the network ran for. It gives up with an error once `cancel` is set.
    ///
    /// # Panics
    /// If an image has another number of pixels than the size says.
    pub fn denoise(&self, images: Images, cancel: &AtomicBool) -> Result<Duration, String> {
        let Images { size, color, albedo, normal } = images;
        let (width, height) = (size.x as usize, size.y as usize);
        assert_eq!([color.len(), albedo.len(), normal.len()], [width * height; 3]);
        let (api, device, color) = (&self.functions, self.device()?, color.as_mut_ptr());
        // SAFETY: the device is live, and the name ends in a zero.
        let filter = unsafe { (api.new_filter)(device.0, c"RT".as_ptr()) };
        let filter = Owned(filter, api.release_filter);
        self.check(&device)?;
        let images = [
            (c"color", color),
            (c"albedo", albedo.as_ptr().cast_mut()),
            (c"normal", normal.as_ptr().cast_mut()),
            (c"output", color),
        ];
        // SAFETY: each image is `width * height` packed triples of floats and outlives the filter.
        // Only the output is written, and the library allows it to be the input. `cancel` outlives
        // the filter too.
        let time = unsafe {
            for (name, pixels) in images {
                let (name, pixels) = (name.as_ptr(), pixels.cast());
                (api.set_image)(filter.0, name, pixels, FORMAT_FLOAT3, width, height, 0, 0, 0);
            }
            (api.set_filter_bool)(filter.0, c"hdr".as_ptr(), true);
            (api.set_monitor)(filter.0, goes_on, ptr::from_ref(cancel).cast_mut().cast());
            (api.commit_filter)(filter.0);
            let start = Instant::now();
            (api.execute_filter)(filter.0);
            start.elapsed()
        };
        self.check(&device).map(|()| time)
    }

    fn device(&self) -> Result<Owned, String> {
        let api = &self.functions;
        // SAFETY: it takes no pointer.
        let device = Owned(unsafe { (api.new_device)(DEVICE_TYPE_CPU) }, api.release_device);
        self.check(&device)?;
        // SAFETY: the device is live, and the name ends in a zero.
        unsafe {
            // Pinned threads would stay so while a software driver traces the next frame.
            (api.set_device_bool)(device.0, c"setAffinity".as_ptr(), false);
            (api.commit_device)(device.0);
        }
        self.check(&device).map(|()| device)
    }

    /// The first error since the last check.
    fn check(&self, device: &Owned) -> Result<(), String> {
        let mut message = ptr::null();
        // SAFETY: a null device asks why none was made. The message lives until the next call.
        unsafe {
            match (self.functions.device_error)(device.0, &raw mut message) {
                ERROR_NONE => Ok(()),
                code if message.is_null() => Err(format!("error {code}")),
                _ => Err(CStr::from_ptr(message).to_string_lossy().into()),
            }
        }
    }
}
