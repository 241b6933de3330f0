//! From a path or a name to a world.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use alhazen_import::{GltfOptions, Model, load_gltf, load_scene_file};
use alhazen_scene::{EnvironmentSource, Name, NameOrIndex, Playback, Settings, new_world, update};
use alhazen_scenes::{BUILTIN_SCENES, BuiltinScene};
use bevy_ecs::prelude::*;

use crate::{Error, shader_values};

/// A scene that has been read, and not yet sent to a device.
pub struct Scene {
    /// All that is in it, posed as the settings ask. It may be changed.
    pub world: World,
    /// The caller's settings, filled in by the scene file's.
    pub settings: Settings,
    /// What a camera setting chooses among: the scene file's cameras, then those of its models.
    pub cameras: Vec<Entity>,
    /// The glTF files in it.
    pub models: Vec<Model>,
    /// Every file that it reads, which no output may replace.
    pub files: Vec<PathBuf>,
    pub(crate) started: Instant,
}

impl Scene {
    /// Reads a `.toml` scene file, or glTF under any other name. A name that is no file may be that
    /// of a built-in scene. This needs no GPU.
    pub fn load(path: impl AsRef<Path>, settings: Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        settings.check()?;
        let flags = settings.set.as_ref().map_or(0, Vec::len);
        let mut scene = Self::new(new_world(), settings);
        if !path.is_file() {
            scene.add_builtin(path)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let text = fs::read_to_string(path);
            scene.files.push(path.into());
            scene.add_scene_file(
                path,
                &text.map_err(|cause| Error::Read { file: path.into(), cause })?,
            )?;
        } else {
            scene.add_gltf(path)?;
        }
        for model in &scene.models {
            scene.cameras.extend(&model.cameras);
            scene.files.extend_from_slice(&model.files);
        }
        if let Some(EnvironmentSource::File(map)) = &scene.settings.env {
            scene.files.push(map.clone());
        }
        shader_values::apply(&mut scene, flags, path.parent().unwrap_or(path))?;
        scene.pose()?;
        Ok(scene)
    }

    /// A scene of the caller's own making, in a world from [`new_world`].
    pub fn new(world: World, settings: Settings) -> Self {
        let (cameras, models, files) = Default::default();
        Self { world, settings, cameras, models, files, started: Instant::now() }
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

    fn add_builtin(&mut self, path: &Path) -> Result<(), Error> {
        let Some(builtin) = path.to_str().and_then(BuiltinScene::named) else {
            let names: Vec<_> = BUILTIN_SCENES.iter().map(|scene| scene.name).collect();
            return Err(Error::NoSuchScene { path: path.into(), builtins: names.join(", ") });
        };
        if let Some(spawn_props) = builtin.spawn_props {
            spawn_props(&mut self.world);
        }
        self.add_scene_file(path, builtin.toml)
    }

    fn add_scene_file(&mut self, path: &Path, text: &str) -> Result<(), Error> {
        let file =
            load_scene_file(&mut self.world, path, text, self.settings.asset_root.as_deref())?;
        self.settings = self.settings.clone().or(file.settings);
        (self.cameras, self.models) = (file.cameras, file.models);
        self.files.extend(file.files);
        for (setting, value) in
            [("scene", &self.settings.scene), ("variant", &self.settings.variant)]
        {
            if value.is_some() {
                return Err(Error::OnlyForGltf { setting, scene: path.display().to_string() });
            }
        }
        Ok(())
    }

    fn add_gltf(&mut self, path: &Path) -> Result<(), Error> {
        let options = GltfOptions {
            asset_root: self.settings.asset_root.clone(),
            scene: self.settings.scene.clone().map(|scene| scene.0),
            variant: self.settings.variant.clone().map(|variant| variant.0),
        };
        self.models.push(load_gltf(&mut self.world, path, &options)?);
        Ok(())
    }

    /// Shows the time or the first frame that the settings name. An animation alone starts at 0.
    fn pose(&mut self) -> Result<(), Error> {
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
