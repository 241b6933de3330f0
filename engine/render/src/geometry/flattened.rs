//! The instances whose triangles are merged into one tree in the kernels' space.

use alhazen_scene::Mesh;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use rayon::prelude::*;

use super::mesh_tree::{Piece, pair_mesh};
use super::part_table::Placements;
use super::parts::{Parts, Placed};
use crate::bvh::Vertices;

#[derive(SystemParam)]
pub(super) struct Flattened<'w, 's> {
    meshes: Query<'w, 's, Ref<'static, Mesh>>,
    placements: Placements<'w, 's>,
    parts: Res<'w, Parts>,
}

impl Flattened<'_, '_> {
    pub fn instances(&self) -> impl Iterator<Item = &Placed> {
        self.parts.instances().iter().filter(|placed| placed.flattened)
    }

    pub fn has_changed(&self) -> bool {
        let has_changed = |placed: &Placed| {
            self.placements.has_changed(placed)
                || self.meshes.get(placed.mesh).is_ok_and(|mesh| mesh.is_changed())
        };
        self.parts.is_changed() || self.instances().any(has_changed)
    }

    /// What `build` makes of the instances, if there are any.
    pub fn build<T>(&self, build: impl FnOnce(&[Piece]) -> T) -> Option<T> {
        let used: EntityHashMap<&Mesh> = (self.instances())
            .filter_map(|placed| {
                Some((placed.mesh, self.meshes.get(placed.mesh).ok()?.into_inner()))
            })
            .collect();
        let pair = |(&entity, &mesh)| (entity, pair_mesh(mesh, Vertices::Still));
        let pairs =
            EntityHashMap::from_iter(used.iter().par_bridge().map(pair).collect::<Vec<_>>());
        let piece = |placed: &Placed| Piece {
            mesh: used[&placed.mesh],
            pairs: &pairs[&placed.mesh],
            tree_from_object: self.placements.of(placed),
            first_part: placed.first_part,
        };
        let pieces: Vec<_> = self.instances().map(piece).collect();
        (!pieces.is_empty()).then(|| build(&pieces))
    }
}
