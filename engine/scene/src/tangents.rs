//! MikkTSpace tangent frames, which glTF asks for where a mesh has none.
//!
//! They come from meshoptimizer, in its compatible mode: the reference implementation gives the same
//! frames several times slower, and recurses once for each triangle around a vertex.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use meshopt::TangentOptions;

use crate::MeshPart;

/// Gives `part` tangents that follow one of its UV sets, or the first if it lacks that one, and
/// splits the vertices at which frames disagree, as on the seam of mirrored UVs.
///
/// A part with no UVs is left alone, and so is a flat one with the first set: the renderer derives
/// that frame from each triangle.
///
/// # Panics
///
/// If a triangle names a vertex that does not exist.
pub fn generate_tangents(part: &mut MeshPart, uv_set: usize) {
    generate_and_split(part, uv_set);
}

/// Returns the old index of every vertex, if any was split.
pub(crate) fn generate_and_split(part: &mut MeshPart, uv_set: usize) -> Option<Vec<u32>> {
    let uv_set = if uv_set < part.uvs.len() { uv_set } else { 0 };
    if part.uvs.is_empty() || (part.normals.is_none() && uv_set == 0) {
        return None;
    }
    let corner_tangents = corner_tangents(part, uv_set);
    let vertex_count = part.positions.len();
    let mut tangents: Vec<Option<Vec4>> = vec![None; vertex_count];
    let mut sources: Vec<u32> = (0..vertex_count as u32).collect();
    // Most split vertices have two frames, so remembering the latest copy finds nearly all repeats.
    let mut latest_copy = sources.clone();
    let mut triangles = part.triangles.to_vec();
    for (corner, tangent) in triangles.as_flattened_mut().iter_mut().zip(corner_tangents) {
        let (vertex, tangent) = (*corner as usize, Vec4::from(tangent));
        if *tangents[vertex].get_or_insert(tangent) == tangent {
            continue;
        }
        if tangents[latest_copy[vertex] as usize] != Some(tangent) {
            latest_copy[vertex] = tangents.len() as u32;
            tangents.push(Some(tangent));
            sources.push(*corner);
        }
        *corner = latest_copy[vertex];
    }

    let split = sources.len() > vertex_count;
    if split {
        part.gather_vertices(&sources);
        part.triangles = triangles.into();
    }
    part.tangents = Some(tangents.into_iter().map(Option::unwrap_or_default).collect());
    split.then_some(sources)
}

fn corner_tangents(part: &MeshPart, uv_set: usize) -> Vec<[f32; 4]> {
    let corners = part.triangles.as_flattened();
    let vertex_count = part.positions.len();
    assert!(corners.iter().all(|&corner| (corner as usize) < vertex_count), "index out of range");
    let generate = |part: &MeshPart, indices, normals: &[Vec3]| {
        // MikkTSpace has v pointing up.
        let uvs: Vec<[f32; 2]> = part.uvs[uv_set].iter().map(|uv| [uv.x, 1.0 - uv.y]).collect();
        let (positions, normals) =
            (bytemuck::cast_slice(&part.positions), bytemuck::cast_slice(normals));
        meshopt::generate_tangents(indices, positions, normals, &uvs, TangentOptions::Compatible)
    };
    if let Some(normals) = &part.normals {
        return generate(part, Some(corners), normals);
    }
    let mut unwelded = part.clone();
    unwelded.gather_vertices(corners);
    let face_normals = (unwelded.positions.as_chunks().0.iter())
        .flat_map(|&[a, b, c]| [(b - a).cross(c - a).normalize_or(Vec3::Z); 3]);
    generate(&unwelded, None, &face_normals.collect::<Arc<_>>())
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    const SIDE: u32 = 9;

    /// A wavy sheet that faces +Z, whose image is upright and mirrored about the middle column.
    fn mirrored_sheet() -> MeshPart {
        let grid: Vec<Vec2> = (0..SIDE * SIDE)
            .map(|i| Vec2::new((i % SIDE) as f32, (i / SIDE) as f32) - 4.0)
            .collect();
        let cells = (0..SIDE * (SIDE - 1)).filter(|i| i % SIDE != SIDE - 1);
        let quad = |i| [[i, i + 1, i + SIDE + 1], [i, i + SIDE + 1, i + SIDE]];
        let normal = |p: &Vec2| Vec3::splat(-0.3 * (p.x + p.y).cos()).with_z(1.0).normalize();
        MeshPart {
            triangles: cells.flat_map(quad).collect(),
            positions: grid.iter().map(|p| p.extend(0.3 * (p.x + p.y).sin())).collect(),
            normals: Some(grid.iter().map(normal).collect()),
            uvs: vec![grid.iter().map(|p| Vec2::new(p.x.abs(), -p.y) / 8.0).collect()],
            ..MeshPart::default()
        }
    }

    /// Checks each frame of the reference implementation against the part's.
    struct Reference(MeshPart, usize);

    impl Reference {
        fn vertex(&self, face: usize, corner: usize) -> usize {
            self.0.triangles[face][corner] as usize
        }
    }

    impl bevy_mikktspace::Geometry for Reference {
        fn num_faces(&self) -> usize {
            self.0.triangles.len()
        }
        fn num_vertices_of_face(&self, _: usize) -> usize {
            3
        }
        fn position(&self, face: usize, corner: usize) -> [f32; 3] {
            self.0.positions[self.vertex(face, corner)].into()
        }
        fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
            self.0.normals.as_ref().unwrap()[self.vertex(face, corner)].into()
        }
        fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
            let uv = self.0.uvs[0][self.vertex(face, corner)];
            [uv.x, 1.0 - uv.y]
        }
        fn set_tangent(
            &mut self,
            frame: Option<bevy_mikktspace::TangentSpace>,
            face: usize,
            corner: usize,
        ) {
            let ours = self.0.tangents.as_ref().unwrap()[self.vertex(face, corner)];
            let theirs = Vec4::from(frame.unwrap().tangent_encoded());
            assert!(ours.abs_diff_eq(theirs, 1e-3), "face {face}: {ours} against {theirs}");
            self.1 += 1;
        }
    }

    #[test]
    fn frames_are_those_of_mikktspace_and_only_the_seam_is_split() {
        let mut sheet = mirrored_sheet();
        generate_tangents(&mut sheet, 0);
        assert_eq!(sheet.positions.len() as u32, SIDE * SIDE + SIDE);
        let mut reference = Reference(sheet, 0);
        bevy_mikktspace::generate_tangents(&mut reference).unwrap();
        assert_eq!(reference.1, 3 * reference.0.triangles.len());
    }

    #[test]
    fn a_flat_part_gets_upright_frames_from_its_second_set() {
        let mut sheet = MeshPart { normals: None, ..mirrored_sheet() };
        sheet.uvs.insert(0, vec![Vec2::ZERO; sheet.positions.len()].into());
        generate_tangents(&mut sheet, 1);
        for tangent in sheet.tangents.unwrap().iter() {
            assert!((Vec3::Z.cross(tangent.truncate()) * tangent.w).y > 0.9, "{tangent}");
        }
    }
}
