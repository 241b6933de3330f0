//! Typed arrays in the device's own memory.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use crate::memory::RawBuffer;
use crate::{Device, GpuError};

/// Transfers go through host memory in pieces of at most this size.
const STAGING_BYTES: usize = 16 << 20;

/// An array in device-local memory. A kernel can use it as a storage or uniform block, as RGBA32UI
/// texels, as the counts of an indirect dispatch, or by address.
///
/// Vulkan has no empty buffers, so a kernel sees an empty one as one element of zeros.
/// Transfers are done when they return: they come before the commands of a frame that is still
/// being recorded.
pub struct Buffer<T> {
    pub(crate) raw: RawBuffer,
    len: usize,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    /// `len` elements of zeros. The name appears in errors and debuggers.
    ///
    /// # Errors
    /// If the device has too little memory, or allows no buffer of this size.
    pub fn new(device: &Device, name: &str, len: usize) -> Result<Self, GpuError> {
        let buffer = Self::undefined(device, name, len)?;
        let mut frame = device.record()?;
        frame.fill(&buffer, 0);
        frame.submit()?;
        Ok(buffer)
    }

    /// A copy of `elements`.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn from_slice(device: &Device, name: &str, elements: &[T]) -> Result<Self, GpuError> {
        let buffer = Self::undefined(device, name, elements.len())?;
        let whole_words = size_of_val(elements) as u64 / 4 * 4;
        if whole_words < buffer.raw.size {
            let mut frame = device.record()?;
            frame.fill_from(&buffer.raw, whole_words, 0);
            frame.submit()?;
        }
        buffer.write(0, elements)?;
        Ok(buffer)
    }

    fn undefined(device: &Device, name: &str, len: usize) -> Result<Self, GpuError> {
        let size = (len.max(1) as u64).saturating_mul(size_of::<T>() as u64);
        let raw = RawBuffer::new(device, name, size, MemoryLocation::GpuOnly)?;
        Ok(Self { raw, len, element: PhantomData })
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Where it starts, for a GLSL buffer reference: a multiple of 16. Growing moves it.
    pub fn address(&self) -> u64 {
        self.raw.address()
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.raw.device
    }

    /// Overwrites the elements from `first` on.
    ///
    /// # Errors
    /// If they reach past the end, or the device fails.
    pub fn write(&self, first: usize, elements: &[T]) -> Result<(), GpuError> {
        let start = self.bytes_of(first..first.saturating_add(elements.len()))?.start;
        let pieces = bytemuck::cast_slice::<T, u8>(elements).chunks(STAGING_BYTES);
        for (offset, piece) in (start..).step_by(STAGING_BYTES).zip(pieces) {
            let mut staging = self.staging(piece.len(), MemoryLocation::CpuToGpu)?;
            staging.mapped()[..piece.len()].copy_from_slice(piece);
            let mut frame = self.device().record()?;
            frame.copy_bytes((&staging, 0), (&self.raw, offset), piece.len() as u64);
            frame.submit()?;
        }
        Ok(())
    }

    /// Copies a range of elements to the host: `..` for all.
    ///
    /// # Errors
    /// If the range reaches past the end, or the device fails.
    pub fn read(&self, range: impl RangeBounds<usize>) -> Result<Vec<T>, GpuError> {
        let range = self.resolve(range);
        let start = self.bytes_of(range.clone())?.start;
        let mut elements = vec![T::zeroed(); range.len()];
        let pieces = bytemuck::cast_slice_mut::<T, u8>(&mut elements).chunks_mut(STAGING_BYTES);
        for (offset, piece) in (start..).step_by(STAGING_BYTES).zip(pieces) {
            let mut staging = self.staging(piece.len(), MemoryLocation::GpuToCpu)?;
            let mut frame = self.device().record()?;
            frame.copy_bytes((&self.raw, offset), (&staging, 0), piece.len() as u64);
            frame.submit()?;
            piece.copy_from_slice(&staging.mapped()[..piece.len()]);
        }
        Ok(elements)
    }

    /// Makes it at least `len` elements long. It keeps its contents, and new elements are zeros.
    ///
    /// # Errors
    /// As for [`Self::new`], and the buffer is then as it was.
    pub fn grow(&mut self, len: usize) -> Result<(), GpuError> {
        if len > self.len {
            let grown = Self::new(self.device(), &self.raw.name, len)?;
            let mut frame = self.device().record()?;
            frame.copy(self, &grown);
            frame.submit()?;
            *self = grown;
        }
        Ok(())
    }

    fn staging(&self, size: usize, location: MemoryLocation) -> Result<RawBuffer, GpuError> {
        RawBuffer::new(self.device(), "a transfer", size as u64, location)
    }

    fn resolve(&self, range: impl RangeBounds<usize>) -> Range<usize> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        match range.end_bound() {
            Bound::Included(last) => start..last.saturating_add(1),
            Bound::Excluded(&end) => start..end,
            Bound::Unbounded => start..self.len,
        }
    }

    fn bytes_of(&self, Range { start, end }: Range<usize>) -> Result<Range<u64>, GpuError> {
        if start > end || end > self.len {
            let buffer = self.raw.name.clone();
            return Err(GpuError::OutOfRange { buffer, len: self.len, start, end });
        }
        Ok((start * size_of::<T>()) as u64..(end * size_of::<T>()) as u64)
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Buffer").field("name", &self.raw.name).field("len", &self.len).finish()
    }
}

/// A [`Buffer`] of any element type.
pub trait AnyBuffer {
    /// The buffer, and the offset in bytes of one of its elements.
    #[doc(hidden)]
    fn locate(&self, index: usize) -> Result<(&RawBuffer, u64), GpuError>;
}

impl<T: Pod> AnyBuffer for Buffer<T> {
    fn locate(&self, index: usize) -> Result<(&RawBuffer, u64), GpuError> {
        Ok((&self.raw, self.bytes_of(index..index.saturating_add(1))?.start))
    }
}
