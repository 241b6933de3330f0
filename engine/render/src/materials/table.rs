//! A table on the device that is edited row by row and uploaded in one piece.

use std::ops::Range;

use alhazen_gpu::{Buffer, GpuError};
use bytemuck::Pod;

/// The host's copy of the table, and the span in which the device's differs.
pub(super) struct Rows<T> {
    rows: Vec<T>,
    edited: Option<Range<usize>>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), edited: None }
    }
}

impl<T: Pod> Rows<T> {
    pub fn set(&mut self, index: u32, row: T) {
        let index = index as usize;
        if index >= self.rows.len() {
            self.rows.resize(index + 1, T::zeroed());
        }
        self.rows[index] = row;
        let edited = self.edited.get_or_insert(index..index);
        *edited = edited.start.min(index)..edited.end.max(index + 1);
    }

    pub fn upload(&mut self, buffer: &mut Buffer<T>) -> Result<(), GpuError> {
        let Some(edited) = self.edited.take() else { return Ok(()) };
        if buffer.len() < self.rows.len() {
            buffer.grow(self.rows.len())?;
        }
        buffer.write(edited.start, &self.rows[edited])
    }
}
