//! Saves a scene with its edits as a scene file, from which `render` makes the same image.
//!
//! ```
//! use alhazen::Settings;
//! use alhazen::saving::Original;
//! use alhazen::world::Material;
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let (mut scene, original) = Original::load("cornell", Settings::default())?;
//! for mut material in scene.world.query::<&mut Material>().iter_mut(&mut scene.world) {
//!     material.roughness = 0.2;
//! }
//! for sentence in original.draft(&scene.world, &scene.settings).save("polished.toml")? {
//!     eprintln!("{sentence}");
//! }
//! # assert!(std::fs::read_to_string("polished.toml")?.contains("roughness = 0.2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use alhazen_import::{Edits, Record, load_scene_file};
use alhazen_scene::{Settings, new_world};
use bevy_ecs::world::World;

use super::{Input, Loaded, is_scene_file, scene_file_options};
use crate::{Error, Scene, write_atomically};

/// A scene as it was loaded, against which its edits are found. Clones are cheap.
#[derive(Clone)]
pub struct Original {
    path: PathBuf,
    record: Arc<Record>,
    /// If a scene file was opened: what it held when we last read or wrote it.
    on_disk: Option<Arc<Mutex<String>>>,
}

/// A scene's edits and settings at one moment. It needs the world no more, and may go to another
/// thread.
pub struct Draft {
    original: Original,
    edits: Edits,
    settings: Settings,
}

impl Original {
    /// Like [`Scene::load`], for a scene that may be saved.
    pub fn load(path: impl AsRef<Path>, settings: Settings) -> Result<(Scene, Self), Error> {
        let (path, input) = (path.as_ref(), Input::at(path.as_ref())?);
        let (scene, record) = read(path, &input, settings)?;
        let on_disk = match input {
            Input::SceneFile { text, is_on_disk: true } => Some(Arc::new(Mutex::new(text))),
            _ => None,
        };
        Ok((scene, Self { path: path.into(), record, on_disk }))
    }

    /// The scene file that was opened; `None` for a glTF file or a built-in scene.
    pub fn scene_file(&self) -> Option<&Path> {
        self.on_disk.as_ref().map(|_| self.path.as_path())
    }

    /// Takes the edits from the world that was loaded: transforms, visibility, materials, lights,
    /// volumes, shaders and variants. The camera, the environment and the time are taken from
    /// `settings`, like all else that they can say.
    pub fn draft(&self, world: &World, settings: &Settings) -> Draft {
        Draft {
            original: self.clone(),
            edits: self.record.edits(world),
            settings: settings.clone(),
        }
    }
}

impl Draft {
    /// Writes a `.toml` file, whole or not at all. The comments and the layout of a scene file are
    /// kept, and its paths still hold if it goes to another folder.
    ///
    /// The text is loaded once before it is written, which takes as long as any load. Returns a
    /// sentence for each edit that it lacks, such as one of a value that an animation sets.
    ///
    /// # Errors
    /// If the text would not load, or would replace what someone else has since written into the
    /// scene file that was opened.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let (file, Original { path, record, on_disk }) = (file.as_ref(), &self.original);
        let refused =
            |why: String| Error::Write { file: file.into(), cause: io::Error::other(why) };
        if !is_scene_file(file) {
            return Err(refused("the name of a scene file ends in .toml".into()));
        }
        let text = record.write(&self.edits, &self.settings, file)?;
        let mut world = new_world();
        let loaded = load_scene_file(&mut world, file, &text, &scene_file_options(None)).map_err(
            |fault| {
                let line = text.lines().nth(fault.line - 1).unwrap_or_default().trim();
                refused(format!("it would not load, because of `{line}`: {}", fault.problem))
            },
        )?;
        let saved = Record::of_scene_file(&world, file, &text, &loaded);

        let on_disk = on_disk.as_ref().filter(|_| is_same_file(file, path));
        let known = on_disk.map(|known| known.lock().expect("no panic holds the lock"));
        if let Some(known) = &known
            && fs::read(file).is_ok_and(|present| present != known.as_bytes())
        {
            let why = "it has been changed since it was opened; save under another name";
            return Err(refused(why.into()));
        }
        write_atomically(file, text.as_bytes())?;
        if let Some(mut known) = known {
            *known = text;
        }
        Ok(record.left_out(&self.edits, &saved))
    }

    /// Reads the scene's models, shaders and images again, with the edits and the settings on top,
    /// as if it had been saved and opened. The scene file itself is not read again.
    pub fn reload(&self) -> Result<(Scene, Original), Error> {
        let Original { path, record, on_disk } = &self.original;
        let text = record.write(&self.edits, &self.settings, path)?;
        let input = Input::SceneFile { text, is_on_disk: on_disk.is_some() };
        let (scene, record) = read(path, &input, Settings::default())?;
        Ok((scene, Original { record, ..self.original.clone() }))
    }
}

fn read(path: &Path, input: &Input, settings: Settings) -> Result<(Scene, Arc<Record>), Error> {
    Scene::read(path, input, settings, |world, loaded| {
        Arc::new(match loaded {
            Loaded::Gltf(options, model) => Record::of_model(world, path, options, model),
            Loaded::SceneFile(text, file) => Record::of_scene_file(world, path, text, file),
        })
    })
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
