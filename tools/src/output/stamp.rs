//! A note in a finished image of what it was made from, by which a later run knows to keep it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const PREFIX: &str = "made-from:";
/// Notes lie before the pixels, and after at most the other notes.
const HEADER_BYTES: u64 = 1 << 20;

/// Stands for one finished picture of one recipe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp(String);

/// What a file is to a [`Stamp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// There is no such file.
    Missing,
    /// It is this very picture.
    Same,
    /// It is a finished picture of something else.
    Stale,
    /// It is an unfinished picture, or no picture of a sequence or a batch.
    Unstamped,
}

impl Stamp {
    /// The stamp for a [digest](crate::Recipe::digest).
    pub fn new(digest: &str) -> Self {
        Self(format!("{PREFIX}{digest}"))
    }

    /// Whether a file is there that has no stamp at all.
    pub fn is_lacking_in(file: &Path) -> bool {
        Self::new("").look_in(file) == Found::Unstamped
    }

    /// Looks into a file. All formats hold their notes as plain text, so none has to be decoded.
    pub fn look_in(&self, file: &Path) -> Found {
        let mut header = Vec::new();
        let mut read = |file| File::open(file)?.take(HEADER_BYTES).read_to_end(&mut header);
        // Opening a pipe would wait for a writer.
        if !file.is_file() || read(file).is_err() {
            return Found::Missing;
        }
        match String::from_utf8_lossy(&header) {
            header if header.contains(&self.0) => Found::Same,
            header if header.contains(PREFIX) => Found::Stale,
            _ => Found::Unstamped,
        }
    }

    pub(crate) fn note(&self) -> (String, String) {
        ("alhazen/stamp".into(), self.0.clone())
    }
}
