//! Keeps the device's geometry in step with the world, uploading only what changed.

mod attributes;
mod heap;
mod mesh_tree;
mod part_table;
mod parts;
mod top_level;
mod trees;

use alhazen_gpu::{Bindings, Buffer, Device};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{BvhItem, PlacedPart};
use bevy_ecs::prelude::*;
use glam::UVec4;

use self::attributes::Attributes;
pub(crate) use self::attributes::check_part;
use self::part_table::PartTable;
pub(crate) use self::parts::Parts;
use self::top_level::TopLevel;
use self::trees::{Bvh, Trees};
use crate::{RenderError, run};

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
    /// The size of the BVH, the vertex attributes and the table of instances on the device.
    pub device_bytes: u64,
}

pub(crate) fn install(world: &mut World, device: &Device) -> Result<(), RenderError> {
    world.insert_resource(Parts::default());
    world.insert_resource(Attributes::new(device)?);
    world.insert_resource(PartTable::new(device)?);
    world.insert_resource(Bvh::new(device)?);
    world.insert_resource(Trees::default());
    world.insert_resource(TopLevel::default());
    Ok(())
}

/// Returns whether the picture changes.
pub(crate) fn sync(world: &mut World) -> Result<bool, RenderError> {
    run(world, parts::lay_out)?;
    let uploaded = run(world, attributes::upload)?;
    let placed = run(world, part_table::write)?;
    run(world, trees::build_meshes)?;
    run(world, trees::flatten)?;
    run(world, top_level::update)?;
    Ok(uploaded || placed)
}

#[derive(Bindings)]
pub(crate) struct GeometryTables<'a> {
    bvh: &'a Buffer<BvhItem>,
    attributes: &'a Buffer<UVec4>,
    placed_parts: &'a Buffer<PlacedPart>,
}

pub(crate) fn tables(world: &World) -> GeometryTables<'_> {
    GeometryTables {
        bvh: world.resource::<Bvh>().0.buffer(),
        attributes: world.resource::<Attributes>().buffer(),
        placed_parts: &world.resource::<PartTable>().0,
    }
}

/// Where the scene's tree starts in the BVH.
pub(crate) fn root(world: &World) -> u32 {
    world.resource::<TopLevel>().root()
}

pub(crate) fn define(world: &World, defines: &mut Defines) {
    let top_level = world.resource::<TopLevel>();
    let depth = top_level.depth() + world.resource::<Trees>().greatest_depth();
    defines.flag("HAS_INSTANCES", top_level.has_instances());
    defines.number("STACK_DEPTH", depth.max(1).next_multiple_of(STACK_STEP));
    world.resource::<Attributes>().define(defines);
}

pub(crate) fn stats(world: &World) -> GeometryStats {
    let GeometryTables { bvh, attributes, placed_parts } = tables(world);
    let bytes = bvh.len() * size_of::<BvhItem>()
        + attributes.len() * size_of::<UVec4>()
        + placed_parts.len() * size_of::<PlacedPart>();
    GeometryStats {
        meshes_uploaded: world.resource::<Attributes>().uploads(),
        trees_built: world.resource::<Trees>().builds(),
        device_bytes: bytes as u64,
    }
}
