//! Named sets of materials, as in `KHR_materials_variants`.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::MeshInstance;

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
    let mut pending = vec![root];
    while let Some(entity) = pending.pop() {
        pending.extend(world.get::<Children>(entity).into_iter().flatten());
        if let Ok((instance, variants)) = instances.get_mut(world, entity) {
            let chosen = variants.of(name);
            instance.map_unchanged(|instance| &mut instance.materials).set_if_neq(chosen.clone());
        }
    }
}
