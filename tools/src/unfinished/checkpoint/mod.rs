//! Checkpoints: all that a render needs to go on as if it had never stopped.

mod format;

use std::path::{Path, PathBuf};
use std::{fs, io};

use alhazen_render::Negative;
use serde::{Deserialize, Serialize};

use crate::darkroom::exposure::Stops;
use crate::output::writing::stream_atomically;
use crate::unfinished::recipe::Source;
use crate::{Error, Mismatch, Recipe};

/// The samples of an earlier run, for [`Picture::resume`](crate::Picture::resume).
pub struct Checkpoint {
    /// For messages.
    pub(crate) file: PathBuf,
    pub(crate) state: State,
    pub(crate) negative: Negative,
}

/// What a checkpoint holds beside the sums.
#[derive(Deserialize, Serialize)]
pub(crate) struct State {
    pub source: Source,
    /// Spent on sampling so far.
    pub seconds: f64,
    /// What noise is judged under, once that is fixed.
    pub noise_look: Option<Stops>,
}

/// Why a checkpoint cannot be resumed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field means")]
pub enum CheckpointFault {
    #[error("it is not a checkpoint, or its start is damaged")]
    NotACheckpoint,
    #[error(
        "its format is version {0}, and this alhazen reads version {known}; use a newer alhazen",
        known = format::VERSION
    )]
    Version(u32),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error("it already holds {held} samples, more than the {wanted} that --spp asks for")]
    TooManySamples { held: u32, wanted: u32 },
    #[error(
        "it was made with other settings: without --denoise, so it lacks the denoiser's guides"
    )]
    NoGuides,
}

impl Checkpoint {
    /// `None` if there is no such file yet.
    pub fn open(file: &Path) -> Result<Option<Self>, Error> {
        let refuse = |fault| Error::Checkpoint { file: file.into(), fault };
        // Opening a pipe would wait for a writer.
        if file.exists() && !file.is_file() {
            return Err(refuse(CheckpointFault::NotACheckpoint));
        }
        match fs::read(file) {
            Ok(bytes) => {
                Ok(Some(Self { file: file.into(), ..Self::parse(&bytes).map_err(refuse)? }))
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::Read { file: file.into(), cause }),
        }
    }

    /// Reads the contents of a checkpoint file. The last 32 bytes are the BLAKE3 hash of the rest.
    pub fn parse(bytes: &[u8]) -> Result<Self, CheckpointFault> {
        let (state, negative) = format::read(bytes)?;
        Ok(Self { file: PathBuf::new(), state, negative })
    }

    /// The frame of a sequence that it holds.
    pub fn frame(&self) -> Option<u32> {
        self.state.source.frame
    }

    /// Finds out early, with no device, whether it is of another scene or other settings.
    pub fn check(&self, recipe: &Recipe) -> Result<(), Error> {
        let refuse = |it: Mismatch| Error::Checkpoint { file: self.file.clone(), fault: it.into() };
        recipe.check(&self.state.source.recipe).map_err(refuse)
    }
}

pub(crate) fn save(file: &Path, state: State, negative: &Negative) -> Result<(), Error> {
    stream_atomically(file, |writer| format::write(writer, state, negative))
}
