//! `match` and `index`, by which an entry picks materials or nodes.

use alhazen_scene::{Camera, Name};
use bevy_ecs::prelude::*;
use wildmatch::WildMatch;

use super::source::{Place, nearest};

/// With neither part, it picks all.
#[derive(Clone, Copy)]
pub(super) struct Selector<'a> {
    pub pattern: Option<&'a str>,
    /// Which of those that the pattern matches.
    pub index: Option<usize>,
}

impl<'a> Selector<'a> {
    /// Picks the one at `position` alone: by its name, as far as that tells it from the others.
    pub fn only(names: &'a [impl AsRef<str>], position: usize) -> Self {
        let pattern = Some(names[position].as_ref()).filter(|name| !name.is_empty());
        let namesakes = Self { pattern, index: None }.positions(names);
        let is_enough = pattern.is_some() && namesakes.len() == 1;
        let index = namesakes.iter().position(|&namesake| namesake == position);
        Self { pattern, index: index.filter(|_| !is_enough) }
    }

    /// Where in `names` the picked ones are.
    pub fn positions(&self, names: &[impl AsRef<str>]) -> Vec<usize> {
        let glob = self.pattern.map(WildMatch::new);
        let fits = |&at: &usize| glob.as_ref().is_none_or(|glob| glob.matches(names[at].as_ref()));
        let mut matches = (0..names.len()).filter(fits);
        match self.index {
            Some(index) => Vec::from_iter(matches.nth(index)),
            None => matches.collect(),
        }
    }

    /// Picking nothing is only a warning: a model may have been exported again without the thing.
    pub fn pick(&self, world: &World, among: &[Entity], kind: &str, place: &Place) -> Vec<Entity> {
        let names: Vec<&str> = among.iter().map(|&entity| name_of(world, entity)).collect();
        let positions = self.positions(&names);
        if positions.is_empty() {
            tracing::warn!("{}", place.key("match").error(self.explain_miss(&names, kind)));
        }
        positions.into_iter().map(|at| among[at]).collect()
    }

    fn explain_miss(&self, names: &[&str], kind: &str) -> String {
        let pattern = self.pattern.unwrap_or("*");
        let count = Self { index: None, ..*self }.positions(names).len();
        match (self.index.filter(|_| count > 0), nearest(pattern, names.iter().copied())) {
            (Some(index), _) => {
                format!("there is no {kind} at index {index}: {pattern:?} matches {count}")
            }
            (None, Some(name)) => format!("{pattern:?} matches no {kind}; did you mean {name:?}?"),
            (None, None) => {
                format!("{pattern:?} matches no {kind}; `alhazen view` shows their names")
            }
        }
    }
}

/// A camera hangs from a node that may have the same name, and only that node is meant by it.
pub(super) fn name_of(world: &World, entity: Entity) -> &str {
    let name = world.get::<Name>(entity).filter(|_| world.get::<Camera>(entity).is_none());
    name.map_or("", Name::as_str)
}
