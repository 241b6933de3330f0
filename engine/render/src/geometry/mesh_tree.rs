//! The tree over the triangles of one mesh, or of many flattened into one space.

use std::sync::Arc;

use alhazen_scene::{Mesh, MeshPart};
use alhazen_shaders::shared::BvhItem;
use glam::{DAffine3, Vec3A};
use rayon::prelude::*;

use crate::bvh::{Aabb, Pair, Tree, Vertices, encode, pair_item, pair_triangles};

/// Areas of larger boxes, and products in the triangle test, would overflow.
const FARTHEST_VERTEX: f32 = 1e12;

/// The pairs of each part of a mesh.
pub(super) fn pair_mesh(mesh: &Mesh, vertices: Vertices) -> Vec<Vec<Pair>> {
    let pair = |part: &MeshPart| pair_triangles(&part.triangles, &part.positions, vertices);
    mesh.parts.par_iter().map(pair).collect()
}

/// The pairs of a mesh, which hold for as long as it keeps its triangles.
pub(super) struct Pairing {
    pairs: Vec<Vec<Pair>>,
    triangles: Vec<Arc<[[u32; 3]]>>,
}

impl Pairing {
    pub fn new(mesh: &Mesh, vertices: Vertices) -> Self {
        let triangles = mesh.parts.iter().map(|part| part.triangles.clone()).collect();
        Self { pairs: pair_mesh(mesh, vertices), triangles }
    }

    pub fn fits(&self, mesh: &Mesh) -> bool {
        let ours = self.triangles.iter().map(Arc::as_ptr);
        ours.eq(mesh.parts.iter().map(|part| Arc::as_ptr(&part.triangles)))
    }

    /// The mesh in its own space.
    pub fn piece<'a>(&'a self, mesh: &'a Mesh) -> Piece<'a> {
        Piece { mesh, pairs: &self.pairs, tree_from_object: DAffine3::IDENTITY, first_part: 0 }
    }
}

/// A mesh as it enters a tree.
pub(super) struct Piece<'a> {
    pub mesh: &'a Mesh,
    pub pairs: &'a [Vec<Pair>],
    pub tree_from_object: DAffine3,
    pub first_part: u32,
}

impl Piece<'_> {
    /// A pair's positions in the tree, unless one is out of range.
    fn corners(&self, part: usize, pair: &Pair) -> Option<[Vec3A; 4]> {
        let positions = &self.mesh.parts[part].positions;
        let corners = pair.vertices.map(|vertex| {
            self.tree_from_object.transform_point3(positions[vertex as usize].as_dvec3()).as_vec3a()
        });
        let in_range = |corner: &Vec3A| corner.abs().cmplt(Vec3A::splat(FARTHEST_VERTEX)).all();
        corners.iter().all(in_range).then_some(corners)
    }

    /// Every pair, with its part and its positions.
    pub fn leaves(&self) -> impl Iterator<Item = ((Pair, u32), Option<[Vec3A; 4]>)> {
        self.pairs.iter().enumerate().flat_map(move |(part, pairs)| {
            let number = self.first_part + part as u32;
            pairs.iter().map(move |pair| ((*pair, number), self.corners(part, pair)))
        })
    }
}

pub(super) struct MeshTree {
    pub tree: Tree,
    leaves: Vec<(Pair, u32)>,
    corners: Vec<[Vec3A; 4]>,
}

impl MeshTree {
    /// The best tree for triangles that stay where they are.
    pub fn still(pieces: &[Piece]) -> Self {
        let drawn =
            pieces.iter().flat_map(Piece::leaves).filter_map(|(leaf, at)| Some((leaf, at?)));
        let (leaves, corners): (Vec<_>, Vec<_>) = drawn.unzip();
        Self { tree: Tree::of_still_pairs(&corners), leaves, corners }
    }

    /// A tree for triangles that move. It is `previous` refitted, if that has the same triangles.
    pub fn moving(piece: &Piece, previous: Option<Tree>) -> Self {
        let (leaves, corners): (Vec<_>, Vec<_>) = piece.leaves().unzip();
        let boxes: Vec<_> = corners.iter().map(|at| at.map_or(Aabb::EMPTY, Aabb::of)).collect();
        let tree = Tree::refitted(previous, &boxes);
        Self { tree, leaves, corners: corners.into_iter().map(Option::unwrap_or_default).collect() }
    }

    pub fn items(&self, base: u32) -> Vec<BvhItem> {
        encode(&self.tree, base, |leaf| {
            let (pair, part) = &self.leaves[leaf as usize];
            pair_item(pair, self.corners[leaf as usize], *part)
        })
    }
}
