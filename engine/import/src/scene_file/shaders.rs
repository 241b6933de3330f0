//! `shader` and `params`, and the entries that exist to carry them: `[[volume]]` and `[[imager]]`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use alhazen_scene::{Imager, Name, ParamValue, Shader, ShaderSource, Volume};
use alhazen_shaders::ShaderError;
use alhazen_shaders::user::{UserShader, Value};
use bevy_ecs::prelude::*;
use bytemuck::Zeroable;
use serde::Deserialize;

use super::placement::placement_of;
use super::source::{Place, SceneFileError};
use super::values::{Matrix, Point, Rotation, Scale};
use crate::load_image;

pub(super) type Params = BTreeMap<String, Param>;

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected true, false, a number, a list of numbers or an image's path"
)]
pub(super) enum Param {
    Bool(bool),
    Number(f64),
    Vector(Vec<f32>),
    Image(PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VolumeEntry {
    name: Option<String>,
    min: Point,
    max: Point,
    translation: Option<Point>,
    rotation: Option<Rotation>,
    scale: Option<Scale>,
    matrix: Option<Matrix>,
    visible: Option<bool>,
    shader: String,
    #[serde(default)]
    params: Params,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ImagerEntry {
    shader: String,
    #[serde(default)]
    params: Params,
}

impl VolumeEntry {
    pub fn spawn(&self, world: &mut World, place: &Place) -> Result<Entity, SceneFileError> {
        let (min, max) = (self.min.0.as_vec3(), self.max.0.as_vec3());
        if !max.cmpgt(min).all() {
            let problem = format!("max is {max}, but must be above min, {min}, along every axis");
            return Err(place.key("max").error(problem));
        }
        let shader = load(world, &self.shader, &self.params, place)?;
        let name = Name::new(self.name.as_deref().unwrap_or(shader.source.short_name()).to_owned());
        let volume = world.spawn((name, Volume { min, max }, shader)).id();
        placement_of!(self).apply(world.entity_mut(volume), place)?;
        Ok(volume)
    }
}

impl ImagerEntry {
    pub fn spawn(
        &self,
        world: &mut World,
        order: i32,
        place: &Place,
    ) -> Result<Entity, SceneFileError> {
        let shader = load(world, &self.shader, &self.params, place)?;
        let name = Name::new(shader.source.short_name().to_owned());
        Ok(world.spawn((name, Imager { order }, shader)).id())
    }
}

/// The shader of the entry at `place`, which need not have one.
pub(super) fn load_optional(
    world: &mut World,
    shader: Option<&str>,
    params: &Params,
    place: &Place,
) -> Result<Option<Shader>, SceneFileError> {
    match shader {
        Some(shader) => load(world, shader, params, place).map(Some),
        None => place.refuse(&["params"], "needs a `shader`").map(|()| None),
    }
}

fn load(
    world: &mut World,
    shader: &str,
    params: &Params,
    place: &Place,
) -> Result<Shader, SceneFileError> {
    let mut shader = Shader::new(source(shader, &place.key("shader"))?);
    for (name, param) in params {
        shader = shader.with(name, param.value(world, &place.key("params").key(name))?);
    }
    check(&shader, place)?;
    Ok(shader)
}

/// Finds the mistakes that are the scene file's. One in the shader itself has a line of its own,
/// and is reported by whatever runs it.
fn check(shader: &Shader, place: &Place) -> Result<(), SceneFileError> {
    let compiled = match &shader.source {
        ShaderSource::Builtin(name) => UserShader::builtin(name),
        ShaderSource::Text { name, text, folder } => {
            UserShader::compile(name, text, folder.as_deref())
        }
    };
    let compiled = match compiled {
        Ok(compiled) => compiled,
        Err(error @ ShaderError::NoSuchBuiltin { .. }) => {
            return Err(place.key("shader").error(error.to_string()));
        }
        Err(_) => return Ok(()),
    };
    shader.params.iter().try_for_each(|(name, value)| {
        let value = match value {
            ParamValue::Bool(on) => Value::Bool(*on),
            ParamValue::Number(number) => Value::Number(*number),
            ParamValue::Vector(components) => Value::Vector(components.clone()),
            ParamValue::Image(_) => Value::Image(Zeroable::zeroed()),
        };
        let fits = compiled.param(name).and_then(|param| param.check(compiled.name(), &value));
        fits.map_err(|error| place.key("params").key(name).error(error.to_string()))
    })
}

fn source(shader: &str, place: &Place) -> Result<ShaderSource, SceneFileError> {
    if Path::new(shader).extension().is_none() {
        return Ok(ShaderSource::Builtin(shader.into()));
    }
    let file = place.existing_file(Path::new(shader))?;
    ShaderSource::read(&file).map_err(|error| place.error(format!("cannot read {file:?}: {error}")))
}

impl Param {
    fn value(&self, world: &mut World, place: &Place) -> Result<ParamValue, SceneFileError> {
        match self {
            Self::Bool(value) => Ok(ParamValue::Bool(*value)),
            Self::Number(value) if (*value as f32).is_finite() => Ok(ParamValue::Number(*value)),
            Self::Vector(values) if values.iter().all(|value| value.is_finite()) => {
                Ok(ParamValue::Vector(values.clone()))
            }
            Self::Number(_) | Self::Vector(_) => Err(place.error("expected finite numbers")),
            Self::Image(path) => {
                let image = load_image(world, &place.existing_file(path)?);
                image.map(ParamValue::Image).map_err(|error| place.error(error))
            }
        }
    }
}
