//! Collects grids of vertices into a mesh.

use glam::{Vec2, Vec3};

use crate::MeshPart;

pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
    pub uv: Vec2,
}

#[derive(Default)]
pub(super) struct Builder {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Builder {
    /// Adds `columns` by `rows` quads. Seen from the front, columns run right and rows down.
    pub fn grid(&mut self, columns: usize, rows: usize, vertex: impl Fn(usize, usize) -> Vertex) {
        let first = self.vertices.len();
        for row in 0..=rows {
            self.vertices.extend((0..=columns).map(|column| vertex(column, row)));
        }
        for row in 0..rows {
            for column in 0..columns {
                let upper = first + row * (columns + 1) + column;
                let lower = upper + columns + 1;
                self.triangle([upper, lower, upper + 1]);
                self.triangle([upper + 1, lower, lower + 1]);
            }
        }
    }

    /// Leaves out the half of a quad that collapses at a pole.
    fn triangle(&mut self, corners: [usize; 3]) {
        let [a, b, c] = corners.map(|corner| self.vertices[corner].position);
        if a != b && b != c && c != a {
            self.triangles.push(corners.map(|corner| corner as u32));
        }
    }

    pub fn finish(self) -> MeshPart {
        let vertices = || self.vertices.iter();
        MeshPart {
            positions: vertices().map(|vertex| vertex.position).collect(),
            normals: Some(vertices().map(|vertex| vertex.normal).collect()),
            tangents: Some(vertices().map(|vertex| vertex.tangent.extend(1.0)).collect()),
            uvs: vec![vertices().map(|vertex| vertex.uv).collect()],
            colors: None,
            triangles: self.triangles.into(),
        }
    }
}
