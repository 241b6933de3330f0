//! The tree over instances.

use std::ops::Range;

use alhazen_scene::WorldFromObject;
use bevy_ecs::prelude::*;
use glam::{Affine3A, DAffine3};
use rayon::prelude::*;

use super::part_table::Placements;
use super::parts::Parts;
use super::trees::{Bvh, Resident, Trees};
use crate::RenderError;
use crate::bvh::{Aabb, Tree, encode, instance_item};

#[derive(Resource, Default)]
pub(super) struct TopLevel {
    /// Absent while the flattened tree is all there is.
    tree: Option<(Tree, Range<u32>)>,
    root: u32,
}

impl TopLevel {
    pub fn root(&self) -> u32 {
        self.root
    }

    pub fn has_instances(&self) -> bool {
        self.tree.is_some()
    }

    pub fn depth(&self) -> u32 {
        self.tree.as_ref().map_or(0, |(tree, _)| tree.depth())
    }
}

/// A tree of triangles, placed.
struct Leaf {
    bounds: Aabb,
    object_from_world: Affine3A,
    root: u32,
    first_part: u32,
}

impl Leaf {
    fn new(tree: &Resident, world_from_object: DAffine3, first_part: u32) -> Self {
        let (forward, inverse) =
            (world_from_object.as_affine3a(), world_from_object.inverse().as_affine3a());
        let (bounds, object_from_world) = if forward.is_finite() && inverse.is_finite() {
            (Aabb::around(tree.outline.iter().map(|part| part.transformed(&forward))), inverse)
        } else {
            // Scaled to nothing: this matrix takes any ray that gets here far from all triangles.
            (Aabb::EMPTY, Affine3A::from_translation(glam::Vec3::new(1e17, 2e17, 3e17)))
        };
        Self { bounds, object_from_world, root: tree.items.start, first_part }
    }
}

/// Refits the tree when instances move, and rebuilds it when they come or go.
pub(super) fn update(
    moved: Query<Entity, Changed<WorldFromObject>>,
    placements: Placements,
    parts: Res<Parts>,
    trees: Res<Trees>,
    mut top_level: ResMut<TopLevel>,
    mut bvh: ResMut<Bvh>,
) -> Result<(), RenderError> {
    let any_moved = moved.iter().any(|entity| parts.find(entity).is_some());
    if !(any_moved || parts.is_changed() || trees.is_changed() || placements.origin_has_changed()) {
        return Ok(());
    }
    let previous = top_level.tree.take().map(|(tree, items)| {
        bvh.0.release(items);
        tree
    });
    let instances = parts.instances().par_iter().filter(|placed| !placed.flattened);
    let mut leaves: Vec<_> = instances
        .map(|placed| {
            Leaf::new(&trees.of_mesh[&placed.mesh], placements.of(placed), placed.first_part)
        })
        .collect();
    if let (Some(flattened), []) = (&trees.flattened, &leaves[..]) {
        top_level.root = flattened.items.start;
        return bvh.0.flush();
    }
    leaves.extend(trees.flattened.iter().map(|tree| Leaf::new(tree, DAffine3::IDENTITY, 0)));

    let boxes: Vec<_> = leaves.iter().map(|leaf| leaf.bounds).collect();
    let tree = Tree::refitted(previous.filter(|_| !parts.is_changed()), &boxes);
    let range = bvh.0.allocate(tree.len())?;
    let items = encode(&tree, range.start, |index| {
        let leaf = &leaves[index as usize];
        instance_item(&leaf.object_from_world, leaf.root, leaf.first_part)
    });
    bvh.0.write(range.start, items)?;
    *top_level = TopLevel { root: range.start, tree: Some((tree, range)) };
    bvh.0.flush()
}
