//! A table on the device in which ranges come and go.

use std::ops::Range;

use alhazen_gpu::{Buffer, Device};
use bytemuck::Pod;
use range_alloc::RangeAllocator;

use crate::RenderError;

const TEXEL_BYTES: u64 = 16;
/// Neighbouring writes are gathered up to this size, since each upload waits for the device.
const BATCH_BYTES: usize = 16 << 20;

pub(super) struct Heap<T> {
    name: &'static str,
    buffer: Buffer<T>,
    free: RangeAllocator<u32>,
    /// The most elements that kernels can address.
    limit: u32,
    /// Writes not yet uploaded, and where they start.
    batch: (u32, Vec<T>),
}

impl<T: Pod> Heap<T> {
    pub fn new(device: &Device, name: &'static str, limit: u32) -> Result<Self, RenderError> {
        let limits = &device.info().limits;
        let bytes =
            (limits.max_texel_buffer_elements * TEXEL_BYTES).min(limits.max_memory_allocation_size);
        let limit = (bytes / size_of::<T>() as u64).min(limit.into()) as u32;
        // Element 0 stays unused: the traversal stack takes an index of 0 for none.
        let free = RangeAllocator::new(1..limit);
        Ok(Self {
            name,
            buffer: Buffer::new(device, name, 1)?,
            free,
            limit,
            batch: (0, Vec::new()),
        })
    }

    pub fn buffer(&self) -> &Buffer<T> {
        &self.buffer
    }

    /// Reserves a range. The buffer only grows at the next write, once for many reservations.
    pub fn allocate(&mut self, length: usize) -> Result<Range<u32>, RenderError> {
        let wanted = u32::try_from(length.max(1)).unwrap_or(u32::MAX);
        self.free.allocate_range(wanted).map_err(|_| {
            let used = u64::from(self.limit - self.free.total_available());
            let bytes = |elements: u64| elements * size_of::<T>() as u64;
            let (wanted, limit) = (bytes(used + length as u64), bytes(self.limit.into()));
            RenderError::TooMuchGeometry { table: self.name, wanted, limit }
        })
    }

    pub fn release(&mut self, range: Range<u32>) {
        self.free.free_range(range);
    }

    /// Writes into a reserved range, by the next [`flush`](Self::flush) at the latest.
    pub fn write(&mut self, first: u32, values: Vec<T>) -> Result<(), RenderError> {
        let (start, batch) = &mut self.batch;
        let bytes = (batch.len() + values.len()) * size_of::<T>();
        if first == *start + batch.len() as u32 && bytes <= BATCH_BYTES {
            batch.extend(values);
        } else {
            self.flush()?;
            self.batch = (first, values);
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), RenderError> {
        let (first, values) = std::mem::take(&mut self.batch);
        if first as usize + values.len() > self.buffer.len() {
            let needed = self.free.allocated_ranges().last().map_or(0, |range| range.end) as usize;
            // A little room to spare, so that adding one small thing after another stays linear.
            self.buffer.grow((needed + needed / 16).min(self.limit as usize))?;
        }
        if !values.is_empty() {
            self.buffer.write(first as usize, &values)?;
        }
        Ok(())
    }
}
