//! The names of the files that a render or a merge writes.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use alhazen::{Error, ImageFormat, Settings, Share};

use crate::Usage;

/// Stands for the scene's name.
pub const NAME: &str = "{name}";

#[derive(clap::Args, Clone)]
pub struct OutputFlags {
    /// A .png, .jpg or .exr to write; may be repeated. {name} is the scene's name and #### the
    /// frame (default: {name}.render.png)
    #[arg(short, long = "output", value_name = "OUT", value_parser = parse_image_path)]
    pub outputs: Vec<String>,
    /// Write the images into this folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    pub output_dir: Option<PathBuf>,
}

/// Refuses an unknown format while the flags are parsed.
fn parse_image_path(text: &str) -> Result<String, Error> {
    ImageFormat::of(Path::new(text)).map(|_| text.into())
}

impl OutputFlags {
    pub fn make_folder(&self) -> Result<(), Error> {
        let Some(folder) = &self.output_dir else { return Ok(()) };
        fs::create_dir_all(folder).map_err(|cause| Error::Write { file: folder.clone(), cause })
    }

    /// These flags, as arguments.
    pub fn words(&self) -> Vec<OsString> {
        let outputs = self.outputs.iter().map(|file| flag("--output", file));
        outputs.chain(self.output_dir.iter().map(|folder| flag("--output-dir", folder))).collect()
    }
}

/// One word, so that the value is never taken for another flag.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [name.as_ref(), value.as_ref()].join(OsStr::new("="))
}

/// The images of one scene.
pub struct Outputs {
    patterns: Vec<String>,
    folder: PathBuf,
    name: OsString,
}

impl Outputs {
    /// `frames` are the numbers of its pictures; a still has none.
    pub fn new(
        flags: &OutputFlags,
        name: &OsStr,
        frames: &[Option<u32>],
        shard: Option<Share>,
    ) -> Result<Self, Usage> {
        let mut patterns = flags.outputs.clone();
        if patterns.is_empty() {
            let number = if frames.iter().any(Option::is_some) { ".####" } else { "" };
            patterns.push(match shard {
                Some(it) => format!("{NAME}{number}.shard-{}-of-{}.exr", it.index(), it.count()),
                None => format!("{NAME}.render{number}.png"),
            });
        }
        if let Some(pattern) = patterns.iter().find(|it| frames.len() > 1 && !is_numbered(it)) {
            return Err(Usage(format!(
                "every frame would be written to {pattern}; put #### in its name for the frame number"
            )));
        }
        if let Some(pattern) = patterns.iter().find(|it| shard.is_some() && !is_exr(it)) {
            return Err(Usage(format!("a shard is an .exr; `alhazen merge` makes {pattern}")));
        }
        let folder = flags.output_dir.clone().unwrap_or_default();
        Ok(Self { patterns, folder, name: name.into() })
    }

    pub fn files(&self, frame: Option<u32>) -> Vec<PathBuf> {
        self.patterns.iter().map(|it| self.folder.join(fill_in(it, &self.name, frame))).collect()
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

fn is_exr(file: &str) -> bool {
    matches!(ImageFormat::of(file.as_ref()), Ok(ImageFormat::Exr))
}

pub fn is_numbered(pattern: &str) -> bool {
    numbered(pattern, 0).is_some()
}

/// The number goes in first, so that a `#` in the name stays one.
pub fn fill_in(pattern: &str, name: &OsStr, frame: Option<u32>) -> PathBuf {
    let pattern = frame.and_then(|frame| numbered(pattern, frame)).unwrap_or(pattern.into());
    pattern.split(NAME).map(OsStr::new).collect::<Vec<_>>().join(name).into()
}

/// Replaces the longest run of `#` in a file's name, or the last of several as long, with a number
/// of at least that many digits.
fn numbered(pattern: &str, frame: u32) -> Option<String> {
    let name = Path::new(pattern).file_name()?.to_str()?;
    let run = name.split(|letter| letter != '#').max_by_key(|run| run.len())?;
    let (start, digits) = (pattern.rfind(name)? + name.rfind(run)?, run.len());
    let (before, after) = (&pattern[..start], &pattern[start + digits..]);
    (digits > 0).then(|| format!("{before}{frame:0digits$}{after}"))
}
