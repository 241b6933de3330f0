//! A scene's imagers, in a form that a shard carries to its merge.

use std::collections::BTreeMap;
use std::path::{self, PathBuf};

use alhazen_scene::{
    ActiveCamera, Camera, Image, Imager, ParamValue, ParentFromObject, Playback, RenderSettings,
    Shader, ShaderSource, new_world,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use bevy_ecs::prelude::*;
use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::ShardFault;
use super::file::damaged;

#[derive(Deserialize, Serialize)]
pub(crate) struct CarriedImagers {
    /// The moment that they see.
    time: Option<f64>,
    /// In the order in which they run.
    shaders: Vec<(Code, BTreeMap<String, Value>)>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Code {
    Builtin(String),
    Text { name: String, text: String, folder: Option<String> },
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Value {
    Bool(bool),
    Number(f64),
    Vector(Vec<f32>),
    Image { size: UVec2, base64: String },
}

impl CarriedImagers {
    pub fn of(world: &mut World) -> Self {
        let mut imagers: Vec<_> = world.query::<(Entity, &Imager, &Shader)>().iter(world).collect();
        imagers.sort_by_key(|(entity, imager, _)| (imager.order, entity.index_u32()));
        let carry = |shader: &Shader| {
            let values = shader.params.iter();
            let values =
                values.filter_map(|(name, it)| Some((name.clone(), Value::of(it, world)?)));
            (Code::of(&shader.source), values.collect())
        };
        let shaders = imagers.into_iter().map(|(.., shader)| carry(shader)).collect();
        Self { time: world.resource::<Playback>().time, shaders }
    }

    /// A world with nothing else to see in it, or `None` if there are no imagers.
    pub fn world(&self) -> Result<Option<World>, ShardFault> {
        if self.shaders.is_empty() {
            return Ok(None);
        }
        let mut world = new_world();
        let camera = world.spawn((Camera::perspective(1.0), ParentFromObject::default())).id();
        world.insert_resource(ActiveCamera(camera));
        world.insert_resource(RenderSettings { size: UVec2::ONE, ..RenderSettings::default() });
        world.insert_resource(Playback { time: self.time, animation: None });
        for (order, (code, values)) in (0..).zip(&self.shaders) {
            let mut shader = Shader::new(code.source());
            for (name, value) in values {
                shader.params.insert(name.clone(), value.spawn(&mut world)?);
            }
            world.spawn((Imager { order }, shader));
        }
        Ok(Some(world))
    }
}

impl Code {
    fn of(source: &ShaderSource) -> Self {
        match source {
            ShaderSource::Builtin(name) => Self::Builtin(name.clone()),
            ShaderSource::Text { name, text, folder } => {
                let folder = folder.as_ref().and_then(|it| path::absolute(it.join(".")).ok());
                let folder = folder.map(|folder| folder.to_string_lossy().into());
                Self::Text { name: name.clone(), text: text.to_string(), folder }
            }
        }
    }

    fn source(&self) -> ShaderSource {
        match self {
            Self::Builtin(name) => ShaderSource::Builtin(name.clone()),
            Self::Text { name, text, folder } => ShaderSource::Text {
                name: name.clone(),
                text: text.as_str().into(),
                folder: folder.as_ref().map(PathBuf::from),
            },
        }
    }
}

impl Value {
    fn of(value: &ParamValue, world: &World) -> Option<Self> {
        Some(match value {
            ParamValue::Bool(on) => Self::Bool(*on),
            ParamValue::Number(number) => Self::Number(*number),
            ParamValue::Vector(components) => Self::Vector(components.clone()),
            ParamValue::Image(entity) => {
                let Image { width, height, texels } = world.get(*entity)?;
                let base64 = BASE64_STANDARD.encode(texels.as_flattened());
                Self::Image { size: UVec2::new(*width, *height), base64 }
            }
        })
    }

    fn spawn(&self, world: &mut World) -> Result<ParamValue, ShardFault> {
        Ok(match self {
            Self::Bool(on) => ParamValue::Bool(*on),
            Self::Number(number) => ParamValue::Number(*number),
            Self::Vector(components) => ParamValue::Vector(components.clone()),
            Self::Image { size, base64 } => {
                let bytes = BASE64_STANDARD.decode(base64).map_err(damaged)?;
                let (texels, _) = bytes.as_chunks();
                if texels.is_empty() || texels.len() as u64 != size.as_u64vec2().element_product() {
                    return Err(damaged("an imager's image has the wrong size"));
                }
                let image = Image { width: size.x, height: size.y, texels: texels.into() };
                ParamValue::Image(world.spawn(image).id())
            }
        })
    }
}
