//! Writes settings where a person would: under `[camera]`, `[environment]` or `[render]`.

use std::path::PathBuf;

use alhazen_scene::{EnvironmentSource, Settings};
use toml::Table;
use toml_edit::DocumentMut;

use super::entry::Entry;
use super::paths::{Folder, pinned};

const CAMERA_KEYS: [&str; 5] = ["look_from", "look_at", "fov", "aperture", "focus_distance"];

pub(super) fn pin_paths(settings: &mut Settings) {
    paths_of(settings).for_each(|path| *path = pinned(path));
}

/// Writes those of `now` that are not as in `was`, which are the document's own.
pub(super) fn write(
    document: &mut DocumentMut,
    was: &Settings,
    now: &Settings,
    folder: &Folder,
) -> Result<(), String> {
    let now = Settings { set: None, scene: None, variant: None, ..now.clone() };
    let mut root = Entry::root(document);
    // Of several cameras none is overwritten, and a glTF file's own is not displaced for a `fov`.
    let has_the_camera = match root.count("camera") {
        0 => now.look_from.is_some(),
        cameras => cameras == 1 && now.camera.is_none(),
    };
    let (was, now) = (spell(was.clone(), folder)?, spell(now, folder)?);
    let mut keys: Vec<&str> = now.keys().chain(was.keys()).map(String::as_str).collect();
    keys.retain(|&key| now.get(key) != was.get(key));
    keys.sort_by_key(|key| CAMERA_KEYS.iter().position(|of| of == key).unwrap_or(usize::MAX));
    for key in keys {
        let (table, spelling) = match key {
            "env" => ("environment", "source"),
            "env_intensity" => ("environment", "intensity"),
            "env_rotation" => ("environment", "rotation"),
            _ if has_the_camera && CAMERA_KEYS.contains(&key) => ("camera", key),
            _ => ("render", key),
        };
        // What `[render]` says overrides the other tables, so it is changed there.
        let is_in_render = root.has("render") && root.section("render").has(key);
        let (table, spelling) = if is_in_render { ("render", key) } else { (table, spelling) };
        if now.contains_key(key) || root.has(table) {
            root.section(table).put(spelling, now.get(key));
        }
    }
    Ok(())
}

fn spell(mut settings: Settings, folder: &Folder) -> Result<Table, String> {
    paths_of(&mut settings).for_each(|path| *path = folder.name_of(&pinned(path)).into());
    // By way of text, in which each number has the fewest digits that its own type needs.
    let text = toml::to_string(&settings).map_err(|error| error.to_string())?;
    text.parse().map_err(|error: toml::de::Error| error.to_string())
}

fn paths_of(settings: &mut Settings) -> impl Iterator<Item = &mut PathBuf> {
    let map = match &mut settings.env {
        Some(EnvironmentSource::File(map)) => Some(map),
        _ => None,
    };
    map.into_iter().chain(&mut settings.asset_root)
}
