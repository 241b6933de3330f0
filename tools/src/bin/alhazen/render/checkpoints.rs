//! Where and when the pictures of one scene save their progress.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use alhazen::{Checkpoint, Error, Picture, Recipe};

use super::Render;
use crate::outputs::{NAME, fill_in, is_numbered};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(60);
/// By default the render runs at least so many times as long as the last save took.
const RENDERING_PER_SAVING: u32 = 20;

/// Without `--checkpoint`, it does nothing.
pub struct Checkpoints<'a> {
    pattern: Option<String>,
    name: &'a OsStr,
    interval: Option<Duration>,
    last_saved: Instant,
    last_save_took: Duration,
    /// Read before the device was set up.
    first: Option<Checkpoint>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(flags: &Render, name: &'a OsStr) -> Self {
        let own = |pattern: &String| match flags.is_batch() && !pattern.contains(NAME) {
            true => format!("{pattern}.{NAME}"),
            false => pattern.clone(),
        };
        let as_duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        Self {
            pattern: flags.checkpoint.as_ref().map(own),
            name,
            interval: flags.checkpoint_every.map(as_duration),
            last_saved: Instant::now(),
            last_save_took: Duration::ZERO,
            first: None,
        }
    }

    pub fn file(&self, frame: Option<u32>) -> Option<PathBuf> {
        Some(fill_in(self.pattern.as_ref()?, self.name, frame))
    }

    pub fn files(&self, frames: &[Option<u32>]) -> Vec<PathBuf> {
        let mut files: Vec<_> = frames.iter().filter_map(|&frame| self.file(frame)).collect();
        files.dedup();
        files
    }

    /// Whether each frame has a file of its own, and does not take over that of the last.
    pub fn are_numbered(&self) -> bool {
        self.pattern.as_deref().is_some_and(is_numbered)
    }

    /// Refuses a bad checkpoint early. Returns `frames` with the one that it holds in front, since
    /// any other would overwrite it.
    pub fn open_first(
        &mut self,
        recipe: Option<&Recipe>,
        mut frames: Vec<Option<u32>>,
    ) -> Result<Vec<Option<u32>>, Error> {
        let file = frames.first().and_then(|&frame| self.file(frame));
        let Some((file, recipe)) = file.zip(recipe) else { return Ok(frames) };
        self.first = Checkpoint::open(&file)?;
        if let Some(checkpoint) = &self.first {
            checkpoint.check(recipe)?;
            let place = frames.iter().position(|&frame| frame == checkpoint.frame());
            frames[..=place.unwrap_or(0)].rotate_right(1);
        }
        Ok(frames)
    }

    /// For a frame that needs no more samples.
    pub fn pass_over(&mut self, frame: Option<u32>) {
        self.first.take_if(|checkpoint| checkpoint.frame() == frame);
    }

    /// Starts a picture's clock, and gives it the samples that an earlier run has left.
    pub fn resume(
        &mut self,
        picture: &mut Picture,
        recipe: Option<&Recipe>,
        frame: Option<u32>,
    ) -> Result<(), Error> {
        let Some((file, recipe)) = self.file(frame).zip(recipe) else { return Ok(()) };
        let checkpoint = match self.first.take() {
            None if self.are_numbered() => Checkpoint::open(&file)?,
            first => first,
        };
        if let Some(checkpoint) = checkpoint {
            let samples = picture.resume(checkpoint, recipe, frame)?;
            tracing::info!("Resuming from {} at {samples} spp", file.display());
        }
        self.last_saved = Instant::now();
        Ok(())
    }

    pub fn is_due(&self) -> bool {
        let default = DEFAULT_INTERVAL.max(self.last_save_took * RENDERING_PER_SAVING);
        self.pattern.is_some() && self.last_saved.elapsed() >= self.interval.unwrap_or(default)
    }

    /// Returns whether it saved. A disk that is full is no reason to give up the samples in memory.
    pub fn save(
        &mut self,
        picture: &mut Picture,
        recipe: Option<&Recipe>,
        frame: Option<u32>,
    ) -> Result<bool, Error> {
        let Some((file, recipe)) = self.file(frame).zip(recipe) else { return Ok(false) };
        let start = Instant::now();
        let saved = picture.save_checkpoint(&file, recipe, frame);
        (self.last_saved, self.last_save_took) = (Instant::now(), start.elapsed());
        match saved {
            Err(error @ Error::Write { .. }) => {
                tracing::warn!("{error}; the last good checkpoint is kept");
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }
}
