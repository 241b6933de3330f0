//! Builds, refits and uploads the trees of triangles.

use std::ops::Range;
use std::sync::Arc;

use alhazen_gpu::Device;
use alhazen_scene::{Deforming, Mesh};
use alhazen_shaders::shared::BvhItem;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use glam::DAffine3;
use rayon::prelude::*;

use super::heap::Heap;
use super::mesh_tree::{MeshTree, Piece, pair_mesh};
use super::part_table::Placements;
use super::parts::{Parts, Placed};
use crate::RenderError;
use crate::bvh::{Aabb, Pair, Tree, Vertices};

/// An entry of the traversal stack has 26 bits for an index.
const MOST_ITEMS: u32 = 1 << 26;

/// The items of all trees, on the device.
#[derive(Resource)]
pub(super) struct Bvh(pub Heap<BvhItem>);

impl Bvh {
    pub fn new(device: &Device) -> Result<Self, RenderError> {
        Ok(Self(Heap::new(device, "BVH", MOST_ITEMS)?))
    }
}

/// A tree on the device.
pub(super) struct Resident {
    /// The root comes first.
    pub items: Range<u32>,
    pub outline: Vec<Aabb>,
    depth: u32,
    refittable: Option<Refittable>,
}

impl Resident {
    fn new(items: Range<u32>, tree: &Tree) -> Self {
        Self { items, outline: tree.outline(), depth: tree.depth(), refittable: None }
    }
}

/// What is kept of a deforming mesh's tree.
struct Refittable {
    tree: Tree,
    pairs: Vec<Vec<Pair>>,
    triangles: Vec<Arc<[[u32; 3]]>>,
}

impl Refittable {
    fn fits(&self, mesh: &Mesh) -> bool {
        let ours = self.triangles.iter().map(Arc::as_ptr);
        ours.eq(mesh.parts.iter().map(|part| Arc::as_ptr(&part.triangles)))
    }
}

#[derive(Resource, Default)]
pub(super) struct Trees {
    pub of_mesh: EntityHashMap<Resident>,
    /// The tree of all flattened instances, in the kernels' space.
    pub flattened: Option<Resident>,
    builds: u64,
}

impl Trees {
    pub fn greatest_depth(&self) -> u32 {
        self.of_mesh.values().chain(&self.flattened).map(|tree| tree.depth).max().unwrap_or(0)
    }

    pub fn builds(&self) -> u64 {
        self.builds
    }
}

/// Gives a current tree to each mesh that has instances which are not flattened.
pub(super) fn build_meshes(
    meshes: Query<(Ref<Mesh>, Has<Deforming>)>,
    changed: Query<(), Changed<Mesh>>,
    parts: Res<Parts>,
    mut trees: ResMut<Trees>,
    mut bvh: ResMut<Bvh>,
) -> Result<(), RenderError> {
    if !parts.is_changed() && changed.is_empty() {
        return Ok(());
    }
    // A hidden mesh keeps its tree, so that showing it again costs nothing.
    let mut refittable = EntityHashMap::default();
    let is_stale = |&mesh: &Entity| !meshes.get(mesh).is_ok_and(|(mesh, _)| !mesh.is_changed());
    for (mesh, stale) in trees.of_mesh.extract_if(|mesh, _| is_stale(mesh)) {
        bvh.0.release(stale.items);
        refittable.insert(mesh, stale.refittable);
    }

    let mut seen = EntityHashSet::default();
    let wanted =
        parts.instances().iter().filter(|placed| !placed.flattened).map(|placed| placed.mesh);
    let jobs: Vec<_> = wanted
        .filter(|&mesh| seen.insert(mesh) && !trees.of_mesh.contains_key(&mesh))
        .filter_map(|entity| {
            let (mesh, deforming) = meshes.get(entity).ok()?;
            let previous = refittable.remove(&entity).flatten().filter(|kept| kept.fits(&mesh));
            Some((entity, mesh.into_inner(), deforming, previous))
        })
        .collect();
    trees.builds += jobs.iter().filter(|(.., previous)| previous.is_none()).count() as u64;

    let built: Vec<_> = jobs
        .into_par_iter()
        .map(|(entity, mesh, deforming, previous)| (entity, mesh, build(mesh, deforming, previous)))
        .collect();
    let ranges = built.iter().map(|(_, _, (built, _))| bvh.0.allocate(built.tree.len()));
    let ranges: Vec<_> = ranges.collect::<Result<_, _>>()?;
    for ((entity, mesh, (built, pairs)), range) in built.into_iter().zip(ranges) {
        bvh.0.write(range.start, built.items(range.start))?;
        let mut resident = Resident::new(range, &built.tree);
        resident.refittable = pairs.map(|pairs| {
            let triangles = mesh.parts.iter().map(|part| part.triangles.clone()).collect();
            Refittable { tree: built.tree, pairs, triangles }
        });
        trees.of_mesh.insert(entity, resident);
    }
    Ok(())
}

/// A mesh's tree and, if it is to be refitted later, its pairs.
fn build(
    mesh: &Mesh,
    deforming: bool,
    previous: Option<Refittable>,
) -> (MeshTree, Option<Vec<Vec<Pair>>>) {
    let (pairs, tree) = match previous {
        Some(kept) if deforming => (kept.pairs, Some(kept.tree)),
        _ => (pair_mesh(mesh, if deforming { Vertices::Moving } else { Vertices::Still }), None),
    };
    let piece = Piece { mesh, pairs: &pairs, tree_from_object: DAffine3::IDENTITY, first_part: 0 };
    if deforming {
        (MeshTree::moving(&piece, tree), Some(pairs))
    } else {
        (MeshTree::still(&[piece]), None)
    }
}

/// Rebuilds the tree of the flattened instances if any of them has changed.
pub(super) fn flatten(
    meshes: Query<Ref<Mesh>>,
    placements: Placements,
    parts: Res<Parts>,
    mut trees: ResMut<Trees>,
    mut bvh: ResMut<Bvh>,
) -> Result<(), RenderError> {
    let flattened = || parts.instances().iter().filter(|placed| placed.flattened);
    let has_changed = |placed: &Placed| {
        placements.has_changed(placed)
            || meshes.get(placed.mesh).is_ok_and(|mesh| mesh.is_changed())
    };
    if !parts.is_changed() && !flattened().any(has_changed) {
        return Ok(());
    }
    if let Some(stale) = trees.flattened.take() {
        bvh.0.release(stale.items);
    }
    let used: EntityHashMap<&Mesh> = flattened()
        .filter_map(|placed| Some((placed.mesh, meshes.get(placed.mesh).ok()?.into_inner())))
        .collect();
    if used.is_empty() {
        return Ok(());
    }
    let pair = |(&entity, &mesh)| (entity, pair_mesh(mesh, Vertices::Still));
    let pairs = EntityHashMap::from_iter(used.iter().par_bridge().map(pair).collect::<Vec<_>>());
    let piece = |placed: &Placed| Piece {
        mesh: used[&placed.mesh],
        pairs: &pairs[&placed.mesh],
        tree_from_object: placements.of(placed),
        first_part: placed.first_part,
    };
    let built = MeshTree::still(&flattened().map(piece).collect::<Vec<_>>());
    let range = bvh.0.allocate(built.tree.len())?;
    bvh.0.write(range.start, built.items(range.start))?;
    trees.flattened = Some(Resident::new(range, &built.tree));
    trees.builds += 1;
    Ok(())
}
