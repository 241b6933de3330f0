//! An entity for each node, with its light and camera.

use std::collections::BTreeMap;

use alhazen_scene::{Hidden, Name, ParentFromObject};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3};

use super::asset::Asset;
use super::fault::{Result, Within};
use super::hierarchy::Hierarchy;
use super::schema::name_or_number;
use super::spawner::Spawner;
use super::{camera, light};

/// The entities that stand for the file's placed objects, by their indices.
pub struct Nodes {
    pub root: Entity,
    pub entities: Vec<Option<Entity>>,
    pub cameras: BTreeMap<usize, Vec<Entity>>,
    pub lights: BTreeMap<usize, Vec<Entity>>,
    /// By node: the entity with its morph weights, and how many it has.
    pub morphs: BTreeMap<usize, (Entity, usize)>,
}

pub fn spawn(spawner: &mut Spawner, asset: &Asset, hierarchy: &Hierarchy) -> Result<Nodes> {
    let json = &asset.json;
    let root = spawner.spawn((ParentFromObject::default(), Name::new(asset.name.clone()))).id();
    let top = json.extensions.relative_to.as_ref().map_or(root, |relative_to| {
        // `CESIUM_RTC` gives its centre with Z up.
        let DVec3 { x, y, z } = relative_to.center;
        let shift = DAffine3::from_translation(DVec3::new(x, z, -y));
        spawner.spawn((ParentFromObject(shift), ChildOf(root))).id()
    });
    let (cameras, lights, morphs) = Default::default();
    let mut nodes = Nodes { root, entities: vec![None; json.nodes.len()], cameras, lights, morphs };

    for &index in &hierarchy.order {
        let node = &json.nodes[index];
        let parent = hierarchy.parent[index].and_then(|parent| nodes.entities[parent]);
        let placed = (ParentFromObject(node.transform()), ChildOf(parent.unwrap_or(top)));
        let mut entity = match &node.name {
            Some(name) => spawner.spawn((placed, Name::new(name.clone()))),
            None => spawner.spawn(placed),
        };
        if node.extensions.visibility.as_ref().is_some_and(|shown| shown.visible == Some(false)) {
            entity.insert(Hidden);
        }
        let entity = entity.id();
        nodes.entities[index] = Some(entity);
        if hierarchy.in_scene[index] {
            nodes.attach(spawner, asset, index, entity).within(|| json.node_label(index))?;
        }
    }
    Ok(nodes)
}

impl Nodes {
    /// A camera is a child of its node, so that each can keep its own name.
    fn attach(
        &mut self,
        spawner: &mut Spawner,
        asset: &Asset,
        index: usize,
        entity: Entity,
    ) -> Result<()> {
        let node = &asset.json.nodes[index];
        if let Some(index) = node.extensions.punctual.as_ref().and_then(|punctual| punctual.light)
            && let Some(light) = light::read(asset, index)?
        {
            spawner.world.entity_mut(entity).insert(light);
            self.lights.entry(index).or_default().push(entity);
        }
        if let Some(index) = node.camera {
            let camera = camera::read(asset, index)?;
            let name = asset.json.cameras[index]["name"].as_str().or(node.name.as_deref());
            let name = Name::new(name_or_number("camera", index, name));
            let camera = spawner.spawn((camera, name, ChildOf(entity))).id();
            self.cameras.entry(index).or_default().push(camera);
        }
        Ok(())
    }
}
