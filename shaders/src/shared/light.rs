//! Punctual lights, emissive triangles and the tree that chooses among them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::{ShaderStruct, shader_constants};

/// Where the tables of lights begin and end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightIndex {
    /// The tree over all lights that are not infinitely far.
    pub tree: LightTree,
    /// The directional lights are the first so many [`PunctualLight`]s.
    pub directional_count: u32,
    /// Placed parts from this one on have no [`EmissivePart`].
    pub part_count: u32,
}

/// A light without extent, as in `KHR_lights_punctual`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct PunctualLight {
    /// Unused by a directional light.
    pub position_world: Vec3,
    /// 0 for an unlimited range.
    pub inverse_range: f32,
    /// The way it shines.
    pub axis_world: Vec3,
    /// A spot's falloff is the square of `cosine * cone_scale + cone_offset`, clamped to [0, 1].
    pub cone_scale: f32,
    /// Candela, or lux for a directional light.
    pub intensity: Vec3,
    /// See `cone_scale`.
    pub cone_offset: f32,
}

/// A triangle that emits, in the space of its tree: the world's, or a shared mesh's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct EmissiveTriangle {
    /// In the mesh's order.
    pub corners: [Vec3; 3],
    /// Before textures and alpha.
    pub radiance: Vec3,
    /// The placed part. In a shared tree the [`EmitterInstance`] has it.
    pub part: u32,
    /// The index within the part.
    pub triangle: u32,
    /// `EMITTER_*` bits.
    pub flags: u32,
    /// Fills the last texel.
    pub padding: u32,
}

shader_constants! { EmissiveTriangle {
    /// The back emits too.
    EMITTER_DOUBLE_SIDED: u32 = 1;
    /// The corners run clockwise seen from the front.
    EMITTER_MIRRORED: u32 = 2;
    /// The radiance varies over the triangle, so the material has to be asked.
    EMITTER_VARIES: u32 = 4;
}}

/// One placement of an emissive part whose triangles are kept once, in a tree of their own.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct EmitterInstance {
    /// The rows of the transform.
    pub world_from_object: [Vec4; 3],
    /// The shared tree, in object space.
    pub tree: LightTree,
    /// The placed part.
    pub part: u32,
    /// Fills the last texel.
    pub padding: [u32; 2],
}

/// How to find the triangles of a placed part in the trees. A *trail* lists the slots taken on the
/// way from a root to a leaf, the first in its lowest bits.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct EmissivePart {
    /// Where its triangles' trails begin in their table; all ones if it has none.
    pub first_trail: u32,
    /// The trail to its [`EmitterInstance`]; all ones if its triangles are in the main tree.
    pub instance_trail: u32,
}

/// A node of a light tree, with the cube that its clusters are quantised in.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightTree {
    /// The middle of the cube.
    pub center: Vec3,
    /// Half its side. A power of two, so that the host and any device decode the same numbers.
    pub scale: f32,
    /// The node's first [`LightCluster`].
    pub first_cluster: u32,
}

/// One child of a node of a light tree: a light, or a summary of many. All zero if absent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightCluster {
    /// The centre of flux, from the node's: three signed 10-bit counts of `CLUSTER_CENTER_STEP`.
    pub center: u32,
    /// Four bytes, whose squares count `CLUSTER_SIZE_STEP`: the half sides of a box about the centre
    /// that holds all the lights, and their RMS distance from it.
    pub size: u32,
    /// Four bytes. The intensity at an angle θ from an axis is about `peak * (1 - sharpness * (1 -
    /// cos θ))`, and certainly zero where that is negative: the axis (two signed bytes,
    /// octahedral), the sharpness, and the peak over the greatest in the node (two tiny floats).
    pub emission: u32,
    /// A `LINK_*` kind plus an index into that kind's table.
    pub link: u32,
}

shader_constants! { LightCluster {
    /// A cluster's centre is in steps of this times its node's scale.
    CLUSTER_CENTER_STEP: f32 = 1.0 / 512.0;
    /// A cluster's size is in steps of this times its node's scale.
    CLUSTER_SIZE_STEP: f32 = 1.0 / 32768.0;
    /// A node's scale is its greatest half side times this, rounded down to a power of two. It is
    /// a little over 2 so that the sizes of its children always fit their bytes.
    CLUSTER_SCALE_MARGIN: f32 = 2.0625;
    /// The least scale, which keeps the nodes of coincident lights from underflowing.
    CLUSTER_MIN_SCALE: f32 = 1.0 / 1_048_576.0;
    /// The bits of a sharpness are its byte shifted by this, plus `CLUSTER_SHARPNESS_BIAS`.
    CLUSTER_SHARPNESS_SHIFT: u32 = 19;
    /// The bits of 2⁻⁷: sharpness reaches 2⁹, a cone of 3.6°.
    CLUSTER_SHARPNESS_BIAS: u32 = 120 << 23;
    /// The bits of a peak are its byte shifted by this, plus `CLUSTER_PEAK_BIAS`.
    CLUSTER_PEAK_SHIFT: u32 = 20;
    /// The bits of 2⁻³¹: peaks reach 1.
    CLUSTER_PEAK_BIAS: u32 = 96 << 23;
    /// The bits of a link that hold the index.
    LINK_INDEX_MASK: u32 = (1 << 30) - 1;
    /// A link to the first [`LightCluster`] of a node.
    LINK_NODE: u32 = 0;
    /// A link to a [`PunctualLight`].
    LINK_PUNCTUAL: u32 = 1 << 30;
    /// A link to an [`EmissiveTriangle`].
    LINK_TRIANGLE: u32 = 2 << 30;
    /// A link to an [`EmitterInstance`].
    LINK_INSTANCE: u32 = 3 << 30;
}}
