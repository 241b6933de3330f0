//! TOML scene files, which compose glTF files, shapes, cameras, lights and settings.

mod library;
mod lights;
mod materials;
mod models;
mod nodes;
mod placement;
mod saving;
mod selector;
mod shaders;
mod source;
mod values;

use std::path::{Path, PathBuf};

use alhazen_scene::{EnvironmentSource, Material, Name, Settings, Viewpoint};
use bevy_ecs::prelude::*;
use library::{Library, Spawned, oldest_first};
pub use saving::{Edits, Record};
use serde::Deserialize;
pub use source::SceneFileError;
use source::{Place, Source};
use values::Point;

use crate::Model;

/// What a scene file has put into the world, and what it asks of a render.
pub struct SceneFile {
    /// Its `[render]` and `[environment]` tables. Paths in them are ready to open.
    pub settings: Settings,
    /// Its cameras, each an entity with a [`Viewpoint`] and a [`Name`].
    pub cameras: Vec<Entity>,
    /// Each glTF file that it names, once.
    pub models: Vec<Model>,
    /// Every file that it names.
    pub files: Vec<PathBuf>,
    entities: Entities,
}

impl SceneFile {
    /// The entities that its `[[light]]` entries have placed, area lights included.
    pub fn lights(&self) -> &[Entity] {
        &self.entities.lights
    }
}

/// What a scene file needs from outside.
#[derive(Clone, Debug, Default)]
pub struct SceneFileOptions {
    /// Overrides the file's own setting.
    pub asset_root: Option<PathBuf>,
    /// What a model's `props` may name, each with the function that spawns it.
    pub props: Vec<(&'static str, fn(&mut World))>,
}

/// What the entries of each list have spawned, in their order.
#[derive(Default)]
struct Entities {
    models: Vec<Spawned>,
    lights: Vec<Entity>,
    volumes: Vec<Entity>,
    imagers: Vec<Entity>,
    /// Those that a `[[material]]` picks from.
    materials: Vec<Entity>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    render: Settings,
    environment: EnvironmentEntry,
    camera: Vec<CameraEntry>,
    model: Vec<models::ModelEntry>,
    material: Vec<materials::MaterialEntry>,
    light: Vec<lights::LightEntry>,
    volume: Vec<shaders::VolumeEntry>,
    imager: Vec<shaders::ImagerEntry>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct EnvironmentEntry {
    source: Option<EnvironmentSource>,
    intensity: Option<f32>,
    rotation: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CameraEntry {
    name: Option<String>,
    look_from: Option<Point>,
    look_at: Option<Point>,
    fov: Option<f32>,
    aperture: Option<f32>,
    focus_distance: Option<f32>,
}

/// Spawns what a scene file describes. `text` is its contents; `file` names it in messages, and its
/// paths are relative to that.
///
/// `[[material]]` entries apply to every named material in the world.
pub fn load_scene_file(
    world: &mut World,
    file: &Path,
    text: &str,
    options: &SceneFileOptions,
) -> Result<SceneFile, SceneFileError> {
    let source = Source::parse(file, text)?;
    let document: Document = source.deserialize()?;
    let root = source.root();
    let settings = settings(&root, document.render, document.environment)?;
    let cameras = (root.key("camera").entries(&document.camera))
        .map(|(place, camera)| camera.spawn(world, &place))
        .collect::<Result<_, _>>()?;
    let lights = (root.key("light").entries(&document.light))
        .map(|(place, light)| light.spawn(world, &place))
        .collect::<Result<_, _>>()?;
    let volumes = (root.key("volume").entries(&document.volume))
        .map(|(place, volume)| volume.spawn(world, &place))
        .collect::<Result<_, _>>()?;
    let imagers = (root.key("imager").entries(&document.imager).zip(0..))
        .map(|((place, imager), order)| imager.spawn(world, order, &place))
        .collect::<Result<_, _>>()?;

    let asset_root = options.asset_root.clone().or(settings.asset_root.clone());
    let mut library = Library::new(SceneFileOptions { asset_root, ..options.clone() });
    let model_entries = || root.key("model").entries(&document.model);
    let mut models = model_entries()
        .map(|(place, model)| model.spawn(world, &mut library, &place))
        .collect::<Result<Vec<_>, _>>()?;
    let materials = oldest_first::<(With<Material>, With<Name>)>(world);
    for (place, material) in root.key("material").entries(&document.material) {
        if !material.selects() {
            return Err(place.error("a [[material]] needs `match`, a name; \"*\" matches all"));
        }
        material.apply_to_matches(world, &materials, &place)?;
    }
    // A model's own material is the more particular, so it comes last.
    for ((place, model), spawned) in model_entries().zip(&mut models) {
        model.change(world, &library, spawned, &place)?;
    }
    let entities = Entities { models, lights, volumes, imagers, materials };
    let (models, files) = (library.into_models(), source.named_files());
    Ok(SceneFile { settings, cameras, models, files, entities })
}

fn settings(
    root: &Place,
    render: Settings,
    environment: EnvironmentEntry,
) -> Result<Settings, SceneFileError> {
    render.check().map_err(|invalid| root.key("render").invalid(invalid))?;
    let EnvironmentEntry { source: env, intensity: env_intensity, rotation: env_rotation } =
        environment;
    let environment = Settings { env, env_intensity, env_rotation, ..Settings::default() };
    environment.check().map_err(|mut invalid| {
        invalid.name = invalid.name.strip_prefix("env_").unwrap_or("source");
        root.key("environment").invalid(invalid)
    })?;

    let env_place = match render.env {
        Some(_) => root.key("render").key("env"),
        None => root.key("environment").key("source"),
    };
    let mut settings = render.or(environment);
    if let Some(EnvironmentSource::File(map)) = &mut settings.env {
        *map = env_place.existing_file(map)?;
    }
    settings.asset_root = settings.asset_root.map(|folder| root.resolve(&folder));
    Ok(settings)
}

impl CameraEntry {
    fn spawn(&self, world: &mut World, place: &Place) -> Result<Entity, SceneFileError> {
        let &Self { ref name, look_from, look_at, fov, aperture, focus_distance } = self;
        let [look_from, look_at] = [look_from, look_at].map(|point| point.map(|point| point.0));
        let viewpoint = Viewpoint { look_from, look_at, fov, aperture, focus_distance };
        viewpoint.check().map_err(|invalid| place.invalid(invalid))?;
        Ok(world.spawn((viewpoint, Name::new(name.clone().unwrap_or("camera".into())))).id())
    }
}

#[cfg(test)]
mod tests;
