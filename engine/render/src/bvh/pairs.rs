//! Joins triangles that share an edge, so that one leaf of four vertices holds two.

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::Aabb;

/// The hub of a fan has any number of triangles; looking at them all would take quadratic time.
const MOST_NEIGHBOURS: usize = 32;
/// A pair's box may be this much larger than its two triangles' boxes: it saves a whole step.
const LOOSEST_PAIR: f32 = 1.5;

/// Whether a mesh's vertices will stay where they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Vertices {
    Still,
    Moving,
}

/// The triangles (0, 1, 2) and (0, 2, 3) of four vertices. A lone triangle repeats vertex 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub vertices: [u32; 4],
    /// Each triangle's index times four, plus which of its corners is vertex 0.
    pub triangles: [u32; 2],
}

/// Pairs up `triangles`. Of still ones, those that no ray could tell from another or from nothing
/// are left out.
pub(crate) fn pair_triangles(
    triangles: &[[u32; 3]],
    positions: &[Vec3],
    vertices: Vertices,
) -> Vec<Pair> {
    let corners = |triangle: usize| triangles[triangle].map(|v| Vec3A::from(positions[v as usize]));
    let mesh = Connectivity::new(triangles, positions, vertices);
    let mut available: Vec<bool> = (0..triangles.len())
        .map(|t| vertices == Vertices::Moving || (has_area(corners(t)) && !mesh.is_repeat(t)))
        .collect();

    let mut pairs = Vec::with_capacity(triangles.len() * 5 / 8);
    for first in 0..triangles.len() {
        if !std::mem::take(&mut available[first]) {
            continue;
        }
        let bounds = Aabb::of(corners(first));
        let partner = mesh
            .neighbours(first)
            .filter(|neighbour| available[neighbour.triangle])
            .filter_map(|neighbour| {
                let other = Aabb::of(corners(neighbour.triangle));
                let area = bounds.union(other).area();
                (area <= LOOSEST_PAIR * (bounds.area() + other.area())).then_some((area, neighbour))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0));

        let turn = partner.map_or(0, |(_, neighbour)| neighbour.our_corner);
        let [a, b, c] = rotated(triangles[first], turn);
        let name = |triangle: usize, turn: usize| (triangle * 4 + turn) as u32;
        let (d, second) = partner.map_or((a, 0), |(_, Neighbour { triangle, corner, .. })| {
            available[triangle] = false;
            (rotated(triangles[triangle], corner)[2], name(triangle, corner))
        });
        pairs.push(Pair { vertices: [a, b, c, d], triangles: [name(first, turn), second] });
    }
    pairs
}

fn has_area([a, b, c]: [Vec3A; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    normal.is_finite() && normal != Vec3A::ZERO
}

fn rotated(triangle: [u32; 3], first: usize) -> [u32; 3] {
    [triangle[first], triangle[(first + 1) % 3], triangle[(first + 2) % 3]]
}

/// A triangle whose edge from `corner` runs against our edge into `our_corner`.
#[derive(Clone, Copy)]
struct Neighbour {
    triangle: usize,
    corner: usize,
    our_corner: usize,
}

/// Which triangles meet at each vertex.
struct Connectivity {
    /// With one index for each place, so that seams in the attributes do not part neighbours.
    triangles: Vec<[u32; 3]>,
    /// Where each vertex's entries in `corners` start.
    starts: Vec<u32>,
    /// Triangle times four, plus corner.
    corners: Vec<u32>,
}

impl Connectivity {
    fn new(triangles: &[[u32; 3]], positions: &[Vec3], vertices: Vertices) -> Self {
        let mut first_at = FxHashMap::with_capacity_and_hasher(positions.len(), <_>::default());
        let welded: Vec<u32> = (0..)
            .zip(positions)
            .map(|(index, position)| match vertices {
                Vertices::Still => {
                    *first_at.entry(position.to_array().map(f32::to_bits)).or_insert(index)
                }
                Vertices::Moving => index,
            })
            .collect();
        let triangles: Vec<_> = triangles.iter().map(|t| t.map(|v| welded[v as usize])).collect();

        let mut starts = vec![0; positions.len() + 1];
        for &vertex in triangles.as_flattened() {
            starts[vertex as usize] += 1;
        }
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut corners = vec![0; triangles.len() * 3];
        for (slot, &vertex) in triangles.as_flattened().iter().enumerate().rev() {
            starts[vertex as usize] -= 1;
            corners[starts[vertex as usize] as usize] = (slot / 3 * 4 + slot % 3) as u32;
        }
        Self { triangles, starts, corners }
    }

    /// The first triangles at `vertex`, each with the corner that lies there.
    fn around(&self, vertex: u32) -> impl Iterator<Item = (usize, usize)> {
        let range =
            self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize;
        let corners = self.corners[range].iter().take(MOST_NEIGHBOURS);
        corners.map(|&entry| (entry as usize / 4, entry as usize % 4))
    }

    /// Whether an earlier triangle has the same corners and the same front.
    fn is_repeat(&self, triangle: usize) -> bool {
        let degree = |vertex: u32| self.starts[vertex as usize + 1] - self.starts[vertex as usize];
        let ours = self.triangles[triangle];
        let ours = rotated(ours, (0..3).min_by_key(|&corner| degree(ours[corner])).unwrap_or(0));
        self.around(ours[0])
            .take_while(|&(other, _)| other < triangle)
            .any(|(other, corner)| rotated(self.triangles[other], corner) == ours)
    }

    fn neighbours(&self, triangle: usize) -> impl Iterator<Item = Neighbour> {
        (0..3).flat_map(move |our_corner| {
            let [to, _, from] = rotated(self.triangles[triangle], our_corner);
            self.around(to)
                .filter(move |&(other, corner)| self.triangles[other][(corner + 1) % 3] == from)
                .map(move |(triangle, corner)| Neighbour { triangle, corner, our_corner })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: [Vec3; 5] = [Vec3::ZERO, Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::Y, Vec3::NAN];

    #[test]
    fn a_square_is_one_pair_however_its_triangles_are_turned() {
        for (turn_a, turn_b) in (0..9).map(|turns| (turns / 3, turns % 3)) {
            let triangles = [rotated([0, 1, 2], turn_a), rotated([0, 2, 3], turn_b)];
            let [pair] = pair_triangles(&triangles, &SQUARE, Vertices::Still)[..] else {
                panic!("not one pair for turns {turn_a} and {turn_b}")
            };
            let [a, b, c, d] = pair.vertices;
            let named = pair.triangles.map(|t| rotated(triangles[t as usize / 4], t as usize % 4));
            assert_eq!(named, [[a, b, c], [a, c, d]]);
        }
    }

    #[test]
    fn repeated_degenerate_and_nan_triangles_are_left_out() {
        let mut triangles = vec![[0, 1, 2]; 10_000];
        triangles.extend([[1, 2, 0], [0, 0, 1], [0, 2, 4]]);
        let pairs = pair_triangles(&triangles, &SQUARE, Vertices::Still);
        assert_eq!(pairs.iter().map(|pair| pair.vertices).collect::<Vec<_>>(), [[0, 1, 2, 0]]);
    }
}
