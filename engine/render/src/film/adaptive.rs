//! Decides which pixels need more samples.
//!
//! A pixel that judged itself alone would stop for having missed a rare bright path, and the picture
//! would come out dark. So noise is pooled over its neighbours, and a pixel that has stopped starts
//! again when one of them finds such a path: what one finds, all around it go looking for.

use alhazen_gpu::GpuError;
use rayon::prelude::*;

use super::plan::STRIP_ROWS;
use super::{Film, Roster};
use crate::Look;
use crate::display::NoiseGauge;

/// Every pixel takes so many samples before any is judged.
pub const FIRST_REVIEW: u32 = 32;
const REVIEWS_PER_OCTAVE: u32 = 4;
/// The radius of the pool that keeps thin detail clean.
const SMALL_POOL: usize = 2;
/// The radius of the pool that spreads the news of a rare path.
const LARGE_POOL: usize = 8;

/// When adaptive sampling leaves a pixel alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NoiseTarget {
    /// The root mean square of the standard errors around it, on a display's scale of 0 to 1.
    pub noise: f32,
    /// How it is displayed.
    pub look: Look,
}

impl Film {
    /// Judges every pixel if that is due, and puts the noisy ones on the roster. The verdict follows
    /// from the sums alone, so a film that is resumed here may be judged again.
    pub(crate) fn review(
        &mut self,
        gauge: &mut NoiseGauge,
        target: NoiseTarget,
    ) -> Result<(), GpuError> {
        let is_due = self.layout.is_adaptive && self.samples == next_review(self.samples);
        if !is_due || self.reviewed == Some((self.samples, target)) {
            return Ok(());
        }
        let noise = gauge.measure((&*self).into(), &target.look)?;
        let noisy = noisy_pixels(&noise, self.size().x as usize, target.noise);
        self.enrol(noisy, &self.counts.read(..)?)?;
        self.reviewed = Some((self.samples, target));
        Ok(())
    }

    pub(super) fn enrol(&mut self, noisy: Vec<bool>, counts: &[f32]) -> Result<(), GpuError> {
        let lag = |pixel: usize| noisy[pixel].then(|| self.samples - counts[pixel] as u32);
        self.roster = Roster::partial(self.counts.device(), self.size().x, self.rows(), lag)?;
        self.noisy = noisy;
        Ok(())
    }
}

/// The first count of samples, from `samples` on, at which pixels are judged. These are fixed, so that
/// a render does not depend on where it was interrupted.
pub(super) fn next_review(samples: u32) -> u32 {
    let samples = samples.max(FIRST_REVIEW);
    samples.next_multiple_of((1 << samples.ilog2()) / REVIEWS_PER_OCTAVE)
}

/// For each pixel of some whole strips, whether there is more `noise` around it than `target`.
fn noisy_pixels(noise: &[f32], width: usize, target: f32) -> Vec<bool> {
    let strips = noise.par_chunks(STRIP_ROWS as usize * width);
    let judged: Vec<_> = strips.map(|strip| judge_strip(strip, width, target)).collect();
    judged.concat()
}

/// A noisy small pool keeps all its pixels going. If only those to blame went on, the ones that have
/// found too little light would stay dark. A noisy large pool keeps its middle going, for as long as
/// anything in it does and so can make it cleaner.
fn judge_strip(noise: &[f32], width: usize, target: f32) -> Vec<bool> {
    let squares = Pools::of(noise.iter().map(|noise| f64::from(noise * noise)), width);
    let are_noisy = |radius| squares.means(radius).map(|mean| mean > f64::from(target * target));
    let small: Vec<f64> = are_noisy(SMALL_POOL).map(f64::from).collect();
    let small = Pools::of(small.into_iter(), width);
    let shares = small.means(SMALL_POOL).zip(small.means(LARGE_POOL));
    let goes_on = |((near, far), is_large_noisy)| near > 0.0 || (is_large_noisy && far > 0.0);
    shares.zip(are_noisy(LARGE_POOL)).map(goes_on).collect()
}

/// The sums of all values above and to the left of each pixel's corner (Crow 1984).
struct Pools {
    sums: Vec<f64>,
    width: usize,
    height: usize,
}

impl Pools {
    fn of(mut values: impl ExactSizeIterator<Item = f64>, width: usize) -> Self {
        let (height, pitch) = (values.len() / width, width + 1);
        let mut sums = vec![0.0; pitch * (height + 1)];
        for y in 0..height {
            let mut along_row = 0.0;
            for (x, value) in values.by_ref().take(width).enumerate() {
                along_row += value;
                sums[(y + 1) * pitch + x + 1] = sums[y * pitch + x + 1] + along_row;
            }
        }
        Self { sums, width, height }
    }

    /// Over the square around each pixel, as far as it lies in the strip.
    fn means(&self, radius: usize) -> impl Iterator<Item = f64> {
        let span =
            move |at: usize, end: usize| (at.saturating_sub(radius), end.min(at + radius + 1));
        let pixels = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        pixels.map(move |(x, y)| {
            let ((left, right), (top, bottom)) = (span(x, self.width), span(y, self.height));
            let row = |y: usize| &self.sums[y * (self.width + 1)..];
            let between = |y: usize| row(y)[right] - row(y)[left];
            (between(bottom) - between(top)) / ((right - left) * (bottom - top)) as f64
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reviews_come_four_times_an_octave() {
        let reviews = std::iter::successors(Some(next_review(0)), |&at| Some(next_review(at + 1)));
        assert_eq!(reviews.take(7).collect::<Vec<_>>(), [32, 40, 48, 56, 64, 80, 96]);
    }

    #[test]
    fn a_firefly_keeps_more_neighbours_going_than_a_speck() {
        let kept = |spike: f32| {
            let mut noise = vec![0.0; 40 * 40];
            noise[20 * 40 + 20] = spike;
            noisy_pixels(&noise, 40, 0.01).into_iter().filter(|&noisy| noisy).count()
        };
        assert_eq!([kept(0.04), kept(0.06), kept(0.4)], [0, 9 * 9, 17 * 17]);
    }

    #[test]
    fn a_noisy_pool_goes_on_as_a_whole() {
        // Only the pool in the middle holds both specks.
        let mut noise = vec![0.0; 40 * 40];
        (noise[18 * 40 + 18], noise[22 * 40 + 22]) = (0.04, 0.04);
        let noisy = noisy_pixels(&noise, 40, 0.01);
        let kept: Vec<_> = (0..noise.len()).filter(|&pixel| noisy[pixel]).collect();
        let pool = (18..=22).flat_map(|y| (18..=22).map(move |x| y * 40 + x));
        assert_eq!(kept, pool.collect::<Vec<_>>());
    }
}
