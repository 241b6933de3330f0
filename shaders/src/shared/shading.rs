//! What the kernels need to run users' shaders.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::{ShaderStruct, shader_constants};

/// What every stage of a user's shader may know of the scene.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct ShadingContext {
    /// The rows of the camera's matrix, into the kernels' space.
    pub kernel_from_camera: [Vec4; 3],
    /// Where the kernels' origin lies in the scene.
    pub origin: Vec3,
    /// In seconds.
    pub time: f32,
    /// Where the camera's axis meets the picture, in pixels.
    pub raster_center: Vec2,
    /// Pixels per unit of x and y, one metre from a perspective camera.
    pub raster_scale: Vec2,
    /// 1 if the camera's rays are parallel.
    pub orthographic: u32,
    /// Keeps the size a multiple of 16 bytes.
    pub padding: [u32; 3],
}

shader_constants! {
    ShadingContext {
        /// The low bits of a shader use, which number its shader.
        SHADER_NUMBER_BITS: u32 = 10;
        /// Those bits.
        SHADER_NUMBER_MASK: u32 = (1 << SHADER_NUMBER_BITS) - 1;
    }
}

/// A vertex in object space, before or after `displace`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct MovedVertex {
    /// In metres.
    pub position: Vec3,
    /// A unit vector, or zero if there is none.
    pub normal: Vec3,
    /// The first set.
    pub uv: Vec2,
}

/// Which piece of state is drawn as colour, and the ranges that are spread from black to white.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct StateView {
    /// The lowest corner of the scene's bounds.
    pub lowest: Vec3,
    /// One of `SHOW_*`.
    pub shown: u32,
    /// The sides of those bounds.
    pub extent: Vec3,
    /// From the camera to their farthest corner.
    pub farthest: f32,
}

shader_constants! {
    StateView {
        /// `--show position`
        SHOW_POSITION: u32 = 0;
        /// `--show normal`
        SHOW_NORMAL: u32 = 1;
        /// `--show geometry-normal`
        SHOW_GEOMETRY_NORMAL: u32 = 2;
        /// `--show tangent`
        SHOW_TANGENT: u32 = 3;
        /// `--show bitangent`
        SHOW_BITANGENT: u32 = 4;
        /// `--show uv`
        SHOW_UV: u32 = 5;
        /// `--show facing`
        SHOW_FACING: u32 = 6;
        /// `--show albedo`
        SHOW_ALBEDO: u32 = 7;
        /// `--show roughness`
        SHOW_ROUGHNESS: u32 = 8;
        /// `--show metallic`
        SHOW_METALLIC: u32 = 9;
        /// `--show occlusion`
        SHOW_OCCLUSION: u32 = 10;
        /// `--show emission`
        SHOW_EMISSION: u32 = 11;
        /// `--show vertex-color`
        SHOW_VERTEX_COLOR: u32 = 12;
        /// `--show depth`
        SHOW_DEPTH: u32 = 13;
        /// `--show instance`
        SHOW_INSTANCE: u32 = 14;
        /// `--show material`
        SHOW_MATERIAL: u32 = 15;
        /// `--show triangle`
        SHOW_TRIANGLE: u32 = 16;
    }
}
