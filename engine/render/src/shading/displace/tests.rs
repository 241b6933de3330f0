use alhazen_scene::shapes::Shape;
use alhazen_shaders::shared::MovedVertex;
use glam::{Quat, Vec3, Vec4};

use super::reshape::{faceted, reshape, vertices};
use super::*;

/// The mesh after `shader` has run on the parts that have any levels.
fn displaced(mesh: &Mesh, levels: &[u32], shader: impl Fn(MovedVertex) -> Vec3) -> Mesh {
    let rest = subdivide(mesh, levels);
    let run = |part| vertices(part).map(|v| MovedVertex { position: shader(v), ..v }).collect();
    let moved =
        rest.parts.iter().zip(levels).map(|(part, &levels)| (levels > 0).then(|| run(part)));
    reshape(&rest, &moved.collect::<Vec<_>>())
}

/// How many edges have no edge that runs back between exactly the same points.
fn open_edges(mesh: &Mesh) -> usize {
    let mut balance = FxHashMap::<_, i32>::default();
    for part in &mesh.parts {
        let bits =
            |corner: u32| (part.positions[corner as usize] + 0.0).to_array().map(f32::to_bits);
        for [a, b, c] in part.triangles.iter().map(|corners| corners.map(bits)) {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
            }
        }
    }
    balance.values().filter(|&&balance| balance != 0).count()
}

fn frames(part: &MeshPart) -> impl Iterator<Item = (Vec3, Vec3)> {
    part.positions.iter().copied().zip(part.normals.as_deref().unwrap().iter().copied())
}

#[test]
fn seams_hard_edges_and_parts_of_other_levels_stay_closed() {
    let rough = |v: MovedVertex| v.position + v.normal * (0.1 + 0.2 * v.uv.x + 0.1 * v.uv.y.sin());
    for whole in [Shape::Box.mesh(), Shape::Sphere.mesh(), faceted(&Shape::Torus.mesh())] {
        let thirds = whole.triangles.chunks(whole.triangles.len().div_ceil(3));
        let parts = thirds.map(|third| MeshPart { triangles: third.into(), ..whole.clone() });
        let mesh = displaced(&Mesh { parts: parts.collect() }, &[2, 0, 1], rough);
        assert!(mesh.triangle_count() >= 7 * whole.triangles.len());
        assert_eq!(open_edges(&mesh), 0);
    }
}

#[test]
fn a_rigid_motion_turns_normals_and_tangents_and_keeps_hard_edges() {
    let turn = Quat::from_rotation_y(1.0);
    let mut cube = Shape::Box.mesh();
    let tangent = |(_, normal): (Vec3, Vec3)| normal.any_orthonormal_vector().extend(-1.0);
    cube.tangents = Some(frames(&cube).map(tangent).collect());
    let mesh = Mesh::from(cube);
    let rest = &subdivide(&mesh, &[2]).parts[0];
    let moved = &displaced(&mesh, &[2], |v| turn * v.position).parts[0];
    for ((_, before), (_, after)) in frames(rest).zip(frames(moved)) {
        assert!(after.abs_diff_eq(turn * before, 1e-5), "{before} became {after}");
    }
    let tangents = |part: &MeshPart| part.tangents.as_deref().unwrap().to_vec();
    for (before, after) in tangents(rest).into_iter().zip(tangents(moved)) {
        let expected: Vec4 = (turn * before.truncate()).extend(-1.0);
        assert!(after.abs_diff_eq(expected, 1e-5), "{before} became {after}");
    }
}

#[test]
fn a_smooth_mesh_shows_no_facets_and_a_rounded_cube_no_edges() {
    let sphere = displaced(&Shape::Sphere.mesh().into(), &[1], |v| 2.0 * v.position);
    let cube = displaced(&Shape::Box.mesh().into(), &[4], |v| v.position.normalize());
    for (mesh, tolerance) in [(sphere, 1e-3), (cube, 0.02)] {
        for (position, normal) in frames(&mesh.parts[0]) {
            assert!(normal.distance(position.normalize()) < tolerance, "{normal} at {position}");
        }
    }
}
