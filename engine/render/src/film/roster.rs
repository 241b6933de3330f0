//! The pixels that take samples, in the order in which waves visit them.

use std::ops::Range;

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use glam::UVec2;

const TILE_SIDE: u32 = 8;
/// Primes, so that at least one is coprime to any count of tiles.
const TILE_STRIDES: [u64; 3] = [613, 617, 619];

#[derive(Bindings)]
pub(crate) struct Roster {
    /// Each pixel's place in the image, as `x | y << 16`.
    roster: Buffer<u32>,
    /// Under adaptive sampling, how many samples each has missed.
    lags: Buffer<u32>,
}

impl Roster {
    /// Every pixel of the rows. `lags` makes room for missed samples.
    pub fn full(
        device: &Device,
        width: u32,
        rows: &Range<u32>,
        lags: bool,
    ) -> Result<Self, GpuError> {
        let mut places = Vec::with_capacity(width as usize * rows.len());
        visit(width, rows, |pixel| places.push(pack(pixel)));
        Ok(Self {
            lags: Buffer::new(device, "lags", if lags { places.len() } else { 0 })?,
            roster: Buffer::from_slice(device, "roster", &places)?,
        })
    }

    /// The pixels for which `lag` tells how many samples they have missed. It takes a pixel's place
    /// among those of the rows.
    pub fn partial(
        device: &Device,
        width: u32,
        rows: &Range<u32>,
        lag: impl Fn(usize) -> Option<u32>,
    ) -> Result<Self, GpuError> {
        let (mut places, mut lags) = (Vec::new(), Vec::new());
        visit(width, rows, |pixel| {
            if let Some(lag) = lag(((pixel.y - rows.start) * width + pixel.x) as usize) {
                places.push(pack(pixel));
                lags.push(lag);
            }
        });
        Ok(Self {
            roster: Buffer::from_slice(device, "roster", &places)?,
            lags: Buffer::from_slice(device, "lags", &lags)?,
        })
    }

    pub fn len(&self) -> u32 {
        self.roster.len() as u32
    }
}

fn pack(pixel: UVec2) -> u32 {
    pixel.x | pixel.y << 16
}

/// Neighbours within a tile keep rays coherent. Tiles follow each other far apart, so every wave, and
/// every thread's share of it, is a fair sample of the image and takes about as long as the last.
fn visit(width: u32, rows: &Range<u32>, mut each: impl FnMut(UVec2)) {
    let across = u64::from(width.div_ceil(TILE_SIDE));
    let tiles = across * u64::from((rows.len() as u32).div_ceil(TILE_SIDE));
    let stride =
        TILE_STRIDES.into_iter().find(|&stride| !tiles.is_multiple_of(stride)).unwrap_or(1);
    let even_bits = |bits: u32| (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4);
    for tile in (0..tiles).map(|nth| nth * stride % tiles) {
        let (left, top) = ((tile % across) as u32 * TILE_SIDE, (tile / across) as u32 * TILE_SIDE);
        for nth in 0..TILE_SIDE * TILE_SIDE {
            let (x, y) = (left + even_bits(nth), rows.start + top + even_bits(nth >> 1));
            if x < width && y < rows.end {
                each(UVec2::new(x, y));
            }
        }
    }
}
