//! Keeps the device's geometry in step with the world, uploading only what changed.

mod attributes;
mod flattened;
mod heap;
mod mesh_tree;
mod part_table;
mod parts;
mod ray_query;
mod top_level;
mod trees;

use std::time::{Duration, Instant};

use alhazen_gpu::{Bindings, Buffer, Device, DeviceInfo, GpuError, RayQueries};
use alhazen_scene::{RenderSettings, Traversal};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{BvhItem, PlacedPart};
use bevy_ecs::prelude::*;
use glam::UVec4;

use self::attributes::Attributes;
pub(crate) use self::attributes::check_part;
use self::part_table::PartTable;
pub(crate) use self::parts::Parts;
use self::ray_query::{PlacedGroups, Structures};
use self::top_level::TopLevel;
use self::trees::{Bvh, Trees};
use crate::{Gpu, RenderError, run};

/// Stack depths are rounded up to this, so that similar scenes share their compiled kernels.
const STACK_STEP: u32 = 24;

/// Whether the scene is expected to change between pictures. Either way it may.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Instances are merged into one tree where memory allows. That is the fastest to trace, but
    /// moving one of them rebuilds it.
    Still,
    /// Every mesh has its own tree, and moving an instance rebuilds none.
    Live,
}

/// Running totals of the work that changes to geometry have caused, and the memory in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeometryStats {
    /// Meshes whose vertices were uploaded.
    pub meshes_uploaded: u64,
    /// Trees of triangles that were built. Refitting is not building.
    pub trees_built: u64,
    /// The time that building and refitting have taken, uploads included.
    pub build_time: Duration,
    /// The size of the BVH, the vertex attributes and the table of instances on the device.
    pub device_bytes: u64,
    /// The back end that traces: never [`Traversal::Auto`].
    pub traversal: Traversal,
}

/// The back end that traces, and the time that its trees have taken.
#[derive(Resource)]
struct BackEnd {
    traversal: Traversal,
    build_time: Duration,
}

pub(crate) fn install(world: &mut World, device: &Device) -> Result<(), RenderError> {
    world.insert_resource(Parts::default());
    world.insert_resource(Attributes::new(device)?);
    world.insert_resource(PartTable::new(device)?);
    install_back_end(world, device, Traversal::Compute)
}

fn install_back_end(
    world: &mut World,
    device: &Device,
    traversal: Traversal,
) -> Result<(), RenderError> {
    world.insert_resource(BackEnd { traversal, build_time: Duration::ZERO });
    world.insert_resource(Bvh::new(device)?);
    world.insert_resource(Trees::default());
    world.insert_resource(TopLevel::default());
    world.insert_resource(Structures::default());
    world.remove_resource::<PlacedGroups>();
    // So that every tree is built.
    world.resource_mut::<Parts>().set_changed();
    Ok(())
}

/// The back end that `wanted` stands for on a device. Our own BVH outruns a driver's emulation.
fn choose(wanted: Traversal, device: &DeviceInfo) -> Result<Traversal, GpuError> {
    match (wanted, device.ray_queries) {
        (Traversal::RayQuery, RayQueries::Absent) => Err(GpuError::no_ray_queries(device)),
        (Traversal::RayQuery, _) | (Traversal::Auto, RayQueries::Hardware) => {
            Ok(Traversal::RayQuery)
        }
        (Traversal::Auto | Traversal::Compute, _) => Ok(Traversal::Compute),
    }
}

/// Returns whether the picture changes.
pub(crate) fn sync(world: &mut World) -> Result<bool, RenderError> {
    let device = world.resource::<Gpu>().0.clone();
    let traversal = choose(world.resource::<RenderSettings>().traversal, device.info())?;
    if traversal != world.resource::<BackEnd>().traversal {
        install_back_end(world, &device, traversal)?;
    }
    run(world, parts::lay_out)?;
    let uploaded = run(world, attributes::upload)?;
    let placed = run(world, part_table::write)?;
    let start = Instant::now();
    if traversal == Traversal::Compute {
        run(world, trees::build_meshes)?;
        run(world, trees::flatten)?;
        run(world, top_level::update)?;
    } else if placed {
        ray_query::sync(world)?;
    }
    world.resource_mut::<BackEnd>().build_time += start.elapsed();
    Ok(uploaded || placed)
}

#[derive(Bindings)]
pub(crate) struct GeometryTables<'a> {
    bvh: &'a Buffer<BvhItem>,
    attributes: &'a Buffer<UVec4>,
    placed_parts: &'a Buffer<PlacedPart>,
    #[bindings(flatten)]
    for_ray_queries: Option<&'a PlacedGroups>,
}

pub(crate) fn tables(world: &World) -> GeometryTables<'_> {
    GeometryTables {
        bvh: world.resource::<Bvh>().0.buffer(),
        attributes: world.resource::<Attributes>().buffer(),
        placed_parts: &world.resource::<PartTable>().rows,
        for_ray_queries: world.get_resource(),
    }
}

/// Where the scene's tree starts in the BVH.
pub(crate) fn root(world: &World) -> u32 {
    world.resource::<TopLevel>().root()
}

pub(crate) fn define(world: &World, defines: &mut Defines) {
    let top_level = world.resource::<TopLevel>();
    let depth = top_level.depth() + world.resource::<Trees>().greatest_depth();
    let groups = world.get_resource::<PlacedGroups>();
    let has_instances = groups.map_or(top_level.has_instances(), |groups| groups.has_instances);
    defines.flag("RUNS_ON_CPU", world.resource::<Gpu>().0.info().is_cpu);
    defines.flag("USES_RAY_QUERY", groups.is_some());
    defines.flag("HAS_INSTANCES", has_instances);
    defines.number("STACK_DEPTH", depth.max(1).next_multiple_of(STACK_STEP));
    world.resource::<Attributes>().define(defines);
}

pub(crate) fn stats(world: &World) -> GeometryStats {
    let GeometryTables { bvh, attributes, placed_parts, for_ray_queries } = tables(world);
    let (back_end, structures) = (world.resource::<BackEnd>(), world.resource::<Structures>());
    let bytes = bvh.len() * size_of::<BvhItem>()
        + attributes.len() * size_of::<UVec4>()
        + placed_parts.len() * size_of::<PlacedPart>();
    GeometryStats {
        meshes_uploaded: world.resource::<Attributes>().uploads(),
        trees_built: world.resource::<Trees>().builds() + structures.builds(),
        build_time: back_end.build_time,
        device_bytes: bytes as u64
            + structures.bytes()
            + for_ray_queries.map_or(0, PlacedGroups::bytes),
        traversal: back_end.traversal,
    }
}
