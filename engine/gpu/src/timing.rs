//! GPU time by kernel, from timestamp queries.

use std::collections::HashMap;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ash::vk;

use crate::adapter::Adapter;
use crate::device::{Shared, lock};
use crate::error::While;
use crate::retire::Garbage;
use crate::{Device, GpuError};

/// Each takes two queries.
const DISPATCHES_PER_POOL: usize = 256;

/// The time that the GPU spent in the kernels of one name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timing {
    /// The name of their source.
    pub kernel: String,
    /// How often they were dispatched.
    pub dispatches: u64,
    /// In total.
    pub seconds: f64,
}

/// A device's timestamp counter, and the sums of what it has measured.
pub(crate) struct Clock {
    /// The counter wraps around at this mask.
    valid_bits: u64,
    seconds_per_tick: f64,
    totals: Mutex<HashMap<Arc<str>, Timing>>,
    is_running: AtomicBool,
}

impl Device {
    /// Pauses or resumes the timing that [`DeviceOptions`](crate::DeviceOptions) asked for. Paused,
    /// it costs nothing.
    pub fn set_timing(&self, on: bool) {
        if let Some(clock) = &self.0.clock {
            clock.is_running.store(on, Ordering::Relaxed);
        }
    }
}

impl Clock {
    pub(crate) fn new(adapter: &Adapter) -> Option<Self> {
        if adapter.timestamp_bits == 0 {
            tracing::warn!("{} has no timestamps, so kernels are not timed", adapter.info.name);
            return None;
        }
        Some(Self {
            valid_bits: u64::MAX >> (64 - adapter.timestamp_bits),
            seconds_per_tick: f64::from(adapter.nanoseconds_per_tick) * 1e-9,
            totals: Mutex::default(),
            is_running: AtomicBool::new(true),
        })
    }

    pub(crate) fn take(&self) -> Vec<Timing> {
        let mut timings: Vec<_> = mem::take(&mut *lock(&self.totals)).into_values().collect();
        timings.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        timings
    }

    fn add(&self, kernel: &Arc<str>, [start, end]: [u64; 2]) {
        let mut totals = lock(&self.totals);
        let new = || Timing { kernel: kernel.to_string(), ..Timing::default() };
        let total = totals.entry(kernel.clone()).or_insert_with(new);
        total.dispatches += 1;
        total.seconds += (end.wrapping_sub(start) & self.valid_bits) as f64 * self.seconds_per_tick;
    }
}

/// The timestamps of one frame.
#[derive(Default)]
pub(crate) struct Stopwatch {
    pools: Vec<vk::QueryPool>,
    kernels: Vec<Arc<str>>,
}

impl Stopwatch {
    /// Calls `record`, between two timestamps if the device is being timed.
    ///
    /// # Safety
    /// `commands` is recording, and is the same in every call.
    pub(crate) unsafe fn time(
        &mut self,
        shared: &Shared,
        commands: vk::CommandBuffer,
        kernel: &Arc<str>,
        record: impl FnOnce(),
    ) -> Result<(), GpuError> {
        if !shared.clock.as_ref().is_some_and(|clock| clock.is_running.load(Ordering::Relaxed)) {
            record();
            return Ok(());
        }
        let (raw, stage) = (&shared.raw, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        let query = 2 * (self.kernels.len() % DISPATCHES_PER_POOL) as u32;
        // SAFETY: the caller's promise; and each query is reset before it is written, once.
        unsafe {
            if query == 0 {
                let count = 2 * DISPATCHES_PER_POOL as u32;
                let info = vk::QueryPoolCreateInfo::default()
                    .query_type(vk::QueryType::TIMESTAMP)
                    .query_count(count);
                let pool = raw.create_query_pool(&info, None).while_("timing kernels")?;
                raw.cmd_reset_query_pool(commands, pool, 0, count);
                self.pools.push(pool);
            }
            let pool = self.pools[self.kernels.len() / DISPATCHES_PER_POOL];
            raw.cmd_write_timestamp(commands, stage, pool, query);
            record();
            raw.cmd_write_timestamp(commands, stage, pool, query + 1);
        }
        self.kernels.push(kernel.clone());
        Ok(())
    }

    /// Adds the times of a frame that has run to the device's totals.
    pub(crate) fn report(&self, shared: &Shared) -> Result<(), GpuError> {
        let Some(clock) = &shared.clock else { return Ok(()) };
        for (pool, kernels) in self.pools.iter().zip(self.kernels.chunks(DISPATCHES_PER_POOL)) {
            let mut ticks = vec![0_u64; 2 * kernels.len()];
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: the frame wrote this many queries, of 64 bits each.
            unsafe { shared.raw.get_query_pool_results(*pool, 0, &mut ticks, flags) }
                .while_("timing kernels")?;
            for (kernel, span) in kernels.iter().zip(ticks.as_chunks().0) {
                clock.add(kernel, *span);
            }
        }
        Ok(())
    }

    pub(crate) fn retire(&mut self, shared: &Shared) {
        self.pools.drain(..).for_each(|pool| shared.retire(Garbage::Queries(pool)));
    }
}
