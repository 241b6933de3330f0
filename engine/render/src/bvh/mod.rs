//! Builds the four-wide, quantised BVH that `lib/geometry/descent.glsl` walks.
//!
//! [`pairs`] joins triangles into leaves, [`binary`] sorts leaves into a binary tree, [`wide`]
//! collapses and refits that, and [`encode`] writes the items that the kernels read.

mod aabb;
mod binary;
mod encode;
mod pairs;
mod split;
mod wide;

pub(crate) use aabb::Aabb;
pub(crate) use encode::{encode, instance_item, pair_item};
pub(crate) use pairs::{Pair, Vertices, pair_triangles};
pub(crate) use wide::Tree;
