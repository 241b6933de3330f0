//! Placement and visibility, and their inheritance down the hierarchy.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use glam::DAffine3;

/// An entity's transform relative to its parent ([`ChildOf`]), or to the world if it has none.
///
/// Transforms are f64 because geographic models lie 6,000 km from the origin.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(WorldFromObject, Shown)]
pub struct ParentFromObject(pub DAffine3);

/// The object-to-world transform, derived by [`update`](crate::update).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct WorldFromObject(pub DAffine3);

/// Hides the meshes and lights of an entity and of all its descendants.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Hidden;

/// False if the entity or an ancestor is [`Hidden`]. Derived by [`update`](crate::update).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shown(pub bool);

impl Default for Shown {
    fn default() -> Self {
        Self(true)
    }
}

/// All that is below `root`, each node just before its own children.
pub fn descendants(world: &World, root: Entity) -> Vec<Entity> {
    let children = |parent| world.get::<Children>(parent).into_iter().flatten().rev().copied();
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(children(root)));
    while let Some(node) = pending.pop() {
        found.push(node);
        pending.extend(children(node));
    }
    found
}

/// Recomputes the subtrees below whatever was moved, hidden or given another parent.
pub(crate) fn propagate(
    changed: Query<Entity, Or<(Changed<ParentFromObject>, Changed<ChildOf>, Added<Hidden>)>>,
    mut orphaned: RemovedComponents<ChildOf>,
    mut revealed: RemovedComponents<Hidden>,
    nodes: Query<(&ParentFromObject, Has<Hidden>, Option<&ChildOf>, Option<&Children>)>,
    mut derived: Query<(&mut WorldFromObject, &mut Shown)>,
) {
    let changed: EntityHashSet =
        changed.iter().chain(orphaned.read()).chain(revealed.read()).collect();
    let parent_of = |entity| nodes.get(entity).ok()?.2.map(ChildOf::parent);
    // An explicit stack, since a hierarchy may be far deeper than the call stack.
    let mut pending: Vec<Entity> = changed
        .iter()
        .copied()
        .filter(|&entity| !parent_of(entity).is_some_and(|parent| changed.contains(&parent)))
        .collect();
    while let Some(entity) = pending.pop() {
        let Ok((local, hidden, parent, children)) = nodes.get(entity) else { continue };
        let (world_from_parent, parent_shown) = parent
            .and_then(|parent| derived.get(parent.parent()).ok())
            .map_or((DAffine3::IDENTITY, true), |(transform, shown)| (transform.0, shown.0));
        if let Ok((mut world_from_object, mut shown)) = derived.get_mut(entity) {
            world_from_object.set_if_neq(WorldFromObject(world_from_parent * local.0));
            shown.set_if_neq(Shown(parent_shown && !hidden));
        }
        pending.extend(children.into_iter().flatten());
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::{new_world, update};

    fn shifted(x: f64) -> ParentFromObject {
        ParentFromObject(DAffine3::from_translation(DVec3::X * x))
    }

    #[test]
    fn a_deep_chain_follows_its_root() {
        let mut world = new_world();
        let root = world.spawn(shifted(1.0)).id();
        let tip = (1..50_000).fold(root, |up, _| world.spawn((shifted(1.0), ChildOf(up))).id());
        update(&mut world);
        world.entity_mut(root).insert((shifted(2.0), Hidden));
        update(&mut world);
        assert_eq!(world.get::<WorldFromObject>(tip).unwrap().0.translation.x, 50_001.0);
        assert_eq!(world.get::<Shown>(tip), Some(&Shown(false)));

        world.entity_mut(root).remove::<Hidden>();
        update(&mut world);
        assert_eq!(world.get::<Shown>(tip), Some(&Shown(true)));
    }
}
