//! What the wavefront's kernels hand to each other.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

use crate::{ShaderStruct, shader_constants};

/// The camera and the settings: all that stays the same while the film fills.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct View {
    /// The rows of the matrix, which has no scale.
    pub world_from_camera: [Vec4; 3],
    /// In pixels.
    pub size: UVec2,
    /// Half the width and height of the view: in metres, one metre from a perspective camera.
    pub half_extent: Vec2,
    /// Camera rays start at this depth.
    pub near: f32,
    /// Camera rays end at this depth.
    pub far: f32,
    /// 0 for a pinhole.
    pub aperture_radius: f32,
    /// The depth that is sharp.
    pub focus_distance: f32,
    /// 1 if rays are parallel.
    pub orthographic: u32,
    /// One of `FILTER_*`.
    pub pixel_filter: u32,
    /// Scrambles all samples.
    pub seed: u32,
    /// The most scattering events on a path.
    pub max_bounces: u32,
    /// Where the scene's tree starts in the BVH.
    pub root: u32,
    /// Where the ground lies; endlessly far below if there is none.
    pub ground_height: f32,
    /// The colour that coloured glass tints, where the backdrop is left out.
    pub backdrop: Vec3,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: [u32; 3],
}

shader_constants! {
    View {
        /// One pixel wide.
        FILTER_BOX: u32 = 0;
        /// A standard deviation of half a pixel.
        FILTER_GAUSSIAN: u32 = 1;
        /// Three pixels wide.
        FILTER_BLACKMAN_HARRIS: u32 = 2;
        /// No filter: every sample is at the pixel's centre.
        FILTER_CENTRE: u32 = 3;
    }
}

/// The paths in flight, and how far they have come. A path's *slot* is its place in the wave:
/// all samples of one pixel are neighbours.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Wave {
    /// The address of the layer of the film that a kernel adds to.
    pub sums: u64,
    /// The address of what rounding has added to those sums.
    pub excesses: u64,
    /// 1 if the film keeps its excesses.
    pub compensates: u32,
    /// The row of the image at which the film begins.
    pub first_row: u32,
    /// The first pixel, as a place in the film's roster.
    pub first_pixel: u32,
    /// The number of pixels.
    pub pixel_count: u32,
    /// The first sample of each pixel.
    pub first_sample: u32,
    /// The base-2 logarithm of the samples per pixel.
    pub log2_samples: u32,
    /// The number of rays that each path has traced before this one.
    pub segment: u32,
    /// How many entries of each queue are set aside for one strand.
    pub strand_length: u32,
}

/// The queues of one strand in one segment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Queue {
    /// The entries of each, by `QUEUE_*`.
    pub lengths: [u32; 8],
    /// Gives each strand a cache line.
    pub padding: [u32; 8],
}

shader_constants! {
    Queue {
        /// Threads in a workgroup.
        GROUP_SIZE: u32 = 64;
        /// The slots that a strand takes in a row: enough that a core's prefetcher stays within them.
        STRAND_TURN: u32 = 1024;
        /// Paths whose ray is to be traced.
        QUEUE_RAYS: u32 = 0;
        /// Rays that met a surface.
        QUEUE_HITS: u32 = 1;
        /// Rays that left the scene.
        QUEUE_ESCAPES: u32 = 2;
        /// Shadow rays.
        QUEUE_SHADOWS: u32 = 3;
        /// Shadow rays that met nothing but glass.
        QUEUE_GLASS_SHADOWS: u32 = 4;
        /// Traced rays that may pass through a volume.
        QUEUE_VOLUME_RAYS: u32 = 5;
        /// Points at which a medium scatters.
        QUEUE_SCATTERINGS: u32 = 6;
        /// Shadow rays that may pass through a volume.
        QUEUE_VOLUME_SHADOWS: u32 = 7;
        /// The number of queues that each segment has.
        QUEUES_PER_SEGMENT: u32 = 8;
        /// How many surfaces a path may pass, beyond those at which it bounces.
        FREE_SEGMENTS: u32 = 128;
    }
}

/// A path between two of its vertices.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Path {
    /// Where its ray starts.
    pub origin_world: Vec3,
    /// Its place in the wave.
    pub slot: u32,
    /// A unit vector.
    pub direction_world: Vec3,
    /// The placed part whose back the camera saw through, which lets light in; or none.
    pub shell: u32,
    /// What reaches the film of the radiance that the ray finds.
    pub throughput: Vec3,
    /// The density with which the direction was drawn; 0 if light sampling could not have found it.
    pub pdf_solid: f32,
    /// The count of bounces, and `PATH_*` bits.
    pub state: u32,
    /// The packed normal with which lights were sampled at the last bounce.
    pub receiver_normal: u32,
    /// How far the path has gone straight on since that bounce, before this ray.
    pub travelled: f32,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: u32,
    /// The placed parts of the solids that the ray is in, the innermost first.
    pub solids: UVec4,
}

shader_constants! {
    Path {
        /// The bits that count bounces.
        PATH_BOUNCES: u32 = 0xffff;
        /// The last bounce took light from all sides, so it has no `receiver_normal`.
        PATH_LIT_ALL_AROUND: u32 = 1 << 16;
        /// The last bounce has counted the punctual lights that shine straight through glass.
        PATH_LIT_THROUGH_GLASS: u32 = 1 << 17;
        /// Dispersion has narrowed the path to one wavelength.
        PATH_MONOCHROME: u32 = 1 << 18;
        /// More than smooth glass has turned the path, so it no longer looks at the backdrop.
        PATH_TURNED: u32 = 1 << 19;
        /// The path's guide has ended, which spares later hits a look at it.
        PATH_UNGUIDED: u32 = 1 << 20;
    }
}

/// Where a path's ray met a triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Hit {
    /// The path's place in its queue.
    pub path: u32,
    /// The BVH item times two, plus which triangle of that pair.
    pub triangle: u32,
    /// The weights of that triangle's second and third vertex.
    pub weights: Vec2,
    /// The first placed part of the instance that was hit.
    pub first_part: u32,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: [u32; 3],
}

/// A ray toward a light, with what it adds to its path if nothing is in the way.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct ShadowRay {
    /// Where it starts.
    pub origin_world: Vec3,
    /// How far it goes.
    pub t_max: f32,
    /// A unit vector.
    pub direction_world: Vec3,
    /// Its path's place in the wave, and `SHADOW_*` bits.
    pub slot_and_flags: u32,
    /// What it adds.
    pub radiance: Vec3,
    /// As in [`Path`].
    pub shell: u32,
    /// As in [`Path`].
    pub solids: UVec4,
}

shader_constants! {
    ShadowRay {
        /// The light is punctual, so it shines straight through glass.
        SHADOW_PUNCTUAL: u32 = 1 << 31;
        /// The light is the environment.
        SHADOW_TO_ENVIRONMENT: u32 = 1 << 30;
        /// The ray starts on the ground, and carries the backdrop.
        SHADOW_OF_GROUND: u32 = 1 << 29;
        /// The low bits, which hold the slot.
        SHADOW_SLOT_BITS: u32 = 23;
        /// The bits after them, which count the bounces before the ray if anything asks for that.
        SHADOW_DEPTH_BITS: u32 = 6;
    }
}

/// What one path has gathered.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct PathResult {
    /// Toward the camera.
    pub radiance: Vec3,
    /// What the camera ray met: one of `SAW_*`.
    pub saw: u32,
}

shader_constants! {
    PathResult {
        /// A surface that is lit.
        SAW_LIT: u32 = 0;
        /// An unlit surface.
        SAW_UNLIT: u32 = 1;
        /// Nothing.
        SAW_BACKDROP: u32 = 2;
    }
}
