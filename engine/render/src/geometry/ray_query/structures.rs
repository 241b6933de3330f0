//! Has the driver build and refit the structures of triangles.

use std::collections::HashSet;
use std::ops::Range;

use alhazen_gpu::{self as gpu, BottomLevel, Device};
use alhazen_scene::{Deforming, Mesh};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use rayon::prelude::*;

use super::super::flattened::Flattened;
use super::super::mesh_tree::{Pairing, Piece};
use super::super::part_table::PartTable;
use super::super::parts::Parts;
use super::super::trees::Bvh;
use super::groups::{Group, Leaf};
use crate::bvh::Vertices;
use crate::{Gpu, RenderError};

/// A group on the device.
pub(super) struct Built {
    pub group: Group,
    pub structure: BottomLevel,
    pub items: Range<u32>,
}

/// The groups of a mesh, or of all flattened instances, whose parts have these coverages.
#[derive(Default)]
struct Resident {
    coverages: Vec<u8>,
    groups: Vec<Built>,
    /// Kept for a deforming mesh.
    pairing: Option<Pairing>,
}

impl Resident {
    fn release(&self, bvh: &mut Bvh) {
        self.groups.iter().for_each(|built| bvh.0.release(built.items.clone()));
    }
}

#[derive(Resource, Default)]
pub(in super::super) struct Structures {
    /// Nearly always one for each: more if instances differ in which parts are glass or have alpha.
    of_mesh: EntityHashMap<Vec<Resident>>,
    flattened: Resident,
    builds: u64,
}

impl Structures {
    pub fn builds(&self) -> u64 {
        self.builds
    }

    pub fn bytes(&self) -> u64 {
        let residents = self.of_mesh.values().flatten().chain([&self.flattened]);
        residents.flat_map(|it| &it.groups).map(|built| built.structure.bytes()).sum()
    }

    pub(super) fn of(&self, mesh: Entity, coverages: &[u8]) -> &[Built] {
        self.find(mesh, coverages).map_or(&[], |resident| &resident.groups)
    }

    pub(super) fn flattened(&self) -> &[Built] {
        &self.flattened.groups
    }

    fn find(&self, mesh: Entity, coverages: &[u8]) -> Option<&Resident> {
        self.of_mesh.get(&mesh)?.iter().find(|resident| resident.coverages == coverages)
    }
}

/// A [`Resident`] as far as the host can make it.
struct Draft {
    coverages: Vec<u8>,
    leaves: Vec<Leaf>,
    /// Each with the structure to refit, if there is one.
    groups: Vec<(Group, Option<BottomLevel>)>,
    pairing: Option<Pairing>,
}

impl Draft {
    fn new(pieces: &[Piece], coverages: &[u8], vertices: Vertices) -> Self {
        let leaves = Leaf::all_of(pieces);
        let groups = Group::all_of(&leaves, coverages, vertices);
        let groups = groups.into_iter().map(|group| (group, None)).collect();
        Self { coverages: coverages.into(), leaves, groups, pairing: None }
    }

    fn of_mesh(
        mesh: &Mesh,
        coverages: &[u8],
        vertices: Vertices,
        previous: Option<Resident>,
    ) -> Self {
        if let Some(Resident { coverages, groups, pairing: Some(pairing) }) = previous {
            let groups = groups.into_iter().map(|it| (it.group, Some(it.structure))).collect();
            let leaves = Leaf::all_of(&[pairing.piece(mesh)]);
            return Self { coverages, leaves, groups, pairing: Some(pairing) };
        }
        let pairing = Pairing::new(mesh, vertices);
        let draft = Self::new(&[pairing.piece(mesh)], coverages, vertices);
        Self { pairing: (vertices == Vertices::Moving).then_some(pairing), ..draft }
    }
}

/// Builds all drafts together, since a GPU is idle with one small structure at a time.
fn upload(
    mut drafts: Vec<Draft>,
    device: &Device,
    bvh: &mut Bvh,
) -> Result<Vec<Resident>, RenderError> {
    let groups = drafts.iter().flat_map(|draft| &draft.groups);
    let ranges = groups.map(|(group, _)| bvh.0.allocate(group.item_count()));
    let ranges: Vec<_> = ranges.collect::<Result<_, _>>()?;
    let lists = drafts.iter_mut().flat_map(|Draft { leaves, groups, pairing, .. }| {
        groups.iter_mut().map(|(group, previous)| match pairing {
            Some(_) => (group.triangles(leaves), gpu::Vertices::Moving(previous.take())),
            None => (group.triangles(leaves), gpu::Vertices::Still),
        })
    });
    let mut finished = BottomLevel::build(device, lists)?.into_iter().zip(ranges);

    let mut residents = Vec::new();
    for Draft { coverages, leaves, groups: drafted, pairing } in drafts {
        let mut groups = Vec::new();
        for ((group, _), (structure, items)) in drafted.into_iter().zip(&mut finished) {
            bvh.0.write(items.start, group.items(&leaves))?;
            groups.push(Built { group, structure, items });
        }
        residents.push(Resident { coverages, groups, pairing });
    }
    bvh.0.flush()?;
    Ok(residents)
}

/// Gives current structures to each mesh that has instances which are not flattened.
pub(super) fn build_meshes(
    meshes: Query<(Ref<Mesh>, Has<Deforming>)>,
    parts: Res<Parts>,
    part_table: Res<PartTable>,
    gpu: Res<Gpu>,
    mut structures: ResMut<Structures>,
    mut bvh: ResMut<Bvh>,
) -> Result<(), RenderError> {
    let mut seen = HashSet::new();
    let wanted: Vec<_> = (parts.instances().iter().filter(|placed| !placed.flattened))
        .map(|placed| (placed.mesh, part_table.coverages_of(placed)))
        .filter(|&wanted| seen.insert(wanted))
        .collect();

    // A hidden mesh keeps its structures, so that showing it again costs nothing.
    let shown: HashSet<_> = wanted.iter().map(|&(mesh, _)| mesh).collect();
    let mut stale = EntityHashMap::<Vec<Resident>>::default();
    structures.of_mesh.retain(|&mesh, residents| {
        let has_changed = !meshes.get(mesh).is_ok_and(|(mesh, _)| !mesh.is_changed());
        let is_unused =
            |it: &Resident| shown.contains(&mesh) && !seen.contains(&(mesh, &it.coverages[..]));
        for resident in residents.extract_if(.., |it| has_changed || is_unused(it)) {
            resident.release(&mut bvh);
            stale.entry(mesh).or_default().push(resident);
        }
        !residents.is_empty()
    });

    let missing =
        wanted.into_iter().filter(|&(mesh, coverages)| structures.find(mesh, coverages).is_none());
    let jobs: Vec<_> = missing
        .filter_map(|(entity, coverages)| {
            let (mesh, deforming) = meshes.get(entity).ok()?;
            let can_refit = |it: &mut Resident| {
                let fits = it.pairing.as_ref().is_some_and(|pairing| pairing.fits(&mesh));
                deforming && fits && it.coverages == coverages
            };
            let previous =
                stale.get_mut(&entity).and_then(|all| all.extract_if(.., can_refit).next());
            let vertices = if deforming { Vertices::Moving } else { Vertices::Still };
            Some((entity, mesh.into_inner(), coverages, vertices, previous))
        })
        .collect();
    structures.builds += jobs.iter().filter(|(.., previous)| previous.is_none()).count() as u64;

    let (entities, drafts): (Vec<_>, Vec<_>) = (jobs.into_par_iter())
        .map(|(entity, mesh, coverages, vertices, previous)| {
            (entity, Draft::of_mesh(mesh, coverages, vertices, previous))
        })
        .unzip();
    for (entity, resident) in entities.into_iter().zip(upload(drafts, &gpu.0, &mut bvh)?) {
        structures.of_mesh.entry(entity).or_default().push(resident);
    }
    Ok(())
}

/// Rebuilds the structures of the flattened instances if any of them has changed.
pub(super) fn flatten(
    flattened: Flattened,
    part_table: Res<PartTable>,
    gpu: Res<Gpu>,
    mut structures: ResMut<Structures>,
    mut bvh: ResMut<Bvh>,
) -> Result<(), RenderError> {
    let (coverages, built_for) = (part_table.coverages(), &structures.flattened.coverages);
    let is_covered_alike =
        |parts: Range<usize>| coverages.get(parts.clone()) == built_for.get(parts);
    if !flattened.has_changed() && flattened.instances().all(|it| is_covered_alike(it.parts())) {
        return Ok(());
    }
    std::mem::take(&mut structures.flattened).release(&mut bvh);
    if let Some(draft) = flattened.build(|pieces| Draft::new(pieces, coverages, Vertices::Still)) {
        structures.flattened = upload(vec![draft], &gpu.0, &mut bvh)?.remove(0);
        structures.builds += 1;
    }
    Ok(())
}
