//! The systems by which the shaders' table follows the world.

use std::collections::BTreeMap;

use alhazen_gpu::GpuError;
use alhazen_scene::{ParamValue, Playback, Shader};
use alhazen_shaders::shared::ShadingContext;
use alhazen_shaders::user::{ShaderTable, Value};
use bevy_ecs::prelude::*;

use super::{Shaders, Use, is_traced, single_texel};
use crate::materials::Materials;
use crate::{Origin, RenderError};

pub(super) fn any_edited(
    changed: Query<(), Changed<Shader>>,
    mut removed: RemovedComponents<Shader>,
) -> bool {
    removed.read().count() > 0 || !changed.is_empty()
}

/// Builds the table anew. Tells whether the film loses a shader that it was traced with.
pub(super) fn gather(
    all: Query<(Entity, &Shader)>,
    images: Query<Ref<alhazen_scene::Image>>,
    materials: Res<Materials>,
    mut shaders: ResMut<Shaders>,
) -> Result<bool, RenderError> {
    shaders.library.forget_stale();
    let mut ordered = Vec::new();
    for (entity, shader) in &all {
        ordered.push((entity, shader, shaders.library.get(&shader.source)?));
    }
    // Imagers come last, so that adding one renumbers nothing that is traced.
    ordered.sort_by_key(|(entity, _, compiled)| (!is_traced(&compiled.shader), entity.index_u32()));

    let mut table = ShaderTable::new(single_texel(&shaders.white));
    let mut uses = BTreeMap::new();
    for (entity, shader, compiled) in ordered {
        let values = values_of(shader, &materials)?;
        let named = values.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let number = table.add(&compiled.shader, named)?;
        let is_as_before = shaders.uses.get(&entity).is_some_and(|old| {
            (&old.compiled.shader, &old.values, old.number) == (&compiled.shader, &values, number)
        });
        let image_changed = shader.params.values().any(|value| {
            matches!(value, ParamValue::Image(image) if images.get(*image).is_ok_and(|i| i.is_changed()))
        });
        let changed = !is_as_before || image_changed;
        uses.insert(entity, Use { compiled, values, number, changed });
    }
    shaders.upload(table)?;
    let old_uses = std::mem::replace(&mut shaders.uses, uses);
    let lost_one = old_uses.into_iter().any(|(entity, old)| {
        is_traced(&old.compiled.shader) && !shaders.shader_of(entity).is_some_and(is_traced)
    });
    shaders.library.forget_unused();
    Ok(lost_one)
}

fn values_of(shader: &Shader, materials: &Materials) -> Result<Vec<(String, Value)>, RenderError> {
    let value_of = |name: &str, value: &ParamValue| match value {
        ParamValue::Bool(on) => Ok(Value::Bool(*on)),
        ParamValue::Number(number) => Ok(Value::Number(*number)),
        ParamValue::Vector(components) => Ok(Value::Vector(components.clone())),
        ParamValue::Image(image) => materials.image(*image).map(Value::Image).ok_or_else(|| {
            let problem = format!("parameter {name} names entity {image}, which has no `Image`");
            RenderError::invalid(shader.source.short_name(), problem)
        }),
    };
    shader.params.iter().map(|(name, value)| Ok((name.clone(), value_of(name, value)?))).collect()
}

pub(super) fn follow_clock(
    playback: Res<Playback>,
    origin: Res<Origin>,
    mut shaders: ResMut<Shaders>,
) -> Result<(), GpuError> {
    let time = playback.time.unwrap_or(0.0) as f32;
    if time != shaders.context.time {
        for used in shaders.uses.values_mut() {
            used.changed |= used.reads_time();
        }
    }
    let context = ShadingContext { time, origin: origin.0.as_vec3(), ..shaders.context };
    shaders.set_context(context)
}
