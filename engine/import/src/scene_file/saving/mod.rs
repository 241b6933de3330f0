//! Writes the edits made to a world back into the text of the scene file that it came from.
//!
//! A [`Record`] describes each entity in the file's own keys as it is loaded. An edit is a key whose
//! value differs later. Only such keys are written, so the rest of the text stays as it is.

mod address;
mod entry;
mod paths;
mod placing;
mod settings;
mod state;

use std::path::{Path, PathBuf};

use alhazen_scene::{Imager, Light, MeshInstance, Settings, Volume};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use toml_edit::DocumentMut;

use self::address::Address;
use self::paths::Folder;
use self::state::{Observer, State};
use super::library::Spawned;
use super::source::error_at;
use super::{Entities, SceneFile, SceneFileError};
use crate::{GltfOptions, Model};

/// A scene as it was loaded: its text, and what that made of each entity.
pub struct Record {
    file: PathBuf,
    text: String,
    settings: Settings,
    things: Vec<Thing>,
}

struct Thing {
    entity: Entity,
    address: Address,
    state: State,
}

/// How a world differs from its [`Record`].
pub struct Edits {
    /// One for each thing of the record: how it is now, if it has changed.
    changed: Vec<Option<Box<State>>>,
    /// A sentence for each change that no scene file can hold.
    unsaved: Vec<String>,
}

impl Record {
    /// For a scene file that has just been loaded, from `text`, into an empty world.
    pub fn of_scene_file(world: &World, file: &Path, text: &str, loaded: &SceneFile) -> Self {
        Self::new(world, file, text.into(), loaded.settings.clone(), &loaded.entities)
    }

    /// For a glTF file that has just been loaded into an empty world, as if a scene file named it.
    pub fn of_model(world: &World, file: &Path, options: &GltfOptions, model: &Model) -> Self {
        let name = Path::new(file.file_name().unwrap_or_default()).to_string_lossy().into_owned();
        let keys = [("file", Some(&name)), ("scene", options.scene.as_ref())];
        let keys = keys.into_iter().chain([("variant", options.variant.as_ref())]);
        let lines: String = keys
            .filter_map(|(key, text)| Some(format!("{key} = {}\n", toml_edit::value(text?))))
            .collect();
        let models = vec![Spawned::new(model.root, model.materials.clone())];
        let mut materials = model.materials.clone();
        materials.sort_by_key(|entity| entity.index_u32());
        let entities = Entities { models, materials, ..Entities::default() };
        Self::new(world, file, format!("[[model]]\n{lines}"), Settings::default(), &entities)
    }

    fn new(
        world: &World,
        file: &Path,
        text: String,
        mut settings: Settings,
        of: &Entities,
    ) -> Self {
        let mut observer = Observer::new(world);
        let thing =
            |(entity, address)| Thing { entity, state: observer.see(entity, &address), address };
        let things = address::list(world, of).into_iter().map(thing).collect();
        settings::pin_paths(&mut settings);
        Self { file: paths::pinned(file), text, settings, things }
    }

    /// Finds what has been changed in the world that was recorded. Animation is no change.
    pub fn edits(&self, world: &World) -> Edits {
        let (mut observer, mut unsaved) = (Observer::new(world), Vec::new());
        let compare = |Thing { entity, address, state }: &Thing| {
            let label = || address.label();
            if world.get_entity(*entity).is_err() {
                unsaved
                    .push(format!("{} was removed, which is not saved; hide it instead", label()));
                return None;
            }
            let now = observer.see(*entity, address);
            if now.overrides_animation {
                unsaved
                    .push(format!("{}: an edit of what its animation sets is not saved", label()));
            }
            if now.fingerprint != state.fingerprint {
                unsaved.push(format!(
                    "{}: a new mesh, parent, material or image is not saved",
                    label()
                ));
            }
            (!now.differences(state).is_empty()).then(|| Box::new(now))
        };
        let changed = self.things.iter().map(compare).collect();
        let added = self.count_added(world);
        if added > 0 {
            unsaved.push(format!("what was added to the scene is not saved: {added} in all"));
        }
        Edits { changed, unsaved }
    }

    fn count_added(&self, world: &World) -> usize {
        let known: EntityHashSet = self.things.iter().map(|thing| thing.entity).collect();
        let shows = |entity: &EntityRef| {
            entity.contains::<MeshInstance>()
                || entity.contains::<Light>()
                || entity.contains::<Volume>()
                || entity.contains::<Imager>()
        };
        world
            .iter_entities()
            .filter(|entity| shows(entity) && !known.contains(&entity.id()))
            .count()
    }

    /// The text of a scene file at `destination` that has the edits and the settings. `set` is left
    /// out, since its values are among the edits, and so are `scene` and `variant`, which each
    /// model has for itself.
    pub fn write(
        &self,
        edits: &Edits,
        settings: &Settings,
        destination: &Path,
    ) -> Result<String, SceneFileError> {
        let text = self.text.trim_start_matches('\u{feff}');
        let byte_order_mark = &self.text[..self.text.len() - text.len()];
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            let offset = error.span().map_or(0, |span| span.start);
            error_at(&self.file, text, offset, error.message().into())
        })?;
        let folder = Folder::of(destination);
        folder.adopt_paths(&mut document, &self.file);
        settings::write(&mut document, &self.settings, settings, &folder)
            .map_err(|problem| error_at(destination, "", 0, problem))?;
        for index in 0..self.things.len() {
            self.write_thing(&mut document, edits, index, &folder);
        }
        let mut written = format!("{byte_order_mark}{document}");
        if text.contains("\r\n") {
            written = written.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        Ok(written)
    }

    fn write_thing(
        &self,
        document: &mut DocumentMut,
        edits: &Edits,
        index: usize,
        folder: &Folder,
    ) {
        let keys_of = |index: usize| {
            let now = edits.changed[index].as_deref();
            now.map(|now| now.keys_to_write(&self.things[index].state))
        };
        let Thing { address, state: was, .. } = &self.things[index];
        // A copy of a material would inherit the edits of its original, so it states its own values.
        let inherited = match *address {
            Address::OwnMaterial(.., Some(original)) => keys_of(original),
            _ => None,
        };
        if let Some(keys) =
            keys_of(index).into_iter().chain(inherited).reduce(|a, b| [a, b].concat())
        {
            let now = edits.changed[index].as_deref().unwrap_or(was);
            address.write(document, [was, now], keys, folder);
        }
    }

    /// A sentence for each edit that is missing from `saved`: the record of the written text.
    pub fn left_out(&self, edits: &Edits, saved: &Self) -> Vec<String> {
        let mut sentences = edits.unsaved.clone();
        if saved.things.len() != self.things.len() {
            sentences
                .push("a model has changed on disk, so edits may be in the wrong place".into());
            return sentences;
        }
        for ((thing, changed), saved) in self.things.iter().zip(&edits.changed).zip(&saved.things) {
            let missing = changed.as_deref().unwrap_or(&thing.state).differences(&saved.state);
            if !missing.is_empty() {
                let (label, missing) = (thing.address.label(), missing.join(", "));
                sentences.push(format!("{label}: its {missing} could not be saved"));
            }
        }
        sentences
    }
}
