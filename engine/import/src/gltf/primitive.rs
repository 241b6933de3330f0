//! The vertices and indices of one primitive.

use std::fmt::Display;
use std::sync::Arc;

use alhazen_scene::{Influences, MeshPart, MorphTarget, RestPart};
use glam::{Vec3, Vec4, Vec4Swizzles};
use gltf::json::accessor::ComponentType;

use super::accessor::Accessor;
use super::asset::Asset;
use super::draco::DracoMesh;
use super::fault::{Result, Within, ensure};
use super::limits;
use super::schema::{self, Attributes};
use super::topology::{self, Shape, TRIANGLE_LIST};

/// A decoded primitive.
pub struct Primitive {
    /// Its place in its mesh.
    pub index: usize,
    pub shape: Shape,
    /// Points and lines have no triangles until they are given a size.
    pub rest: RestPart,
    /// The vertex of each point, or the two of each line.
    pub thin_vertices: Vec<u32>,
}

struct Reader<'a> {
    asset: &'a Asset,
    json: &'a schema::Primitive,
    mesh: usize,
    index: usize,
    draco: Option<DracoMesh<'a>>,
    /// The elements that each attribute must have.
    count: usize,
    /// The elements to take, if not all.
    used: Option<Vec<u32>>,
}

/// `None` if there is nothing to draw.
pub fn decode(asset: &Asset, mesh: usize, index: usize) -> Result<Option<Primitive>> {
    let json = &asset.json.meshes[mesh].primitives[index];
    let draco = json.extensions.draco.as_ref().map(|draco| DracoMesh::decode(asset, draco));
    (draco.transpose())
        .and_then(|draco| Reader { asset, json, mesh, index, draco, count: 0, used: None }.read())
        .within(|| asset.json.primitive_label(mesh, index))
}

impl<'a> Reader<'a> {
    fn read(mut self) -> Result<Option<Primitive>> {
        let Some(positions) = self.attribute("POSITION")? else {
            self.warn("it has no POSITION, and is skipped");
            return Ok(None);
        };
        ensure!(positions.width == 3, "POSITION has {} components, not 3", positions.width);
        self.count = positions.count;
        let (shape, mut indices) = self.indices()?;
        if indices.is_empty() {
            self.warn("it has too few vertices to draw, and is skipped");
            return Ok(None);
        }
        // CAD exporters let many primitives index one large array of vertices.
        if indices.len() < self.count || self.span_is_narrow(&indices) {
            self.used = Some(topology::compact(&mut indices));
        }

        let positions = self.convert(&positions, 0.0, Vec4::xyz)?;
        if !positions.iter().all(|position| position.is_finite()) {
            self.warn("some positions are not finite; what touches them is not drawn");
        }
        let mut part = MeshPart { positions, ..self.shading_attributes()? };
        if shape == Shape::Triangles {
            part.triangles = std::mem::take(&mut indices).as_chunks().0.into();
        }
        let targets = self.json.targets.iter().enumerate().map(|(index, target)| {
            self.morph_target(target, &part).within(|| format!("morph target {index}"))
        });
        let rest = RestPart {
            targets: targets.collect::<Result<_>>()?,
            influences: self.influences()?,
            part,
        };
        Ok(Some(Primitive { index: self.index, shape, rest, thin_vertices: indices }))
    }

    fn span_is_narrow(&self, indices: &[u32]) -> bool {
        let (low, high) =
            indices.iter().fold((u32::MAX, 0), |(low, high), &i| (low.min(i), high.max(i)));
        ((high - low) as usize) < self.count * 3 / 4
    }

    fn indices(&self) -> Result<(Shape, Vec<u32>)> {
        /// A strip or fan becomes three indices for each of its own.
        const MOST_BYTES_PER_INDEX: usize = 3 * size_of::<u32>();
        let count = self.count;
        let mode = self.json.mode.unwrap_or(TRIANGLE_LIST);
        let (shape, indices) =
            match (self.draco.as_ref().map(DracoMesh::corners), self.json.indices) {
                (Some(Some(corners)), _) => (Shape::Triangles, corners),
                (None, Some(accessor)) => {
                    let indices = self.asset.accessor(accessor).within(|| "indices".into())?;
                    ensure!(
                        indices.width == 1 && indices.component != ComponentType::F32,
                        "its indices, accessor {accessor}, are not scalar integers"
                    );
                    self.asset.budget.spend(indices.count, MOST_BYTES_PER_INDEX)?;
                    // Forbidden in glTF, but WebGL 2 always restarts there, so such files are about.
                    let largest = u32::MAX >> (32 - 8 * indices.component.size());
                    let restart = Some(largest).filter(|&index| index as usize >= count);
                    let indices = (0..indices.count).map(|element| indices.index(element));
                    topology::to_list(mode, indices.collect(), restart)?
                }
                _ => {
                    self.asset.budget.spend(count, MOST_BYTES_PER_INDEX)?;
                    topology::to_list(mode, (0..count as u32).collect(), None)?
                }
            };
        if let Some(&index) = indices.iter().max() {
            ensure!((index as usize) < count, "index {index} is out of range for {count} vertices");
        }
        Ok((shape, indices))
    }

    fn shading_attributes(&self) -> Result<MeshPart> {
        let normals = self.values("NORMAL", 0.0, |normal| normal.xyz().normalize_or_zero())?;
        let normals = normals.filter(|all| self.any_direction("NORMAL", all.iter().copied()));
        let tangent =
            |t: Vec4| t.xyz().normalize_or_zero().extend(if t.w < 0.0 { -1.0 } else { 1.0 });
        // Without normals, the specification has tangents ignored.
        let tangents = self.values("TANGENT", 1.0, tangent)?.filter(|all| {
            normals.is_some() && self.any_direction("TANGENT", all.iter().map(|t| t.xyz()))
        });

        let mut sets = Vec::new();
        for set in 0..limits::UV_SETS {
            sets.push(self.values(&format!("TEXCOORD_{set}"), 0.0, |uv| finite(uv).xy())?);
        }
        let used_sets = sets.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let first = sets.iter().flatten().next();
        let uvs = sets[..used_sets].iter().filter_map(|set| set.as_ref().or(first).cloned());

        let colors = self.attribute("COLOR_0")?.map(|mut colors| {
            // Integer colours can only mean fractions, even where the flag was forgotten.
            colors.normalized = true;
            self.convert(&colors, 1.0, |color| finite(color).clamp(Vec4::ZERO, Vec4::ONE))
        });
        let colors = colors.transpose()?;
        Ok(MeshPart { normals, tangents, uvs: uvs.collect(), colors, ..MeshPart::default() })
    }

    fn any_direction(&self, name: &str, mut directions: impl Iterator<Item = Vec3>) -> bool {
        let any = directions.any(|direction| direction != Vec3::ZERO);
        if !any {
            self.warn(format!("every {name} is zero or not finite; they are derived instead"));
        }
        any
    }

    fn morph_target(&self, target: &Attributes, base: &MeshPart) -> Result<MorphTarget> {
        let deltas = |name: &str| match target.get(name) {
            Some(&index) => self.long_enough(name, self.asset.accessor(index)),
            None => Ok(None),
        };
        let directions = |name| {
            deltas(name)?.map(|deltas| self.convert(&deltas, 0.0, |d| finite(d).xyz())).transpose()
        };
        let uvs = (0..base.uvs.len()).map(|set| {
            let deltas = deltas(&format!("TEXCOORD_{set}"))?;
            deltas.map(|deltas| self.convert(&deltas, 0.0, |d| finite(d).xy())).transpose()
        });
        Ok(MorphTarget {
            positions: directions("POSITION")?,
            normals: directions("NORMAL")?,
            tangents: directions("TANGENT")?,
            uvs: uvs.collect::<Result<_>>()?,
            colors: deltas("COLOR_0")?
                .map(|deltas| self.convert(&deltas, 0.0, finite))
                .transpose()?,
        })
    }

    fn influences(&self) -> Result<Vec<Arc<[Influences]>>> {
        let mut sets = Vec::new();
        while let Some(joints) = self.attribute(&format!("JOINTS_{}", sets.len()))?
            && let Some(weights) = self.attribute(&format!("WEIGHTS_{}", sets.len()))?
        {
            sets.push(self.per_vertex(|vertex| Influences {
                joints: joints.vector(vertex, 0.0).to_array().map(|joint| joint as u16),
                weights: finite(weights.vector(vertex, 0.0)).into(),
            })?);
        }
        Ok(sets)
    }

    fn attribute(&self, name: &str) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.json.attributes.get(name) else { return Ok(None) };
        let compressed = self.draco.as_ref().map(|draco| draco.attribute(self.asset, name, index));
        let accessor = compressed.and_then(Result::transpose);
        self.long_enough(name, accessor.unwrap_or_else(|| self.asset.accessor(index)))
    }

    fn long_enough(&self, name: &str, found: Result<Accessor<'a>>) -> Result<Option<Accessor<'a>>> {
        let accessor = found.within(|| name.into())?;
        let (count, needed) = (accessor.count, self.count);
        if count < needed {
            self.warn(format!("{name} has {count} values for {needed} vertices, and is ignored"));
        }
        Ok((count >= needed).then_some(accessor))
    }

    fn values<T>(&self, name: &str, fill: f32, of: impl Fn(Vec4) -> T) -> Result<Option<Arc<[T]>>> {
        self.attribute(name)?.map(|accessor| self.convert(&accessor, fill, of)).transpose()
    }

    fn convert<T>(
        &self,
        accessor: &Accessor,
        fill: f32,
        of: impl Fn(Vec4) -> T,
    ) -> Result<Arc<[T]>> {
        self.per_vertex(|vertex| of(accessor.vector(vertex, fill)))
    }

    fn per_vertex<T>(&self, of: impl Fn(usize) -> T) -> Result<Arc<[T]>> {
        self.asset.budget.spend(self.used.as_ref().map_or(self.count, Vec::len), size_of::<T>())?;
        Ok(match &self.used {
            Some(used) => used.iter().map(|&vertex| of(vertex as usize)).collect(),
            None => (0..self.count).map(of).collect(),
        })
    }

    fn warn(&self, what: impl Display) {
        let primitive = self.asset.json.primitive_label(self.mesh, self.index);
        self.asset.warn(format!("{primitive}: {what}"));
    }
}

fn finite(values: Vec4) -> Vec4 {
    Vec4::select(values.is_finite_mask(), values, Vec4::ZERO)
}
