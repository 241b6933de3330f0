//! One layer of sums on the device.

use std::ops::Range;

use alhazen_gpu::{Buffer, Device, Frame, GpuError};
use bytemuck::Pod;

use super::{Layer, Negative};
use crate::RenderError;

/// So many samples are summed plainly, which is good to a few parts in a million. From then on each
/// sum keeps its rounding error, and stays that good however long it runs.
pub(super) const PLAIN_SAMPLES: u32 = 1024;

pub(super) struct Sums<T> {
    pub totals: Buffer<T>,
    /// What rounding has added to the totals, after [`PLAIN_SAMPLES`].
    excesses: Option<Buffer<T>>,
    /// Where a negative holds the two.
    layers: [Layer; 2],
}

/// Where a kernel finds a layer's sums.
#[derive(Clone, Copy)]
pub(crate) struct SumsAddress {
    pub totals: u64,
    pub excesses: Option<u64>,
}

impl<T: Pod> Sums<T> {
    pub fn new(device: &Device, layers: [Layer; 2], pixels: usize) -> Result<Self, GpuError> {
        Ok(Self { totals: Buffer::new(device, layers[0].name(), pixels)?, excesses: None, layers })
    }
}

/// [`Sums`] of any type of pixel.
pub(super) trait AnySums {
    fn address(&self) -> SumsAddress;
    fn empty(&mut self, frame: &mut Frame);
    fn compensate(&mut self) -> Result<(), GpuError>;
    fn download(&self, negative: &mut Negative, rows: &Range<u32>) -> Result<(), GpuError>;
    /// Takes the negative's excesses too, if these sums are compensated.
    fn upload(&self, negative: &Negative, rows: &Range<u32>) -> Result<(), RenderError>;
}

impl<T: Pod> AnySums for Sums<T> {
    fn address(&self) -> SumsAddress {
        let excesses = self.excesses.as_ref().map(Buffer::address);
        SumsAddress { totals: self.totals.address(), excesses }
    }

    fn empty(&mut self, frame: &mut Frame) {
        frame.fill(&self.totals, 0);
        self.excesses = None;
    }

    fn compensate(&mut self) -> Result<(), GpuError> {
        if self.excesses.is_none() {
            let (device, name) = (self.totals.device(), self.layers[1].name());
            self.excesses = Some(Buffer::new(device, name, self.totals.len())?);
        }
        Ok(())
    }

    fn download(&self, negative: &mut Negative, rows: &Range<u32>) -> Result<(), GpuError> {
        negative.paste(self.layers[0], rows, &self.totals.read(..)?);
        match &self.excesses {
            Some(excesses) => negative.paste(self.layers[1], rows, &excesses.read(..)?),
            None => negative.erase(self.layers[1], rows),
        }
        Ok(())
    }

    fn upload(&self, negative: &Negative, rows: &Range<u32>) -> Result<(), RenderError> {
        self.totals.write(0, negative.rows(self.layers[0], rows)?)?;
        if let (Some(excesses), Ok(stored)) = (&self.excesses, negative.rows(self.layers[1], rows))
        {
            excesses.write(0, stored)?;
        }
        Ok(())
    }
}
