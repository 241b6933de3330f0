//! Makes a volume's grids of what a survey of its shader found.

use alhazen_shaders::shared::{CELL_REACH, SurveyBlock, VolumeCell};
use glam::{IVec3, Vec3};
use rayon::prelude::*;

/// The true extremes lie between the samples, so a rate exceeds their range by this share.
const MARGIN: f32 = 0.05;
/// A cell has at least this share of each neighbour's rate. A sheet that cuts a corner of it, too
/// small to have been sampled, then gives weights of 1 - 1/share and no larger.
const NEIGHBOURS_SHARE: f32 = 0.125;
/// Emission that fills less than this share of a cell is sampled as if it filled that much.
const LEAST_EMISSION_FILL: f32 = 1.0 / 16.0;

/// One volume's grids, in the order of the `GRID_*` constants.
pub(super) struct Grids {
    pub cells: Vec<VolumeCell>,
    pub glows: bool,
}

/// A cube of cells or blocks, counted along x, then y, then z.
#[derive(Clone, Copy)]
struct Lattice(i32);

impl Lattice {
    fn len(self) -> i32 {
        self.0.pow(3)
    }

    fn place(self, index: i32) -> IVec3 {
        IVec3::new(index % self.0, index / self.0 % self.0, index / (self.0 * self.0))
    }

    /// The indices of the 27 entries around `center`, its own included. At a face, some repeat.
    fn around(self, center: IVec3) -> [usize; 27] {
        let (low, high) =
            ((center - 1).max(IVec3::ZERO), (center + 1).min(IVec3::splat(self.0 - 1)));
        let strides = IVec3::new(1, self.0, self.0 * self.0);
        let steps = [low * strides, center * strides, high * strides];
        std::array::from_fn(|i| (steps[i % 3].x + steps[i / 3 % 3].y + steps[i / 9].z) as usize)
    }

    fn map<T: Send>(self, entry: impl Fn(IVec3) -> T + Sync) -> Vec<T> {
        (0..self.len()).into_par_iter().map(|index| entry(self.place(index))).collect()
    }
}

/// The blocks that a survey for grids of this side has.
pub(super) fn block_count(side: u32) -> u32 {
    (2 * side + 1).pow(3)
}

impl Grids {
    /// `size` is that of the volume, in metres.
    pub fn new(blocks: &[SurveyBlock], side: u32, size: Vec3) -> Self {
        let (cells, of_blocks) = (Lattice(side as i32), Lattice(2 * side as i32 + 1));
        let found =
            cells.map(|cell| merge(of_blocks.around(2 * cell + 1).iter().map(|&i| &blocks[i])));
        let brightest =
            found.iter().map(|cell| cell.most_emission.max_element()).fold(0.0, f32::max);
        let cells_per_metre = side as f32 / size.element_product().cbrt();

        let extinction = grid(cells, &found, |cell| above(cell.least_density, cell.most_density));
        let absorption =
            grid(cells, &found, |cell| above(cell.least_absorption, cell.most_density));
        let glows = brightest > 0.0;
        let emission = glows.then(|| {
            grid(cells, &found, |cell| {
                (cell.least_emission, emission_samples(cell, brightest) * cells_per_metre)
            })
        });
        Self { cells: [extinction, absorption, emission.unwrap_or_default()].concat(), glows }
    }
}

fn merge<'a>(blocks: impl Iterator<Item = &'a SurveyBlock>) -> SurveyBlock {
    let merged = blocks.map(|block| (*block, 1.0)).reduce(|(a, count), (b, _)| {
        let both = SurveyBlock {
            least_density: a.least_density.min(b.least_density),
            most_density: a.most_density.max(b.most_density),
            least_absorption: a.least_absorption.min(b.least_absorption),
            least_emission: a.least_emission.min(b.least_emission),
            most_emission: a.most_emission.max(b.most_emission),
            mean_emission: a.mean_emission + (b.mean_emission - a.mean_emission) / (count + 1.0),
        };
        (both, count + 1.0)
    });
    merged.expect("a cell has blocks").0
}

/// A base, and the rate that covers the rest up to `most` in every channel.
fn above(base: Vec3, most: Vec3) -> (Vec3, f32) {
    (base, (most - base).max_element() * (1.0 + MARGIN))
}

/// How often a ray should sample the emission beyond the base, in one cell: once where the brightest
/// glow varies evenly, less where it is dim, and more where it fills little of the cell.
fn emission_samples(cell: &SurveyBlock, brightest: f32) -> f32 {
    let range = cell.most_emission - cell.least_emission;
    if range.max_element() <= 0.0 {
        return 0.0;
    }
    let fill = (3.0 * cell.mean_emission - cell.least_emission.element_sum()) / range.element_sum();
    (range.max_element() / brightest).sqrt() / (2.0 * fill.clamp(LEAST_EMISSION_FILL, 0.5))
}

fn grid(
    lattice: Lattice,
    found: &[SurveyBlock],
    base_and_rate: impl Fn(&SurveyBlock) -> (Vec3, f32),
) -> Vec<VolumeCell> {
    let (bases, rates): (Vec<_>, Vec<_>) = found.iter().map(base_and_rate).unzip();
    let nearby =
        lattice.map(|cell| lattice.around(cell).iter().fold(0.0, |most, &i| rates[i].max(most)));
    let cell = |((base, rate), nearby): ((Vec3, &f32), f32)| {
        let bits = rate.max(NEIGHBOURS_SHARE * nearby).to_bits();
        VolumeCell { base, rate_and_reach: bits.next_multiple_of(CELL_REACH + 1) }
    };
    let mut cells: Vec<_> = bases.into_iter().zip(&rates).zip(nearby).map(cell).collect();
    let reaches = reaches(lattice, &cells);
    for (cell, reach) in cells.iter_mut().zip(reaches) {
        cell.rate_and_reach |= reach;
    }
    cells
}

/// For how many cells in every direction each cell has only its equals around it, so that a ray
/// crosses empty or even regions in one step. A sweep in each direction suffices for this metric.
fn reaches(lattice: Lattice, cells: &[VolumeCell]) -> Vec<u32> {
    let mut reaches = lattice.map(|cell| {
        let [first, others @ ..] = lattice.around(cell);
        if others.iter().all(|&other| cells[other] == cells[first]) { CELL_REACH } else { 0 }
    });
    for index in (0..lattice.len()).chain((0..lattice.len()).rev()) {
        if reaches[index as usize] > 1 {
            let around = lattice.around(lattice.place(index));
            reaches[index as usize] =
                around.iter().fold(reaches[index as usize], |least, &i| least.min(reaches[i] + 1));
        }
    }
    reaches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reach_ends_before_the_nearest_cell_that_differs() {
        let lattice = Lattice(12);
        let odd = [IVec3::new(2, 9, 4), IVec3::new(11, 0, 7)];
        let cells = lattice.map(|place| VolumeCell {
            base: Vec3::splat(odd.contains(&place).into()),
            rate_and_reach: 0,
        });
        let expected = lattice.map(|place| {
            let distances = odd.map(|other| place.chebyshev_distance(other));
            distances[0].min(distances[1]).saturating_sub(1)
        });
        assert_eq!(reaches(lattice, &cells), expected);
    }
}
