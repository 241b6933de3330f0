//! From a path or a name to a world.

pub mod saving;
mod shader_values;
pub(crate) mod summary;

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, mem};

use alhazen_import::{GltfOptions, Model, SceneFile, SceneFileOptions, load_gltf, load_scene_file};
use alhazen_scene::{
    ActiveCamera, Camera, EnvironmentSource, Name, NameOrIndex, Playback, Settings, new_world,
    update,
};
use alhazen_scenes::{BUILTIN_SCENES, BuiltinScene, SUITE};
use bevy_ecs::prelude::*;

use crate::Error;

/// A scene that has been read, and not yet sent to a device.
pub struct Scene {
    /// All that is in it, posed as the settings ask. It may be changed.
    pub world: World,
    /// The caller's settings, filled in by the scene file's.
    pub settings: Settings,
    /// What a camera setting chooses among: the scene file's cameras, then those of its models.
    pub cameras: Vec<Entity>,
    /// A scene file's own lights, area lights included.
    pub lights: Vec<Entity>,
    /// The glTF files in it.
    pub models: Vec<Model>,
    /// Every file that it names, which no output may replace.
    pub files: Vec<PathBuf>,
    /// Those of them that it may read, in an order that is the same at every load.
    pub sources: Vec<PathBuf>,
    pub(crate) started: Instant,
}

/// What a scene is read from.
pub(crate) enum Input {
    Gltf,
    /// The text of a scene file, which may be a built-in one.
    SceneFile {
        text: String,
        is_on_disk: bool,
    },
}

/// What has just been put into a world, before `set` and the time change it.
pub(crate) enum Loaded<'a> {
    Gltf(&'a GltfOptions, &'a Model),
    SceneFile(&'a str, &'a SceneFile),
}

impl Input {
    pub fn at(path: &Path) -> Result<Self, Error> {
        if !path.is_file() {
            Ok(Self::SceneFile { text: builtin_text(path)?, is_on_disk: false })
        } else if is_scene_file(path) {
            let unreadable = |cause| Error::Read { file: path.into(), cause };
            Ok(Self::SceneFile {
                text: fs::read_to_string(path).map_err(unreadable)?,
                is_on_disk: true,
            })
        } else {
            Ok(Self::Gltf)
        }
    }
}

pub(crate) fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn builtin_text(path: &Path) -> Result<String, Error> {
    let Some(builtin) = path.to_str().and_then(BuiltinScene::named) else {
        let names: Vec<_> = BUILTIN_SCENES.iter().map(|scene| scene.name).collect();
        return Err(Error::NoSuchScene { path: path.into(), builtins: names.join(", ") });
    };
    let props = builtin.spawn_props.map(|_| format!("\n[[model]]\nprops = {:?}\n", builtin.name));
    Ok(builtin.toml.to_owned() + &props.unwrap_or_default())
}

pub(crate) fn scene_file_options(asset_root: Option<PathBuf>) -> SceneFileOptions {
    let builtins = BUILTIN_SCENES.iter().chain(SUITE);
    let props = builtins.filter_map(|scene| Some((scene.name, scene.spawn_props?))).collect();
    SceneFileOptions { asset_root, props }
}

impl Scene {
    /// Reads a `.toml` scene file, or glTF under any other name. A name that is no file may be that
    /// of a built-in scene. This needs no GPU.
    pub fn load(path: impl AsRef<Path>, settings: Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self::read(path, &Input::at(path)?, settings, |_, _| ())?.0)
    }

    /// Also returns what `inspect` makes of the world as the input describes it.
    pub(crate) fn read<T>(
        path: &Path,
        input: &Input,
        settings: Settings,
        inspect: impl FnOnce(&World, Loaded) -> T,
    ) -> Result<(Self, T), Error> {
        settings.check()?;
        let flags = settings.set.as_ref().map_or(0, Vec::len);
        let mut scene = Self::new(new_world(), settings);
        let inspected = match input {
            Input::Gltf => scene.add_gltf(path, inspect)?,
            Input::SceneFile { text, is_on_disk } => {
                scene.note_read(is_on_disk.then(|| path.into()));
                scene.add_scene_file(path, text, inspect)?
            }
        };
        for model in &scene.models {
            scene.cameras.extend(&model.cameras);
            scene.files.extend_from_slice(&model.files);
            scene.sources.extend_from_slice(&model.sources);
        }
        if let Some(EnvironmentSource::File(map)) = &scene.settings.env {
            scene.note_read([map.clone()]);
        }
        shader_values::apply(&mut scene, flags, path.parent().unwrap_or(path))?;
        scene.pose()?;
        Ok((scene, inspected))
    }

    /// A scene of the caller's own making, in a world from [`new_world`]. Its cameras are those in
    /// the world: the [`ActiveCamera`] first, and then the others as they were spawned.
    pub fn new(mut world: World, settings: Settings) -> Self {
        let active = world.get_resource::<ActiveCamera>().map(|active| active.0);
        let mut cameras: Vec<_> =
            world.query_filtered::<Entity, With<Camera>>().iter(&world).collect();
        cameras.sort_by_key(|&camera| (Some(camera) != active, camera.index_u32()));
        let (lights, models, files, sources) = Default::default();
        Self { world, settings, cameras, lights, models, files, sources, started: Instant::now() }
    }

    pub(crate) fn note_read(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            self.files.push(file.clone());
            self.sources.push(file);
        }
    }

    /// The entities with the animations of all its models.
    pub fn animations(&self) -> Vec<Entity> {
        self.models.iter().flat_map(|model| model.animations.iter().copied()).collect()
    }

    /// An entity's name, or nothing.
    pub(crate) fn name(&self, entity: Entity) -> &str {
        self.world.get::<Name>(entity).map_or("", Name::as_str)
    }

    /// The one of `among` that a setting names.
    pub(crate) fn choose(
        &self,
        kind: &'static str,
        wanted: &NameOrIndex,
        among: &[Entity],
    ) -> Result<Entity, Error> {
        let names: Vec<&str> = among.iter().map(|&entity| self.name(entity)).collect();
        wanted.find(&names).map(|index| among[index]).ok_or_else(|| {
            let listed: Vec<_> =
                (0..).zip(&names).map(|(i, name)| format!("{i} = {name:?}")).collect();
            let choices = if listed.is_empty() { "none".into() } else { listed.join(", ") };
            Error::NoSuchItem { kind, wanted: wanted.0.clone(), choices }
        })
    }

    fn add_scene_file<T>(
        &mut self,
        path: &Path,
        text: &str,
        inspect: impl FnOnce(&World, Loaded) -> T,
    ) -> Result<T, Error> {
        let options = scene_file_options(self.settings.asset_root.clone());
        let file = load_scene_file(&mut self.world, path, text, &options)?;
        let inspected = inspect(&self.world, Loaded::SceneFile(text, &file));
        self.lights = file.lights().into();
        self.settings = mem::take(&mut self.settings).or(file.settings);
        (self.cameras, self.models) = (file.cameras, file.models);
        self.note_read(file.files);
        for (setting, value) in
            [("scene", &self.settings.scene), ("variant", &self.settings.variant)]
        {
            if value.is_some() {
                return Err(Error::OnlyForGltf { setting, scene: path.display().to_string() });
            }
        }
        Ok(inspected)
    }

    fn add_gltf<T>(
        &mut self,
        path: &Path,
        inspect: impl FnOnce(&World, Loaded) -> T,
    ) -> Result<T, Error> {
        let options = GltfOptions {
            asset_root: self.settings.asset_root.clone(),
            scene: self.settings.scene.clone().map(|scene| scene.0),
            variant: self.settings.variant.clone().map(|variant| variant.0),
        };
        let model = self.models.push_mut(load_gltf(&mut self.world, path, &options)?);
        Ok(inspect(&self.world, Loaded::Gltf(&options, model)))
    }

    /// Shows the time or the first frame that the settings name. An animation alone starts at 0.
    pub(crate) fn pose(&mut self) -> Result<(), Error> {
        let Settings { animation, time, frames, .. } = &self.settings;
        let choose = |wanted| self.choose("animation", wanted, &self.animations());
        let animation = animation.as_ref().map(choose).transpose()?;
        let first_frame =
            frames.as_ref().map(|frames| self.settings.time_of_frame(*frames.0.start()));
        let time = time.or(first_frame).or(animation.map(|_| 0.0));
        self.world.insert_resource(Playback { time, animation });
        update(&mut self.world);
        Ok(())
    }
}
