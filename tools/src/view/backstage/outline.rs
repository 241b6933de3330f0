//! Lists the entities of a scene, and gives each its address.

use std::collections::HashMap;
use std::sync::Arc;

use alhazen_scene::{
    Camera, Imager, Light, Material, MeshInstance, Name, ParentFromObject, Shown, Volume,
};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

use crate::view::controls::Address;
use crate::view::messages::{Row, Sort};

/// The hierarchy, then the materials and the imagers. Edits neither add entities nor take any away.
#[derive(Default)]
pub(super) struct Outline {
    rows: Vec<Row>,
    /// For each row; a heading has none.
    entities: Vec<Option<Entity>>,
    row_at: HashMap<Address, usize>,
    row_of: EntityHashMap<usize>,
    /// How many rows have had each address so far, counting no twins.
    twins: HashMap<Address, u32>,
}

impl Outline {
    /// Of a world that has not been staged, and so holds only what its files describe.
    pub fn of(world: &mut World) -> Self {
        let mut outline = Self::default();
        let roots = all::<(With<ParentFromObject>, Without<ChildOf>)>(world);
        // An explicit stack, since a hierarchy may be far deeper than the call stack.
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, None)).collect();
        while let Some((entity, parent)) = pending.pop() {
            let row = outline.add(Some(entity), &name_of(world, entity), parent);
            let children = world.get::<Children>(entity).into_iter().flatten();
            pending.extend(children.rev().map(|&child| (child, Some(row))));
        }
        let (materials, imagers) = (all::<With<Material>>(world), all::<With<Imager>>(world));
        let mut wearers = world.query::<(Entity, &MeshInstance)>();
        for (title, entities) in [("Materials", materials), ("Imagers", imagers)] {
            let heading = (!entities.is_empty()).then(|| outline.add(None, title, None));
            for entity in entities {
                // An area light's material has no name but the light's.
                let wears =
                    |(_, instance): &(_, &MeshInstance)| instance.materials.contains(&entity);
                let named = match world.get::<Name>(entity) {
                    Some(_) => entity,
                    None => wearers.iter(world).find(wears).map_or(entity, |(wearer, _)| wearer),
                };
                outline.add(Some(entity), &name_of(world, named), heading);
            }
        }
        outline.close_rows();
        outline.twins = HashMap::new();
        outline
    }

    /// The rows as the world is now.
    pub fn rows(&self, world: &World) -> Arc<[Row]> {
        let refreshed = |(row, entity): (&Row, &Option<Entity>)| match *entity {
            None => row.clone(),
            Some(entity) => Row {
                sort: sort_of(world.entity(entity)),
                is_shown: world.get::<Shown>(entity).is_none_or(|shown| shown.0),
                ..row.clone()
            },
        };
        self.rows.iter().zip(&self.entities).map(refreshed).collect()
    }

    pub fn entity(&self, address: Address) -> Option<Entity> {
        self.entities[*self.row_at.get(&address)?]
    }

    pub fn row(&self, entity: Entity) -> Option<&Row> {
        Some(&self.rows[*self.row_of.get(&entity)?])
    }

    /// An entity and its descendants.
    pub fn family(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let rows = self.row_of.get(&entity).map_or(0..0, |&row| row..self.rows[row].end);
        self.entities[rows].iter().flatten().copied()
    }

    /// The entities that have no parent.
    pub fn roots(&self) -> impl Iterator<Item = Entity> {
        let rows = self.rows.iter().zip(&self.entities);
        rows.filter(|(row, _)| row.depth == 0).filter_map(|(_, entity)| *entity)
    }

    fn add(&mut self, entity: Option<Entity>, name: &str, parent: Option<usize>) -> usize {
        let (index, parent) = (self.rows.len(), parent.map(|parent| &self.rows[parent]));
        let above = parent.map_or(Address::default(), |parent| parent.address);
        let twins = self.twins.entry(above.child(name, 0)).or_default();
        let (address, depth) = (above.child(name, *twins), parent.map_or(0, |row| row.depth + 1));
        *twins += 1;
        let (name, sort) = (name.into(), Sort::Heading);
        self.rows.push(Row { address, name, sort, depth, end: index + 1, is_shown: true });
        self.entities.push(entity);
        self.row_at.insert(address, index);
        self.row_of.extend(entity.map(|entity| (entity, index)));
        index
    }

    /// From the last row up, each steps over its children to find its own end.
    fn close_rows(&mut self) {
        for index in (0..self.rows.len()).rev() {
            let Row { depth, mut end, .. } = self.rows[index];
            while let Some(child) = self.rows.get(end).filter(|row| row.depth > depth) {
                end = child.end;
            }
            self.rows[index].end = end;
        }
    }
}

/// In the order in which they were spawned.
fn all<F: bevy_ecs::query::QueryFilter>(world: &mut World) -> Vec<Entity> {
    let mut entities: Vec<_> = world.query_filtered::<Entity, F>().iter(world).collect();
    entities.sort_unstable_by_key(|entity| entity.index_u32());
    entities
}

fn name_of(world: &World, entity: Entity) -> String {
    let mesh = world.get::<MeshInstance>(entity).map(|instance| instance.mesh);
    let name = world.get::<Name>(entity).or_else(|| world.get::<Name>(mesh?));
    let name = name.map(Name::as_str).filter(|name| !name.is_empty());
    name.unwrap_or(noun(sort_of(world.entity(entity)))).into()
}

pub(super) fn sort_of(entity: EntityRef) -> Sort {
    if let Some(material) = entity.get::<Material>() {
        Sort::Material((material.base_color.truncate() + material.emission()).min(glam::Vec3::ONE))
    } else if entity.contains::<MeshInstance>() {
        Sort::Mesh
    } else if entity.contains::<Light>() {
        Sort::Light
    } else if entity.contains::<Camera>() {
        Sort::Camera
    } else if entity.contains::<Volume>() {
        Sort::Volume
    } else if entity.contains::<Imager>() {
        Sort::Imager
    } else {
        Sort::Group
    }
}

pub(super) fn noun(sort: Sort) -> &'static str {
    match sort {
        Sort::Heading | Sort::Group => "Group",
        Sort::Mesh => "Mesh",
        Sort::Light => "Light",
        Sort::Camera => "Camera",
        Sort::Volume => "Volume",
        Sort::Material(_) => "Material",
        Sort::Imager => "Imager",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_differ_and_addresses_outlast_a_new_sibling() {
        let addresses = |names: &[&'static str]| {
            let mut world = World::new();
            let root = world.spawn(ParentFromObject::default()).id();
            for &name in names {
                world.spawn((Name::new(name), ParentFromObject::default(), ChildOf(root)));
            }
            let rows = Outline::of(&mut world).rows(&world);
            assert_eq!((rows[0].end, rows[1].end), (names.len() + 1, 2));
            rows[1..].iter().map(|row| row.address).collect::<Vec<_>>()
        };
        let (before, after) = (addresses(&["leg", "leg"]), addresses(&["seat", "leg", "leg"]));
        assert_ne!(before[0], before[1]);
        assert_eq!(before, after[1..]);
    }
}
