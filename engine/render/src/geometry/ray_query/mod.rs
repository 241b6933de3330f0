//! The back end that leaves the trees to the driver, for `lib/geometry/ray_query.glsl`.
//!
//! The BVH's array then holds nothing but pairs of triangles, so a hit is named and shaded the same
//! on both back ends.

mod groups;
mod structures;

use alhazen_gpu::{Bindings, Buffer, Placement, TopLevel};
use alhazen_shaders::shared::COVERAGE_OPAQUE;
use bevy_ecs::prelude::*;
use glam::{DAffine3, UVec4};

pub(super) use self::groups::coverage;
pub(super) use self::structures::Structures;
use super::part_table::{PartTable, Placements};
use super::parts::Parts;
use crate::origin::rows;
use crate::{Gpu, RenderError, run};

/// What the kernels trace.
#[derive(Resource, Bindings)]
pub(super) struct PlacedGroups {
    top_level: TopLevel,
    /// For each of its instances: the first item, the first part, and how many items are full pairs.
    placed_groups: Buffer<UVec4>,
    /// Whether any instance is not flattened.
    #[bindings(skip)]
    pub has_instances: bool,
}

impl PlacedGroups {
    pub fn bytes(&self) -> u64 {
        self.top_level.bytes() + (self.placed_groups.len() * size_of::<UVec4>()) as u64
    }
}

/// For when the table of parts has been written.
pub(super) fn sync(world: &mut World) -> Result<(), RenderError> {
    run(world, structures::build_meshes)?;
    run(world, structures::flatten)?;
    let previous = world.remove_resource::<PlacedGroups>().map(|placed| placed.top_level);
    let placed = world.run_system_cached_with(place, previous);
    world.insert_resource(placed.expect("the renderer installs every resource that it reads")?);
    Ok(())
}

/// Refits the top level when instances move, and rebuilds it when they come or go.
fn place(
    In(previous): In<Option<TopLevel>>,
    placements: Placements,
    parts: Res<Parts>,
    part_table: Res<PartTable>,
    structures: Res<Structures>,
    gpu: Res<Gpu>,
) -> Result<PlacedGroups, RenderError> {
    let instances = parts.instances().iter().filter(|placed| !placed.flattened).map(|placed| {
        let groups = structures.of(placed.mesh, part_table.coverages_of(placed));
        (groups, placements.of(placed), placed.first_part)
    });
    let flattened = (structures.flattened(), DAffine3::IDENTITY, 0);

    let (mut placed, mut table) = (Vec::new(), Vec::new());
    for (groups, transform, first_part) in instances.chain([flattened]) {
        for built in groups {
            placed.push(Placement {
                triangles: &built.structure,
                world_from_object: rows(&transform.as_affine3a()).map(Into::into),
                mask: built.group.coverage,
                is_opaque: u32::from(built.group.coverage) == COVERAGE_OPAQUE,
            });
            table.push(UVec4::new(built.items.start, first_part, built.group.full_pairs, 0));
        }
    }
    Ok(PlacedGroups {
        top_level: TopLevel::build(&gpu.0, &placed, previous.filter(|_| !parts.is_changed()))?,
        placed_groups: Buffer::from_slice(&gpu.0, "placed groups", &table)?,
        has_instances: parts.instances().iter().any(|placed| !placed.flattened),
    })
}
