//! What the display kernels read and write.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::{ShaderStruct, shader_constants};

/// One dispatch of a display kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct DisplayPass {
    /// The address of the film's pixels.
    pub film: u64,
    /// The film's width and height.
    pub size: UVec2,
    /// From one pixel to the next.
    pub pixel_bytes: u32,
    /// How many samples each pixel's sums hold.
    pub samples: f32,
    /// The first pixel of the band that is developed.
    pub first: u32,
    /// How many threads have work.
    pub count: u32,
    /// One of the `TONE_MAP_` constants.
    pub tone_map: u32,
    /// Multiplies light that was scattered or emitted in the scene.
    pub lit_gain: f32,
    /// Multiplies unlit colours.
    pub unlit_gain: f32,
    /// Multiplies the environment where it is seen directly.
    pub backdrop_gain: f32,
}

shader_constants! {
    DisplayPass {
        /// Khronos PBR Neutral.
        TONE_MAP_NEUTRAL: u32 = 0;
        /// AgX.
        TONE_MAP_AGX: u32 = 1;
        /// ACES.
        TONE_MAP_ACES: u32 = 2;
        /// Reinhard.
        TONE_MAP_REINHARD: u32 = 3;
        /// No curve.
        TONE_MAP_LINEAR: u32 = 4;
        /// No curve, and no sRGB encoding.
        TONE_MAP_RAW: u32 = 5;
    }
}

/// One dispatch of a kernel that lies between the film and the tone map.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct FinishPass {
    /// What is read, how it is exposed, and which threads of the sweep are dispatched.
    pub film: DisplayPass,
    /// The address of the finished picture, which has the form of a film of one sample.
    pub picture: u64,
    /// The address of the four numbers a pixel that this sweep hands to the next.
    pub layer: u64,
    /// The address of the denoiser's features.
    pub features: u64,
    /// The pixels of the whole sweep.
    pub pixels: u32,
    /// An odd number of runs that hold them.
    pub runs: u32,
    /// The distance between a filter's taps, in pixels of the picture.
    pub stride: u32,
    /// The imager that runs.
    pub shader_use: u32,
    /// 1 if the film is empty, and nothing that is made of it counts.
    pub is_rehearsal: u32,
    /// Keeps the size a multiple of 8 bytes.
    pub padding: u32,
}

shader_constants! {
    FinishPass {
        /// So many neighbouring pixels are swept together.
        SWEEP_RUN: u32 = 1024;
    }
}

/// What a survey of the film finds at one pixel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct PixelReading {
    /// The largest channel of its lit radiance, before exposure. Negative for the backdrop.
    pub brightness: f32,
    /// The standard error of its displayed value, on a scale of 0 to 1.
    pub noise: f32,
}
