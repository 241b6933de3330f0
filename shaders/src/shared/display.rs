//! What the display kernels read and write.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use crate::{ShaderStruct, shader_constants};

/// One dispatch of a display kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct DisplayPass {
    /// The address of the film's pixels.
    pub film: u64,
    /// The address of each pixel's count of samples.
    pub counts: u64,
    /// The film's width and height.
    pub size: UVec2,
    /// From one pixel to the next.
    pub pixel_bytes: u32,
    /// 0 if the pixels are means, and have no counts.
    pub has_counts: u32,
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
    /// One of the `BACKDROP_` constants.
    pub backdrop_kind: u32,
    /// The light of a plain backdrop on the display.
    pub backdrop_color: Vec3,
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
        /// The film's radiance holds the environment behind the scene.
        BACKDROP_ENVIRONMENT: u32 = 0;
        /// It holds nothing there, and the picture keeps its alpha.
        BACKDROP_TRANSPARENT: u32 = 1;
        /// It holds nothing there, and the picture is laid over a colour.
        BACKDROP_PLAIN: u32 = 2;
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
    /// Where the picture's pyramid starts in its buffer.
    pub first_texel: u32,
}

shader_constants! {
    FinishPass {
        /// So many neighbouring pixels are swept together.
        SWEEP_RUN: u32 = 1024;
    }
}

/// Where the picture that an imager runs on lies in the whole image. A large image is done band by
/// band, and what is far from the band is seen in a shrunk *overview*.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct ImagerBand {
    /// The whole image's width and height.
    pub image_size: UVec2,
    /// The overview's. Its pyramid starts the buffer.
    pub overview_size: UVec2,
    /// The band's first row.
    pub first_row: u32,
    /// How many pixels make the side of one of the overview; 1 if there is no overview.
    pub shrink: u32,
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
