//! Sorts pairs of triangles into the groups of which the driver builds one structure each.

use alhazen_gpu::{BottomLevel, Triangle};
use alhazen_shaders::shared::{
    BvhItem, COVERAGE_GLASS, COVERAGE_OPAQUE, COVERAGE_SHEER, MATERIAL_ALPHA, MATERIAL_TRANSMITS,
    PART_INVISIBLE, PlacedPart,
};
use glam::Vec3A;

use super::super::mesh_tree::Piece;
use crate::bvh::{Aabb, Pair, Vertices, pair_item};

/// The `COVERAGE_` bit of a part.
pub(in super::super) fn coverage(part: &PlacedPart) -> u8 {
    let has = |bits: u32| part.flags & bits != 0;
    let coverage = if has(MATERIAL_ALPHA | PART_INVISIBLE) {
        COVERAGE_SHEER
    } else if has(MATERIAL_TRANSMITS) {
        COVERAGE_GLASS
    } else {
        COVERAGE_OPAQUE
    };
    coverage as u8
}

/// A pair with its part, and its positions unless one is out of range.
pub(super) struct Leaf {
    pair: Pair,
    part: u32,
    corners: Option<[Vec3A; 4]>,
}

impl Leaf {
    pub fn all_of(pieces: &[Piece]) -> Vec<Self> {
        let leaves = pieces.iter().flat_map(Piece::leaves);
        leaves.map(|((pair, part), corners)| Self { pair, part, corners }).collect()
    }

    fn corners(&self) -> [Vec3A; 4] {
        self.corners.unwrap_or_default()
    }

    fn is_full(&self) -> bool {
        self.pair.vertices[3] != self.pair.vertices[0]
    }
}

/// Leaves of one coverage. Full pairs come first and lone triangles after them, so the index of a
/// triangle tells its item.
pub(super) struct Group {
    pub coverage: u8,
    pub full_pairs: u32,
    members: Vec<u32>,
}

impl Group {
    /// `coverages` has an entry for each part. A moving leaf is kept even while it is out of range.
    pub fn all_of(leaves: &[Leaf], coverages: &[u8], vertices: Vertices) -> Vec<Self> {
        let mut groups = Vec::new();
        for coverage in [COVERAGE_OPAQUE, COVERAGE_GLASS, COVERAGE_SHEER].map(|bit| bit as u8) {
            let belongs = |leaf: &Leaf| {
                coverages[leaf.part as usize] == coverage
                    && (leaf.corners.is_some() || vertices == Vertices::Moving)
            };
            let mut members: Vec<_> = (0..)
                .zip(leaves)
                .filter(|(_, leaf)| belongs(leaf))
                .map(|(index, _)| index)
                .collect();
            for share in shares(&mut members, leaves, BottomLevel::MOST_TRIANGLES / 2) {
                share.sort_unstable_by_key(|&index| (!leaves[index as usize].is_full(), index));
                let full_pairs = share.partition_point(|&index| leaves[index as usize].is_full());
                groups.push(Self {
                    coverage,
                    full_pairs: full_pairs as u32,
                    members: share.into(),
                });
            }
        }
        groups
    }

    pub fn items(&self, leaves: &[Leaf]) -> Vec<BvhItem> {
        self.among(leaves).map(|leaf| pair_item(&leaf.pair, leaf.corners(), leaf.part)).collect()
    }

    pub fn triangles(&self, leaves: &[Leaf]) -> Vec<Triangle> {
        let of_leaf = |leaf: &Leaf| {
            let [a, b, c, d] = leaf.corners().map(<[f32; 3]>::from);
            [[a, b, c], [a, c, d]].into_iter().take(1 + usize::from(leaf.is_full()))
        };
        self.among(leaves).flat_map(of_leaf).collect()
    }

    pub fn item_count(&self) -> usize {
        self.members.len()
    }

    fn among<'a>(&self, leaves: &'a [Leaf]) -> impl Iterator<Item = &'a Leaf> {
        self.members.iter().map(|&index| &leaves[index as usize])
    }
}

/// Halves `members` across their longest axis until no share has more than `most`. None is empty.
fn shares<'a>(members: &'a mut [u32], leaves: &[Leaf], most: usize) -> Vec<&'a mut [u32]> {
    if members.len() <= most {
        return members.chunks_mut(most).collect();
    }
    let place = |&index: &u32| leaves[index as usize].corners()[0];
    let axis = Aabb::of(members.iter().map(place)).size().max_position();
    let middle = members.len() / 2;
    members.select_nth_unstable_by(middle, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    let halves = <[_; 2]>::from(members.split_at_mut(middle));
    halves.into_iter().flat_map(|half| shares(half, leaves, most)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_group_is_cut_into_shares_that_do_not_overlap() {
        let pair = Pair { vertices: [0, 1, 2, 3], triangles: [0, 4] };
        let at = |y: u32| Leaf { pair, part: 0, corners: Some([Vec3A::Y * y as f32; 4]) };
        let leaves: Vec<_> = (0..100).map(|index| at(index * 37 % 100)).collect();
        let mut members: Vec<u32> = (0..100).collect();
        let shares = shares(&mut members, &leaves, 30);
        assert_eq!(shares.iter().map(|share| share.len()).collect::<Vec<_>>(), [25; 4]);
        for (quarter, share) in (0..).zip(shares) {
            assert!(share.iter().all(|index| index * 37 % 100 / 25 == quarter));
        }
    }
}
