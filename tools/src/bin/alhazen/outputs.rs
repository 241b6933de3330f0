//! The names of the files that a render writes.

use std::path::{Path, PathBuf};

use alhazen::{FrameRange, ImageFormat, Settings};

use crate::Usage;

/// The images of a still, or the patterns for those of a sequence.
pub struct Outputs {
    patterns: Vec<PathBuf>,
    frames: Option<FrameRange>,
}

/// Refuses an unknown format while the flags are parsed.
pub fn parse_image_path(text: &str) -> Result<PathBuf, alhazen::Error> {
    ImageFormat::of(Path::new(text)).map(|_| text.into())
}

impl Outputs {
    /// With no `patterns`, the scene lends its name to a PNG in the current folder.
    pub fn new(
        mut patterns: Vec<PathBuf>,
        scene: &Path,
        frames: Option<FrameRange>,
    ) -> Result<Self, Usage> {
        if patterns.is_empty() {
            let mut name = scene.file_stem().unwrap_or_default().to_owned();
            name.push(if frames.is_some() { ".render.####.png" } else { ".render.png" });
            patterns.push(name.into());
        }
        let is_sequence = frames.as_ref().is_some_and(|frames| frames.0.start() != frames.0.end());
        match patterns.iter().find(|pattern| is_sequence && numbered(pattern, 0).is_none()) {
            Some(pattern) => Err(Usage(format!(
                "every frame would be written to {}; put #### in its name for the frame number",
                pattern.display()
            ))),
            None => Ok(Self { patterns, frames }),
        }
    }

    /// The frame number of each picture; a still has none.
    pub fn frames(&self) -> Vec<Option<u32>> {
        self.frames.clone().map_or(vec![None], |frames| frames.0.map(Some).collect())
    }

    pub fn files(&self, frame: Option<u32>) -> Vec<PathBuf> {
        let file =
            |pattern: &PathBuf| frame.and_then(|n| numbered(pattern, n)).unwrap_or(pattern.clone());
        self.patterns.iter().map(file).collect()
    }

    /// Whether exposure matters to any of them.
    pub fn are_displayed(&self) -> bool {
        !self.patterns.iter().all(|file| is_exr(file))
    }

    /// Whether any of them is an EXR.
    pub fn hold_radiance(&self) -> bool {
        self.patterns.iter().any(|file| is_exr(file))
    }

    /// Spares the render the work that none of these files would show.
    pub fn leave_out_unseen(&self, settings: &mut Settings) {
        if !self.are_displayed() {
            settings.denoise.get_or_insert(false);
        }
        if !self.hold_radiance() && settings.aov.take().is_some() {
            tracing::warn!("only an EXR holds the passes of --aov; add -o NAME.exr to get them");
        }
    }
}

fn is_exr(file: &Path) -> bool {
    matches!(ImageFormat::of(file), Ok(ImageFormat::Exr))
}

/// Replaces the longest run of `#` in a file's name, or the last of several as long, with a number
/// of at least that many digits.
fn numbered(pattern: &Path, frame: u32) -> Option<PathBuf> {
    let (path, name) = (pattern.to_string_lossy(), pattern.file_name()?.to_string_lossy());
    let run = name.split(|letter| letter != '#').max_by_key(|run| run.len())?;
    let (start, digits) = (path.rfind(&*name)? + name.rfind(run)?, run.len());
    let (before, after) = (&path[..start], &path[start + digits..]);
    (digits > 0).then(|| format!("{before}{frame:0digits$}{after}").into())
}
