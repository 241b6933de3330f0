//! Why a scene cannot be rendered.

use std::ops::Range;

use alhazen_gpu::GpuError;
use alhazen_shaders::ShaderError;
use alhazen_shaders::user::ParamError;

/// Why a scene cannot be rendered.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// The device failed, or a kernel did not compile.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// A user's shader is wrong. The message has its file, line and text.
    #[error(transparent)]
    Shader(#[from] ShaderError),
    /// A value does not fit a shader's parameters.
    #[error(transparent)]
    Param(#[from] ParamError),
    /// Nothing says where the picture is taken from.
    #[error("the scene has no camera: `ActiveCamera` must name an entity with a `Camera`")]
    NoCamera,
    /// Guides are asked of a film that was traced without them.
    #[error("the film has no guides: ask for them in its `FilmPlan` before tracing")]
    NoGuides,
    /// The image has no pixels, or too many.
    #[error("cannot render {width}x{height} pixels: a side has from 1 to 65535")]
    ImageSize {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
    },
    /// The film's rows are not in the image, or too many.
    #[error(
        "a film cannot hold rows {rows:?} of {width}x{height} pixels: plan it for one of the \
         image's `regions`"
    )]
    Region {
        /// Those that were asked for.
        rows: Range<u32>,
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
    },
    /// A negative is not whole, or is not the one that is needed.
    #[error("the stored film does not fit: {0}")]
    Negative(String),
    /// The [`Pace`](crate::Pace)'s interrupt was set.
    #[error("the work was interrupted")]
    Interrupted,
    /// A component contradicts itself, or names an entity that lacks what it should have.
    #[error("{thing}: {problem}")]
    InvalidScene {
        /// The entity's name, or its number.
        thing: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The scene outgrows the device's memory.
    #[error(
        "the scene needs at least {} MiB ({} MiB of textures and {} MiB of geometry), and {device} \
         has {} MiB; shrink its textures or meshes, or choose another device with --device",
        (.textures + .geometry) >> 20, .textures >> 20, .geometry >> 20, .memory >> 20
    )]
    TooLarge {
        /// In bytes.
        textures: u64,
        /// In bytes.
        geometry: u64,
        /// The device's name.
        device: String,
        /// In bytes.
        memory: u64,
    },
    /// The geometry outgrows what the device can address.
    #[error(
        "the scene's {table} would take {} MiB, and this device can address {} MiB; \
         instance repeated meshes, or simplify them",
        .wanted >> 20, .limit >> 20
    )]
    TooMuchGeometry {
        /// What is too large.
        table: &'static str,
        /// In bytes.
        wanted: u64,
        /// In bytes.
        limit: u64,
    },
}

impl RenderError {
    pub(crate) fn invalid(thing: impl ToString, problem: impl ToString) -> Self {
        Self::InvalidScene { thing: thing.to_string(), problem: problem.to_string() }
    }
}
