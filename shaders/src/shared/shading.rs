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
