//! The BVH and the table of placed parts.

use bytemuck::{Pod, Zeroable};
use glam::{UVec4, Vec4};

use crate::{ShaderStruct, shader_constants};

/// One step of a traversal, and one cache line. Every step fetches `words`; only a hit fetches
/// `detail`.
///
/// | Kind | `words[0]` | `words[1]` | `words[2]` | `detail` |
/// | --- | --- | --- | --- | --- |
/// | Node | origin, tag + children | low planes, first child | high planes, cell size | |
/// | Triangle pair | vertex 0, x of 3 | vertex 1, y of 3 | vertex 2, z of 3 | two triangles, part |
/// | Instance | the three rows | of its matrix | `object_from_world` | root, first part |
///
/// A node's planes are a byte for each child on each axis, counted in cells from its origin. The
/// cell size is the top 10 bits of a positive float for each axis. A pair names each triangle as
/// its index times four, plus which of its corners is vertex 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct BvhItem {
    /// What the ray is tested against.
    pub words: [UVec4; 3],
    /// What a hit refers to.
    pub detail: UVec4,
}

shader_constants! {
    BvhItem {
        /// Marks a node. As a float it is a NaN, which no vertex or matrix holds.
        BVH_NODE_TAG: u32 = 0xffff_fff0;
    }
}

/// One part of one instance: triangles of one material under one transform.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct PlacedPart {
    /// The rows of the matrix.
    pub world_from_object: [Vec4; 3],
    /// Index in the table of materials.
    pub material: u32,
    /// The material's `MATERIAL_*` bits, and `PART_*` bits.
    pub flags: u32,
    /// The number of the instance, in the order of their creation.
    pub instance: u32,
    /// Where the attributes hold a word of three vertex indices for each triangle.
    pub first_triangle: u32,
    /// Where the attributes hold a word for each vertex: its normal, tangent and first UVs. A run
    /// of colours may follow, and then a run for every two further UV sets.
    pub first_vertex: u32,
    /// The length of each run.
    pub vertex_count: u32,
    /// The number of UV sets.
    pub uv_sets: u32,
    /// The material's shader, with its values; 0 if it has none.
    pub shader_use: u32,
}

shader_constants! {
    PlacedPart {
        /// The part only bounds a volume, so rays pass it.
        PART_INVISIBLE: u32 = 1 << 27;
        /// The part faces outward around a volume, unlike a wall, a room or an outline hull.
        PART_BODY: u32 = 1 << 28;
        /// The BVH holds the part's triangles in world space.
        PART_FLATTENED: u32 = 1 << 29;
        /// The transform mirrors.
        PART_MIRRORED: u32 = 1 << 30;
        /// The part has vertex colours.
        PART_COLORED: u32 = 1 << 31;
        /// To ray hardware, the parts that stop a ray unless it has rules for every surface.
        COVERAGE_OPAQUE: u32 = 1;
        /// To ray hardware, the parts that shadow rays may pass.
        COVERAGE_GLASS: u32 = 2;
        /// To ray hardware, the parts that any ray may pass: they have alpha, or are invisible.
        COVERAGE_SHEER: u32 = 4;
        /// In place of a packed normal or tangent that is missing, zero or not finite.
        NO_DIRECTION: u32 = 0x8000_8000;
    }
}
