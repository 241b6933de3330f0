//! Makes thin walls of solid materials that only open sheets wear.
//!
//! A rasterizer needs no more than one quad and a thickness to show a pane. A ray that entered that
//! solid would never leave it, and all behind the pane would be black.

use std::collections::BTreeMap;

use alhazen_scene::{Material, MeshPart};
use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::asset::Asset;
use super::fault::label;
use super::geometry::Geometry;
use super::hierarchy::Hierarchy;
use super::material::MaterialSource;
use super::placement::Placement;

/// The summed area vectors over the summed areas are 1 for a plane, 0.5 for a hemisphere and 0 for
/// a closed mesh.
const LEAST_FLATNESS: f64 = 0.8;

/// The relative error up to which sheets count as closing around a body.
const CLOSURE_TOLERANCE: f64 = 0.01;

/// Integrals over a surface.
#[derive(Clone, Copy)]
struct Moments {
    area: f64,
    /// Of the normal.
    facing: DVec3,
    /// Of the outer product of position and normal.
    flux: DMat3,
}

/// All the geometry that wears one solid material.
struct Wearers {
    all_flat: bool,
    in_model: Moments,
    /// For each placed mesh, how much its transform stretches a thickness.
    stretches: Vec<f64>,
}

pub fn thin_out(
    asset: &Asset,
    hierarchy: &Hierarchy,
    placements: &[Placement],
    geometry: &Geometry,
    materials: &mut [MaterialSource],
) {
    if !materials.iter().any(|source| source.material.is_solid()) {
        return;
    }
    let model_from_node = hierarchy.stored_transforms(&asset.json);
    let mut by_mesh = BTreeMap::new();
    let mut by_material = BTreeMap::new();
    for Placement { node, mesh, instances } in placements {
        let (moments, worn) =
            by_mesh.entry(mesh).or_insert_with(|| solid_parts(asset, geometry, materials, *mesh));
        let normal = moments.facing.normalize_or_zero();
        for node_from_object in instances.as_deref().unwrap_or(&[DAffine3::IDENTITY]) {
            let transform = model_from_node[*node] * *node_from_object;
            for &material in &*worn {
                let wearers = by_material.entry(material).or_insert(Wearers {
                    all_flat: true,
                    in_model: Moments::ZERO,
                    stretches: Vec::new(),
                });
                wearers.all_flat &= moments.facing.length() > LEAST_FLATNESS * moments.area;
                wearers.in_model = wearers.in_model.plus(moments.transformed(&transform));
                wearers.stretches.push(transform.transform_vector3(normal).length());
            }
        }
    }
    for (index, Wearers { all_flat, in_model, stretches }) in by_material {
        if all_flat && !in_model.is_closed() {
            let stretch = stretches.iter().sum::<f64>() / stretches.len() as f64;
            make_thin(&mut materials[index].material, stretch as f32);
            let label = label("material", index, asset.json.materials[index]["name"].as_str());
            asset.warn(format!(
                "{label} has a thickness, but its meshes are open sheets; it is taken as a thin wall"
            ));
        }
    }
}

/// The moments of a mesh's primitives that have solid materials, and those materials.
fn solid_parts(
    asset: &Asset,
    geometry: &Geometry,
    materials: &[MaterialSource],
    mesh: usize,
) -> (Moments, Vec<usize>) {
    let (mut moments, mut worn) = (Moments::ZERO, Vec::new());
    for primitive in &geometry.shapes[geometry.shape_of_mesh[&mesh]] {
        let all = asset.json.meshes[mesh].primitives[primitive.index].materials();
        let solids: Vec<_> = all.filter(|&index| materials[index].material.is_solid()).collect();
        if !solids.is_empty() {
            moments = moments.plus(Moments::of(&primitive.rest.part));
            worn.extend(solids);
        }
    }
    worn.sort_unstable();
    worn.dedup();
    (moments, worn)
}

/// Tints what passes through by the attenuation over the material's thickness.
fn make_thin(material: &mut Material, stretch: f32) {
    let depth = material.thickness * stretch / material.attenuation_distance;
    let tint = material.attenuation_color.powf(depth.max(0.0));
    material.base_color *= Vec3::ONE.lerp(tint, material.transmission).extend(1.0);
    material.diffuse_transmission_color *= tint;
    material.thickness = 0.0;
}

impl Moments {
    const ZERO: Self = Self { area: 0.0, facing: DVec3::ZERO, flux: DMat3::ZERO };

    fn of(part: &MeshPart) -> Self {
        let of_triangle = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| part.positions[corner as usize].as_dvec3());
            let facing = (b - a).cross(c - a) / 2.0;
            Self { area: facing.length(), facing, flux: outer((a + b + c) / 3.0, facing) }
        };
        let drawn = part.triangles.iter().map(of_triangle).filter(|it| it.area.is_finite());
        drawn.fold(Self::ZERO, Self::plus)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            facing: self.facing + other.facing,
            flux: self.flux + other.flux,
        }
    }

    /// The area is exact for a plane only. A mirrored mesh keeps its outside, as glTF says.
    fn transformed(self, transform: &DAffine3) -> Self {
        let linear = transform.matrix3;
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
        let cofactors =
            DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * linear.determinant().signum();
        let facing = cofactors * self.facing;
        let flux =
            linear * self.flux * cofactors.transpose() + outer(transform.translation, facing);
        Self { area: facing.length(), facing, flux }
    }

    /// By the divergence theorem, a closed surface faces nowhere, and its flux is its volume times
    /// the identity. So the faces of one body are told from the windows around a room.
    fn is_closed(self) -> bool {
        let volume = (self.flux.x_axis.x + self.flux.y_axis.y + self.flux.z_axis.z) / 3.0;
        let closed = DMat3::IDENTITY * volume;
        self.facing.length() < CLOSURE_TOLERANCE * self.area
            && self.flux.abs_diff_eq(closed, CLOSURE_TOLERANCE * volume.abs())
    }
}

fn outer(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}
