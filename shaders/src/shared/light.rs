//! Punctual lights, emissive triangles and the tree that chooses among them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::{ShaderStruct, shader_constants};

/// Where the tables of lights begin and end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightIndex {
    /// The first [`LightNode`] of the tree over all lights that are not infinitely far.
    pub root: u32,
    /// The directional lights are the first so many [`PunctualLight`]s.
    pub directional_count: u32,
    /// The points and spots are the next so many.
    pub point_count: u32,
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
    /// The +X axis of its own space, in which it shines down -Z.
    pub right_world: Vec3,
    /// Its shader, with its values; 0 if it has none.
    pub shader_use: u32,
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
    /// Its shader has to be asked as well.
    EMITTER_SHADED: u32 = 8;
}}

/// One placement of an emissive part whose triangles are kept once, in a tree of their own.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct EmitterInstance {
    /// The rows of the transform.
    pub world_from_object: [Vec4; 3],
    /// The first [`LightNode`] of the shared tree, which is in object space.
    pub root: u32,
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

/// A node of a light tree: twelve texels.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightNode {
    /// Those that are absent come last, and are all zero.
    pub children: [LightCluster; 8],
}

/// One child of a [`LightNode`]: a light, or a summary of many.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct LightCluster {
    /// The mean position of the flux. It is not quantised: one remote light would blur all others.
    pub center: Vec3,
    /// Four counts of six bits, under the exponent byte of their unit: the half sides of a box about
    /// the centre that holds all the lights, and their RMS distance from it.
    pub size: u32,
    /// Four bytes. The intensity at an angle θ from an axis is about `peak * (1 - sharpness * (1 -
    /// cos θ))`, and certainly zero where that is negative: the axis (two signed bytes,
    /// octahedral), the sharpness, and the peak over the greatest in the node (two tiny floats).
    pub emission: u32,
    /// A `LINK_*` kind plus an index into that kind's table.
    pub link: u32,
}

shader_constants! { LightCluster {
    /// The bits of a sharpness are its byte shifted by this, plus `CLUSTER_SHARPNESS_BIAS`.
    CLUSTER_SHARPNESS_SHIFT: u32 = 19;
    /// The bits of 2⁻⁷: sharpness reaches 2⁹, a cone of 3.6°.
    CLUSTER_SHARPNESS_BIAS: u32 = 120 << 23;
    /// The bits of a peak are its byte shifted by this, plus `CLUSTER_PEAK_BIAS`.
    CLUSTER_PEAK_SHIFT: u32 = 21;
    /// The bits of 2⁻⁶³: peaks reach 1, and a lamp can share a node with a point that stands for the sun.
    CLUSTER_PEAK_BIAS: u32 = 64 << 23;
    /// The bits of a link that hold the index.
    LINK_INDEX_MASK: u32 = (1 << 30) - 1;
    /// A link to a [`LightNode`].
    LINK_NODE: u32 = 0;
    /// A link to a [`PunctualLight`].
    LINK_PUNCTUAL: u32 = 1 << 30;
    /// A link to an [`EmissiveTriangle`].
    LINK_TRIANGLE: u32 = 2 << 30;
    /// A link to an [`EmitterInstance`].
    LINK_INSTANCE: u32 = 3 << 30;
}}
