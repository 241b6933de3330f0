//! Moves a subdivided mesh to where its shaders put it, closes its seams, and turns its normals
//! and tangents with the surface.

use alhazen_scene::{Mesh, MeshPart};
use alhazen_shaders::shared::MovedVertex;
use glam::{Quat, Vec2, Vec3, Vec4};

use super::subdivide::Subdivided;

/// Normals whose cosine is above this, about 1°, are one: the mesh is smooth there.
const SAME_COSINE: f32 = 0.9998;
/// A hard edge becomes smooth if it ends up blunter than this, and than half what it was.
const SMOOTHED_ANGLE: f32 = 30_f32.to_radians();
/// Keeps the work linear in a mesh that has collapsed to a point.
const MOST_AT_ONE_PLACE: usize = 1024;

/// The part with a normal for each triangle, which a shader needs to be given.
pub(super) fn faceted(part: &MeshPart) -> MeshPart {
    let mut faceted = part.clone();
    faceted.gather_vertices(part.triangles.as_flattened());
    let corners = faceted.positions.as_chunks::<3>().0;
    let normals = corners.iter().flat_map(|&corners| [area_normal(corners).normalize_or_zero(); 3]);
    faceted.normals = Some(normals.collect());
    faceted.triangles = (0..corners.len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
    faceted
}

/// The vertices as a shader is given them.
pub(super) fn vertices(part: &MeshPart) -> impl Iterator<Item = MovedVertex> {
    part.positions.iter().enumerate().map(|(index, &position)| MovedVertex {
        position,
        normal: part.normals.as_ref().map_or(Vec3::ZERO, |all| all[index].normalize_or_zero()),
        uv: part.uvs.first().map_or(Vec2::ZERO, |uvs| uvs[index]),
    })
}

/// `moved` has what the shader made of the [`vertices`] of each part that has one.
pub(super) fn reshape(rest: &Subdivided, moved: &[Option<Vec<MovedVertex>>]) -> Mesh {
    let before: Vec<_> = rest.parts.iter().flat_map(vertices).collect();
    let (mut after, mut is_moved) = (Vec::new(), Vec::new());
    for (part, moved) in rest.parts.iter().zip(moved) {
        match moved {
            Some(moved) => after.extend(moved),
            None => after.extend(vertices(part)),
        }
        is_moved.resize(after.len(), moved.is_some());
    }
    close_seams(&rest.seams, &is_moved, &mut after);
    turn_normals(rest, &before, &mut after);

    let mut after = after.as_slice();
    let parts = rest.parts.iter().zip(moved).map(|(part, moved)| {
        let after = after.split_off(..part.positions.len()).unwrap_or_default();
        let positions = after.iter().map(|vertex| vertex.position).collect();
        let part_moved = MeshPart { positions, ..part.clone() };
        if moved.is_some() { with_frames(part_moved, part, after) } else { part_moved }
    });
    Mesh { parts: parts.collect() }
}

/// All vertices of one place go to the mean of where shaders sent any of them.
fn close_seams(seams: &[Vec<u32>], is_moved: &[bool], after: &mut [MovedVertex]) {
    for seam in seams {
        let moved = seam.iter().filter(|&&vertex| is_moved[vertex as usize]);
        let sum: Vec4 = moved.map(|&vertex| after[vertex as usize].position.extend(1.0)).sum();
        for &vertex in seam.iter().filter(|_| sum.w > 0.0) {
            after[vertex as usize].position = sum.truncate() / sum.w;
        }
    }
}

/// Turns each normal as the triangles around it have turned, unless the shader set it. Unlike
/// taking those triangles' own normal, this does not bring out the facets of the coarse mesh.
fn turn_normals(rest: &Subdivided, before: &[MovedVertex], after: &mut [MovedVertex]) {
    let was_smooth = |a: usize, b: usize| before[a].normal.dot(before[b].normal) > SAME_COSINE;
    let facing = |vertices| pooled(&rest.seams, &facing_sums(rest, vertices), was_smooth);
    let turns = facing(before).into_iter().zip(facing(after));
    let turned: Vec<Vec3> = (turns.zip(before))
        .map(|((from, to), vertex)| match from.try_normalize().zip(to.try_normalize()) {
            Some((from, to)) => Quat::from_rotation_arc(from, to) * vertex.normal,
            None => vertex.normal,
        })
        .collect();
    let is_smooth = |a: usize, b: usize| {
        let angle_before = before[a].normal.angle_between(before[b].normal);
        was_smooth(a, b)
            || turned[a].angle_between(turned[b]) < SMOOTHED_ANGLE.min(angle_before / 2.0)
    };
    let normals = pooled(&rest.seams, &turned, is_smooth);
    for ((after, before), normal) in after.iter_mut().zip(before).zip(normals) {
        if after.normal == before.normal {
            after.normal = normal.normalize_or_zero();
        }
    }
}

/// For each vertex, the sum of the normals of its triangles, each times its area.
fn facing_sums(rest: &Subdivided, vertices: &[MovedVertex]) -> Vec<Vec3> {
    let (mut sums, mut first) = (vec![Vec3::ZERO; vertices.len()], 0);
    for part in &rest.parts {
        for corners in part.triangles.iter() {
            let corners = corners.map(|corner| first + corner as usize);
            let normal = area_normal(corners.map(|corner| vertices[corner].position));
            for corner in corners.into_iter().filter(|_| normal.is_finite()) {
                sums[corner] += normal;
            }
        }
        first += part.positions.len();
    }
    sums
}

/// Each vertex's value, plus those of the others at its place that it `joins`.
fn pooled(seams: &[Vec<u32>], values: &[Vec3], joins: impl Fn(usize, usize) -> bool) -> Vec<Vec3> {
    let mut pooled = values.to_vec();
    for seam in seams {
        let vertices = seam.iter().take(MOST_AT_ONE_PLACE).map(|&vertex| vertex as usize);
        for vertex in vertices.clone() {
            let joined = vertices.clone().filter(|&other| other == vertex || joins(vertex, other));
            pooled[vertex] = joined.map(|other| values[other]).sum();
        }
    }
    pooled
}

/// Gives a part that has moved from `rest` its normals, UVs and tangents.
fn with_frames(mut part: MeshPart, rest: &MeshPart, after: &[MovedVertex]) -> MeshPart {
    part.normals = Some(after.iter().map(|vertex| vertex.normal).collect());
    let uvs = after.iter().map(|vertex| vertex.uv).collect();
    match part.uvs.first_mut() {
        Some(first) => *first = uvs,
        None => part.uvs.push(uvs),
    }
    part.tangents = rest.tangents.as_ref().map(|tangents| {
        let carried = carried_along(tangents, rest, &part.positions);
        let tangent = |((carried, old), vertex): ((Vec3, &Vec4), &MovedVertex)| {
            let flat = carried.reject_from_normalized(vertex.normal);
            flat.normalize_or(old.truncate()).extend(old.w.signum())
        };
        carried.into_iter().zip(tangents.iter()).zip(after).map(tangent).collect()
    });
    part
}

/// Where the triangles around each vertex take its tangent, as if it were drawn on them.
fn carried_along(tangents: &[Vec4], rest: &MeshPart, positions: &[Vec3]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; tangents.len()];
    for corners in rest.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
        let [a, b, c] = corners.map(|corner| rest.positions[corner]);
        let [new_a, new_b, new_c] = corners.map(|corner| positions[corner]);
        let normal = area_normal([a, b, c]).normalize_or_zero();
        for corner in corners {
            // The tangent's coordinates along the two edges, times the triangle's area.
            let tangent = tangents[corner].truncate();
            let along = [tangent.cross(c - a), (b - a).cross(tangent)].map(|area| area.dot(normal));
            let carried = along[0] * (new_b - new_a) + along[1] * (new_c - new_a);
            sums[corner] += if carried.is_finite() { carried } else { Vec3::ZERO };
        }
    }
    sums
}

fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
