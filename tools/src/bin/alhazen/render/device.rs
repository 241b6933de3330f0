//! The device that all scenes of a command share.

use std::thread::{Scope, ScopedJoinHandle};
use std::{env, panic};

use alhazen::{Device, DeviceOptions, Error, list_devices};

use super::Render;

/// Opens while the first scene is read.
pub struct LazyDevice<'scope> {
    options: DeviceOptions,
    opening: Option<ScopedJoinHandle<'scope, Result<Device, Error>>>,
    open: Option<Device>,
}

/// No scene can be rendered, so a batch ends too.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct NoDevice(Error);

impl<'scope> LazyDevice<'scope> {
    pub fn start(scope: &'scope Scope<'scope, '_>, flags: &Render) -> Self {
        let selector = flags.device.selector.clone().or_else(allotted_gpu);
        let options = DeviceOptions { selector, timing: flags.profile, ..DeviceOptions::default() };
        let for_thread = options.clone();
        let opening = scope.spawn(move || Ok(Device::open(&for_thread)?));
        Self { options, opening: Some(opening), open: None }
    }

    pub fn get(&mut self) -> Result<Device, NoDevice> {
        let device = match (self.open.take(), self.opening.take()) {
            (Some(device), _) => Ok(device),
            (_, Some(opening)) => opening.join().unwrap_or_else(|bug| panic::resume_unwind(bug)),
            _ => Device::open(&self.options).map_err(Error::from),
        };
        Ok(self.open.insert(device.map_err(NoDevice)?).clone())
    }

    /// For a device that may have been lost: the next scene gets a new one.
    pub fn close(&mut self) {
        self.open = None;
    }
}

/// The GPU that Slurm has given this job. Vulkan does not heed the variable that names it, so on a
/// node that hides no GPUs from its jobs all of them would share the first.
fn allotted_gpu() -> Option<String> {
    env::var_os("SLURM_JOB_ID")?;
    let place = env::var("CUDA_VISIBLE_DEVICES").ok()?.parse().ok()?;
    let devices = list_devices().ok()?;
    let fastest = devices.iter().map(|device| device.kind).max()?;
    let gpu = devices.iter().filter(|device| device.kind == fastest).nth(place)?;
    Some(gpu.index.to_string())
}
