//! Lays all punctual lights and emitters out in the tables that the kernels read.

use alhazen_shaders::shared::*;
use bytemuck::Zeroable;
use glam::Affine3A;

use super::emitter::Emitter;
use super::punctual::PunctualLights;
use super::tree::{Summary, Tree};
use crate::origin::rows;

/// The most triangles that are copied into the main tree, where they are sampled best. An emitter
/// past that is stored once, and each placement of it is one leaf.
const MOST_FLATTENED: usize = 1 << 17;

/// The most triangles in shared trees. An emitter past that is found by BSDF sampling alone.
const MOST_SHARED: usize = 1 << 22;

const NONE: u32 = u32::MAX;

/// An emitter, with the index and the transform of each placed part that shows it.
pub(super) struct PlacedEmitter<'a> {
    pub(super) emitter: &'a Emitter,
    pub(super) placements: Vec<(u32, Affine3A)>,
}

/// A leaf of the main tree.
#[derive(Clone, Copy)]
enum Leaf<'a> {
    Punctual(&'a PunctualLight),
    Triangle { emitter: &'a Emitter, placement: &'a (u32, Affine3A), triangle: u32 },
    Instance { shared: usize, placement: &'a (u32, Affine3A) },
}

/// The contents of the tables.
pub(super) struct Layout {
    pub(super) index: LightIndex,
    pub(super) nodes: Vec<LightNode>,
    pub(super) punctual: Vec<PunctualLight>,
    pub(super) triangles: Vec<EmissiveTriangle>,
    pub(super) instances: Vec<EmitterInstance>,
    pub(super) parts: Vec<EmissivePart>,
    pub(super) trails: Vec<u32>,
    /// Whether any leaf of the main tree is a triangle or an instance.
    pub(super) has_emitters: bool,
    /// Whether the radiance of any triangle varies.
    pub(super) varies: bool,
    /// Whether a shader decides that of any.
    pub(super) is_shaded: bool,
    /// The greatest radiance of any.
    pub(super) peak: f32,
}

impl Layout {
    pub(super) fn new(punctual: &PunctualLights, mut emitters: Vec<PlacedEmitter>) -> Self {
        let mut layout = Self {
            index: LightIndex::zeroed(),
            nodes: Vec::new(),
            punctual: punctual.directional.clone(),
            triangles: Vec::new(),
            instances: Vec::new(),
            parts: Vec::new(),
            trails: Vec::new(),
            has_emitters: false,
            varies: false,
            peak: 0.0,
            is_shaded: false,
        };
        let mut leaves: Vec<(Summary, Leaf)> = punctual
            .local
            .iter()
            .map(|(summary, light)| (*summary, Leaf::Punctual(light)))
            .collect();
        let mut shared_trees = Vec::new();

        // A flattened placement has a trail for every triangle, lit or not, so all of them count.
        let flattened_size = |placed: &PlacedEmitter| {
            placed.emitter.triangle_count().saturating_mul(placed.placements.len())
        };
        emitters.retain(|placed| placed.emitter.lit_count() > 0);
        emitters.sort_by_key(flattened_size);
        let mut flattened = 0_usize;
        for placed @ PlacedEmitter { emitter, placements } in &emitters {
            flattened = flattened.saturating_add(flattened_size(placed));
            if flattened <= MOST_FLATTENED {
                for placement @ (part, transform) in placements {
                    layout.part(*part).first_trail = layout.allocate_trails(emitter);
                    let leaf = |triangle| Leaf::Triangle { emitter, placement, triangle };
                    leaves.extend(
                        emitter
                            .summaries(transform)
                            .map(|(summary, triangle)| (summary, leaf(triangle))),
                    );
                }
            } else if layout.triangles.len() + emitter.lit_count() > MOST_SHARED {
                tracing::warn!(
                    "an emissive mesh of {} triangles is past the {MOST_SHARED} that are sampled as lights: it still shines, with more noise",
                    emitter.lit_count()
                );
                continue;
            } else if let Some(tree) = emitter.shared_tree() {
                let shared = shared_trees.len();
                shared_trees.push(layout.add_shared_tree(emitter, tree));
                let invertible = placements
                    .iter()
                    .filter(|(_, transform)| transform.matrix3.determinant().is_normal());
                let instances = invertible.map(|placement| {
                    (tree.summary.transformed(&placement.1), Leaf::Instance { shared, placement })
                });
                leaves.extend(instances.filter(|(summary, _)| summary.shines()));
            }
            layout.varies |= emitter.varies();
            layout.peak = layout.peak.max(emitter.peak());
            layout.is_shaded |= emitter.is_shaded();
        }

        layout.has_emitters = leaves.len() > punctual.local.len();
        if let Some(tree) = Tree::build(leaves) {
            let mut nodes = std::mem::take(&mut layout.nodes);
            layout.index.root =
                tree.flatten(&mut nodes, |leaf, trail| layout.add_leaf(leaf, trail, &shared_trees));
            layout.nodes = nodes;
        }
        layout.index.directional_count = punctual.directional.len() as u32;
        layout.index.point_count = punctual.local.len() as u32;
        layout.index.part_count = layout.parts.len() as u32;
        layout
    }

    /// Returns its root, and where its trails begin.
    fn add_shared_tree(&mut self, emitter: &Emitter, tree: &Tree<u32>) -> (u32, u32) {
        let first_trail = self.allocate_trails(emitter);
        let root = tree.flatten(&mut self.nodes, |triangle, trail| {
            self.trails[(first_trail + triangle) as usize] = trail;
            LINK_TRIANGLE
                | push(&mut self.triangles, emitter.record(triangle, NONE, &Affine3A::IDENTITY))
        });
        (root, first_trail)
    }

    /// Returns the link to it.
    fn add_leaf(&mut self, leaf: Leaf, trail: u32, shared_trees: &[(u32, u32)]) -> u32 {
        match leaf {
            Leaf::Punctual(light) => LINK_PUNCTUAL | push(&mut self.punctual, *light),
            Leaf::Triangle { emitter, placement: (part, transform), triangle } => {
                let first_trail = self.part(*part).first_trail;
                self.trails[(first_trail + triangle) as usize] = trail;
                LINK_TRIANGLE
                    | push(&mut self.triangles, emitter.record(triangle, *part, transform))
            }
            Leaf::Instance { shared, placement: &(part, transform) } => {
                let (root, first_trail) = shared_trees[shared];
                *self.part(part) = EmissivePart { first_trail, instance_trail: trail };
                let world_from_object = rows(&transform);
                LINK_INSTANCE
                    | push(
                        &mut self.instances,
                        EmitterInstance { world_from_object, root, part, padding: [0; 2] },
                    )
            }
        }
    }

    fn allocate_trails(&mut self, emitter: &Emitter) -> u32 {
        let first = self.trails.len();
        self.trails.resize(first + emitter.triangle_count(), NONE);
        first as u32
    }

    fn part(&mut self, part: u32) -> &mut EmissivePart {
        let count = self.parts.len().max(part as usize + 1);
        self.parts.resize(count, EmissivePart { first_trail: NONE, instance_trail: NONE });
        &mut self.parts[part as usize]
    }
}

/// Returns the item's index.
fn push<T>(table: &mut Vec<T>, item: T) -> u32 {
    table.push(item);
    table.len() as u32 - 1
}
