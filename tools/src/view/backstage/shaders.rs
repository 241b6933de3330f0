//! Puts edited shader files into a running scene, which is far quicker than loading it again.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use alhazen_render::shading::{Shaders, compile};
use alhazen_render::{RenderError, Renderer};
use alhazen_scene::{Shader, ShaderSource};
use bevy_ecs::prelude::*;

use super::editing::fits;
use super::watcher::resolved;
use crate::Error;

/// Each entity whose shader is a file, with that file and then its includes.
pub(super) fn files_by_entity(world: &World) -> Vec<(Entity, Vec<PathBuf>)> {
    let shaders = world.resource::<Shaders>();
    let files = |entity| {
        let ShaderSource::Text { name, .. } = &world.get::<Shader>(entity)?.source else {
            return None;
        };
        let includes = shaders.shader_of(entity)?.includes().iter().map(PathBuf::as_path);
        Some((entity, [Path::new(name)].into_iter().chain(includes).map(resolved).collect()))
    };
    shaders.entities().filter_map(files).collect()
}

/// Compiles the shaders that read any of the `changed` files. If one is wrong, all stay as they were.
pub(super) fn reload(renderer: &mut Renderer, changed: &BTreeSet<PathBuf>) -> Result<(), Error> {
    let mut compiled = HashMap::new();
    let mut swaps = Vec::new();
    for (entity, files) in files_by_entity(renderer.world()) {
        let Some(old) = renderer.world().get::<Shader>(entity) else { continue };
        let ShaderSource::Text { name, .. } = &old.source else { continue };
        if !files.iter().any(|file| changed.contains(file)) {
            continue;
        }
        if !compiled.contains_key(name) {
            let source = ShaderSource::read(Path::new(name))
                .map_err(|cause| Error::Read { file: name.into(), cause })?;
            let shader = compile(&source).map_err(RenderError::from)?;
            compiled.insert(name, (source, shader));
        }
        let (source, shader) = &compiled[name];
        let mut params = old.params.clone();
        params.retain(|name, value| shader.param(name).is_ok_and(|param| fits(param, value)));
        swaps.push((entity, old.clone(), Shader { source: source.clone(), params }));
    }
    let (old, new): (Vec<_>, Vec<_>) =
        swaps.into_iter().map(|(entity, old, new)| ((entity, old), (entity, new))).unzip();
    renderer.world_mut().insert_batch(new);
    // A shader that is right by itself may still not fit the kernels.
    Ok(renderer.sync().inspect_err(|_| renderer.world_mut().insert_batch(old))?)
}
