//! What a film covers, and what it keeps.

use std::ops::Range;

use alhazen_scene::Aov;
use glam::UVec2;

/// A region of this many pixels holds 4K whole, and bounds the device's memory at any size.
pub const REGION_PIXELS: u32 = 1 << 23;
/// Regions are made of strips of so many rows. Adaptive sampling never looks past a strip's edge.
pub(super) const STRIP_ROWS: u32 = 128;

/// Which samples of which pixels a film takes, and what it keeps of them beside the picture.
/// None of it changes the value of a sample.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FilmPlan {
    /// One of the image's [`regions`]. `None` is the whole image.
    pub rows: Option<Range<u32>>,
    /// The film's samples are those from this one on in each pixel's sequence.
    pub first_sample: u32,
    /// Keeps the [guides](super::Film::guides) for a denoiser.
    pub guides: bool,
    /// The passes that its [`Negative`](super::Negative) is to hold.
    pub passes: Vec<Aov>,
    /// Pixels that meet the [`NoiseTarget`](super::NoiseTarget) take no more samples.
    pub adaptive: bool,
}

impl FilmPlan {
    pub(crate) fn has(&self, kind: fn(Aov) -> bool) -> bool {
        self.passes.iter().copied().any(kind)
    }
}

/// The bands of rows, from the top, in which an image is rendered so that none has more than
/// `most_pixels`, or one strip of 128 rows.
pub fn regions(size: UVec2, most_pixels: u32) -> Vec<Range<u32>> {
    let affordable = most_pixels / size.x.max(1);
    let rows = if affordable >= size.y { size.y } else { affordable / STRIP_ROWS * STRIP_ROWS };
    let rows = rows.max(STRIP_ROWS);
    (0..size.y).step_by(rows as usize).map(|first| first..size.y.min(first + rows)).collect()
}

/// The places of some rows' pixels among those of an image.
pub(crate) fn pixels_of(rows: &Range<u32>, width: u32) -> Range<usize> {
    rows.start as usize * width as usize..rows.end as usize * width as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_are_whole_strips_within_the_bound() {
        assert_eq!(regions(UVec2::new(3840, 2160), REGION_PIXELS).len(), 1);
        let bands = regions(UVec2::new(15360, 8640), REGION_PIXELS);
        assert_eq!((&bands[0], bands.last().unwrap()), (&(0..512), &(8192..8640)));
        assert_eq!(regions(UVec2::new(10, 200), 1), [0..128, 128..200]);
    }
}
