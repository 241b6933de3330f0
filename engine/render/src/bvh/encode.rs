//! Writes a tree as the items that the kernels read. [`BvhItem`] describes their layout.

use alhazen_shaders::shared::{BVH_NODE_TAG, BvhItem};
use glam::{Affine3A, UVec4, Vec3A, Vec4};
use rayon::prelude::*;

use super::wide::{Slot, Tree};
use super::{Aabb, Pair};
use crate::origin::rows;

/// Children's boxes grow by this share of their parent, which covers the rounding in the kernel's
/// slab test for rays that start near the node or run along a face.
const PADDING: f32 = 1.0 / 65_536.0;
/// A cell size keeps its exponent and two bits of its mantissa.
const DROPPED_CELL_BITS: u32 = 21;

/// The items of a tree that will lie at `base`, its root first.
pub(crate) fn encode(tree: &Tree, base: u32, leaf: impl Fn(u32) -> BvhItem + Sync) -> Vec<BvhItem> {
    let item = |(&slot, &bounds)| match slot {
        Slot::Leaf(index) => leaf(index),
        Slot::Node { first_child, .. } => {
            node_item(bounds, &tree.bounds[slot.children()], base + first_child)
        }
    };
    tree.slots.par_iter().zip(&tree.bounds).with_min_len(4096).map(item).collect()
}

fn node_item(bounds: Aabb, children: &[Aabb], first_child: u32) -> BvhItem {
    if bounds.is_empty() {
        let head = UVec4::new(0, 0, 0, BVH_NODE_TAG);
        return BvhItem { words: [head, UVec4::ZERO, UVec4::ZERO], detail: UVec4::ZERO };
    }
    let padding = bounds.size().max_element() * PADDING;
    let origin = (bounds.min - padding).map(f32::next_down);
    let least_cell = ((bounds.max - origin + padding) / 254.9).max(Vec3A::splat(1e-30));
    let cell_bits = least_cell.to_array().map(|c| c.to_bits().div_ceil(1 << DROPPED_CELL_BITS));
    let cell = Vec3A::from(cell_bits.map(|bits| f32::from_bits(bits << DROPPED_CELL_BITS)));

    let (mut low, mut high) = ([[0; 4]; 3], [[0; 4]; 3]);
    for (slot, child) in children.iter().enumerate() {
        let lowest = ((child.min - origin - padding) / cell).floor();
        let highest = ((child.max - origin + padding) / cell).ceil();
        for axis in 0..3 {
            (low[axis][slot], high[axis][slot]) = (lowest[axis] as u8, highest[axis] as u8);
        }
    }
    let word = |[x, y, z]: [u32; 3], w| UVec4::new(x, y, z, w);
    let words = [
        word(origin.to_array().map(f32::to_bits), BVH_NODE_TAG + children.len() as u32),
        word(low.map(u32::from_le_bytes), first_child),
        word(high.map(u32::from_le_bytes), cell_bits[0] | cell_bits[1] << 10 | cell_bits[2] << 20),
    ];
    BvhItem { words, detail: UVec4::ZERO }
}

/// A leaf of two triangles. `part` counts from the first part of the instance that holds the tree.
pub(crate) fn pair_item(pair: &Pair, [a, b, c, d]: [Vec3A; 4], part: u32) -> BvhItem {
    let words: [Vec4; 3] = [a.extend(d.x), b.extend(d.y), c.extend(d.z)];
    let detail = UVec4::new(pair.triangles[0], pair.triangles[1], part, 0);
    BvhItem { words: bytemuck::cast(words), detail }
}

/// A leaf of the top level, which leads into the tree at `root`.
pub(crate) fn instance_item(object_from_world: &Affine3A, root: u32, first_part: u32) -> BvhItem {
    let detail = UVec4::new(root, first_part, 0, 0);
    BvhItem { words: bytemuck::cast(rows(object_from_world)), detail }
}
