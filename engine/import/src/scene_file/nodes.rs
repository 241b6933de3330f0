//! `[[model.node]]`: changes to the nodes inside a model.

use bevy_ecs::prelude::*;
use serde::Deserialize;

use super::lights::LightEntry;
use super::placement::placement_of;
use super::selector::Selector;
use super::source::{Place, SceneFileError};
use super::values::{Matrix, Point, Rotation, Scale};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NodeEntry {
    r#match: Option<String>,
    index: Option<usize>,
    translation: Option<Point>,
    rotation: Option<Rotation>,
    scale: Option<Scale>,
    matrix: Option<Matrix>,
    visible: Option<bool>,
    light: Option<LightEntry>,
}

impl NodeEntry {
    /// Changes those of `nodes` that the entry picks.
    pub fn apply(
        &self,
        world: &mut World,
        nodes: &[Entity],
        place: &Place,
    ) -> Result<(), SceneFileError> {
        if self.r#match.is_none() && self.index.is_none() {
            return Err(place.error("a [[model.node]] needs `match`, a name; \"*\" matches all"));
        }
        let selector = Selector { pattern: self.r#match.as_deref(), index: self.index };
        let picked = selector.pick(world, nodes, "node", place);
        for &node in &picked {
            placement_of!(self).apply(world.entity_mut(node), place)?;
        }
        self.light.iter().try_for_each(|light| light.change(world, &picked, &place.key("light")))
    }
}
