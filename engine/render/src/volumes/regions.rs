//! Finds the boxes that volume shaders fill: those of [`Volume`]s, and those around meshes.

use alhazen_scene::{
    Bounds, Displaced, Material, Mesh, MeshInstance, Shader, Shown, Volume, WorldFromObject,
};
use alhazen_shaders::shared::{MATERIAL_TRANSMITS, PlacedVolume};
use alhazen_shaders::user::Stage;
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3, Vec3};

use crate::geometry::Parts;
use crate::origin::rows;
use crate::shading::Shaders;
use crate::{Origin, RenderError, materials};

/// As a share of its size: a mesh's box stands clear of it, so that a ray enters the box first.
const MESH_CLEARANCE: f64 = 1e-4;
/// In metres. The determinant of a larger box's matrix would underflow.
const LONGEST_SIDE: f32 = 1e12;

/// A box that a shader fills.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Region {
    /// The [`Volume`] or the instance.
    pub entity: Entity,
    /// The entity with the shader: the same, or a material.
    pub shader: Entity,
    /// A placed part of the mesh that bounds it.
    pub boundary: Option<u32>,
    shader_use: u32,
    bounds_object: Bounds,
    kernel_from_object: DAffine3,
}

impl Region {
    /// In the kernels' space.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds_object.transformed(&self.kernel_from_object)
    }

    /// Its row of the table, as yet without grids.
    pub fn record(&self, side: u32) -> PlacedVolume {
        let axes = self.kernel_from_cube().matrix3;
        PlacedVolume {
            cube_from_world: rows(&self.kernel_from_cube().inverse().as_affine3a()),
            boundary: self.boundary.unwrap_or(u32::MAX),
            first_cell: 0,
            side,
            glows: 0,
            object_from_world: rows(&self.kernel_from_object.inverse().as_affine3a()),
            world_from_object: rows(&self.kernel_from_object.as_affine3a()),
            size: Vec3::from_array([0, 1, 2].map(|axis| axes.col(axis).length() as f32)),
            shader_use: self.shader_use,
        }
    }

    fn kernel_from_cube(&self) -> DAffine3 {
        let Bounds { min, max } = self.bounds_object;
        self.kernel_from_object * DAffine3::from_translation(min) * DAffine3::from_scale(max - min)
    }

    /// False if it is flat, or scaled to nothing.
    fn has_room(&self) -> bool {
        let transform = self.kernel_from_cube();
        transform.as_affine3a().is_finite() && transform.inverse().as_affine3a().is_finite()
    }
}

/// Whether a material's meshes do nothing but bound a volume, so that rays pass them.
pub(crate) fn is_invisible(shaders: &Shaders, entity: Entity, material: &Material) -> bool {
    shaders.has_stage(entity, Stage::Volume)
        && !shaders.has_stage(entity, Stage::Surface)
        && materials::flags(material) & MATERIAL_TRANSMITS == 0
}

pub(super) fn of_boxes(
    volumes: Query<(NameOrEntity, &Volume, &WorldFromObject, &Shown)>,
    shaders: Res<Shaders>,
    origin: Res<Origin>,
) -> Result<Vec<Region>, RenderError> {
    let mut regions = Vec::new();
    for (name, volume @ &Volume { min, max }, placement, _) in
        volumes.iter().filter(|(.., shown)| shown.0)
    {
        if !((max - min).cmple(Vec3::splat(LONGEST_SIDE)).all() && min.cmple(max).all()) {
            let problem = format!(
                "a volume from {min} to {max}: give the lowest corner first, and sides of at most \
                 {LONGEST_SIDE:e} m"
            );
            return Err(RenderError::invalid(name, problem));
        }
        let entity = name.entity;
        let shader_use =
            shaders.use_of(entity).filter(|_| shaders.has_stage(entity, Stage::Volume));
        let shader_use = shader_use.ok_or_else(|| {
            let problem = format!("a volume needs a shader with `{}`", Stage::Volume.signature());
            RenderError::invalid(&name, problem)
        })?;
        regions.push(Region {
            entity,
            shader: entity,
            boundary: None,
            shader_use,
            bounds_object: volume.bounds(),
            kernel_from_object: DAffine3::from_translation(-origin.0) * placement.0,
        });
    }
    regions.retain(Region::has_room);
    Ok(regions)
}

/// All parts of an instance that share a material bound one volume together.
pub(super) fn of_meshes(
    instances: Query<(Entity, &MeshInstance, Option<&Displaced>, &WorldFromObject)>,
    materials: Query<Entity, (With<Material>, With<Shader>)>,
    meshes: Query<&Mesh>,
    parts: Res<Parts>,
    shaders: Res<Shaders>,
    origin: Res<Origin>,
) -> Vec<Region> {
    let mut regions = Vec::new();
    for material in materials.iter().filter(|&entity| shaders.has_stage(entity, Stage::Volume)) {
        regions.extend(instances.iter().filter_map(|(entity, instance, displaced, placement)| {
            let first = instance.materials.iter().position(|&used| used == material)?;
            let mesh = meshes.get(instance.drawn_mesh(displaced)).ok()?;
            let all = mesh.parts.iter().zip(&*instance.materials);
            let own = all.filter(|&(_, &used)| used == material).map(|(part, _)| part.clone());
            let Bounds { min, max } = Mesh { parts: own.collect() }.bounds()?;
            let clearance = DVec3::splat(MESH_CLEARANCE * (max - min).max_element());
            Some(Region {
                entity,
                shader: material,
                boundary: Some(parts.first(entity)? + first as u32),
                shader_use: shaders.use_of(material)?,
                bounds_object: Bounds { min: min - clearance, max: max + clearance },
                kernel_from_object: DAffine3::from_translation(-origin.0) * placement.0,
            })
        }));
    }
    regions.retain(Region::has_room);
    regions
}
