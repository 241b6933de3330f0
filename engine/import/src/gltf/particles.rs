//! Points as small particles and lines as thin tubes, both made of triangles.

use glam::{Mat3, Vec3, vec3};

use super::asset::Asset;
use super::fault::Result;
use super::primitive::Primitive;
use super::topology::Shape;

/// Radii over the model's diagonal. In a picture 720 pixels high that frames the model, lines are
/// about two pixels wide, and points from five down to one as a cloud gets denser.
const LINE_RADIUS: f64 = 1.0 / 600.0;
const LARGEST_POINT_RADIUS: f64 = 1.0 / 250.0;
const SMALLEST_POINT_RADIUS: f64 = 1.0 / 1500.0;
/// In a larger cloud a particle is too small for its shape to show, and takes the cheapest.
const MOST_ROUND_POINTS: usize = 50_000;
/// A vertex with every common attribute, and its share of the triangles.
const BYTES_PER_VERTEX: usize = 96;
const SIN_60: f32 = 0.866_025_4;

/// A closed solid of radius about 1, with one face toward +Z, where the vertex's normal goes.
struct Solid {
    /// Each corner's offset, and from which of the element's vertices.
    corners: &'static [(Vec3, usize)],
    triangles: &'static [[u32; 3]],
}

const TETRAHEDRON: Solid = Solid {
    corners: &[
        (vec3(1.0, 0.0, 0.35), 0),
        (vec3(-0.5, SIN_60, 0.35), 0),
        (vec3(-0.5, -SIN_60, 0.35), 0),
        (vec3(0.0, 0.0, -1.05), 0),
    ],
    triangles: &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]],
};

const OCTAHEDRON: Solid = Solid {
    corners: &[
        (vec3(1.0, 0.0, 0.7), 0),
        (vec3(-0.5, SIN_60, 0.7), 0),
        (vec3(-0.5, -SIN_60, 0.7), 0),
        (vec3(0.5, SIN_60, -0.7), 0),
        (vec3(-1.0, 0.0, -0.7), 0),
        (vec3(0.5, -SIN_60, -0.7), 0),
    ],
    triangles: &[
        [0, 1, 2],
        [3, 5, 4],
        [0, 3, 1],
        [1, 4, 2],
        [2, 5, 0],
        [1, 3, 4],
        [2, 4, 5],
        [0, 5, 3],
    ],
};

/// Along +X, from a line's first vertex to its second.
const PRISM: Solid = Solid {
    corners: &[
        (vec3(0.0, SIN_60, 0.5), 0),
        (vec3(0.0, -SIN_60, 0.5), 0),
        (vec3(0.0, 0.0, -1.0), 0),
        (vec3(0.0, SIN_60, 0.5), 1),
        (vec3(0.0, -SIN_60, 0.5), 1),
        (vec3(0.0, 0.0, -1.0), 1),
    ],
    triangles: &[
        [0, 1, 4],
        [0, 4, 3],
        [1, 2, 5],
        [1, 5, 4],
        [2, 0, 3],
        [2, 3, 5],
        [0, 2, 1],
        [3, 4, 5],
    ],
};

/// Gives a primitive of points or lines its triangles. `diagonal` is the model's, in the
/// primitive's own units, and `model_points` counts the points of the whole model.
pub fn inflate(
    asset: &Asset,
    primitive: &mut Primitive,
    diagonal: f64,
    model_points: usize,
) -> Result<()> {
    // A scan's points lie on a surface, so their spacing falls with the root of their number.
    let spacing = (model_points as f64).sqrt().recip();
    let point_radius = spacing.clamp(SMALLEST_POINT_RADIUS, LARGEST_POINT_RADIUS);
    let (solid, vertices_each, radius) = match primitive.shape {
        Shape::Triangles => return Ok(()),
        Shape::Lines => (PRISM, 2, LINE_RADIUS),
        Shape::Points if model_points <= MOST_ROUND_POINTS => (OCTAHEDRON, 1, point_radius),
        Shape::Points => (TETRAHEDRON, 1, point_radius),
    };
    let radius = (radius * diagonal) as f32;
    let vertices = std::mem::take(&mut primitive.thin_vertices);
    let elements = vertices.chunks_exact(vertices_each);
    let rest = &mut primitive.rest;
    let copies = 1 + rest.targets.len() + rest.influences.len();
    asset.budget.spend(elements.len() * solid.corners.len(), copies * BYTES_PER_VERTEX)?;

    let (mut sources, mut positions, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for element in elements {
        let position = |end: usize| rest.part.positions[element[end] as usize];
        let normal = rest.part.normals.as_ref().map(|normals| normals[element[0] as usize]);
        let axes =
            axes(position(vertices_each - 1) - position(0), normal.unwrap_or(Vec3::Y)) * radius;
        let first = sources.len() as u32;
        triangles
            .extend(solid.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        for &(offset, end) in solid.corners {
            sources.push(element[end]);
            positions.push(position(end) + axes * offset);
        }
    }
    rest.gather_vertices(&sources);
    rest.part.positions = positions.into();
    rest.part.triangles = triangles.into();
    Ok(())
}

/// A rotation that takes X along a line, if there is one, and Z as near to `normal` as it can.
fn axes(along: Vec3, normal: Vec3) -> Mat3 {
    let normal = normal.normalize_or(Vec3::Y);
    let x = along.normalize_or(normal.any_orthonormal_vector());
    let y = normal.cross(x).normalize_or(x.any_orthonormal_vector());
    Mat3::from_cols(x, y, x.cross(y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_solid_is_closed_and_faces_outward() {
        for solid in [TETRAHEDRON, OCTAHEDRON, PRISM] {
            let corner = |index: u32| {
                let (offset, end) = solid.corners[index as usize];
                offset + Vec3::X * end as f32
            };
            let count = solid.corners.len() as u32;
            let center = (0..count).map(corner).sum::<Vec3>() / count as f32;
            let edges: Vec<_> =
                solid.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
            assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
            for [a, b, c] in solid.triangles.iter().map(|triangle| triangle.map(corner)) {
                assert!((b - a).cross(c - a).dot(a - center) > 0.0);
            }
        }
    }
}
