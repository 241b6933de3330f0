//! Decodes the meshes that are placed, in parallel and each distinct shape once.

use std::collections::{BTreeMap, HashMap};

use alhazen_scene::Bounds;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::asset::Asset;
use super::fault::{Result, Within};
use super::hierarchy::Hierarchy;
use super::material::MaterialSource;
use super::particles;
use super::placement::Placement;
use super::primitive::{self, Primitive};
use super::schema::{self, Attributes};
use super::topology::Shape;

/// The decoded meshes.
pub struct Geometry {
    /// The primitives that can be drawn, of each distinct shape.
    pub shapes: Vec<Vec<Primitive>>,
    /// By the index of a mesh that is placed.
    pub shape_of_mesh: BTreeMap<usize, usize>,
}

/// All that decides a primitive's vertices. glTF can only give a shape other materials by
/// repeating its mesh, and such meshes should share one BVH.
#[derive(PartialEq, Eq, Hash)]
struct Recipe<'a> {
    attributes: &'a Attributes,
    indices: Option<usize>,
    mode: Option<u32>,
    targets: &'a [Attributes],
    draco: Option<&'a schema::Draco>,
    /// The UV set that tangents are to follow, if a material needs any.
    tangent_set: Option<usize>,
}

impl<'a> Recipe<'a> {
    fn of(json: &'a schema::Primitive, materials: &[MaterialSource]) -> Self {
        Self {
            attributes: &json.attributes,
            indices: json.indices,
            mode: json.mode,
            targets: &json.targets,
            draco: json.extensions.draco.as_ref(),
            tangent_set: json.materials().find_map(|index| materials[index].tangent_set),
        }
    }
}

pub fn decode_used(
    asset: &Asset,
    hierarchy: &Hierarchy,
    placements: &[Placement],
    materials: &[MaterialSource],
) -> Result<Geometry> {
    let mut shape_of_recipes = HashMap::<Vec<Recipe>, usize>::new();
    let mut shape_of_mesh = BTreeMap::new();
    let mut first_mesh_of_shape = Vec::new();
    for &Placement { mesh, .. } in placements {
        shape_of_mesh.entry(mesh).or_insert_with(|| {
            let primitives = asset.json.meshes[mesh].primitives.iter();
            let recipes = primitives.map(|json| Recipe::of(json, materials)).collect();
            *shape_of_recipes.entry(recipes).or_insert_with(|| {
                first_mesh_of_shape.push(mesh);
                first_mesh_of_shape.len() - 1
            })
        });
    }

    let decode = |&mesh: &usize| -> Result<Vec<Primitive>> {
        let indices = (0..asset.json.meshes[mesh].primitives.len()).into_par_iter();
        let decoded: Vec<_> =
            indices.map(|index| decode_primitive(asset, mesh, index, materials)).collect();
        decoded.into_iter().filter_map(Result::transpose).collect()
    };
    // Collected in order first, so that the same fault is reported on every run.
    let shapes: Vec<_> = first_mesh_of_shape.par_iter().map(decode).collect();
    let mut geometry =
        Geometry { shapes: shapes.into_iter().collect::<Result<_>>()?, shape_of_mesh };
    if geometry.shapes.iter().flatten().any(|primitive| primitive.shape != Shape::Triangles) {
        geometry.inflate(asset, hierarchy, placements).within(|| "points and lines".into())?;
    }
    Ok(geometry)
}

fn decode_primitive(
    asset: &Asset,
    mesh: usize,
    index: usize,
    materials: &[MaterialSource],
) -> Result<Option<Primitive>> {
    let Some(mut primitive) = primitive::decode(asset, mesh, index)? else { return Ok(None) };
    let json = &asset.json.meshes[mesh].primitives[index];
    let rest = &mut primitive.rest;
    let sets_read = json.materials().flat_map(|index| materials[index].material.textures.values());
    if let Some(set) = sets_read.map(|texture| texture.uv_set).max()
        && set as usize >= rest.part.uvs.len()
    {
        let label = asset.json.primitive_label(mesh, index);
        asset.warn(format!("{label}: its material reads TEXCOORD_{set}, which it lacks"));
    }
    if let Some(set) = Recipe::of(json, materials).tangent_set
        && primitive.shape == Shape::Triangles
        && rest.part.tangents.is_none()
    {
        rest.generate_tangents(set);
    }
    Ok(Some(primitive))
}

impl Geometry {
    /// Sizes points and lines by the extent of the whole model as it is stored.
    fn inflate(
        &mut self,
        asset: &Asset,
        hierarchy: &Hierarchy,
        placements: &[Placement],
    ) -> Result<()> {
        let bounds_of = |primitives: &Vec<Primitive>| {
            let positions =
                primitives.iter().flat_map(|primitive| primitive.rest.part.positions.iter());
            Bounds::of(positions.map(|position| position.as_dvec3()))
        };
        let shape_bounds: Vec<Option<Bounds>> = self.shapes.par_iter().map(bounds_of).collect();
        let model_from_node = hierarchy.stored_transforms(&asset.json);
        let mut largest_scales = vec![0.0_f64; self.shapes.len()];
        let mut extent: Option<Bounds> = None;
        for placement in placements {
            let shape = self.shape_of_mesh[&placement.mesh];
            for node_from_object in placement.instances.as_deref().unwrap_or(&[DAffine3::IDENTITY])
            {
                let transform = model_from_node[placement.node] * *node_from_object;
                let scales = DVec3::AXES.map(|axis| transform.transform_vector3(axis).length());
                largest_scales[shape] = scales.into_iter().fold(largest_scales[shape], f64::max);
                let placed = shape_bounds[shape].and_then(|bounds| bounds.transformed(&transform));
                extent = extent.into_iter().chain(placed).reduce(Bounds::union);
            }
        }

        let usable = |length: f64| if length.is_normal() { length } else { 1.0 };
        let diagonal = usable(extent.map_or(0.0, |bounds| 2.0 * bounds.radius()));
        let points =
            self.shapes.iter().flatten().filter(|primitive| primitive.shape == Shape::Points);
        let points = points.map(|primitive| primitive.thin_vertices.len()).sum();
        self.shapes.par_iter_mut().zip(largest_scales).try_for_each(|(primitives, scale)| {
            let inflate =
                |primitive| particles::inflate(asset, primitive, diagonal / usable(scale), points);
            primitives.par_iter_mut().try_for_each(inflate)
        })
    }
}
