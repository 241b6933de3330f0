//! Axis-aligned bounds of what is drawn.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use glam::{BVec3, DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;

use crate::{Displaced, Mesh, MeshInstance, MeshPart, Shown, Volume, WorldFromObject};

/// Up to this many placed vertices, [`world_bounds`] transforms each instead of its mesh's box,
/// which a rotation loosens.
const MOST_VERTICES_FOR_TIGHT_BOUNDS: usize = 1 << 24;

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

impl MeshPart {
    /// The positions of the corners of the triangles that are drawn, each once.
    fn drawn_positions(&self) -> impl Iterator<Item = Vec3> {
        let mut drawn = vec![false; self.positions.len()];
        let is_finite =
            |&corner: &u32| self.positions.get(corner as usize).is_some_and(|p| p.is_finite());
        for triangle in self.triangles.iter().filter(|corners| corners.iter().all(is_finite)) {
            triangle.iter().for_each(|&corner| drawn[corner as usize] = true);
        }
        self.positions.iter().zip(drawn).filter_map(|(&position, drawn)| drawn.then_some(position))
    }
}

impl Mesh {
    /// The bounds of the triangles that are drawn, in object space.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.parts.iter().flat_map(MeshPart::drawn_positions).map(DVec3::from))
    }
}

impl Volume {
    /// Its box, in object space.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.min.as_dvec3(), max: self.max.as_dvec3() }
    }
}

/// The bounds of the shown instances and volumes, as of the last [`update`](crate::update).
pub fn world_bounds(world: &mut World) -> Option<Bounds> {
    let mut volumes = world.query::<(&Volume, &WorldFromObject, &Shown)>();
    let volumes = volumes.iter(world).filter(|(.., shown)| shown.0);
    let of_volumes = volumes.filter_map(|(volume, at, _)| volume.bounds().transformed(&at.0));
    let of_volumes = of_volumes.reduce(Bounds::union);
    of_volumes.into_iter().chain(instance_bounds(world)).reduce(Bounds::union)
}

fn instance_bounds(world: &mut World) -> Option<Bounds> {
    let mut placements = EntityHashMap::<Vec<&DAffine3>>::default();
    let mut instances =
        world.query::<(&MeshInstance, Option<&Displaced>, &WorldFromObject, &Shown)>();
    for (instance, displaced, WorldFromObject(placement), shown) in instances.iter(world) {
        // Animations hide a thing by scaling it to nothing.
        if shown.0 && placement.matrix3 != DMat3::ZERO {
            placements.entry(instance.drawn_mesh(displaced)).or_default().push(placement);
        }
    }
    let placed: Vec<(&Mesh, Vec<&DAffine3>)> = (placements.into_iter())
        .filter_map(|(mesh, placements)| Some((world.get(mesh)?, placements)))
        .collect();
    let vertices = |mesh: &Mesh| mesh.parts.iter().map(|part| part.positions.len()).sum::<usize>();
    let work: usize = placed.iter().map(|(mesh, places)| vertices(mesh) * places.len()).sum();

    let of_all_placements = |(mesh, placements): &(&Mesh, Vec<&DAffine3>)| {
        let hull: Vec<DVec3> = if work <= MOST_VERTICES_FOR_TIGHT_BOUNDS {
            mesh.parts.iter().flat_map(MeshPart::drawn_positions).map(DVec3::from).collect()
        } else {
            mesh.bounds()?.corners().into()
        };
        let place =
            |to_world: &&DAffine3| Bounds::of(hull.iter().map(|&p| to_world.transform_point3(p)));
        placements.par_iter().filter_map(place).reduce_with(Bounds::union)
    };
    placed.par_iter().filter_map(of_all_placements).reduce_with(Bounds::union)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ParentFromObject, new_world, update};

    #[test]
    fn bounds_are_tight_around_what_is_drawn() {
        let mut world = new_world();
        let positions = [Vec3::X, Vec3::Y, Vec3::ZERO, Vec3::NAN, Vec3::splat(9.0)].into();
        let triangles = [[0, 1, 2], [2, 3, 4]].into();
        let mesh =
            world.spawn(Mesh::from(MeshPart { triangles, positions, ..MeshPart::default() })).id();
        let turned = DAffine3::from_rotation_z(std::f64::consts::FRAC_PI_4);
        let collapsed = DAffine3::from_mat3_translation(DMat3::ZERO, DVec3::splat(50.0));
        for transform in [turned, collapsed] {
            world.spawn((MeshInstance::new(mesh, mesh), ParentFromObject(transform)));
        }
        update(&mut world);
        let top = world_bounds(&mut world).unwrap().max;
        assert!(top.abs_diff_eq(DVec3::new(1.0, 1.0, 0.0) * 0.5_f64.sqrt(), 1e-12), "{top}");
    }
}
