//! What can go wrong between a path and a picture.

use std::io;
use std::path::PathBuf;

use alhazen_gpu::GpuError;
use alhazen_import::{EnvironmentError, ImportError, SceneFileError};
use alhazen_render::RenderError;
use alhazen_scene::{Assignment, InvalidSetting};

use crate::{CheckpointFault, ShardFault};

/// Bad input or a failure of the device. Its message is complete, and says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field means")]
pub enum Error {
    #[error("{} is neither a file nor a built-in scene ({builtins})", path.display())]
    NoSuchScene { path: PathBuf, builtins: String },
    #[error("there is no {kind} {wanted:?}; the scene has {choices}")]
    NoSuchItem { kind: &'static str, wanted: String, choices: String },
    #[error("a {setting} is chosen for each glTF file: set `{setting}` in a [[model]] of {scene}")]
    OnlyForGltf { setting: &'static str, scene: String },
    #[error("--set {assignment}: {problem}")]
    Assignment { assignment: Assignment, problem: String },
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("{} is a file that the scene reads; choose another name for the output", .0.display())]
    OutputIsInput(PathBuf),
    #[error("{} would be written twice; give each output a name of its own", .0.display())]
    OutputTwice(PathBuf),
    #[error("{} must end in .png, .jpg or .exr, which picks the format", .0.display())]
    UnknownFormat(PathBuf),
    #[error(
        "cannot resume from {}: {fault}. The file is left as it is; to start afresh, remove it or \
         name another",
        file.display()
    )]
    Checkpoint { file: PathBuf, fault: CheckpointFault },
    #[error("cannot merge {}: {fault}", file.display())]
    Shard { file: PathBuf, fault: ShardFault },
    #[error("shards of {picture} are missing: {shards}")]
    MissingShards { picture: String, shards: String },
    #[error("these shards were lit --for-display; render them without that to get {0}")]
    OnlyForDisplay(&'static str),
    #[error("a sequence is metered as a whole: give --exposure auto when its shards are rendered")]
    MeteredFrames,
    #[error("Open Image Denoise failed: {0}; with ALHAZEN_OIDN=none the built-in denoiser runs")]
    Denoiser(String),
    #[error(transparent)]
    Setting(#[from] InvalidSetting),
    #[error(transparent)]
    Gltf(#[from] ImportError),
    #[error(transparent)]
    SceneFile(#[from] SceneFileError),
    #[error(transparent)]
    Environment(#[from] EnvironmentError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Render(#[from] RenderError),
}
