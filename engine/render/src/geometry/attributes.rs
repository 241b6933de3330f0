//! Uploads what shading reads of a mesh. [`PlacedPart`](alhazen_shaders::shared::PlacedPart)
//! describes the layout; positions live in the BVH alone.

use std::ops::Range;

use alhazen_gpu::{Buffer, Device};
use alhazen_scene::{Mesh, MeshPart};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::NO_DIRECTION;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use glam::{DVec3, UVec3, UVec4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::heap::Heap;
use crate::RenderError;

/// Where one part of a mesh lies in the heap, and what it has.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PartLayout {
    pub first_triangle: u32,
    pub first_vertex: u32,
    pub vertex_count: u32,
    pub uv_sets: u32,
    pub has_colors: bool,
    pub is_body: bool,
    has_normals: bool,
    has_tangents: bool,
}

struct Resident {
    range: Range<u32>,
    parts: Vec<PartLayout>,
}

#[derive(Resource)]
pub(super) struct Attributes {
    heap: Heap<UVec4>,
    meshes: EntityHashMap<Resident>,
    uploads: u64,
}

impl Attributes {
    pub fn new(device: &Device) -> Result<Self, RenderError> {
        let heap = Heap::new(device, "vertex attributes", i32::MAX as u32)?;
        Ok(Self { heap, meshes: EntityHashMap::default(), uploads: 0 })
    }

    pub fn buffer(&self) -> &Buffer<UVec4> {
        self.heap.buffer()
    }

    pub fn layouts(&self, mesh: Entity) -> &[PartLayout] {
        &self.meshes[&mesh].parts
    }

    pub fn uploads(&self) -> u64 {
        self.uploads
    }

    pub fn define(&self, defines: &mut Defines) {
        let any =
            |has: fn(&PartLayout) -> bool| self.meshes.values().flat_map(|m| &m.parts).any(has);
        defines.flag("HAS_VERTEX_NORMALS", any(|part| part.has_normals));
        defines.flag("HAS_VERTEX_TANGENTS", any(|part| part.has_tangents));
        defines.flag("HAS_VERTEX_COLORS", any(|part| part.has_colors));
        defines.flag("HAS_MORE_UV_SETS", any(|part| part.uv_sets > 1));
    }

    fn release(&mut self, mesh: Entity) {
        if let Some(resident) = self.meshes.remove(&mesh) {
            self.heap.release(resident.range);
        }
    }

    fn reserve(&mut self, entity: Entity, mesh: &Mesh) -> Result<(), RenderError> {
        self.release(entity);
        let range = self.heap.allocate(mesh.parts.iter().map(word_count).sum())?;
        let parts = mesh.parts.iter().scan(range.start, |next, part| {
            let first_triangle = std::mem::replace(next, *next + word_count(part) as u32);
            Some(PartLayout {
                first_triangle,
                first_vertex: first_triangle + part.triangles.len() as u32,
                vertex_count: part.positions.len() as u32,
                uv_sets: part.uvs.len() as u32,
                has_colors: part.colors.is_some(),
                is_body: is_body(part),
                has_normals: part.normals.is_some(),
                has_tangents: part.tangents.is_some(),
            })
        });
        self.meshes.insert(entity, Resident { parts: parts.collect(), range });
        Ok(())
    }
}

/// Returns whether anything was uploaded.
pub(super) fn upload(
    changed: Query<(NameOrEntity, &Mesh), Changed<Mesh>>,
    mut removed: RemovedComponents<Mesh>,
    mut attributes: ResMut<Attributes>,
) -> Result<bool, RenderError> {
    for mesh in removed.read() {
        attributes.release(mesh);
    }
    for (name, mesh) in &changed {
        mesh.parts
            .iter()
            .try_for_each(check_part)
            .map_err(|why| RenderError::invalid(&name, why))?;
        attributes.reserve(name.entity, mesh)?;
    }
    for (name, mesh) in &changed {
        for (index, part) in mesh.parts.iter().enumerate() {
            let first = attributes.layouts(name.entity)[index].first_triangle;
            attributes.heap.write(first, words(part))?;
        }
        attributes.uploads += 1;
    }
    attributes.heap.flush()?;
    Ok(!changed.is_empty())
}

/// What is wrong with a part that contradicts itself.
pub(crate) fn check_part(part: &MeshPart) -> Result<(), String> {
    let vertices = part.positions.len();
    let lengths = [
        part.normals.as_deref().map(<[_]>::len),
        part.tangents.as_deref().map(<[_]>::len),
        part.colors.as_deref().map(<[_]>::len),
    ];
    let mut lengths = lengths.into_iter().flatten().chain(part.uvs.iter().map(|set| set.len()));
    if let Some(length) = lengths.find(|&length| length != vertices) {
        return Err(format!("an attribute has {length} values for {vertices} vertices"));
    }
    match part.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
        Some(index) => Err(format!("index {index} is out of range for {vertices} vertices")),
        None => Ok(()),
    }
}

/// Whether the part faces outward around a volume: its signed volume about its own middle is positive,
/// and more than a sheet's rounding would make it.
fn is_body(part: &MeshPart) -> bool {
    /// Of the thickness to the square root of the area.
    const THINNEST: f64 = 1e-4;
    let corners = || {
        let all = part.triangles.iter().map(|t| t.map(|v| part.positions[v as usize].as_dvec3()));
        all.filter(|corners| corners.iter().all(|corner| corner.is_finite()))
    };
    let (mut area, mut moment, mut facing, mut volume) = (0.0, DVec3::ZERO, DVec3::ZERO, 0.0);
    let Some([anchor, ..]) = corners().next() else { return false };
    for [a, b, c] in corners() {
        let (normal, center) = ((b - a).cross(c - a), (a + b + c) / 3.0 - anchor);
        area += normal.length();
        moment += normal.length() * center;
        facing += normal;
        volume += normal.dot(center);
    }
    volume - facing.dot(moment / area) > THINNEST * area * area.sqrt()
}

fn word_count(part: &MeshPart) -> usize {
    let runs = 1 + usize::from(part.colors.is_some()) + part.uvs.len() / 2;
    part.triangles.len() + runs * part.positions.len()
}

fn words(part: &MeshPart) -> Vec<UVec4> {
    let uv = |set: usize, vertex: usize| {
        let uv = part.uvs.get(set).map(|uvs| uvs[vertex]).filter(|uv| uv.is_finite());
        uv.unwrap_or(Vec2::ZERO).to_array().map(f32::to_bits)
    };
    let vertices = || (0..part.positions.len()).into_par_iter().with_min_len(1 << 14);

    let mut words = Vec::with_capacity(word_count(part));
    words.extend(part.triangles.iter().map(|&corners| UVec3::from(corners).extend(0)));
    words.par_extend(vertices().map(|vertex| {
        let normal = part.normals.as_ref().and_then(|normals| pack_direction(normals[vertex]));
        let tangent = part.tangents.as_ref().and_then(|tangents| pack_tangent(tangents[vertex]));
        let [u, v] = uv(0, vertex);
        UVec4::new(u, v, normal.unwrap_or(NO_DIRECTION), tangent.unwrap_or(NO_DIRECTION))
    }));
    words.extend(part.colors.iter().flat_map(|colors| colors.iter()).map(|&color| {
        let color = if color.is_finite() { color.clamp(Vec4::ZERO, Vec4::ONE) } else { Vec4::ONE };
        bytemuck::cast::<_, UVec4>(color)
    }));
    for set in (1..part.uvs.len()).step_by(2) {
        let two_sets = |vertex| bytemuck::cast::<_, UVec4>([uv(set, vertex), uv(set + 1, vertex)]);
        words.par_extend(vertices().map(two_sets));
    }
    words
}

/// The inverse of `unpack_direction` in `lib/math.glsl`.
pub(crate) fn pack_direction(direction: Vec3) -> Option<u32> {
    let on_octahedron = direction / direction.abs().element_sum();
    let flat = on_octahedron.xy();
    let unfolded = if direction.z < 0.0 { (1.0 - flat.yx().abs()).copysign(flat) } else { flat };
    let [x, y] = (unfolded * f32::from(i16::MAX)).round().to_array().map(|c| c as i16 as u16);
    on_octahedron.is_finite().then_some(u32::from(x) | u32::from(y) << 16)
}

/// The lowest bit is the sign of the bitangent.
fn pack_tangent(tangent: Vec4) -> Option<u32> {
    Some(pack_direction(tangent.truncate())? & !1 | u32::from(tangent.w < 0.0))
}
