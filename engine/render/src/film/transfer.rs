//! Copies a film to a negative and back, bit for bit.

use super::{Film, Layer, Negative};
use crate::RenderError;

impl Film {
    pub(crate) fn download(&self, negative: &mut Negative) -> Result<(), RenderError> {
        negative.check_size(self.layout.image_size)?;
        let rows = &self.layout.rows;
        self.layers().try_for_each(|sums| sums.download(negative, rows))?;
        negative.paste(Layer::Counts, rows, &self.counts.read(..)?);
        if self.layout.is_adaptive {
            let noisy: Vec<_> = self.noisy.iter().map(|&noisy| f32::from(noisy)).collect();
            negative.paste(Layer::Noisy, rows, &noisy);
        }
        negative.set_samples(rows, self.samples);
        Ok(())
    }

    /// The film must be empty, and is to be emptied again if this fails.
    pub(crate) fn upload(&mut self, negative: &Negative) -> Result<(), RenderError> {
        negative.check_size(self.layout.image_size)?;
        let rows = self.layout.rows.clone();
        let row_samples = &negative.row_samples()[rows.start as usize..rows.end as usize];
        let samples = row_samples[0];
        if row_samples.iter().any(|&other| other != samples) {
            return Err(RenderError::Negative("it was rendered in other regions".into()));
        }
        if samples == 0 {
            return Ok(());
        }
        let counts: &[f32] = negative.rows(Layer::Counts, &rows)?;
        let least = if self.layout.is_adaptive { 1.0 } else { samples as f32 };
        if !counts.iter().all(|count| (least..=samples as f32).contains(count)) {
            return Err(RenderError::Negative("its pixels differ in their samples".into()));
        }
        self.samples = samples;
        self.provide_for_samples()?;
        self.layers().try_for_each(|sums| sums.upload(negative, &rows))?;
        self.counts.write(0, counts)?;
        if self.layout.is_adaptive {
            let noisy = negative.rows::<f32>(Layer::Noisy, &rows)?;
            self.enrol(noisy.iter().map(|&noisy| noisy != 0.0).collect(), counts)?;
        }
        Ok(())
    }
}
