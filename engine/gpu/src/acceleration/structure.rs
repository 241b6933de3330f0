//! An acceleration structure of either level, and the commands that fill it.

use std::slice;
use std::sync::atomic::{AtomicU32, Ordering};

use ash::vk;
use gpu_allocator::MemoryLocation;
use vk::BuildAccelerationStructureFlagsKHR as Flags;
use vk::BuildAccelerationStructureModeKHR as Mode;

use crate::error::While;
use crate::memory::RawBuffer;
use crate::retire::Garbage;
use crate::{Device, Frame, GpuError};

/// A refit keeps the shape of the tree, which grows worse as things move, and drivers do not tell
/// by how much. So one change in this many is a new build.
const CHANGES_PER_BUILD: u32 = 32;

#[derive(Clone, Copy)]
pub(super) enum Level {
    Bottom,
    Top,
}

impl Level {
    fn raw(self) -> vk::AccelerationStructureTypeKHR {
        match self {
            Self::Bottom => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
            Self::Top => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        }
    }
}

/// All that decides the size of a structure.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub level: Level,
    /// Triangles or instances.
    pub count: u32,
    /// Otherwise it can be compacted.
    pub is_refittable: bool,
}

impl Plan {
    /// `input` is the address of the instances, or of three vertices for each triangle.
    fn geometry(self, input: u64) -> vk::AccelerationStructureGeometryKHR<'static> {
        let input = vk::DeviceOrHostAddressConstKHR { device_address: input };
        let geometry = vk::AccelerationStructureGeometryKHR::default();
        match self.level {
            Level::Bottom => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(input)
                    .vertex_stride(size_of::<[f32; 3]>() as u64)
                    .max_vertex((3 * self.count).saturating_sub(1))
                    .index_type(vk::IndexType::NONE_KHR);
                geometry
                    .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
                    .geometry(vk::AccelerationStructureGeometryDataKHR { triangles })
            }
            Level::Top => {
                let instances =
                    vk::AccelerationStructureGeometryInstancesDataKHR::default().data(input);
                geometry
                    .geometry_type(vk::GeometryTypeKHR::INSTANCES)
                    .geometry(vk::AccelerationStructureGeometryDataKHR { instances })
            }
        }
    }

    fn info<'a>(
        self,
        geometry: &'a vk::AccelerationStructureGeometryKHR<'a>,
    ) -> vk::AccelerationStructureBuildGeometryInfoKHR<'a> {
        let later = if self.is_refittable { Flags::ALLOW_UPDATE } else { Flags::ALLOW_COMPACTION };
        vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(self.level.raw())
            .flags(Flags::PREFER_FAST_TRACE | later)
            .geometries(slice::from_ref(geometry))
    }
}

pub(crate) struct Structure {
    pub(crate) handle: vk::AccelerationStructureKHR,
    pub(crate) storage: RawBuffer,
    pub(super) plan: Plan,
    pub(super) address: u64,
    /// Enough for a build or a refit.
    scratch_bytes: u64,
    /// How often it has been built or refitted.
    changes: AtomicU32,
}

impl Structure {
    /// Room for a structure, which holds nothing until it is built. The count is within the limits.
    pub(super) fn new(device: &Device, plan: Plan) -> Result<Self, GpuError> {
        let (builder, geometry) = (device.builder()?, plan.geometry(0));
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        // SAFETY: there is one count for the one geometry, whose address the query ignores.
        unsafe {
            builder.raw.get_acceleration_structure_build_sizes(
                vk::AccelerationStructureBuildTypeKHR::DEVICE,
                &plan.info(&geometry),
                &[plan.count],
                &mut sizes,
            );
        }
        let mut structure = Self::of_size(device, plan, sizes.acceleration_structure_size)?;
        structure.scratch_bytes = (sizes.build_scratch_size.max(sizes.update_scratch_size))
            .next_multiple_of(builder.scratch_alignment);
        Ok(structure)
    }

    fn of_size(device: &Device, plan: Plan, size: u64) -> Result<Self, GpuError> {
        let raw = &device.builder()?.raw;
        let storage = RawBuffer::for_structure(device, size)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .buffer(storage.handle)
            .size(size)
            .ty(plan.level.raw());
        // SAFETY: the buffer was made for this, is large enough, and is retired after the structure.
        let handle = unsafe { raw.create_acceleration_structure(&info, None) }
            .while_("making an acceleration structure")?;
        let info =
            vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle);
        // SAFETY: its buffer has memory, and can be used by address.
        let address = unsafe { raw.get_acceleration_structure_device_address(&info) };
        Ok(Self { handle, storage, plan, address, scratch_bytes: 0, changes: AtomicU32::new(0) })
    }
}

impl Drop for Structure {
    fn drop(&mut self) {
        self.storage.device.0.retire(Garbage::Structure(self.handle));
    }
}

/// Builds or refits structures side by side, each from the input at its address, and waits.
///
/// # Safety
/// The structures are distinct, of `device`, and made by [`Structure::new`]; one that has been
/// built before is refittable. Each input has the planned count of finite triangles, or of
/// instances of live and built structures.
pub(super) unsafe fn build(device: &Device, jobs: &[(&Structure, u64)]) -> Result<(), GpuError> {
    let builder = device.builder()?;
    let scratch_bytes = jobs.iter().map(|(structure, _)| structure.scratch_bytes).sum::<u64>();
    let size = scratch_bytes + builder.scratch_alignment;
    let scratch = RawBuffer::new(device, "room to build a BVH", size, MemoryLocation::GpuOnly)?;
    let mut next_scratch = scratch.address().next_multiple_of(builder.scratch_alignment);

    let geometries: Vec<_> = jobs.iter().map(|(it, input)| it.plan.geometry(*input)).collect();
    let (mut infos, mut ranges) = (Vec::new(), Vec::new());
    for ((structure, _), geometry) in jobs.iter().zip(&geometries) {
        let mut info = (structure.plan.info(geometry))
            .dst_acceleration_structure(structure.handle)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: next_scratch });
        if !structure.changes.load(Ordering::Relaxed).is_multiple_of(CHANGES_PER_BUILD) {
            info = info.mode(Mode::UPDATE).src_acceleration_structure(structure.handle);
        }
        infos.push(info);
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default();
        ranges.push(range.primitive_count(structure.plan.count));
        next_scratch += structure.scratch_bytes;
    }
    let ranges: Vec<_> = ranges.iter().map(slice::from_ref).collect();

    let mut frame = device.record()?;
    // SAFETY: the caller's promise; and each job has aligned scratch memory of its own.
    unsafe { builder.raw.cmd_build_acceleration_structures(frame.next_command(), &infos, &ranges) };
    frame.submit()?;
    for (structure, _) in jobs {
        structure.changes.fetch_add(1, Ordering::Relaxed);
    }
    Ok(())
}

/// Copies of the structures that take only the room they turned out to need.
///
/// # Safety
/// The structures are of `device`, built, and not refittable.
pub(super) unsafe fn compact(
    device: &Device,
    loose: &[&Structure],
) -> Result<Vec<Structure>, GpuError> {
    if loose.is_empty() {
        return Ok(Vec::new());
    }
    // SAFETY: the caller's promise.
    let sizes = unsafe { compacted_sizes(device, loose) }?;
    let tight = loose.iter().zip(sizes).map(|(it, size)| Structure::of_size(device, it.plan, size));
    let tight = tight.collect::<Result<Vec<_>, _>>()?;

    let (raw, mut frame) = (&device.builder()?.raw, device.record()?);
    let commands = frame.next_command();
    for (from, to) in loose.iter().zip(&tight) {
        let info = vk::CopyAccelerationStructureInfoKHR::default()
            .src(from.handle)
            .dst(to.handle)
            .mode(vk::CopyAccelerationStructureModeKHR::COMPACT);
        // SAFETY: the caller's promise; and the copy has the size that the driver asked for.
        unsafe { raw.cmd_copy_acceleration_structure(commands, &info) };
    }
    frame.submit()?;
    Ok(tight)
}

/// # Safety
/// As for [`compact`], and there is at least one structure.
unsafe fn compacted_sizes(device: &Device, loose: &[&Structure]) -> Result<Vec<u64>, GpuError> {
    const DOING: &str = "compacting acceleration structures";
    let (raw, builder) = (&device.0.raw, device.builder()?);
    let handles: Vec<_> = loose.iter().map(|structure| structure.handle).collect();
    let (kind, count) =
        (vk::QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR, loose.len() as u32);
    let info = vk::QueryPoolCreateInfo::default().query_type(kind).query_count(count);
    let mut sizes = vec![0_u64; loose.len()];

    // An open frame keeps the pool from being destroyed, however this function ends.
    let (_keeper, mut frame): (Frame, _) = (device.record()?, device.record()?);
    // SAFETY: the caller's promise; and each query is reset, written once, and read as 64 bits.
    unsafe {
        let pool = raw.create_query_pool(&info, None).while_(DOING)?;
        device.0.retire(Garbage::Queries(pool));
        let commands = frame.next_command();
        raw.cmd_reset_query_pool(commands, pool, 0, count);
        builder.raw.cmd_write_acceleration_structures_properties(commands, &handles, kind, pool, 0);
        frame.submit()?;
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        raw.get_query_pool_results(pool, 0, &mut sizes, flags).while_(DOING)?;
    }
    Ok(sizes)
}
