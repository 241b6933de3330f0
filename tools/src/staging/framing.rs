//! Finds a view that shows a model well.

use alhazen_scene::{Bounds, Displaced, Mesh, MeshInstance, Shown, Volume, WorldFromObject};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use glam::{DAffine3, DMat3, DVec2, DVec3, dvec2};

/// The share of the picture's width or height that the model takes.
const FILL: f64 = 0.88;
/// Past so many triangles in one pose, a mesh's box stands in for its instances' vertices.
const TRIANGLE_BUDGET: usize = 500_000;

/// What is to be framed, in world space.
#[derive(Default)]
pub(crate) struct Subject {
    points: Vec<DVec3>,
    /// The sum of the triangles' normals, each times its area. It is zero for a closed surface.
    facing: DVec3,
    area: f64,
}

impl Subject {
    /// Adds what the world shows now.
    pub fn add(&mut self, world: &mut World) {
        self.add_among(world, |_| true);
    }

    /// Adds what it shows of the chosen instances and volumes.
    pub fn add_among(&mut self, world: &mut World, is_chosen: impl Fn(Entity) -> bool) {
        let mut placements = EntityHashMap::<Vec<DAffine3>>::default();
        let mut instances =
            world.query::<(Entity, &MeshInstance, Option<&Displaced>, &WorldFromObject, &Shown)>();
        for (_, instance, displaced, world_from_object, _) in
            instances.iter(world).filter(|&(entity, .., shown)| shown.0 && is_chosen(entity))
        {
            placements.entry(instance.drawn_mesh(displaced)).or_default().push(world_from_object.0);
        }
        let mut meshes: Vec<_> = (placements.iter())
            .filter_map(|(&entity, placements)| {
                Some((entity, world.get::<Mesh>(entity)?, placements))
            })
            .map(|(entity, mesh, placements)| {
                (mesh.triangle_count() * placements.len(), entity, mesh, placements)
            })
            .collect();
        meshes.sort_by_key(|&(triangles, entity, ..)| (triangles, entity));

        let mut triangles_so_far = 0;
        for (triangles, _, mesh, placements) in meshes {
            triangles_so_far += triangles;
            if triangles_so_far <= TRIANGLE_BUDGET {
                placements.iter().for_each(|placement| self.add_triangles(mesh, placement));
            } else if let Some(bounds) = mesh.bounds() {
                placements.iter().for_each(|placement| self.add_box(&bounds, placement));
            }
        }
        let mut volumes = world.query::<(Entity, &Volume, &WorldFromObject, &Shown)>();
        for (_, volume, world_from_object, _) in
            volumes.iter(world).filter(|&(entity, .., shown)| shown.0 && is_chosen(entity))
        {
            self.add_box(&volume.bounds(), &world_from_object.0);
        }
    }

    fn add_triangles(&mut self, mesh: &Mesh, world_from_object: &DAffine3) {
        // A mirroring transform reverses the winding, and leaves the front in front.
        let winding = world_from_object.matrix3.determinant().signum();
        for part in &mesh.parts {
            let placed = |point: &glam::Vec3| world_from_object.transform_point3(point.as_dvec3());
            let mut unused: Vec<bool> = vec![true; part.positions.len()];
            for triangle in part.triangles.iter() {
                let [a, b, c] =
                    triangle.map(|i| part.positions.get(i as usize).map_or(DVec3::NAN, placed));
                let facing = (b - a).cross(c - a) * winding / 2.0;
                if !facing.is_finite() || facing == DVec3::ZERO {
                    continue;
                }
                self.facing += facing;
                self.area += facing.length();
                let corners = triangle.iter().zip([a, b, c]);
                let new = corners.filter(|&(&i, _)| std::mem::take(&mut unused[i as usize]));
                self.points.extend(new.map(|(_, point)| point));
            }
        }
    }

    fn add_box(&mut self, bounds: &Bounds, world_from_object: &DAffine3) {
        let corners = bounds.corners().map(|corner| world_from_object.transform_point3(corner));
        if corners.iter().all(|corner| corner.is_finite()) {
            self.points.extend(corners);
            self.area += corners[0].distance_squared(corners[7]);
        }
    }

    /// Where a camera stands and what it looks at, so that the subject just fits. `fov_y` is in
    /// radians.
    pub fn frame(&self, fov_y: f64, aspect_ratio: f64) -> (DVec3, DVec3) {
        let back = self.bounds().map(|bounds| self.direction(&bounds));
        back.and_then(|back| self.frame_from(back, fov_y, aspect_ratio)).unwrap_or_else(|| {
            tracing::warn!("the scene has nothing to draw");
            (DVec3::Z, DVec3::ZERO)
        })
    }

    /// The same from the side toward which the unit vector `back` points, if there is a subject.
    pub fn frame_from(&self, back: DVec3, fov_y: f64, aspect_ratio: f64) -> Option<(DVec3, DVec3)> {
        let bounds = self.bounds()?;
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        let world_from_view = DMat3::from_cols(right, back.cross(right), back);
        let (view_from_world, center) = (world_from_view.transpose(), bounds.center());
        let in_view = || self.points.iter().map(|&point| view_from_world * (point - center));

        // Each side of the frustum is pushed in until it touches a point. Opposite sides meet in a
        // line, and the camera stands on the farther of the two.
        let slope = (fov_y / 2.0).tan() * FILL * dvec2(aspect_ratio, 1.0);
        let (low, high) = in_view().fold((DVec2::MAX, DVec2::MIN), |(low, high), point| {
            (
                low.min(point.truncate() - slope * point.z),
                high.max(point.truncate() + slope * point.z),
            )
        });
        let nearest = in_view().map(|point| point.z).fold(f64::MIN, f64::max);
        let distance =
            ((high - low) / (2.0 * slope)).max_element().max(nearest + 0.1 * bounds.radius());
        let mut eye = low.midpoint(high).extend(distance);

        // Along the other axis there is room to spare, which is shared out evenly.
        let (low, high) = in_view().fold((DVec2::MAX, DVec2::MIN), |(low, high), point| {
            let projected = (point - eye).truncate() / (eye.z - point.z);
            (low.min(projected), high.max(projected))
        });
        eye += (low.midpoint(high) * (eye.z - nearest)).extend(0.0);
        Some((center + world_from_view * eye, center + world_from_view * eye.with_z(0.0)))
    }

    fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.points.iter().copied())
    }

    /// From the subject toward the camera: a three-quarter view, but nearly head-on for a flat
    /// subject, which may have only one side and would be hard to read at a slant.
    fn direction(&self, bounds: &Bounds) -> DVec3 {
        const ONE_SIDED: f64 = 0.5;
        const THIN: f64 = 0.2;
        let size = bounds.max - bounds.min;
        let middle_side = size.element_sum() - size.min_element() - size.max_element();
        let front = if self.facing.length() > ONE_SIDED * self.area {
            Some(self.facing.normalize())
        } else if size.min_element() < THIN * middle_side {
            let axis = DVec3::AXES[size.min_position()];
            Some(if self.facing.dot(axis) < -0.1 * self.area { -axis } else { axis })
        } else {
            None
        };
        let (azimuth, elevation): (f64, f64) = match front {
            None => (32.0, 18.0),
            Some(front) if front.y.abs() > 0.8 => (15.0, 42.0 * front.y.signum()),
            Some(front) => {
                (front.x.atan2(front.z).to_degrees() + 12.0, front.y.asin().to_degrees() + 7.0)
            }
        };
        DMat3::from_rotation_y(azimuth.to_radians())
            * DMat3::from_rotation_x(-elevation.to_radians())
            * DVec3::Z
    }
}

#[cfg(test)]
mod tests {
    use alhazen_scene::shapes::Shape;
    use alhazen_scene::{ParentFromObject, new_world, update};
    use glam::{DQuat, dvec3};

    use super::*;

    fn subject(shape: Shape, world_from_object: DAffine3) -> Subject {
        let mut world = new_world();
        let mesh = world.spawn(Mesh::from(shape.mesh())).id();
        world.spawn((MeshInstance::new(mesh, mesh), ParentFromObject(world_from_object)));
        update(&mut world);
        let mut subject = Subject::default();
        subject.add(&mut world);
        subject
    }

    #[test]
    fn a_model_just_fits_at_any_size_place_and_format() {
        for (scale, offset, aspect_ratio) in [
            (DVec3::splat(1e-3), 0.0, 16.0 / 9.0),
            (dvec3(1.0, 9.0, 1.0), 6e6, 16.0 / 9.0),
            (dvec3(1e3, 40.0, 60.0), 0.0, 0.5),
        ] {
            let placed =
                DAffine3::from_translation(DVec3::X * offset) * DAffine3::from_scale(scale);
            let subject = subject(Shape::Cone, placed);
            let (from, at) = subject.frame(0.6, aspect_ratio);
            let view_from_world = ParentFromObject::looking_at(from, at).0.inverse();
            let reach = subject.points.iter().map(|&point| {
                let point = view_from_world.transform_point3(point);
                assert!(point.z < 0.0);
                (point.truncate() / point.z / 0.3f64.tan() / dvec2(aspect_ratio, 1.0))
                    .abs()
                    .max_element()
            });
            let reach = reach.fold(0.0, f64::max);
            assert!((reach - FILL).abs() < 1e-3, "at scale {scale} the model reaches {reach}");
        }
    }

    #[test]
    fn a_sheet_is_seen_from_its_front() {
        for front in [DVec3::Z, DVec3::NEG_Z, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y] {
            let turned = DAffine3::from_quat(DQuat::from_rotation_arc(DVec3::Y, front));
            for mirror in [1.0, -1.0] {
                let placed = turned * DAffine3::from_scale(dvec3(mirror, 1.0, 1.0));
                let (from, at) = subject(Shape::Plane, placed).frame(0.6, 1.0);
                assert!((from - at).normalize().dot(front) > 0.6, "{front} is seen from {from}");
            }
        }
    }
}
