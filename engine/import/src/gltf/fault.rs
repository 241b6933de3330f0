//! What can be wrong with a glTF file, and how its objects are named in messages.

use std::fmt::Display;
use std::path::PathBuf;

use crate::ImageError;

pub(super) type Result<T, E = GltfFault> = std::result::Result<T, E>;

/// What is wrong with a glTF file.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum GltfFault {
    #[error("{object}: {fault}")]
    Within { object: String, fault: Box<GltfFault> },
    #[error("{0}")]
    Malformed(String),
    #[error("{kind} {index} does not exist; the file has {count}")]
    Dangling { kind: &'static str, index: usize, count: usize },
    #[error("{value} {what} are more than the limit of {limit}")]
    OverLimit { what: &'static str, value: u64, limit: u64 },
    #[error("it is glTF {0} and alhazen reads glTF 2.0; convert it, or export it again")]
    Version(String),
    #[error("it requires {0}, which alhazen does not support; export it without")]
    UnsupportedExtension(String),
    #[error("there is no {kind} {wanted:?}; the file has {}", list(choices))]
    NoSuchChoice { kind: &'static str, wanted: String, choices: Vec<String> },
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("{uri:?} does not exist, but {found:?} does: upper and lower case differ")]
    WrongCase { uri: String, found: String },
    #[error("{} is a Git LFS pointer in place of the data; run `git lfs pull`", .0.display())]
    LfsPointer(PathBuf),
    #[error("{0:?} is a URL, and alhazen fetches nothing; download it and name the local file")]
    Url(String),
    #[error("{uri:?} leads outside {}; allow a wider folder with --asset-root", root.display())]
    OutsideRoot { uri: String, root: PathBuf },
    #[error("{} is not a regular file", .0.display())]
    NotRegular(PathBuf),
    #[error(transparent)]
    Image(#[from] ImageError),
}

fn list(choices: &[String]) -> String {
    let quoted: Vec<String> = choices.iter().map(|choice| format!("{choice:?}")).collect();
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}

/// Returns a [`GltfFault::Malformed`] with the given message unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::gltf::GltfFault::Malformed(format!($($message)+)));
        }
    };
}
pub(super) use ensure;

pub(super) fn malformed(message: impl Display) -> GltfFault {
    GltfFault::Malformed(message.to_string())
}

/// Says in which object a fault was met.
pub(super) trait Within {
    fn within(self, object: impl FnOnce() -> String) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, object: impl FnOnce() -> String) -> Self {
        self.map_err(|fault| GltfFault::Within { object: object(), fault: Box::new(fault) })
    }
}

/// An object as messages name it: `mesh 3 "Wheel"`.
pub(super) fn label(kind: &str, index: usize, name: Option<&str>) -> String {
    match name {
        Some(name) if !name.is_empty() => format!("{kind} {index} {name:?}"),
        _ => format!("{kind} {index}"),
    }
}

/// Follows an index from the file.
pub(super) fn find<'a, T>(kind: &'static str, items: &'a [T], index: usize) -> Result<&'a T> {
    items.get(index).ok_or(GltfFault::Dangling { kind, index, count: items.len() })
}

/// Resolves a user's `NAME|INDEX`.
pub(super) fn choose(kind: &'static str, wanted: &str, names: &[String]) -> Result<usize> {
    let by_index = || wanted.parse().ok().filter(|&index| index < names.len());
    names.iter().position(|name| name == wanted).or_else(by_index).ok_or_else(|| {
        GltfFault::NoSuchChoice { kind, wanted: wanted.into(), choices: names.to_vec() }
    })
}
