//! Sorts leaves into a binary tree, top down and in parallel.

use glam::Vec3A;

use super::Aabb;
use super::split::{Reference, Split};

/// No tree is deeper, whatever the input, so that the kernels' stack always suffices.
pub(super) const MAX_DEPTH: u32 = 48;
/// Spatial splits may add this many references for each leaf.
const DUPLICATES_PER_LEAF: f32 = 0.5;
/// They are tried where two children overlap by this share of the root's area (Stich's alpha).
const LEAST_OVERLAP: f32 = 1e-5;
/// Smaller subtrees are not worth a task of their own.
const LEAST_PARALLEL: usize = 2048;

pub(super) struct Subtree {
    pub bounds: Aabb,
    /// The least summed area of four-wide nodes if this subtree may fill 1, 2 or 3 of its wide
    /// parent's slots (Ylitie, Karras and Laine 2017, section 3.1).
    pub costs: [f32; 3],
    pub content: Content,
}

pub(super) enum Content {
    Leaf(u32),
    Children(Box<[Subtree; 2]>),
}

impl Subtree {
    /// `cuttable` has the corners of every leaf if spatial splits are wanted.
    pub fn build(references: &mut [Reference], cuttable: Option<&[[Vec3A; 4]]>) -> Self {
        let root = Aabb::around(references.iter().map(|reference| reference.bounds));
        let builder = Builder { cuttable, least_overlap: LEAST_OVERLAP * root.area() };
        builder.build(references, references.len() as f32 * DUPLICATES_PER_LEAF, 0)
    }

    fn join(children: [Self; 2]) -> Self {
        let bounds = children[0].bounds.union(children[1].bounds);
        let as_node = bounds.area() + share_slots(&children, 4).1;
        let two = as_node.min(share_slots(&children, 2).1);
        let three = two.min(share_slots(&children, 3).1);
        Self {
            bounds,
            costs: [as_node, two, three],
            content: Content::Children(Box::new(children)),
        }
    }
}

/// How many of `slots` the first child should get, and the cost of that.
pub(super) fn share_slots([first, second]: &[Subtree; 2], slots: usize) -> (usize, f32) {
    let cost = |share: usize| first.costs[share - 1] + second.costs[slots - share - 1];
    (2..slots).fold(
        (1, cost(1)),
        |best, share| {
            if cost(share) < best.1 { (share, cost(share)) } else { best }
        },
    )
}

struct Builder<'a> {
    cuttable: Option<&'a [[Vec3A; 4]]>,
    least_overlap: f32,
}

impl Builder<'_> {
    /// `spare` is how many references spatial splits may still add here.
    fn build(&self, references: &mut [Reference], spare: f32, depth: u32) -> Subtree {
        let count = references.len();
        if let [Reference { bounds, leaf }] = *references {
            return Subtree { bounds, costs: [0.0; 3], content: Content::Leaf(leaf) };
        }
        let must_halve = count == 2 || depth + count.next_power_of_two().ilog2() >= MAX_DEPTH;
        let split = if must_halve { None } else { Split::by_object(references) };
        if let Some([mut below, mut above]) = split.and_then(|s| self.cut(references, &s, spare)) {
            let added = (below.len() + above.len()) as f32 - count as f32;
            return self.build_both(&mut below, &mut above, spare - added, depth);
        }
        let middle = split.map_or(count / 2, |split| split.partition(references));
        let (below, above) = references.split_at_mut(middle);
        self.build_both(below, above, spare, depth)
    }

    fn build_both(
        &self,
        below: &mut [Reference],
        above: &mut [Reference],
        spare: f32,
        depth: u32,
    ) -> Subtree {
        let count = below.len() + above.len();
        let build = |side: &mut [Reference]| {
            self.build(side, spare * side.len() as f32 / count as f32, depth + 1)
        };
        Subtree::join(if count >= LEAST_PARALLEL {
            rayon::join(|| build(below), || build(above)).into()
        } else {
            [build(below), build(above)]
        })
    }

    /// The two sides of a spatial split, if one is affordable and better than `rival`.
    fn cut(
        &self,
        references: &[Reference],
        rival: &Split,
        spare: f32,
    ) -> Option<[Vec<Reference>; 2]> {
        let leaves = self.cuttable?;
        let [below, above] = rival.sides.map(|side| side.bounds);
        let overlap = below.intersection(above);
        if overlap.is_empty() || overlap.area() <= self.least_overlap {
            return None;
        }
        let split = Split::by_space(references, below.union(above), leaves)?;
        let sides = (split.cost < rival.cost).then(|| split.distribute(references, leaves))?;
        let total = sides[0].len() + sides[1].len();
        let affordable = total as f32 <= references.len() as f32 + spare;
        (affordable && sides.iter().all(|side| !side.is_empty())).then_some(sides)
    }
}
