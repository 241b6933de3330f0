//! Splits triangles in four, without cracks.
//!
//! An edge is known by the places of its ends. When a part splits one, so does every triangle of
//! any part that has it, and a coarser neighbour fans out to meet the new vertex (the red-green
//! refinement of Bank, Sherman and Weiser 1983). The shape does not change.

use std::ops::{Add, Mul};
use std::sync::Arc;

use alhazen_scene::{Mesh, MeshPart};
use rustc_hash::FxHashMap;

use super::weld::Places;

/// A subdivided mesh. Its vertices are also numbered through all its parts.
pub(super) struct Subdivided {
    pub parts: Vec<MeshPart>,
    /// Each set of two or more vertices that stand at one place.
    pub seams: Vec<Vec<u32>>,
}

type Edge = [u32; 2];

fn edge(a: u32, b: u32) -> Edge {
    [a.min(b), a.max(b)]
}

/// One part on its way to being subdivided.
struct Topology {
    triangles: Vec<[u32; 3]>,
    /// Of every vertex.
    places: Vec<u32>,
    /// For every vertex that was added, the two between which it lies.
    parents: Vec<Edge>,
}

/// Splits the triangles of each part as often as `levels` says.
pub(super) fn subdivide(mesh: &Mesh, levels: &[u32]) -> Subdivided {
    let mut places = Places::new(mesh);
    let mut topologies: Vec<_> = (mesh.parts.iter())
        .map(|part| Topology {
            triangles: part.triangles.to_vec(),
            places: part.positions.iter().map(|&position| places.of(position)).collect(),
            parents: Vec::new(),
        })
        .collect();
    for level in 0..levels.iter().copied().max().unwrap_or(0) {
        let mut middles = FxHashMap::<Edge, u32>::default();
        for (topology, _) in topologies.iter().zip(levels).filter(|(_, wanted)| level < **wanted) {
            for corners in &topology.triangles {
                let [a, b, c] = corners.map(|corner| topology.places[corner as usize]);
                for [from, to] in [edge(a, b), edge(b, c), edge(c, a)] {
                    middles
                        .entry([from, to])
                        .or_insert_with(|| if from == to { from } else { places.add() });
                }
            }
        }
        topologies.iter_mut().for_each(|topology| topology.split(&middles));
    }
    let seams = seams(topologies.iter().flat_map(|topology| topology.places.iter().copied()));
    let parts =
        topologies.into_iter().zip(&mesh.parts).map(|(topology, part)| topology.dress(part));
    Subdivided { parts: parts.collect(), seams }
}

impl Topology {
    /// `middles` has the place halfway along every edge that is to be split.
    fn split(&mut self, middles: &FxHashMap<Edge, u32>) {
        let mut added = FxHashMap::<Edge, u32>::default();
        for [a, b, c] in std::mem::take(&mut self.triangles) {
            let halfway = [(a, b), (b, c), (c, a)].map(|(from, to)| {
                let ends = edge(self.places[from as usize], self.places[to as usize]);
                let &place = middles.get(&ends)?;
                Some(*added.entry(edge(from, to)).or_insert_with(|| {
                    self.places.push(place);
                    self.parents.push([from, to]);
                    self.places.len() as u32 - 1
                }))
            });
            fill([a, b, c], halfway, &mut self.triangles);
        }
    }

    /// The part with these triangles, and its attributes interpolated.
    fn dress(self, part: &MeshPart) -> MeshPart {
        if self.parents.is_empty() {
            return part.clone();
        }
        let parents = &self.parents;
        MeshPart {
            triangles: self.triangles.into(),
            positions: interpolate(&part.positions, parents),
            normals: part.normals.as_ref().map(|normals| interpolate(normals, parents)),
            tangents: part.tangents.as_ref().map(|tangents| interpolate(tangents, parents)),
            uvs: part.uvs.iter().map(|set| interpolate(set, parents)).collect(),
            colors: part.colors.as_ref().map(|colors| interpolate(colors, parents)),
        }
    }
}

/// Covers a triangle, given the vertex halfway along each of its edges that has one.
fn fill([a, b, c]: [u32; 3], halfway: [Option<u32>; 3], triangles: &mut Vec<[u32; 3]>) {
    match halfway {
        [None, None, None] => triangles.push([a, b, c]),
        [Some(ab), None, None] => triangles.extend([[a, ab, c], [ab, b, c]]),
        [Some(ab), Some(bc), None] => triangles.extend([[ab, b, bc], [a, ab, bc], [a, bc, c]]),
        [Some(ab), Some(bc), Some(ca)] => {
            triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        [ab, bc, ca] => fill([b, c, a], [bc, ca, ab], triangles),
    }
}

fn interpolate<T>(values: &[T], parents: &[Edge]) -> Arc<[T]>
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T>,
{
    let mut values = values.to_vec();
    for &[a, b] in parents {
        values.push((values[a as usize] + values[b as usize]) * 0.5);
    }
    values.into()
}

fn seams(places: impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
    let mut by_place: Vec<(u32, u32)> = places.zip(0..).collect();
    by_place.sort_unstable();
    let shared = by_place.chunk_by(|a, b| a.0 == b.0).filter(|vertices| vertices.len() > 1);
    shared.map(|vertices| vertices.iter().map(|&(_, vertex)| vertex).collect()).collect()
}
