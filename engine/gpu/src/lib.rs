//! Vulkan compute behind safe, owning types.
//!
//! A [`Device`] holds [`Buffer`]s and [`Kernel`]s. A [`Frame`] records dispatches, whose buffers
//! meet the shader's blocks by name through [`Bindings`], and runs them in order: barriers, labels
//! and timers follow by themselves. Dropping anything frees it once the GPU is done with it.
//!
//! Where a device has ray queries, kernels can also trace a [`TopLevel`] of [`BottomLevel`]s.
//!
//! No Vulkan handle leaves this crate. What a kernel does with its buffers is up to its GLSL: an
//! index out of range or a stale address is not caught.

#![allow(unsafe_code)]

mod acceleration;
mod adapter;
mod bindings;
mod buffer;
mod descriptors;
mod device;
#[cfg(target_os = "linux")]
mod driver_threads;
mod error;
mod frame;
mod host_memory;
mod instance;
mod kernel;
mod limits;
mod memory;
mod recorder;
mod retire;
#[cfg(feature = "window")]
pub mod screen;
mod timing;

pub use acceleration::{BottomLevel, Placement, RayQueries, TopLevel, Triangle, Vertices};
pub use adapter::{DeviceInfo, DeviceKind, list_devices};
pub use alhazen_derive::Bindings;
pub use bindings::{Bindable, Bindings, Named, Push, Resource};
pub use buffer::{AnyBuffer, Buffer};
pub use device::{Device, DeviceOptions};
pub use error::GpuError;
pub use frame::{Frame, Threads};
pub use host_memory::check_host_memory;
pub use kernel::Kernel;
pub use limits::Limits;
pub use timing::Timing;
