//! The four-wide tree, as the host keeps it.

use std::ops::Range;

use glam::Vec3A;

use super::Aabb;
use super::binary::{Content, Subtree, share_slots};
use super::split::Reference;

/// A refitted tree is rebuilt once a ray would visit this many times more nodes than at first.
const WORST_DECAY: f32 = 1.5;

/// One item of a tree. Siblings are neighbours, and children come after their parent.
#[derive(Clone, Copy, Debug)]
pub(super) enum Slot {
    Node { first_child: u32, children: u8 },
    Leaf(u32),
}

impl Slot {
    pub fn children(self) -> Range<usize> {
        match self {
            Self::Node { first_child, children } => {
                first_child as usize..first_child as usize + usize::from(children)
            }
            Self::Leaf(_) => 0..0,
        }
    }
}

pub(crate) struct Tree {
    pub(super) slots: Vec<Slot>,
    pub(super) bounds: Vec<Aabb>,
    depth: u32,
    cost_when_built: f32,
}

impl Tree {
    /// A tree for leaves that move, numbered in the order of their boxes. It is `previous`, which
    /// must have the same leaves, refitted; unless that has made it poor, or there is none.
    pub fn refitted(previous: Option<Self>, boxes: &[Aabb]) -> Self {
        previous
            .map(|tree| tree.following(boxes))
            .filter(|tree| tree.cost() <= WORST_DECAY * tree.cost_when_built)
            .unwrap_or_else(|| Self::build(boxes.iter().copied(), None))
    }

    /// The best tree for triangle pairs that stay where they are. It may hold a leaf many times.
    pub fn of_still_pairs(corners: &[[Vec3A; 4]]) -> Self {
        Self::build(corners.iter().copied().map(Aabb::of), Some(corners))
    }

    fn build(boxes: impl IntoIterator<Item = Aabb>, cuttable: Option<&[[Vec3A; 4]]>) -> Self {
        let mut references: Vec<_> =
            (0..).zip(boxes).map(|(leaf, bounds)| Reference { bounds, leaf }).collect();
        let slots = vec![Slot::Node { first_child: 0, children: 0 }];
        let mut tree = Self { slots, bounds: vec![Aabb::EMPTY], depth: 0, cost_when_built: 0.0 };
        if !references.is_empty() {
            let root = Subtree::build(&mut references, cuttable);
            drop(references);
            tree.place(0, &root, 0);
        }
        tree.cost_when_built = tree.cost();
        tree
    }

    fn place(&mut self, index: usize, subtree: &Subtree, depth: u32) {
        self.bounds[index] = subtree.bounds;
        self.depth = self.depth.max(depth);
        let halves = match &subtree.content {
            Content::Leaf(leaf) => return self.slots[index] = Slot::Leaf(*leaf),
            Content::Children(halves) => halves,
        };
        let mut children = Vec::with_capacity(4);
        gather(halves, 4, &mut children);
        let first = self.slots.len();
        self.slots[index] =
            Slot::Node { first_child: first as u32, children: children.len() as u8 };
        self.slots.resize(first + children.len(), Slot::Leaf(0));
        self.bounds.resize(first + children.len(), Aabb::EMPTY);
        for (index, child) in (first..).zip(children) {
            self.place(index, child, depth + 1);
        }
    }

    fn following(mut self, boxes: &[Aabb]) -> Self {
        for index in (0..self.slots.len()).rev() {
            self.bounds[index] = match self.slots[index] {
                Slot::Leaf(leaf) => boxes[leaf as usize],
                node => Aabb::around(self.bounds[node.children()].iter().copied()),
            };
        }
        self
    }

    /// The number of items that a random ray through the root's box is expected to meet.
    fn cost(&self) -> f32 {
        let areas: f64 = self.bounds.iter().map(|bounds| f64::from(bounds.area())).sum();
        areas as f32 / self.bounds[0].area().max(f32::MIN_POSITIVE)
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// The most nodes above any leaf.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Up to 16 boxes that hold all leaves. When turned, they stay tighter than one box would.
    pub fn outline(&self) -> Vec<Aabb> {
        let open = |index: usize| match self.slots[index] {
            Slot::Leaf(_) => index..index + 1,
            node => node.children(),
        };
        let boxes = open(0).flat_map(open).map(|index| self.bounds[index]);
        boxes.filter(|bounds| !bounds.is_empty()).collect()
    }
}

/// Lists the descendants that fill at most `slots` slots of one wide node most cheaply.
fn gather<'a>(halves: &'a [Subtree; 2], slots: usize, children: &mut Vec<&'a Subtree>) {
    let (share, _) = share_slots(halves, slots);
    for (half, slots) in halves.iter().zip([share, slots - share]) {
        match &half.content {
            Content::Children(quarters) if half.costs[slots - 1] < half.costs[0] => {
                gather(quarters, slots, children);
            }
            _ => children.push(half),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::binary::MAX_DEPTH;
    use super::*;

    fn cube(at: f32, size: f32) -> Aabb {
        Aabb { min: Vec3A::splat(at), max: Vec3A::splat(at + size) }
    }

    fn assert_holds(tree: &Tree, boxes: &[Aabb]) {
        let mut found = vec![false; boxes.len()];
        for (index, (slot, bounds)) in tree.slots.iter().zip(&tree.bounds).enumerate() {
            let inside = match *slot {
                Slot::Leaf(leaf) => {
                    found[leaf as usize] = true;
                    boxes[leaf as usize]
                }
                node => Aabb::around(tree.bounds[node.children()].iter().copied()),
            };
            assert_eq!(*bounds, inside, "item {index}");
        }
        assert!(found.iter().all(|&found| found));
        assert!(tree.depth() <= MAX_DEPTH);
    }

    #[test]
    fn awkward_boxes_give_a_shallow_tree() {
        let coincident = vec![cube(0.0, 1.0); 10_000];
        let shrinking = (0..2_000).map(|i| cube(0.97_f32.powi(i), 0.97_f32.powi(i))).collect();
        let empty = vec![Aabb::EMPTY, cube(0.0, 1.0), Aabb::EMPTY, Aabb::EMPTY];
        for boxes in [coincident, shrinking, empty, vec![cube(0.0, 0.0)], vec![]] {
            assert_holds(&Tree::refitted(None, &boxes), &boxes);
        }
    }

    #[test]
    fn a_refit_that_ruins_the_tree_rebuilds_it() {
        let row = |order: fn(usize) -> usize| -> Vec<_> {
            (0..1_000).map(|i| cube(order(i) as f32, 1.0)).collect()
        };
        let mut tree = Tree::refitted(None, &row(|i| i));
        let fresh = tree.cost();
        for boxes in [row(|i| 999 - i), row(|i| i * 617 % 1_000)] {
            tree = Tree::refitted(Some(tree), &boxes);
            assert_holds(&tree, &boxes);
            assert!(tree.cost() <= 1.01 * fresh);
        }
    }
}
