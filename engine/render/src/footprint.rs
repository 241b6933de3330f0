//! Refuses a scene that cannot fit the device, before any time goes into building it.

use alhazen_scene::{Image, Mesh, MeshInstance};
use alhazen_shaders::shared::PlacedPart;
use bevy_ecs::prelude::*;

use crate::{Gpu, RenderError};

/// The least that a triangle takes: half a leaf, a sixth of a node, and its indices.
const BYTES_PER_TRIANGLE: usize = 58;
const BYTES_PER_VERTEX: usize = 16;

pub(crate) fn check(
    images: Query<&Image>,
    meshes: Query<&Mesh>,
    instances: Query<(), With<MeshInstance>>,
    gpu: Res<Gpu>,
) -> Result<(), RenderError> {
    let textures = images.iter().map(|image| size_of_val(&*image.texels) as u64).sum();
    let parts = meshes.iter().flat_map(|mesh| &mesh.parts);
    let of_meshes: usize = parts
        .map(|part| {
            BYTES_PER_TRIANGLE * part.triangles.len() + BYTES_PER_VERTEX * part.positions.len()
        })
        .sum();
    let geometry = (of_meshes + instances.count() * size_of::<PlacedPart>()) as u64;
    let device = gpu.0.info();
    if textures + geometry <= device.memory {
        return Ok(());
    }
    Err(RenderError::TooLarge {
        textures,
        geometry,
        device: device.name.clone(),
        memory: device.memory,
    })
}
