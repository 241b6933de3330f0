//! An open glTF file: its JSON, its buffers and views as they are asked for, and its warnings.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::fault::{Result, Within, find, label, malformed};
use super::files::{Files, is_data};
use super::limits::Budget;
use super::schema::Document;
use super::{container, meshopt};

/// A file with one flaw in each of a thousand meshes must not bury the terminal.
const MOST_WARNINGS_SHOWN: usize = 20;

type LazyBytes = OnceLock<Result<Vec<u8>>>;

/// Shared by the threads that decode meshes and images.
pub struct Asset {
    pub json: Document,
    pub name: String,
    pub files: Files,
    pub budget: Budget,
    /// A GLB file, and where its binary chunk is.
    binary: Option<(Vec<u8>, Range<usize>)>,
    /// Buffers with the same URI share their bytes.
    buffers: Vec<Arc<LazyBytes>>,
    decompressed_views: Vec<LazyBytes>,
    warnings: Mutex<BTreeSet<String>>,
}

impl Asset {
    pub fn open(path: &Path, asset_root: Option<&Path>) -> Result<Self> {
        let files = Files::new(path, asset_root)?;
        let bytes = files.read_model()?;
        let budget = Budget::default();
        budget.note_read(bytes.len());
        let (json, binary) = container::parse(&bytes)?;
        let mut by_uri = HashMap::<_, Arc<LazyBytes>>::new();
        let buffers =
            json.buffers.iter().map(|buffer| by_uri.entry(&buffer.uri).or_default().clone());
        Ok(Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            files,
            budget,
            binary: binary.map(|chunk| (bytes, chunk)),
            buffers: buffers.collect(),
            decompressed_views: json.buffer_views.iter().map(|_| OnceLock::new()).collect(),
            warnings: Mutex::default(),
            json,
        })
    }

    /// The bytes of a buffer view, decompressed if need be.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = find("buffer view", &self.json.buffer_views, index)?;
        let bytes = match &view.extensions.meshopt {
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => force(&self.decompressed_views[index], || {
                let bytes = self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
                meshopt::decompress(packed, bytes, &self.budget)
            }),
        };
        bytes.within(|| format!("buffer view {index}"))
    }

    /// Ranges are checked against the bytes that are there, whatever length the buffer states.
    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let uri = find("buffer", &self.json.buffers, buffer)?.uri.as_deref();
        let bytes = match (uri, &self.binary) {
            (Some(uri), _) => force(&self.buffers[buffer], || {
                self.files.read_uri(uri).inspect(|bytes| self.budget.note_read(bytes.len()))
            }),
            (None, Some((file, chunk))) if buffer == 0 => Ok(&file[chunk.clone()]),
            (None, _) => Err(malformed("it has no URI, and no GLB binary chunk stands in")),
        };
        let bytes = bytes.within(|| format!("buffer {buffer}"))?;
        bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let name = uri.filter(|uri| !is_data(uri));
            let (buffer, size) = (label("buffer", buffer, name), bytes.len());
            malformed(format!(
                "{length} bytes at offset {offset} are out of range: {buffer} has {size}; is it truncated?"
            ))
        })
    }

    /// The model's own file, then every other that it names, whether or not that was read.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let buffers = self.json.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
        let images = self.json.images.iter().filter_map(|image| image.uri.as_deref());
        self.files.list(buffers.chain(images))
    }

    /// Notes a repair or an omission, once however often it is met.
    pub fn warn(&self, message: impl Display) {
        self.warnings.lock().expect("no panic holds the lock").insert(message.to_string());
    }

    pub fn warnings(&self) -> Vec<String> {
        let all = self.warnings.lock().expect("no panic holds the lock");
        let hidden = all.len().saturating_sub(MOST_WARNINGS_SHOWN);
        let rest = (hidden > 0).then(|| format!("and {hidden} more warnings"));
        all.iter().take(MOST_WARNINGS_SHOWN).cloned().chain(rest).collect()
    }
}

/// `load` must not use rayon: a thread that stole work while in here could wait for itself.
fn force(cell: &LazyBytes, load: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    cell.get_or_init(load).as_deref().map_err(Clone::clone)
}
