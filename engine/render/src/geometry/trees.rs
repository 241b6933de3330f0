//! Builds, refits and uploads the trees of triangles.

use std::ops::Range;

use alhazen_gpu::Device;
use alhazen_scene::{Deforming, Mesh};
use alhazen_shaders::shared::BvhItem;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use rayon::prelude::*;

use super::flattened::Flattened;
use super::heap::Heap;
use super::mesh_tree::{MeshTree, Pairing};
use super::parts::Parts;
use crate::RenderError;
use crate::bvh::{Aabb, Tree, Vertices};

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
    pairing: Pairing,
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
            let previous =
                refittable.remove(&entity).flatten().filter(|kept| kept.pairing.fits(&mesh));
            Some((entity, mesh.into_inner(), deforming, previous))
        })
        .collect();
    trees.builds += jobs.iter().filter(|(.., previous)| previous.is_none()).count() as u64;

    let built: Vec<_> = jobs
        .into_par_iter()
        .map(|(entity, mesh, deforming, previous)| (entity, build(mesh, deforming, previous)))
        .collect();
    let ranges = built.iter().map(|(_, (built, _))| bvh.0.allocate(built.tree.len()));
    let ranges: Vec<_> = ranges.collect::<Result<_, _>>()?;
    for ((entity, (built, pairing)), range) in built.into_iter().zip(ranges) {
        bvh.0.write(range.start, built.items(range.start))?;
        let mut resident = Resident::new(range, &built.tree);
        resident.refittable = pairing.map(|pairing| Refittable { tree: built.tree, pairing });
        trees.of_mesh.insert(entity, resident);
    }
    Ok(())
}

/// A mesh's tree and, if it is to be refitted later, its pairs.
fn build(
    mesh: &Mesh,
    deforming: bool,
    previous: Option<Refittable>,
) -> (MeshTree, Option<Pairing>) {
    if !deforming {
        return (MeshTree::still(&[Pairing::new(mesh, Vertices::Still).piece(mesh)]), None);
    }
    let (pairing, tree) = match previous {
        Some(kept) => (kept.pairing, Some(kept.tree)),
        None => (Pairing::new(mesh, Vertices::Moving), None),
    };
    (MeshTree::moving(&pairing.piece(mesh), tree), Some(pairing))
}

/// Rebuilds the tree of the flattened instances if any of them has changed.
pub(super) fn flatten(
    flattened: Flattened,
    mut trees: ResMut<Trees>,
    mut bvh: ResMut<Bvh>,
) -> Result<(), RenderError> {
    if !flattened.has_changed() {
        return Ok(());
    }
    if let Some(stale) = trees.flattened.take() {
        bvh.0.release(stale.items);
    }
    let Some(built) = flattened.build(MeshTree::still) else { return Ok(()) };
    let range = bvh.0.allocate(built.tree.len())?;
    bvh.0.write(range.start, built.items(range.start))?;
    trees.flattened = Some(Resident::new(range, &built.tree));
    trees.builds += 1;
    Ok(())
}
