//! Numbers the parts of all instances that are shown, and decides which instances are flattened.

use std::ops::Range;

use alhazen_scene::{Deforming, Displaced, Mesh, MeshInstance, Shown};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use super::Motion;
use crate::RenderError;

/// Flattening may add this many triangles by copying meshes that have several instances.
const COPIED_TRIANGLES: usize = 300_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placed {
    pub entity: Entity,
    pub mesh: Entity,
    pub first_part: u32,
    part_count: u32,
    /// Its triangles are in the one world-space tree instead of its mesh's.
    pub flattened: bool,
}

impl Placed {
    /// The numbers of its parts.
    pub fn parts(&self) -> Range<usize> {
        self.first_part as usize..(self.first_part + self.part_count) as usize
    }
}

/// The instances that are drawn. Changes only when their list or their numbering does.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Parts {
    placed: Vec<Placed>,
    index_of: EntityHashMap<u32>,
    len: u32,
}

impl Parts {
    /// The index of an instance's first placed part; its others follow.
    pub fn first(&self, instance: Entity) -> Option<u32> {
        Some(self.find(instance)?.1.first_part)
    }

    /// The number of placed parts.
    pub fn len(&self) -> u32 {
        self.len
    }

    pub(super) fn instances(&self) -> &[Placed] {
        &self.placed
    }

    /// An instance's number, and how it is placed.
    pub(super) fn find(&self, instance: Entity) -> Option<(u32, &Placed)> {
        let index = *self.index_of.get(&instance)?;
        Some((index, &self.placed[index as usize]))
    }
}

pub(super) fn lay_out(
    edited: Query<(), (With<MeshInstance>, Or<(Changed<MeshInstance>, Changed<Shown>)>)>,
    remade: Query<(), Or<(Changed<Mesh>, Added<Deforming>)>>,
    mut removed: (RemovedComponents<MeshInstance>, RemovedComponents<Mesh>),
    instances: Query<(NameOrEntity, &MeshInstance, &Shown, Option<&Displaced>)>,
    meshes: Query<(&Mesh, Has<Deforming>)>,
    motion: Res<Motion>,
    mut parts: ResMut<Parts>,
) -> Result<(), RenderError> {
    let removals = removed.0.read().count() + removed.1.read().count();
    if edited.is_empty() && remade.is_empty() && removals == 0 {
        return Ok(());
    }
    let mut shown: Vec<_> = instances.iter().filter(|(_, _, shown, _)| shown.0).collect();
    shown.sort_unstable_by_key(|(name, ..)| name.entity.index_u32());

    let mut layout = Parts::default();
    layout.index_of.reserve(shown.len());
    for (name, instance, _, displaced) in shown {
        let drawn = instance.drawn_mesh(displaced);
        let (mesh, _) =
            meshes.get(drawn).map_err(|_| RenderError::invalid(&name, "its mesh is gone"))?;
        let (part_count, materials) = (mesh.parts.len(), instance.materials.len());
        if part_count != materials {
            let problem =
                format!("its mesh has {part_count} parts, but it names {materials} materials");
            return Err(RenderError::invalid(name, problem));
        }
        let (entity, first_part, part_count) = (name.entity, layout.len, part_count as u32);
        layout.index_of.insert(entity, layout.placed.len() as u32);
        layout.placed.push(Placed {
            entity,
            mesh: drawn,
            first_part,
            part_count,
            flattened: false,
        });
        layout.len += part_count;
    }
    if *motion == Motion::Still {
        let flattened = meshes_to_flatten(&layout.placed, |mesh| {
            let (mesh, deforming) = meshes.get(mesh).ok()?;
            (!deforming).then(|| mesh.triangle_count())
        });
        for placed in &mut layout.placed {
            placed.flattened = flattened.contains(&placed.mesh);
        }
    }
    parts.set_if_neq(layout);
    Ok(())
}

/// The meshes that are cheapest to copy for all their instances. `triangles` is `None` for a mesh
/// that must keep a tree of its own.
fn meshes_to_flatten(
    placed: &[Placed],
    triangles: impl Fn(Entity) -> Option<usize>,
) -> EntityHashSet {
    let mut instance_counts = EntityHashMap::<usize>::default();
    for instance in placed {
        *instance_counts.entry(instance.mesh).or_default() += 1;
    }
    let mut copies: Vec<_> = instance_counts
        .into_iter()
        .filter_map(|(mesh, instances)| Some(((instances - 1) * triangles(mesh)?, mesh)))
        .collect();
    copies.sort_unstable();
    let mut copied = 0;
    let affordable = copies.into_iter().take_while(|(more, _)| {
        copied += more;
        copied <= COPIED_TRIANGLES
    });
    affordable.map(|(_, mesh)| mesh).collect()
}
