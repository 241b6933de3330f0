//! What a kernel writes to size a later dispatch.

use bytemuck::{Pod, Zeroable};

use crate::ShaderStruct;

/// The arguments of an indirect dispatch.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, ShaderStruct)]
pub struct GroupCounts {
    /// Workgroups along x.
    pub x: u32,
    /// Along y: 1 for a plain queue.
    pub y: u32,
    /// Along z: 1 for a plain queue.
    pub z: u32,
}
