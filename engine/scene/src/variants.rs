//! Named sets of materials, as in `KHR_materials_variants`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::{MeshInstance, descendants};

/// The materials that a [`MeshInstance`] can wear, each list with one for every part.
#[derive(Component, Clone, Debug)]
pub struct Variants {
    /// Those of no variant, and of a variant that leaves this instance alone.
    pub stored: Arc<[Entity]>,
    /// Those of each variant, by its name.
    pub named: Arc<BTreeMap<String, Arc<[Entity]>>>,
}

impl Variants {
    /// The materials of a variant, or with `None` the stored ones.
    pub fn of(&self, name: Option<&str>) -> &Arc<[Entity]> {
        name.and_then(|name| self.named.get(name)).unwrap_or(&self.stored)
    }
}

/// Dresses the instances at and below `root` in a variant, or with `None` as they were stored.
pub fn select_variant(world: &mut World, root: Entity, name: Option<&str>) {
    let mut instances = world.query::<(&mut MeshInstance, &Variants)>();
    for entity in family(world, root) {
        if let Ok((instance, variants)) = instances.get_mut(world, entity) {
            let chosen = variants.of(name);
            instance.map_unchanged(|instance| &mut instance.materials).set_if_neq(chosen.clone());
        }
    }
}

/// The names of the variants that the instances at and below `root` can wear, in order.
pub fn variant_names(world: &World, root: Entity) -> BTreeSet<&str> {
    let all = family(world, root).into_iter().filter_map(|entity| world.get::<Variants>(entity));
    all.flat_map(|variants| variants.named.keys()).map(String::as_str).collect()
}

/// The variant that dresses all of those as they are, if there is one. `Some(None)` is as stored.
pub fn worn_variant(world: &World, root: Entity) -> Option<Option<&str>> {
    let dressed = |entity| world.get::<MeshInstance>(entity).zip(world.get::<Variants>(entity));
    let dressed: Vec<_> = family(world, root).into_iter().filter_map(dressed).collect();
    let named = variant_names(world, root).into_iter().map(Some);
    [None].into_iter().chain(named).find(|&name| {
        dressed.iter().all(|(instance, variants)| instance.materials == *variants.of(name))
    })
}

fn family(world: &World, root: Entity) -> Vec<Entity> {
    [vec![root], descendants(world, root)].concat()
}
