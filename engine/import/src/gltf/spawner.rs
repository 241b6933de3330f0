//! Adds entities to a world, and takes them back if the file turns out to be broken.

use bevy_ecs::bundle::NoBundleEffect;
use bevy_ecs::prelude::*;

/// About what an entity takes, with its transforms and its place among its parent's children.
pub const BYTES_PER_ENTITY: usize = 400;

pub struct Spawner<'w> {
    pub world: &'w mut World,
    spawned: Vec<Entity>,
}

impl<'w> Spawner<'w> {
    pub fn new(world: &'w mut World) -> Self {
        Self { world, spawned: Vec::new() }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> EntityWorldMut<'_> {
        let entity = self.world.spawn(bundle);
        self.spawned.push(entity.id());
        entity
    }

    pub fn spawn_batch(&mut self, bundles: impl Iterator<Item: Bundle<Effect: NoBundleEffect>>) {
        self.spawned.extend(self.world.spawn_batch(bundles));
        self.world.flush();
    }

    /// Children go before their parents, so that despawning does not recurse.
    pub fn undo(&mut self) {
        for entity in self.spawned.drain(..).rev() {
            self.world.despawn(entity);
        }
    }
}
