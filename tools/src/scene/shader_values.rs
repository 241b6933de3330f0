//! Checks a scene's shaders as it is loaded, and applies `--set` to them.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use alhazen_render::RenderError;
use alhazen_render::shading::compile;
use alhazen_scene::{Assignment, Imager, Light, ParamValue, Shader, Volume};
use alhazen_shaders::user::{Param, ParamType, Stage, UserShader, Value, suggest};
use bevy_ecs::prelude::*;

use crate::{Error, Scene};

/// The shader of one entity.
struct Used {
    entity: Entity,
    short_name: String,
    shader: UserShader,
}

/// Also notes the files that shaders read. The last `flags` assignments are the caller's; the others
/// are the scene file's, and name images from its `folder`.
pub(crate) fn apply(scene: &mut Scene, flags: usize, folder: &Path) -> Result<(), Error> {
    let mut compiled = HashMap::new();
    let (mut all, mut includes) = (Vec::new(), Vec::new());
    for (entity, Shader { source, .. }) in
        scene.world.query::<(Entity, &Shader)>().iter(&scene.world)
    {
        if !compiled.contains_key(source) {
            let shader = compile(source).map_err(RenderError::from)?;
            includes.extend_from_slice(shader.includes());
            compiled.insert(source, shader);
        }
        let (short_name, shader) = (source.short_name().into(), compiled[source].clone());
        all.push(Used { entity, short_name, shader });
    }
    scene.note_read(includes);
    all.iter().for_each(|used| warn_if_idle(scene.world.entity(used.entity), &used.shader));
    let assignments = scene.settings.set.clone().unwrap_or_default();
    let from_file = assignments.len() - flags;
    for (index, assignment) in assignments.into_iter().enumerate() {
        assign(scene, &all, &assignment, if index < from_file { folder } else { Path::new("") })
            .map_err(|problem| Error::Assignment { assignment, problem })?;
    }
    Ok(())
}

/// Warns of a shader that has no stage which its entity would run.
fn warn_if_idle(entity: EntityRef, shader: &UserShader) {
    let (thing, stages): (_, &[Stage]) = if entity.contains::<Light>() {
        ("a light", &[Stage::Light])
    } else if entity.contains::<Volume>() {
        ("a volume", &[Stage::Volume])
    } else if entity.contains::<Imager>() {
        ("an imager", &[Stage::Imager])
    } else {
        ("a material", &Stage::ALL[..Stage::Imager as usize])
    };
    if !stages.iter().any(|stage| shader.stages().contains(stage)) {
        let wanted: Vec<_> = stages.iter().map(|stage| stage.name()).collect();
        let (name, wanted) = (shader.name(), wanted.join(" or "));
        tracing::warn!("{name} does nothing as the shader of {thing}: it defines no {wanted}");
    }
}

fn assign(
    scene: &mut Scene,
    all: &[Used],
    assignment: &Assignment,
    folder: &Path,
) -> Result<(), String> {
    for (used, param) in targets(all, assignment)? {
        let value = match param.type_ {
            ParamType::Image => load_image(scene, folder.join(&assignment.value))?,
            _ => parse(&assignment.value, param, &used.short_name)?,
        };
        if let Some(mut shader) = scene.world.get_mut::<Shader>(used.entity) {
            shader.params.insert(param.name.clone(), value);
        }
    }
    Ok(())
}

/// Every use of the one shader that the assignment means.
fn targets<'a>(
    all: &'a [Used],
    Assignment { shader, name, .. }: &Assignment,
) -> Result<Vec<(&'a Used, &'a Param)>, String> {
    if all.is_empty() {
        return Err("the scene has no shader".into());
    }
    let is_meant = |used: &&Used| shader.as_ref().is_none_or(|shader| *shader == used.short_name);
    let meant: Vec<_> = all.iter().filter(is_meant).collect();
    if let Some(shader) = shader.as_ref().filter(|_| meant.is_empty()) {
        let hint = suggest(shader, &distinct(all.iter().map(|used| &used.short_name)));
        return Err(format!("the scene has no shader {shader:?}; {hint}"));
    }
    let with_param = |used: &&'a Used| Some((*used, used.shader.param(name).ok()?));
    let targets: Vec<_> = meant.iter().filter_map(with_param).collect();
    match &distinct(targets.iter().map(|(used, _)| &used.short_name))[..] {
        [_] => Ok(targets),
        [] => {
            let params = meant.iter().flat_map(|used| used.shader.params());
            let hint = suggest(name, &distinct(params.map(|param| &param.name)));
            let owner = shader.as_deref().unwrap_or("the scene");
            Err(format!("{owner} has no parameter {name:?}; {hint}"))
        }
        several => {
            let choices: Vec<_> = several.iter().map(|shader| format!("{shader}.{name}")).collect();
            Err(format!(
                "several shaders have a parameter {name:?}; write {}",
                choices.join(" or ")
            ))
        }
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    Vec::from_iter(names.map(String::as_str).collect::<BTreeSet<_>>())
}

fn parse(text: &str, param: &Param, shader: &str) -> Result<ParamValue, String> {
    let list = text.trim_matches([' ', '[', ']']).split(',');
    let numbers: Option<Vec<f64>> = list.map(|number| number.trim().parse().ok()).collect();
    let (checked, value) = match (param.type_, text, numbers.as_deref()) {
        (ParamType::Bool, "true" | "1", _) => (Value::Bool(true), true.into()),
        (ParamType::Bool, "false" | "0", _) => (Value::Bool(false), false.into()),
        (.., Some(&[number])) => (Value::Number(number), number.into()),
        (.., Some(numbers)) => {
            let components: Vec<_> = numbers.iter().map(|&number| number as f32).collect();
            (Value::Vector(components.clone()), ParamValue::Vector(components))
        }
        (type_, ..) => return Err(format!("{} takes {}", param.name, type_.expected())),
    };
    param.check(shader, &checked).map_err(|error| error.to_string())?;
    Ok(value)
}

fn load_image(scene: &mut Scene, file: PathBuf) -> Result<ParamValue, String> {
    let image = alhazen_import::load_image(&mut scene.world, &file).map_err(|e| e.to_string())?;
    scene.note_read([file]);
    Ok(ParamValue::Image(image))
}
