//! The samplers of the environment and of emitters, against the densities that MIS is given.

use std::f32::consts::TAU;

use alhazen_render::Renderer;
use alhazen_scene::{Environment, Light, LightKind, Material};
use alhazen_tests::chi_square::{self, random_pairs};
use glam::{DAffine3, DQuat, DVec3, Vec3, vec3};

use super::floor::Floor;
use super::probe::{self, Answer, Receiver};
use super::{assert_near, half_lit, map_of, panel, place, scaled_at, shine};

const SAMPLES: usize = 40_000;

/// The nine cases share the 1% level.
const SIGNIFICANCE: f64 = 0.01 / 9.0;

const CENTER: Vec3 = vec3(0.0, 5.0, 0.0);

const RECEIVERS: [Receiver; 3] = [
    Receiver { position: CENTER, normal: Vec3::ZERO },
    Receiver { position: vec3(0.2, 5.1, -0.1), normal: Vec3::Y },
    Receiver { position: vec3(-0.1, 4.9, 0.2), normal: vec3(0.48, -0.6, -0.64) },
];

/// Checks the histogram of the samples, and that each agrees with what a ray toward it finds.
fn assert_follows_its_density(renderer: &mut Renderer, receiver: Receiver) {
    let samples = probe::sample(renderer, receiver, &random_pairs(SAMPLES, 7));
    let has_direction = |sample: &Answer| sample.pdf_solid > 0.0 && sample.punctual == 0;
    let directions: Vec<_> =
        samples.iter().map(|sample| has_direction(sample).then_some(sample.direction)).collect();
    let densities = |directions: &[Vec3]| {
        probe::look(renderer, receiver, directions).iter().map(|seen| seen.pdf_solid).collect()
    };
    chi_square::check(&directions, densities, SIGNIFICANCE)
        .unwrap_or_else(|why| panic!("{receiver:?}: {why:?}"));

    let samples: Vec<Answer> = samples.into_iter().filter(has_direction).collect();
    assert!(samples.len() > SAMPLES / 2, "{receiver:?}: only {} samples are of use", samples.len());
    let seen =
        probe::look(renderer, receiver, &directions.into_iter().flatten().collect::<Vec<_>>());
    let differs = |a: f32, b: f32| (a - b).abs() > 0.01 * a.max(b);
    let disagreeing: Vec<_> = samples
        .iter()
        .zip(&seen)
        .filter(|(a, b)| {
            differs(a.pdf_solid, b.pdf_solid)
                || differs(a.distance, b.distance)
                || differs(a.radiance.x, b.radiance.x)
        })
        .collect();
    // A ray toward the very edge of a triangle or a tile may round to its neighbour.
    assert!(
        disagreeing.len() <= SAMPLES / 500,
        "{receiver:?}: {} disagree, such as {:?}",
        disagreeing.len(),
        disagreeing[0]
    );
}

/// Where panels stand on a ring about [`CENTER`], facing it. Every other one is mirrored.
fn ring(count: u32, elevation: f64, half_size: f64) -> Vec<DAffine3> {
    let at = |index: u32| {
        let turn =
            DQuat::from_rotation_y(f64::from(TAU) * f64::from(index) / f64::from(count) + 0.3);
        let tilt = DQuat::from_rotation_x(90_f64.to_radians() - elevation);
        let width = if index.is_multiple_of(2) { half_size } else { -0.8 * half_size };
        DAffine3::from_rotation_translation(turn * tilt, CENTER.as_dvec3())
            * scaled_at([width, 1.0, half_size], [0.0, 2.0, 0.0])
    };
    (0..count).map(at).collect()
}

#[test]
fn the_environment_follows_its_density() {
    let lobe = |direction: Vec3, axis: Vec3| (8.0 * (direction.dot(axis) - 1.0)).exp();
    let radiance = |direction| {
        // One lobe is on the seam and one on a pole.
        Vec3::splat(
            0.1 + 9.0 * lobe(direction, Vec3::NEG_X)
                + 5.0 * lobe(direction, Vec3::Y)
                + 4.0 * lobe(direction, vec3(0.6, -0.48, -0.64)),
        )
    };
    let mut floor = Floor::new();
    floor.world().insert_resource(Environment {
        map: map_of(200, 90, radiance),
        intensity: 2.0,
        rotation: 0.7,
    });
    for receiver in RECEIVERS {
        assert_follows_its_density(&mut floor.renderer, receiver);
    }
}

#[test]
fn few_environment_samples_fall_below_the_horizon() {
    let mut floor = Floor::new();
    let map = map_of(256, 128, |direction| {
        Vec3::splat(((9.0 * direction).map(f32::sin).element_product() * 4.0).exp())
    });
    floor.world().insert_resource(Environment { map, intensity: 1.0, rotation: 2.0 });
    for receiver in &RECEIVERS[1..] {
        let samples = probe::sample(&mut floor.renderer, *receiver, &random_pairs(SAMPLES, 7));
        let below =
            samples.iter().filter(|sample| sample.direction.dot(receiver.normal) < 0.0).count();
        assert!(below < SAMPLES / 8, "{receiver:?}: {below} of {SAMPLES}");
    }
}

#[test]
fn emitters_follow_their_density() {
    // Coarse panels are copied into the main tree. The finest ones share a tree of their own.
    for cells in [2, 110] {
        let mut floor = Floor::new();
        let world = floor.world();
        let textured = half_lit(world, 3.0);
        let two_sided = Material { double_sided: true, ..Material::emitter(Vec3::splat(0.5)) };
        let flipped: Vec<_> = ring(3, -0.8, 0.5)
            .iter()
            .map(|at| *at * DAffine3::from_scale(DVec3::new(1.0, -1.0, 1.0)))
            .collect();
        place(world, panel(cells), Material::emitter(vec3(2.0, 1.0, 0.5)), &ring(6, 0.0, 0.6));
        place(world, panel(3), textured, &ring(3, 0.9, 0.5));
        place(world, panel(1), two_sided, &flipped);
        shine(world, Light::white(LightKind::Point, 1.0), CENTER + vec3(1.0, 0.5, 0.3), CENTER);
        for receiver in RECEIVERS {
            assert_follows_its_density(&mut floor.renderer, receiver);
        }
    }
}

#[test]
fn the_choices_of_the_tree_sum_to_one() {
    const LIGHTS: usize = 200;
    let mut random = fastrand::Rng::with_seed(5);
    let mut floor = Floor::new();
    for _ in 0..LIGHTS {
        let position = CENTER + 8.0 * vec3(random.f32(), random.f32(), random.f32()) - 4.0;
        shine(floor.world(), Light::white(LightKind::Point, 1.0 + random.f32()), position, CENTER);
    }
    let mut samples = probe::sample(&mut floor.renderer, RECEIVERS[0], &random_pairs(SAMPLES, 7));
    samples.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let lights: Vec<&[Answer]> = samples.chunk_by(|a, b| a.direction == b.direction).collect();
    assert_eq!(lights.len(), LIGHTS);
    assert_near(lights.iter().map(|light| light[0].pdf_solid).sum(), 1.0, 1e-5, "the sum");
    for light in lights {
        let expected = light[0].pdf_solid * SAMPLES as f32;
        assert_near(light.len() as f32, expected, 4.5 / expected.sqrt(), format!("{:?}", light[0]));
    }
}

#[test]
fn every_spot_that_reaches_a_point_can_be_chosen() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut floor = Floor::new();
    let mut expected = 0.0;
    for _ in 0..500 {
        let mut near = |reach: f32| {
            CENTER + reach * (2.0 * vec3(random.f32(), random.f32(), random.f32()) - 1.0)
        };
        let (position, target) = (near(6.0), near(2.0));
        let outer_angle = 0.02 + 0.5 * random.f32();
        let spot =
            Light::white(LightKind::Spot { inner_angle: 0.9 * outer_angle, outer_angle }, 1.0);
        shine(floor.world(), spot, position, target);
        let cosine = (CENTER - position).normalize().dot((target - position).normalize());
        let ramp = (cosine - outer_angle.cos())
            / ((0.9 * outer_angle).cos() - outer_angle.cos()).max(0.001);
        expected += ramp.clamp(0.0, 1.0).powi(2) / position.distance_squared(CENTER);
    }
    let mut samples =
        probe::sample(&mut floor.renderer, RECEIVERS[0], &random_pairs(4 * SAMPLES, 7));
    samples.retain(|sample| sample.pdf_solid > 0.0);
    samples.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    samples.dedup_by_key(|sample| sample.direction);
    assert_near(
        samples.iter().map(|sample| sample.radiance.x).sum(),
        expected,
        1e-4,
        "the illuminance of those chosen",
    );
}
