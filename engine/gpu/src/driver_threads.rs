//! Gives each of a software driver's workers a core of its own.
//!
//! They sleep between dispatches and wake together. Linux then often queues two on one core while
//! another idles, which costs a scene with short dispatches a third of its speed.

use std::fs::{self, DirEntry};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{panic, thread};

use libc::{cpu_set_t, pid_t};

use crate::{Device, GpuError};

/// Opens a device on a thread with a name of its own, which the driver's threads inherit.
pub(crate) fn open_and_spread(
    open: impl FnOnce() -> Result<Device, GpuError> + Send,
) -> Result<Device, GpuError> {
    static OPENED: AtomicU32 = AtomicU32::new(0);
    let name = format!("vulkan{}", OPENED.fetch_add(1, Ordering::Relaxed));
    let work = || {
        let device = open()?;
        if device.info().is_cpu {
            spread(&threads_named(&name), &allowed_cores());
        }
        Ok(device)
    };
    thread::scope(|scope| {
        let opener = thread::Builder::new().name(name.clone()).spawn_scoped(scope, work);
        let failed = |error: std::io::Error| GpuError::Driver {
            doing: "opening the device",
            reason: error.to_string(),
        };
        opener.map_err(failed)?.join().unwrap_or_else(|bug| panic::resume_unwind(bug))
    })
}

/// Does nothing unless there is a worker for every core: several processes with fewer would all
/// crowd onto the first ones.
fn spread(threads: &[pid_t], cores: &[usize]) {
    if let [_opener, _queue, workers @ ..] = threads
        && workers.len() == cores.len()
    {
        workers.iter().zip(cores).for_each(|(&worker, &core)| pin(worker, core));
    }
}

/// In the order in which they were started.
fn threads_named(name: &str) -> Vec<pid_t> {
    let has_name = |task: &DirEntry| {
        fs::read_to_string(task.path().join("comm")).is_ok_and(|own| own.trim_end() == name)
    };
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    tasks.filter(has_name).filter_map(|task| task.file_name().to_str()?.parse().ok()).collect()
}

fn no_cores() -> cpu_set_t {
    // SAFETY: a set is an array of bits.
    unsafe { std::mem::zeroed() }
}

fn allowed_cores() -> Vec<usize> {
    let mut cores = no_cores();
    // SAFETY: the size is the set's. If the call fails, the set stays empty.
    unsafe { libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &mut cores) };
    // SAFETY: every number is within the set.
    let is_allowed = |&core: &usize| unsafe { libc::CPU_ISSET(core, &cores) };
    (0..libc::CPU_SETSIZE as usize).filter(is_allowed).collect()
}

/// If this fails, the thread works as it did.
fn pin(thread: pid_t, core: usize) {
    let mut cores = no_cores();
    // SAFETY: the core comes from such a set, and the size is the set's.
    unsafe {
        libc::CPU_SET(core, &mut cores);
        libc::sched_setaffinity(thread, size_of::<cpu_set_t>(), &cores);
    }
}
