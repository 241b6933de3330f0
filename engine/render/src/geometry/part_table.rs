//! Writes the table of placed parts.

use alhazen_gpu::{Buffer, Device};
use alhazen_scene::{Material, Mesh, MeshInstance, Shader, WorldFromObject};
use alhazen_shaders::shared::{
    PART_BODY, PART_COLORED, PART_FLATTENED, PART_INVISIBLE, PART_MIRRORED, PlacedPart,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use glam::{DAffine3, DMat3};

use super::attributes::Attributes;
use super::parts::{Parts, Placed};
use super::ray_query::coverage;
use crate::materials::Materials;
use crate::origin::rows;
use crate::shading::{Reach, Shaders};
use crate::{Gpu, Origin, RenderError, volumes};

/// With more moved instances than this, one upload of all is quicker than one for each.
const MOST_SINGLE_UPLOADS: usize = 64;
/// The thickness, relative to its width, that a model scaled flat is given so that rays can enter it.
const FLAT_THICKNESS: f64 = 1e-4;

#[derive(Resource)]
pub(super) struct PartTable {
    pub rows: Buffer<PlacedPart>,
    coverages: Vec<u8>,
}

impl PartTable {
    pub fn new(device: &Device) -> Result<Self, RenderError> {
        Ok(Self { rows: Buffer::new(device, "placed parts", 0)?, coverages: Vec::new() })
    }

    /// The `COVERAGE_` bit of each part.
    pub fn coverages(&self) -> &[u8] {
        &self.coverages
    }

    pub fn coverages_of(&self, placed: &Placed) -> &[u8] {
        &self.coverages[placed.parts()]
    }
}

/// Where the kernels find each instance.
#[derive(SystemParam)]
pub(super) struct Placements<'w, 's> {
    transforms: Query<'w, 's, Ref<'static, WorldFromObject>>,
    origin: Res<'w, Origin>,
}

impl Placements<'_, '_> {
    /// The transform into the kernels' space. It can be inverted unless nothing is left to draw.
    pub fn of(&self, placed: &Placed) -> DAffine3 {
        let transform = self.transforms.get(placed.entity).map_or(DAffine3::ZERO, |t| t.0);
        let matrix3 = given_thickness(transform.matrix3);
        DAffine3 { matrix3, translation: transform.translation - self.origin.0 }
    }

    pub fn origin_has_changed(&self) -> bool {
        self.origin.is_changed()
    }

    pub fn has_changed(&self, placed: &Placed) -> bool {
        self.origin.is_changed() || self.transforms.get(placed.entity).is_ok_and(|t| t.is_changed())
    }
}

/// Replaces an axis of zero length by a short one across the other two.
fn given_thickness(mut matrix: DMat3) -> DMat3 {
    if let Some(flat) = (0..3).find(|&axis| matrix.col(axis).length_squared() == 0.0) {
        let across = matrix.col((flat + 1) % 3).cross(matrix.col((flat + 2) % 3));
        *matrix.col_mut(flat) =
            across.normalize_or_zero() * across.length().sqrt() * FLAT_THICKNESS;
    }
    matrix
}

/// All that goes into a row of the table.
#[derive(SystemParam)]
pub(super) struct Rows<'w, 's> {
    instances: Query<'w, 's, (NameOrEntity, &'static MeshInstance)>,
    materials: Query<'w, 's, (&'static Material, Option<&'static Reach>)>,
    material_table: Res<'w, Materials>,
    shaders: Res<'w, Shaders>,
    attributes: Res<'w, Attributes>,
    placements: Placements<'w, 's>,
}

impl Rows<'_, '_> {
    fn append(
        &self,
        rows_out: &mut Vec<PlacedPart>,
        number: u32,
        placed: &Placed,
    ) -> Result<(), RenderError> {
        let Ok((name, instance)) = self.instances.get(placed.entity) else { return Ok(()) };
        let transform = self.placements.of(placed);
        let bit = |flag: u32, set: bool| if set { flag } else { 0 };
        let flags = bit(PART_FLATTENED, placed.flattened)
            | bit(PART_MIRRORED, transform.matrix3.determinant() < 0.0);
        for (layout, &entity) in
            self.attributes.layouts(placed.mesh).iter().zip(&*instance.materials)
        {
            let ((material, reach), index) = self
                .materials
                .get(entity)
                .ok()
                .zip(self.material_table.index(entity))
                .ok_or_else(|| RenderError::invalid(&name, "its material is gone"))?;
            let reach = Reach::of(reach);
            let is_invisible = volumes::is_invisible(&self.shaders, entity, material);
            let flags = flags | bit(PART_INVISIBLE, is_invisible) | bit(PART_BODY, layout.is_body);
            rows_out.push(PlacedPart {
                world_from_object: rows(&transform.as_affine3a()),
                material: index,
                flags: flags | reach.flags(material) | bit(PART_COLORED, layout.has_colors),
                instance: number,
                first_triangle: layout.first_triangle,
                first_vertex: layout.first_vertex,
                vertex_count: layout.vertex_count,
                uv_sets: layout.uv_sets,
                shader_use: reach.shader_use,
            });
        }
        Ok(())
    }
}

/// Returns whether anything was written.
pub(super) fn write(
    moved: Query<Entity, Or<(Changed<WorldFromObject>, Changed<MeshInstance>)>>,
    shared_edits: Query<
        (),
        Or<(Changed<Material>, Changed<Reach>, (With<Material>, Changed<Shader>), Changed<Mesh>)>,
    >,
    mut lost_materials: RemovedComponents<Material>,
    rows: Rows,
    parts: Res<Parts>,
    gpu: Res<Gpu>,
    mut table: ResMut<PartTable>,
) -> Result<bool, RenderError> {
    let moved = moved.iter().filter_map(|entity| parts.find(entity));
    let moved: Vec<_> = moved.take(MOST_SINGLE_UPLOADS + 1).collect();
    // A row that named a lost material would show whichever material takes its place.
    let has_lost_material = lost_materials.read().count() > 0;
    let everything =
        has_lost_material || parts.is_changed() || rows.placements.origin_has_changed();
    let mut written = Vec::new();
    if everything || !shared_edits.is_empty() || moved.len() > MOST_SINGLE_UPLOADS {
        written.reserve(parts.len() as usize);
        for (number, placed) in (0..).zip(parts.instances()) {
            rows.append(&mut written, number, placed)?;
        }
        table.rows = Buffer::from_slice(&gpu.0, "placed parts", &written)?;
        table.coverages = written.iter().map(coverage).collect();
        return Ok(true);
    }
    for &(number, placed) in &moved {
        written.clear();
        rows.append(&mut written, number, placed)?;
        table.rows.write(placed.first_part as usize, &written)?;
        table.coverages.splice(placed.parts(), written.iter().map(coverage));
    }
    Ok(!moved.is_empty())
}
