#![doc = include_str!("library.md")]

pub mod bench;
mod camera;
mod checkpoint;
mod darkroom;
mod error;
mod exposure;
mod framing;
mod image_file;
mod lighting;
mod loading;
mod oidn;
mod output;
mod passes;
mod picture;
mod pilot;
mod recipe;
mod sampling;
pub mod saving;
mod shader_values;
mod shard;
mod share;
mod staging;
mod stamp;
mod stopwatch;
mod summary;
mod turntable;
#[cfg(feature = "window")]
pub mod view;

use std::path::Path;

pub use alhazen_gpu::{Device, DeviceInfo, DeviceOptions, GpuError, list_devices};
pub use alhazen_render::{RenderError, Renderer, instances_by_id, materials_by_id};
/// The components and resources that a [`Scene`]'s world is made of.
pub use alhazen_scene as world;
pub use alhazen_scene::{
    Aov, Assignment, EnvironmentSource, Exposure, FrameRange, Integrator, InvalidSetting,
    NameOrIndex, PixelFilter, Settings, Show, Size, ToneMap, Traversal,
};
pub use alhazen_scenes::BUILTIN_SCENES;
pub use checkpoint::{Checkpoint, CheckpointFault};
pub use darkroom::Denoiser;
pub use error::Error;
pub use image_file::ImageFormat;
pub use loading::Scene;
pub use oidn::prepare_denoiser;
pub use output::{OutputCheck, write_atomically};
pub use picture::Picture;
pub use recipe::{Mismatch, Recipe};
pub use sampling::{Progress, Sampled, Stop};
pub use shard::{Merged, ShardFault, Shards, check_settings as check_shard_settings};
pub use share::Share;
pub use stamp::{Found, Stamp};
pub use stopwatch::{Spent, Stopwatch};
pub use summary::Summary;
pub use turntable::frames_of;
pub use {bevy_ecs, glam};

/// Renders a glTF file, a `.toml` scene file or a built-in scene on the fastest device.
pub fn render(scene: impl AsRef<Path>, settings: Settings) -> Result<Picture, Error> {
    let scene = Scene::load(scene, settings)?;
    prepare_denoiser();
    let mut picture = Picture::new(&Device::open(&DeviceOptions::default())?, scene)?;
    picture.sample(|_| {})?;
    Ok(picture)
}
