//! Axis-aligned bounds of what is drawn.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use glam::{BVec3, DAffine3, DVec3};

use crate::{Mesh, MeshInstance, Shown, WorldFromObject};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// The bounds of the finite ones among `points`, if there are any.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle.
    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Half the diagonal.
    pub fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }

    /// The eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| {
            DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// The bounds of this box after a transform.
    pub fn transformed(&self, transform: &DAffine3) -> Option<Self> {
        Self::of(self.corners().map(|corner| transform.transform_point3(corner)))
    }
}

impl Mesh {
    /// The bounds of the vertices that triangles use, in object space.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.parts.iter().flat_map(|part| {
            let corners = part.triangles.as_flattened().iter();
            corners.filter_map(|&corner| Some(part.positions.get(corner as usize)?.as_dvec3()))
        }))
    }
}

/// The bounds of all instances that are shown, as of the last [`update`](crate::update).
pub fn world_bounds(world: &mut World) -> Option<Bounds> {
    let mut of_mesh = EntityHashMap::default();
    let mut instances = world.query::<(&MeshInstance, &WorldFromObject, &Shown)>();
    instances
        .iter(world)
        .filter(|(_, _, shown)| shown.0)
        .filter_map(|(instance, world_from_object, _)| {
            let local = of_mesh
                .entry(instance.mesh)
                .or_insert_with(|| world.get::<Mesh>(instance.mesh)?.bounds());
            local.as_ref()?.transformed(&world_from_object.0)
        })
        .reduce(Bounds::union)
}
