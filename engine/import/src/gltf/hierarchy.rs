//! Which nodes a scene has, and under which parent. Nothing here recurses.

use glam::DAffine3;

use super::asset::Asset;
use super::fault::{Result, Within, find, label, malformed};
use super::schema::Document;

/// A forest over the file's nodes.
pub struct Hierarchy {
    /// The nodes that are needed, parents first: the scene's, and joints outside it.
    pub order: Vec<usize>,
    pub parent: Vec<Option<usize>>,
    /// Whether a node's mesh, light and camera count.
    pub in_scene: Vec<bool>,
}

impl Hierarchy {
    pub fn new(asset: &Asset, chosen_scene: Option<usize>) -> Result<Self> {
        let json = &asset.json;
        let mut order = parents_first(json)?;
        let mut in_scene = listed_nodes(json, chosen_scene)?;
        let mut parent: Vec<Option<usize>> = vec![None; order.len()];
        for &node in &order {
            for &child in &json.nodes[node].children {
                if parent[child].is_none_or(|first| !in_scene[first]) {
                    parent[child] = Some(node);
                    in_scene[child] |= in_scene[node];
                } else if in_scene[node] {
                    let child = json.node_label(child);
                    asset.warn(format!("{child} is a child more than once; it is placed once"));
                }
            }
        }

        let mut needed = in_scene.clone();
        let mut skins = vec![false; json.skins.len()];
        for node in (0..order.len()).filter(|&node| in_scene[node]) {
            // What a scene lists is a root, whoever else claims it.
            parent[node].take_if(|up| !in_scene[*up]);
            if let Some(skin) = json.nodes[node].skin {
                find("skin", &skins, skin).within(|| json.node_label(node))?;
                skins[skin] = true;
            }
        }
        for (index, skin) in json.skins.iter().enumerate().filter(|&(index, _)| skins[index]) {
            for joint in skin.joints.iter().map(|joint| joint.value()) {
                find("node", &needed, joint)
                    .within(|| label("skin", index, skin.name.as_deref()))?;
                let mut next = Some(joint);
                while let Some(node) = next.filter(|&node| !needed[node]) {
                    needed[node] = true;
                    next = parent[node];
                }
            }
        }
        order.retain(|&node| needed[node]);
        Ok(Self { order, parent, in_scene })
    }

    /// Each needed node's transform into the model's space, without animation.
    pub fn stored_transforms(&self, json: &Document) -> Vec<DAffine3> {
        let mut transforms = vec![DAffine3::IDENTITY; json.nodes.len()];
        for &node in &self.order {
            let above = self.parent[node].map_or(DAffine3::IDENTITY, |parent| transforms[parent]);
            transforms[node] = above * json.nodes[node].transform();
        }
        transforms
    }
}

/// Marks the nodes that the scene names, or all if the file has no scene.
fn listed_nodes(json: &Document, chosen: Option<usize>) -> Result<Vec<bool>> {
    let mut listed = vec![json.scenes.is_empty(); json.nodes.len()];
    if !json.scenes.is_empty() {
        let first_with_nodes = json.scenes.iter().position(|scene| !scene.nodes.is_empty());
        let index = chosen.or(json.scene).or(first_with_nodes).unwrap_or(0);
        let scene = find("scene", &json.scenes, index)?;
        for &node in &scene.nodes {
            find("node", &listed, node).within(|| label("scene", index, scene.name.as_deref()))?;
            listed[node] = true;
        }
    }
    Ok(listed)
}

/// Kahn's topological sort, which leaves over exactly the nodes in or below a cycle.
fn parents_first(json: &Document) -> Result<Vec<usize>> {
    let mut waiting_for = vec![0_usize; json.nodes.len()];
    for (index, node) in json.nodes.iter().enumerate() {
        for &child in &node.children {
            find("node", &json.nodes, child).within(|| json.node_label(index))?;
            waiting_for[child] += 1;
        }
    }
    let mut order: Vec<usize> = (0..waiting_for.len()).filter(|&n| waiting_for[n] == 0).collect();
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        done += 1;
        for &child in &json.nodes[node].children {
            waiting_for[child] -= 1;
            if waiting_for[child] == 0 {
                order.push(child);
            }
        }
    }
    match waiting_for.iter().position(|&parents| parents > 0) {
        Some(node) => {
            Err(malformed("it is in or below a cycle of children")).within(|| json.node_label(node))
        }
        None => Ok(order),
    }
}
