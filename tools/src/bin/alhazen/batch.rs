//! The scenes of one command, each with a name that no other has.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

use alhazen::BUILTIN_SCENES;
use anyhow::ensure;
use walkdir::WalkDir;

/// A scene to render.
pub struct Entry {
    pub path: PathBuf,
    /// What `{name}` stands for.
    pub name: OsString,
}

/// Whether the paths could name more than one scene.
pub fn is_batch(paths: &[PathBuf]) -> bool {
    paths.len() > 1 || paths.iter().any(|path| is_folder(path))
}

/// A folder stands for all glTF files in and below it. A scene that is named twice is there once.
pub fn entries(paths: &[PathBuf]) -> anyhow::Result<Vec<Entry>> {
    let mut scenes = Vec::new();
    for path in paths {
        let found = if is_folder(path) { models_in(path) } else { vec![path.clone()] };
        ensure!(!found.is_empty(), "there is no .glb or .gltf file in {}", path.display());
        scenes.extend(found);
    }
    let mut seen = HashSet::new();
    scenes.retain(|scene| seen.insert(whole(scene)));
    let names = distinct_names(&scenes);
    Ok(scenes.into_iter().zip(names).map(|(path, name)| Entry { path, name }).collect())
}

/// A folder that is named like a built-in scene needs a closing slash.
fn is_folder(path: &Path) -> bool {
    path.is_dir() && !BUILTIN_SCENES.iter().any(|scene| path.as_os_str() == scene.name)
}

/// In the order of their names. What cannot be listed is kept, to fail like any bad scene.
fn models_in(folder: &Path) -> Vec<PathBuf> {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let is_gltf = |path: &Path| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        (extension == "glb" || extension == "gltf") && !path.is_dir()
    };
    let found = WalkDir::new(folder).sort_by_file_name().into_iter();
    found
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
        .filter_map(|entry| match entry {
            Ok(entry) => is_gltf(entry.path()).then(|| entry.into_path()),
            Err(error) => error.path().map(Into::into),
        })
        .collect()
}

fn whole(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or(path.into())
}

/// Each file's stem. Files that share one get as much of their paths as tells them apart. Names
/// that differ only in case count as the same, as they do on some disks.
fn distinct_names(scenes: &[PathBuf]) -> Vec<OsString> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let stem = |scene: &Path| scene.file_stem().unwrap_or_default().to_owned();
    let mut namesakes = HashMap::<String, Vec<PathBuf>>::new();
    for scene in scenes {
        namesakes.entry(folded(&stem(scene))).or_default().push(whole(scene));
    }
    let mut taken = HashSet::new();
    let name = |scene: &PathBuf| {
        let (path, namesakes) = (whole(scene), &namesakes[&folded(&stem(scene))]);
        let is_shared = |folder: &&Path| namesakes.iter().all(|other| other.starts_with(folder));
        let shared = path.ancestors().skip(1).find(is_shared).unwrap_or(Path::new(""));
        let has_sibling = namesakes.iter().any(|it| *it != path && it.parent() == path.parent());
        let own = if has_sibling { path.clone() } else { path.with_file_name(stem(scene)) };
        let parts: Vec<_> = own.iter().skip(shared.iter().count()).collect();
        let name = parts.join(OsStr::new("-"));
        let numbered =
            (2..).map(|number| [&*name, format!("{number}").as_ref()].join(OsStr::new("-")));
        let mut choices = [name.clone()].into_iter().chain(numbered);
        choices.find(|choice| taken.insert(folded(choice))).expect("the numbers never end")
    };
    scenes.iter().map(name).collect()
}
