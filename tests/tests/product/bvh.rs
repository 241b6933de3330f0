//! The kernels' traversal against brute force.

use alhazen_gpu::{Buffer, Named};
use alhazen_render::{Motion, Origin, Renderer};
use alhazen_scene::{
    Deforming, Material, Mesh, MeshInstance, MeshPart, ParentFromObject, Traversal,
};
use alhazen_shaders::KernelSource;
use alhazen_tests::stage::Stage;
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec3, Vec4};

const PROBE: &str = r#"
#include <shared/Queue.glsl>
#include "lib/geometry/traverse.glsl"
layout(local_size_x = GROUP_SIZE) in;
layout(scalar) readonly buffer Rays { vec3 rays[]; };
layout(scalar) writeonly buffer Answers { vec4 answers[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= answers.length()) return;
    Ray ray = Ray(rays[2 * i], 0.0, rays[2 * i + 1], FAR_AWAY);
    Visibility visibility = visibility_of(BOUNCE_RAY, NONE, Sampler(0u, 0u));
    RayHit hit = closest_hit(SCENE_ROOT, ray, visibility);
    vec4 answer = vec4(-1.0, -1.0, 0.0, float(any_hit(SCENE_ROOT, ray, visibility)));
    if (hit.triangle != NONE) {
        SurfacePoint point = hit_point(hit).point;
        answer.xyz = vec3(distance(point.position, ray.origin), point.triangle, point.weights.y);
    }
    answers[i] = answer;
}"#;

/// For each ray: the distance (-1 for a miss), the triangle, its second weight, and any-hit's answer.
fn trace(renderer: &mut Renderer, rays: &[[Vec3; 2]]) -> Vec<Vec4> {
    let device = renderer.device().clone();
    let input = Buffer::from_slice(&device, "rays", rays.as_flattened()).unwrap();
    let answers = Buffer::<Vec4>::new(&device, "answers", rays.len()).unwrap();
    let bindings = (Named("rays", &input), Named("answers", &answers));
    renderer.probe(KernelSource::text("trace", PROBE), &bindings, rays.len() as u32).unwrap();
    assert_eq!(renderer.world().resource::<Origin>().0, DVec3::ZERO);
    answers.read(..).unwrap()
}

fn point(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Strips of triangles of all sizes, so that there are pairs, lone triangles and spatial splits.
fn random_part(rng: &mut Rng) -> MeshPart {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for _ in 0..150 {
        let (center, size, first) = (point(rng), rng.f32().powi(4) + 0.02, positions.len() as u32);
        let length = rng.u32(1..5);
        positions.extend((0..length + 2).map(|_| center + point(rng) * size));
        triangles.extend((first..first + length).map(|i| [i + i % 2, i + 1 - i % 2, i + 2]));
    }
    MeshPart { positions: positions.into(), triangles: triangles.into(), ..MeshPart::default() }
}

fn random_placement(rng: &mut Rng) -> DAffine3 {
    let scale = point(rng).as_dvec3();
    let rotation = DQuat::from_scaled_axis(point(rng).as_dvec3() * 3.0);
    DAffine3::from_scale_rotation_translation(
        scale + 0.3 * scale.signum(),
        rotation,
        point(rng).as_dvec3(),
    )
}

/// The distance, triangle and second weight of the nearest hit, by Cramer's rule in f64.
fn brute_force(part: &MeshPart, placements: &[DAffine3], ray: [Vec3; 2]) -> Option<DVec3> {
    let [origin, direction] = ray.map(|v| v.as_dvec3());
    let hits = placements.iter().flat_map(|placement| {
        part.triangles.iter().enumerate().filter_map(move |(index, triangle)| {
            let [a, b, c] =
                triangle.map(|v| placement.transform_point3(part.positions[v as usize].as_dvec3()));
            let [t, u, v] =
                (glam::DMat3::from_cols(-direction, b - a, c - a).inverse() * (origin - a)).into();
            (t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(DVec3::new(
                t,
                index as f64,
                u,
            ))
        })
    });
    hits.min_by(|a, b| a.x.total_cmp(&b.x))
}

fn assert_matches_brute_force(
    renderer: &mut Renderer,
    part: &MeshPart,
    placements: &[DAffine3],
    rng: &mut Rng,
) {
    let rays: Vec<_> = (0..1_000).map(|_| [point(rng) * 2.0, point(rng).normalize()]).collect();
    let mut hits = 0;
    for (ray, answer) in rays.iter().zip(trace(renderer, &rays)) {
        let expected = brute_force(part, placements, *ray);
        hits += usize::from(expected.is_some());
        let expected =
            expected.map_or(Vec4::new(-1.0, -1.0, 0.0, 0.0), |hit| hit.as_vec3().extend(1.0));
        assert!(answer.abs_diff_eq(expected, 2e-3), "{ray:?}: {answer}, not {expected}");
    }
    assert!((200..950).contains(&hits), "{hits} hits say little");
}

#[test]
fn hits_match_brute_force_flattened_instanced_and_refitted() {
    for (seed, motion) in [(1, Motion::Still), (2, Motion::Live), (3, Motion::Still)] {
        let rng = &mut Rng::with_seed(seed);
        let mut stage = Stage { motion, ..Stage::default() };
        stage.look(DVec3::Z, DVec3::ZERO, 40.0);
        let mut part = random_part(rng);
        let mesh = stage.world.spawn(Mesh::from(part.clone())).id();
        if seed == 3 {
            stage.world.entity_mut(mesh).insert(Deforming);
        }
        let instance = MeshInstance::new(mesh, stage.world.spawn(Material::default()).id());
        let mut placements: Vec<_> = (0..7).map(|_| random_placement(rng)).collect();
        let place = |&placement| (instance.clone(), ParentFromObject(placement));
        let entities: Vec<_> = stage.world.spawn_batch(placements.iter().map(place)).collect();
        let mut renderer = stage.renderer();
        assert_matches_brute_force(&mut renderer, &part, &placements, rng);

        placements[2] = random_placement(rng);
        renderer.world_mut().entity_mut(entities[2]).insert(ParentFromObject(placements[2]));
        assert_matches_brute_force(&mut renderer, &part, &placements, rng);

        part.positions = part.positions.iter().map(|&p| p + 0.03 * point(rng)).collect();
        renderer.world_mut().entity_mut(mesh).insert(Mesh::from(part.clone()));
        renderer.world_mut().despawn(entities[6]);
        assert_matches_brute_force(&mut renderer, &part, &placements[..6], rng);
    }
}

/// Half the side of a cube of unit squares.
const SIDE: i32 = 4;

fn on_axis(axis: usize, coordinates: [i32; 3]) -> Vec3 {
    let mut coordinates = coordinates.map(|coordinate| coordinate as f32);
    coordinates.rotate_right(axis);
    Vec3::from(coordinates)
}

fn grid(from: i32, to: i32) -> impl Iterator<Item = (i32, i32)> {
    (from..to).flat_map(move |u| (from..to).map(move |v| (u, v)))
}

fn cube_on_a_grid() -> MeshPart {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (axis, wall) in (0..3).flat_map(|axis| [(axis, -SIDE), (axis, SIDE)]) {
        for (u, v) in grid(-SIDE, SIDE) {
            let first = positions.len() as u32;
            positions.extend(
                [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| on_axis(axis, [wall, u + i, v + j])),
            );
            triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
    }
    MeshPart { positions: positions.into(), triangles: triangles.into(), ..MeshPart::default() }
}

fn assert_cube_stops(rays: &[[Vec3; 2]], traversal: Traversal) {
    for motion in [Motion::Still, Motion::Live] {
        let mut stage = Stage { motion, ..Stage::default() };
        stage.look(DVec3::Z, DVec3::ZERO, 40.0);
        stage.settings().traversal = traversal;
        stage.add(cube_on_a_grid(), Material::default(), DAffine3::IDENTITY);
        for (ray, answer) in rays.iter().zip(trace(&mut stage.renderer(), rays)) {
            assert!(answer.x > 0.0 && answer.w == 1.0, "{ray:?} got through");
        }
    }
}

#[test]
fn no_ray_gets_through_the_edges_of_a_closed_mesh_on_an_integer_grid() {
    let mut rays = Vec::new();
    for (axis, way) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
        let along = on_axis(axis, [way, 0, 0]);
        rays.extend(
            grid(1 - 2 * SIDE, 2 * SIDE).map(|(u, v)| [on_axis(axis, [0, u, v]) / 2.0, along]),
        );
    }
    assert_cube_stops(&rays, alhazen_tests::traversal());
}

/// Vulkan only recommends this of ray queries, and lavapipe's let some of these rays through.
#[test]
fn our_own_bvh_stops_every_ray_that_is_aimed_at_a_vertex() {
    let eyes = [Vec3::ZERO, Vec3::new(0.3, -1.7, 2.0)];
    let at = |&vertex: &Vec3| eyes.map(|eye| [eye, (vertex - eye).normalize()]);
    let rays: Vec<_> = cube_on_a_grid().positions.iter().flat_map(at).collect();
    assert_cube_stops(&rays, Traversal::Compute);
}
