//! Meshes whose vertices follow morph weights and joints.

mod morph;
mod skin;

use std::sync::Arc;

use bevy_ecs::prelude::*;
pub use morph::{MorphTarget, MorphWeights};
use rayon::prelude::*;
use skin::JointMatrices;
pub(crate) use skin::follow_joints;
pub use skin::{Influences, Skin};

use crate::{Deforming, Mesh, MeshPart};

/// Fewer vertices than this are not worth handing to another thread.
const VERTICES_PER_TASK: usize = 4096;

/// The shape from which [`update`](crate::update) derives this entity's [`Mesh`], by its
/// [`MorphWeights`] and then by the [`Skin`] of its instance.
#[derive(Component, Clone, Debug)]
#[require(Mesh, Deforming, MorphWeights, JointMatrices)]
pub struct RestMesh(pub Arc<[RestPart]>);

/// A [`MeshPart`] at rest, and what can move its vertices. Every array has one value for each.
#[derive(Clone, Debug, Default)]
pub struct RestPart {
    /// The shape with no morph and no skin.
    pub part: MeshPart,
    /// One for each of the [`MorphWeights`].
    pub targets: Vec<MorphTarget>,
    /// Any number of sets of four joints.
    pub influences: Vec<Arc<[Influences]>>,
}

impl RestPart {
    /// Replaces the vertices with copies of those in `sources`. The triangles are left alone.
    pub fn gather_vertices(&mut self, sources: &[u32]) {
        self.part.gather_vertices(sources);
        self.gather_deformers(sources);
    }

    /// [`generate_tangents`](crate::generate_tangents), for a part that deforms.
    pub fn generate_tangents(&mut self, uv_set: usize) {
        if let Some(sources) = crate::tangents::generate_and_split(&mut self.part, uv_set) {
            self.gather_deformers(&sources);
        }
    }

    fn gather_deformers(&mut self, sources: &[u32]) {
        for MorphTarget { positions, normals, tangents, uvs, colors } in &mut self.targets {
            gather([positions, normals, tangents].into_iter().flatten(), sources);
            gather(uvs.iter_mut().flatten(), sources);
            gather(colors, sources);
        }
        gather(&mut self.influences, sources);
    }
}

impl MeshPart {
    /// Replaces the vertices with copies of those in `sources`. The triangles are left alone.
    pub fn gather_vertices(&mut self, sources: &[u32]) {
        gather([&mut self.positions].into_iter().chain(&mut self.normals), sources);
        gather(self.tangents.iter_mut().chain(&mut self.colors), sources);
        gather(&mut self.uvs, sources);
    }
}

fn gather<'a, T: Copy + 'a>(arrays: impl IntoIterator<Item = &'a mut Arc<[T]>>, sources: &[u32]) {
    for array in arrays {
        *array = sources.iter().map(|&source| array[source as usize]).collect();
    }
}

/// Computes one attribute for `count` vertices, in parallel.
fn per_vertex<T: Copy + Default + Send>(count: usize, of: impl Fn(usize) -> T + Sync) -> Arc<[T]> {
    let mut values: Arc<[T]> = std::iter::repeat_n(T::default(), count).collect();
    let slots = Arc::make_mut(&mut values).par_iter_mut().with_min_len(VERTICES_PER_TASK);
    slots.enumerate().for_each(|(vertex, slot)| *slot = of(vertex));
    values
}

/// Rewrites the meshes whose pose changed. Arrays that a pose does not touch stay shared.
pub(crate) fn deform_meshes(
    mut posed: Query<
        (&RestMesh, &MorphWeights, &JointMatrices, &mut Mesh),
        Or<(Changed<RestMesh>, Changed<MorphWeights>, Changed<JointMatrices>)>,
    >,
) {
    let posed: Vec<_> = posed.iter_mut().collect();
    posed.into_par_iter().for_each(|(rest, weights, joints, mut mesh)| {
        let pose = |rest: &RestPart| joints.skin(weights.morph(rest), &rest.influences);
        mesh.parts = rest.0.par_iter().map(pose).collect();
    });
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use glam::{DAffine3, DVec3, Vec3, Vec4};

    use super::*;
    use crate::{MeshInstance, ParentFromObject, WorldFromObject, new_world, update};

    fn triangle() -> MeshPart {
        MeshPart {
            triangles: [[0, 1, 2]].into(),
            positions: [Vec3::ZERO, Vec3::X * 0.001, Vec3::Y * 0.001].into(),
            normals: Some([Vec3::Z; 3].into()),
            tangents: Some([Vec4::new(1.0, 0.0, 0.0, -1.0); 3].into()),
            ..MeshPart::default()
        }
    }

    #[test]
    fn a_skin_is_precise_far_away_and_ignores_its_node() {
        let mut world = new_world();
        let far = DAffine3::from_translation(DVec3::splat(6e6));
        let turned = far * DAffine3::from_rotation_y(FRAC_PI_2);
        let joint = world.spawn(ParentFromObject(turned)).id();
        let influences = [Influences { joints: [0; 4], weights: [0.25; 4] }; 3].into();
        let rest = RestPart { part: triangle(), targets: vec![], influences: vec![influences] };
        let mesh = world.spawn(RestMesh([rest.clone()].into())).id();
        let skin = Skin { joints: [(joint, DAffine3::IDENTITY)].into() };
        let node = world.spawn(ParentFromObject::default()).id();
        let instance = world.spawn((MeshInstance::new(mesh, mesh), skin, ChildOf(node))).id();

        for scale in [1.0, 0.01, 0.0] {
            let transform = DAffine3::from_scale(DVec3::splat(scale));
            world.entity_mut(node).insert(ParentFromObject(transform));
            update(&mut world);
            let world_from_object = world.get::<WorldFromObject>(instance).unwrap().0;
            let part = &world.get::<Mesh>(mesh).unwrap().parts[0];
            let corner = world_from_object.transform_point3(part.positions[1].as_dvec3());
            assert!(corner.distance(far.translation - DVec3::Z * 0.001) < 1e-8, "{corner}");
            assert!(part.normals.as_ref().unwrap()[0].abs_diff_eq(Vec3::X, 1e-6));
            let tangent = part.tangents.as_ref().unwrap()[0];
            assert!(tangent.abs_diff_eq(Vec4::new(0.0, 0.0, -1.0, -1.0), 1e-6));
            assert!(Arc::ptr_eq(&part.triangles, &rest.part.triangles));
        }

        let written = world.entity(mesh).get_ref::<Mesh>().unwrap().last_changed();
        update(&mut world);
        assert_eq!(world.entity(mesh).get_ref::<Mesh>().unwrap().last_changed(), written);
    }

    #[test]
    fn tangents_turn_with_a_morph_that_has_none() {
        let mut world = new_world();
        let part = triangle();
        let quarter_turn = part.positions.iter().map(|&p| Vec3::Z.cross(p) - p).collect();
        let target = MorphTarget { positions: Some(quarter_turn), ..MorphTarget::default() };
        let rest = RestPart { part, targets: vec![target], influences: vec![] };
        let mesh = world.spawn((RestMesh([rest].into()), MorphWeights(vec![1.0]))).id();
        update(&mut world);
        let part = &world.get::<Mesh>(mesh).unwrap().parts[0];
        assert_eq!(part.positions[1], Vec3::Y * 0.001);
        let tangent = part.tangents.as_ref().unwrap()[2];
        assert!(tangent.abs_diff_eq(Vec4::new(0.0, 1.0, 0.0, -1.0), 1e-6), "{tangent}");
    }
}
