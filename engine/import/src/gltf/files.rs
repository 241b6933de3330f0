//! The one place where a URI becomes bytes: a data URI, or a regular file under the asset root.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::fault::{GltfFault, Result, malformed};
use super::limits;

const FORGIVING_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The files of one model. All paths are canonical.
pub struct Files {
    model: PathBuf,
    folder: PathBuf,
    root: PathBuf,
}

impl Files {
    pub fn new(model: &Path, asset_root: Option<&Path>) -> Result<Self> {
        let canonical = |path: &Path| path.canonicalize().map_err(|error| unreadable(path, &error));
        let folder = model.parent().filter(|folder| !folder.as_os_str().is_empty());
        let model = canonical(model)?;
        let folder = canonical(folder.unwrap_or(Path::new(".")))?;
        let root = canonical(asset_root.unwrap_or(&folder))?;
        Ok(Self { model, folder, root })
    }

    pub fn read_model(&self) -> Result<Vec<u8>> {
        read_regular(&self.model)
    }

    pub fn read_uri(&self, uri: &str) -> Result<Vec<u8>> {
        if is_data(uri) {
            return decode_data(uri);
        }
        let path = self.resolve(uri)?;
        if !path.starts_with(&self.root) {
            return Err(GltfFault::OutsideRoot { uri: uri.into(), root: self.root.clone() });
        }
        read_regular(&path)
    }

    /// The model's own file, then those that `uris` lead to. None is opened.
    pub fn list<'a>(&self, uris: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
        let locate = |uri| match self.resolve(uri) {
            Err(GltfFault::WrongCase { found, .. }) => self.resolve(&found).ok(),
            other => other.ok(),
        };
        let uris: BTreeSet<&str> = uris.filter(|uri| !is_data(uri)).collect();
        let others: BTreeSet<PathBuf> = uris.into_iter().filter_map(locate).collect();
        [self.model.clone()].into_iter().chain(others).collect()
    }

    /// Whether one of [`Self::list`] is a file that the model would be let to read.
    pub fn may_read(&self, file: &Path) -> bool {
        (file == self.model || file.starts_with(&self.root)) && file.is_file()
    }

    /// Exporters escape names or do not, and some write Windows' separators.
    fn resolve(&self, uri: &str) -> Result<PathBuf> {
        let unescape = |uri| percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let unescaped = unescape(uri);
        if is_url(&unescaped) {
            return Err(GltfFault::Url(uri.into()));
        }
        let path = self.folder.join(&unescaped);
        let error = match path.canonicalize() {
            Ok(path) => return Ok(path),
            Err(error) => error,
        };
        let without_query = unescape(uri.split(['?', '#']).next().unwrap_or(uri));
        let mut spellings = [uri.replace('\\', "/"), without_query].into_iter();
        let existing = |name: String| self.folder.join(name).canonicalize().ok();
        spellings.find_map(|name| existing(name).filter(|path| path.is_file())).ok_or_else(|| {
            match self.find_ignoring_case(&unescaped) {
                Some(found) => GltfFault::WrongCase { uri: uri.into(), found },
                None => unreadable(&path, &error),
            }
        })
    }

    /// The spelling on disk of a path that a case-blind file system would have found.
    fn find_ignoring_case(&self, relative: &str) -> Option<String> {
        let mut found = PathBuf::new();
        for component in Path::new(relative).components() {
            let Component::Normal(name) = component else {
                found.push(component);
                continue;
            };
            let folder = self.folder.join(&found).canonicalize().ok()?;
            let wanted = name.to_str()?.to_lowercase();
            let entries = folder.starts_with(&self.root).then(|| folder.read_dir())?.ok()?;
            let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
            found.push(names.filter(|name| name.to_lowercase() == wanted).min()?);
        }
        found.to_str().filter(|&found| found != relative).map(str::to_owned)
    }
}

pub fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// RFC 3986's scheme or authority. A scheme of one letter is a Windows drive.
fn is_url(uri: &str) -> bool {
    let is_scheme = |text: &str| {
        text.len() > 1 && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    uri.starts_with("//") || uri.split_once(":/").is_some_and(|(scheme, _)| is_scheme(scheme))
}

fn decode_data(uri: &str) -> Result<Vec<u8>> {
    let (header, payload) = uri.split_once(',').ok_or(malformed("its data URI has no comma"))?;
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Ok(percent_decode_str(payload).collect());
    }
    let unescaped = || -> Vec<u8> {
        percent_decode_str(payload).filter(|byte| !byte.is_ascii_whitespace()).collect()
    };
    (FORGIVING_BASE64.decode(payload).or_else(|_| FORGIVING_BASE64.decode(unescaped())))
        .map_err(|error| malformed(format!("its data URI is not base64: {error}")))
}

/// The kind is checked before opening, because opening a pipe waits for a writer.
fn read_regular(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    if !metadata.is_file() {
        return Err(GltfFault::NotRegular(path.into()));
    }
    limits::check("bytes in one file", metadata.len(), limits::FILE_BYTES)?;
    let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
    if bytes.starts_with(b"version https://git-lfs.") {
        return Err(GltfFault::LfsPointer(path.into()));
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> GltfFault {
    let missing = error.kind() == io::ErrorKind::NotFound;
    let cause = if missing { "the file is not found".into() } else { error.to_string() };
    GltfFault::Unreadable { path: path.into(), cause }
}
