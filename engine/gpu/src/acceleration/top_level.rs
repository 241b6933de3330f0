//! The structure over placed structures of triangles, which is what a kernel traces.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};

use super::BottomLevel;
use super::structure::{self, Level, Plan, Structure};
use crate::{Buffer, Device, GpuError};

/// One instance of a [`BottomLevel`]. Ray queries report its place in the list as the instance's id.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    /// What is placed.
    pub triangles: &'a BottomLevel,
    /// The rows of a matrix. One that cannot be inverted hides the instance.
    pub world_from_object: [[f32; 4]; 3],
    /// A ray meets the instance only if its own mask shares a bit with this.
    pub mask: u8,
    /// Whether hits count without the kernel being asked.
    pub is_opaque: bool,
}

/// `VkAccelerationStructureInstanceKHR`, as plain data.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    world_from_object: [[f32; 4]; 3],
    mask_in_top_byte: u32,
    flags_in_top_byte: u32,
    address: u64,
}

const _: () = assert!(size_of::<Instance>() == size_of::<vk::AccelerationStructureInstanceKHR>());

impl Placement<'_> {
    fn instance(&self) -> Instance {
        use vk::GeometryInstanceFlagsKHR as Flags;
        const IDENTITY: [[f32; 4]; 3] = [[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.]];
        let flags = if self.is_opaque { Flags::FORCE_OPAQUE } else { Flags::FORCE_NO_OPAQUE };
        let (world_from_object, mask) =
            if self.is_invertible() { (self.world_from_object, self.mask) } else { (IDENTITY, 0) };
        Instance {
            world_from_object,
            mask_in_top_byte: u32::from(mask) << 24,
            flags_in_top_byte: flags.as_raw() << 24,
            address: self.triangles.0.address,
        }
    }

    /// In single precision, as the driver will invert it.
    fn is_invertible(&self) -> bool {
        let [x, y, z] = self.world_from_object;
        let term = |i: usize, j: usize, k: usize| x[i] * (y[j] * z[k] - y[k] * z[j]);
        let determinant = term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1);
        determinant.is_normal() && [x[3], y[3], z[3]].into_iter().all(f32::is_finite)
    }
}

/// What a kernel binds as an `accelerationStructureEXT`.
pub struct TopLevel {
    pub(crate) structure: Structure,
    /// What it refers to by address.
    _placed: Vec<Arc<Structure>>,
}

impl TopLevel {
    /// A structure over `placements`. It is `previous` refitted, if that has as many.
    ///
    /// # Errors
    /// If the device has no ray queries or too little memory, or allows fewer instances.
    ///
    /// # Panics
    /// If a placed structure is of another device.
    pub fn build(
        device: &Device,
        placements: &[Placement],
        previous: Option<Self>,
    ) -> Result<Self, GpuError> {
        let limit = ("maxInstanceCount", device.builder()?.max_instances.min(u32::MAX.into()));
        device
            .0
            .check_limit(placements.len() as u64, limit, || "the number of instances".into())?;
        let placed: Vec<_> = placements.iter().map(|it| it.triangles.0.clone()).collect();
        assert!(
            placed.iter().all(|it| it.storage.device.is(device)),
            "triangles of another device"
        );

        let plan = Plan { level: Level::Top, count: placements.len() as u32, is_refittable: true };
        let fits = |it: &Structure| it.plan.count == plan.count && it.storage.device.is(device);
        let structure = match previous.map(|previous| previous.structure).filter(fits) {
            Some(structure) => structure,
            None => Structure::new(device, plan)?,
        };
        let instances: Vec<_> = placements.iter().map(Placement::instance).collect();
        let input = Buffer::from_slice(device, "instances", &instances)?;
        // SAFETY: the structure is refittable and planned for these instances, whose own structures
        // are built, of this device, and kept alive.
        unsafe { structure::build(device, &[(&structure, input.address())]) }?;
        Ok(Self { structure, _placed: placed })
    }

    /// The device memory that it takes, without what it places.
    pub fn bytes(&self) -> u64 {
        self.structure.storage.size
    }
}
