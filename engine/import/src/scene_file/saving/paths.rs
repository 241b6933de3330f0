//! Keeps a scene file's paths leading to the same files when it is saved in another folder.

use std::path::{Component, Path, PathBuf, absolute};

use alhazen_scene::EnvironmentSource;
use toml_edit::DocumentMut;

use super::entry::Entry;
use crate::scene_file::source::resolve;

/// The folder that a scene file is written to, by the path that has no links in it.
pub(super) struct Folder(PathBuf);

/// A path that is absolute, and has no link but perhaps its last name: a model that is a link
/// finds its own files beside the link.
pub(super) fn pinned(path: &Path) -> PathBuf {
    let path = absolute(path).unwrap_or_else(|_| path.into());
    let real = match path.file_name().zip(path.parent()) {
        Some((name, folder)) => folder.canonicalize().map(|folder| folder.join(name)),
        None => path.canonicalize(),
    };
    real.unwrap_or(path)
}

impl Folder {
    pub fn of(scene_file: &Path) -> Self {
        Self(pinned(scene_file).parent().unwrap_or(Path::new("")).into())
    }

    /// What a scene file in this folder calls a [`pinned`] file: a relative path, unless the two
    /// have no folder in common.
    pub fn name_of(&self, file: &Path) -> String {
        let mut shared = self.0.components().zip(file.components()).take_while(|(a, b)| a == b);
        let is_near = shared.any(|(part, _)| matches!(part, Component::Normal(_)));
        let relative = pathdiff::diff_paths(file, &self.0).filter(|_| is_near);
        let name = relative.as_deref().unwrap_or(file).to_string_lossy().replace('\\', "/");
        // A bare word would be taken for something built in.
        if name.contains(['.', '/']) { name } else { format!("./{name}") }
    }

    /// Rewrites the relative paths in the document of `scene_file` to hold from this folder.
    pub fn adopt_paths(&self, document: &mut DocumentMut, scene_file: &Path) {
        if Self::of(scene_file).0 != self.0 {
            self.adopt(&mut Entry::root(document), "", scene_file);
        }
    }

    fn adopt(&self, entry: &mut Entry, table: &str, scene_file: &Path) {
        for key in entry.keys() {
            if let Some(text) = entry.read::<String>(&key) {
                if is_path(table, &key, &text) && Path::new(&text).is_relative() {
                    let file = pinned(&resolve(scene_file, Path::new(&text)));
                    entry.put(&key, Some(&self.name_of(&file).into()));
                }
                continue;
            }
            for index in 0..entry.count(&key) {
                if let Some(mut inner) = entry.reborrow().into_element(&key, index) {
                    self.adopt(&mut inner, &key, scene_file);
                }
            }
        }
    }
}

fn is_path(table: &str, key: &str, text: &str) -> bool {
    match (table, key) {
        ("params", _) | ("model", "file") | ("render", "asset_root" | "asset-root") => true,
        (_, "shader") => Path::new(text).extension().is_some(),
        ("environment", "source") | ("render", "env") => {
            matches!(text.parse(), Ok(EnvironmentSource::File(_)))
        }
        _ => false,
    }
}
