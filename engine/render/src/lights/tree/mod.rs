//! A wide hierarchy over lights, for choosing one by what it gives a point.

mod encode;
mod split;
mod summary;

use alhazen_shaders::shared::{LINK_NODE, LightCluster, LightNode};
use bytemuck::Zeroable;
use rayon::prelude::*;

pub(super) use self::summary::Summary;

/// The bits of a trail that name one of the eight children of a [`LightNode`].
const SLOT_BITS: u32 = 3;

/// A trail is one word, and all ones means none. This bounds the depth.
const TRAIL_BITS: u32 = 30;

/// A subtree of fewer lights is not worth a task of its own.
const LIGHTS_PER_TASK: usize = 2048;

/// A tree over lights that are known by a `T`.
pub(super) struct Tree<T> {
    pub(super) summary: Summary,
    root: Node<T>,
}

struct Node<T>(Vec<(LightCluster, Child<T>)>);

enum Child<T> {
    Light(T),
    Node(Node<T>),
}

/// Some of a node's lights, which become one child.
struct Group<'a, T> {
    summary: Summary,
    lights: &'a mut [(Summary, T)],
}

impl<'a, T> Group<'a, T> {
    fn new(lights: &'a mut [(Summary, T)]) -> Self {
        Self { summary: Summary::of(lights.iter().map(|(light, _)| light)), lights }
    }

    /// How badly one cluster stands for all these lights.
    fn error(&self) -> f64 {
        f64::from(self.summary.flux) * f64::from(self.summary.variance.sqrt())
    }
}

impl<T: Copy + Send> Tree<T> {
    /// `None` without lights.
    pub(super) fn build(mut lights: Vec<(Summary, T)>) -> Option<Self> {
        let all = (!lights.is_empty()).then(|| Group::new(&mut lights))?;
        Some(Self { summary: all.summary, root: Node::build(all, TRAIL_BITS) })
    }

    /// Appends the nodes, and returns the root's index. `link` is told each light and its trail, and
    /// gives the link to it.
    pub(super) fn flatten(
        &self,
        nodes: &mut Vec<LightNode>,
        mut link: impl FnMut(T, u32) -> u32,
    ) -> u32 {
        let root = nodes.len();
        nodes.push(LightNode::zeroed());
        let mut pending = vec![(&self.root, root, 0, 0)];
        while let Some((node, index, trail, trail_bits)) = pending.pop() {
            for (slot, (cluster, child)) in node.0.iter().enumerate() {
                let trail = trail | (slot as u32) << trail_bits;
                let link = match child {
                    Child::Light(light) => link(*light, trail),
                    Child::Node(node) => {
                        pending.push((node, nodes.len(), trail, trail_bits + SLOT_BITS));
                        nodes.push(LightNode::zeroed());
                        LINK_NODE | (nodes.len() as u32 - 1)
                    }
                };
                nodes[index].children[slot] = LightCluster { link, ..*cluster };
            }
        }
        root as u32
    }
}

impl<T: Copy + Send> Node<T> {
    fn build(all: Group<T>, trail_bits: u32) -> Self {
        let (count, trail_bits) = (all.lights.len(), trail_bits - SLOT_BITS);
        // Even shares, if an uneven one might not fit in what is left of the trail.
        let must_balance = count > 1 << trail_bits;
        let need =
            |group: &Group<T>| if must_balance { group.lights.len() as f64 } else { group.error() };
        let mut groups = vec![all];
        while groups.len() < count.min(1 << SLOT_BITS) {
            let divisible = (0..groups.len()).filter(|&index| groups[index].lights.len() > 1);
            let Some(index) =
                divisible.max_by(|&a, &b| need(&groups[a]).total_cmp(&need(&groups[b])))
            else {
                break;
            };
            let Group { summary, lights } = groups.remove(index);
            let middle = match lights.len() {
                2 => 1,
                _ if must_balance => split::evenly(lights, &summary),
                _ => split::by_likeness(lights, &summary),
            };
            let (first, second) = lights.split_at_mut(middle);
            // Neighbours stay neighbours, so that close random numbers find close lights.
            groups.splice(index..index, [Group::new(first), Group::new(second)]);
        }

        let summaries: Vec<Summary> = groups.iter().map(|group| group.summary).collect();
        let clusters = encode::clusters(&summaries);
        let descend = |(group, cluster): (Group<T>, LightCluster)| match group.lights {
            [(_, light)] => (cluster, Child::Light(*light)),
            _ => (cluster, Child::Node(Self::build(group, trail_bits))),
        };
        Self(if count > LIGHTS_PER_TASK {
            groups.into_par_iter().zip(clusters).map(descend).collect()
        } else {
            groups.into_iter().zip(clusters).map(descend).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn trails(lights: impl Iterator<Item = Summary>) -> Vec<u32> {
        let tree = Tree::build(lights.map(|light| (light, ())).collect()).unwrap();
        let mut trails = Vec::new();
        tree.flatten(&mut Vec::new(), |(), trail| {
            trails.push(trail);
            0
        });
        trails.sort_unstable();
        trails.dedup();
        trails
    }

    #[test]
    fn lights_that_invite_a_deep_tree_keep_distinct_trails() {
        let coincident = (0..5000).map(|_| Summary::point(Vec3::ONE, 1.0));
        let ever_further =
            (0..5000).map(|i| Summary::point(Vec3::X * 1.006_f32.powi(i), 1.006_f32.powi(2 * i)));
        for trails in [trails(coincident), trails(ever_further)] {
            assert_eq!(trails.len(), 5000);
            assert!(trails.iter().all(|trail| trail >> TRAIL_BITS == 0));
        }
    }
}
