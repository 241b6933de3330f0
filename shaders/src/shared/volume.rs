//! Volumes, their grids, and what their kernels hand to each other.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::{ShaderStruct, shader_constants};

/// What holds for all volumes together.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct VolumeIndex {
    /// The lowest corner of a box around them.
    pub min_world: Vec3,
    /// How many there are.
    pub count: u32,
    /// The highest corner.
    pub max_world: Vec3,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: u32,
}

/// A box that a shader fills, wholly or as far as it is inside a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct PlacedVolume {
    /// The rows of the matrix that takes the box to the unit cube.
    pub cube_from_world: [Vec4; 3],
    /// A placed part of the mesh that bounds it, or none.
    pub boundary: u32,
    /// Where its grids start: one for each `GRID_*`, in their order.
    pub first_cell: u32,
    /// Cells along each side of a grid.
    pub side: u32,
    /// 1 if any emission was found in it.
    pub glows: u32,
    /// The rows of the matrix.
    pub object_from_world: [Vec4; 3],
    /// The rows of its inverse.
    pub world_from_object: [Vec4; 3],
    /// The lengths of the box's sides in the world.
    pub size: Vec3,
    /// Its shader, with its parameters.
    pub shader_use: u32,
}

/// What is expected of one quantity in one cell of a volume. It steers sampling, and a wrong
/// expectation costs time or noise but changes no mean.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct VolumeCell {
    /// Its least value, which is integrated in closed form.
    pub base: Vec3,
    /// A float, whose `CELL_REACH` bits are replaced: how often per metre the shader is asked for
    /// the rest.
    pub rate_and_reach: u32,
}

shader_constants! {
    VolumeCell {
        /// The bits that say for how many cells in every direction all cells are equal.
        CELL_REACH: u32 = 0x1f;
        /// For rays that cannot scatter. The base is extinction.
        GRID_EXTINCTION: u32 = 0;
        /// For rays that can. The base is absorption, and the rate covers scattering too.
        GRID_ABSORPTION: u32 = 1;
        /// The base is emission.
        GRID_EMISSION: u32 = 2;
        /// The number of grids that a volume has.
        GRIDS: u32 = 3;
    }
}

/// Which blocks of which volume one dispatch surveys.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Survey {
    /// Index in the table of volumes.
    pub volume: u32,
    /// Counted along x, then y, then z.
    pub first_block: u32,
    /// The number of blocks.
    pub block_count: u32,
}

/// What a shader gave in a block half a cell wide. Blocks start a quarter of a cell outside the
/// volume, so that three along each axis cover a cell and some of its surroundings.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct SurveyBlock {
    /// Extinction per metre.
    pub least_density: Vec3,
    /// Extinction per metre.
    pub most_density: Vec3,
    /// The part of the extinction that does not scatter.
    pub least_absorption: Vec3,
    /// Radiance per metre.
    pub least_emission: Vec3,
    /// Radiance per metre.
    pub most_emission: Vec3,
    /// Of all channels and samples.
    pub mean_emission: f32,
}

/// A traced ray that may pass through a volume before it reaches what it hit.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct VolumeRay {
    /// The path's place in its queue.
    pub path: u32,
    /// As in [`Hit`](super::Hit), or none.
    pub triangle: u32,
    /// As in [`Hit`](super::Hit).
    pub weights: Vec2,
    /// As in [`Hit`](super::Hit).
    pub first_part: u32,
    /// Where the ray ends.
    pub t: f32,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: [u32; 2],
}

/// A point on a path's ray at which a medium scatters.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Scattering {
    /// The path's, with the medium's albedo.
    pub throughput: Vec3,
    /// The path's place in its queue.
    pub path: u32,
    /// Along the ray.
    pub t: f32,
    /// Of the medium.
    pub anisotropy: f32,
    /// The share of sampled light that counts here, and not at another point of the same ray.
    pub light_share: f32,
    /// 1 if the path bounces here, 0 if it only samples a light in passing.
    pub bounces: u32,
}

shader_constants! {
    Scattering {
        /// So many of a path's first segments sample a light in passing.
        PASSING_SEGMENTS: u32 = 2;
    }
}

/// A shadow ray that no surface stops, and that may pass through a volume.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct VolumeShadow {
    /// What it adds if the volumes let all light through.
    pub radiance: Vec3,
    /// Its place among the shadow rays.
    pub shadow_ray: u32,
}
