//! The brightness and noise of a film.

use alhazen_shaders::shared::PixelReading;

/// Measurements of the lit part of a picture. The backdrop and unlit colours are left out, so that
/// a small model is judged like one that fills the frame.
#[derive(Clone, Debug)]
pub struct Survey {
    /// From the darkest to the brightest.
    lit: Vec<PixelReading>,
    coverage: f32,
}

impl Survey {
    pub(super) fn of(mut readings: Vec<PixelReading>) -> Self {
        let covered = readings.iter().filter(|reading| reading.brightness >= 0.0).count();
        let coverage = covered as f32 / readings.len().max(1) as f32;
        readings.retain(|reading| reading.brightness > 0.0);
        readings.sort_unstable_by(|a, b| a.brightness.total_cmp(&b.brightness));
        Self { lit: readings, coverage }
    }

    /// The share of the picture that is not the backdrop.
    pub fn coverage(&self) -> f32 {
        self.coverage
    }

    /// The radiance, in its largest channel, that this share of the lit pixels stays under.
    /// `None` if nothing is lit.
    pub fn brightness(&self, share: f32) -> Option<f32> {
        let rank = (self.lit.len() as f32 * share) as usize;
        self.lit.get(rank).or(self.lit.last()).map(|reading| reading.brightness)
    }

    /// The root mean square of the pixels' standard errors, on a display's scale of 0 to 1. It
    /// treats samples as independent; ours are stratified, so the real noise is lower.
    pub fn noise(&self) -> f32 {
        let sum: f64 = self.lit.iter().map(|reading| f64::from(reading.noise).powi(2)).sum();
        (sum / self.lit.len().max(1) as f64).sqrt() as f32
    }
}
