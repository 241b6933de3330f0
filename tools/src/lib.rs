#![doc = include_str!("library.md")]

pub mod bench;
mod darkroom;
mod error;
mod output;
mod picture;
mod sampling;
mod scene;
mod staging;
mod stopwatch;
mod unfinished;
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
pub use darkroom::Denoiser;
pub use darkroom::oidn::prepare_denoiser;
pub use error::Error;
pub use output::image_file::ImageFormat;
pub use output::stamp::{Found, Stamp};
pub use output::writing::{OutputCheck, write_atomically};
pub use picture::Picture;
pub use sampling::{Progress, Sampled, Stop};
pub use scene::summary::Summary;
pub use scene::{Scene, saving};
pub use staging::turntable::frames_of;
pub use stopwatch::{Spent, Stopwatch};
pub use unfinished::checkpoint::{Checkpoint, CheckpointFault};
pub use unfinished::recipe::{Mismatch, Recipe};
pub use unfinished::shard::{Merged, ShardFault, Shards, check_settings as check_shard_settings};
pub use unfinished::share::Share;
pub use {bevy_ecs, glam};

/// Renders a glTF file, a `.toml` scene file or a built-in scene on the fastest device.
pub fn render(scene: impl AsRef<Path>, settings: Settings) -> Result<Picture, Error> {
    let scene = Scene::load(scene, settings)?;
    prepare_denoiser();
    let mut picture = Picture::new(&Device::open(&DeviceOptions::default())?, scene)?;
    picture.sample(|_| {})?;
    Ok(picture)
}
