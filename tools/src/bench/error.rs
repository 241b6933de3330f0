//! What can go wrong in a benchmark.

use std::path::PathBuf;

use alhazen_gpu::GpuError;
use alhazen_render::RenderError;

use super::Results;
use super::signature::LEAST_SIDE;
use crate::{Error, Size};

/// Why there are no results. A wrong picture or a regression is a result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field means")]
pub enum BenchError {
    #[error("{} is not what `alhazen bench --json` writes: {cause}", file.display())]
    NotResults { file: PathBuf, cause: serde_json::Error },
    #[error("{} has format {found}, and this alhazen reads format {}", file.display(), Results::FORMAT)]
    Format { file: PathBuf, found: u32 },
    #[error("the baseline has none of these scenes with these flags; it has {0}")]
    NothingInCommon(String),
    #[error(
        "a picture of {0} cannot be checked: it must be from {LEAST_SIDE}x{LEAST_SIDE} to as many \
         pixels as 3840x2160, and at most three times as tall as wide"
    )]
    Size(Size),
    #[error("{0} has no timestamps, so its kernels cannot be timed")]
    NoTimestamps(String),
    #[error("the picture of {scene} is no reference: {fault}")]
    BadReference { scene: &'static str, fault: String },
    #[error(transparent)]
    Scene(#[from] Error),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Render(#[from] RenderError),
}

impl BenchError {
    pub(super) fn nothing_in_common(baseline: &Results) -> Self {
        let names: Vec<_> =
            baseline.scenes.iter().map(|scene| format!("{:?}", scene.name)).collect();
        Self::NothingInCommon(if names.is_empty() { "no scene".into() } else { names.join(", ") })
    }
}
