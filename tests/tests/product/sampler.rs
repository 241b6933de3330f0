//! The stratification of `lib/sampler.glsl`.

use alhazen_gpu::{Buffer, Kernel, Named, Threads};
use alhazen_shaders::KernelSource;
use glam::Vec3;

const LOG2_SAMPLES: u32 = 8;
const PIXELS: usize = 64;
const PROBE: &str = r#"
#include "lib/sampler.glsl"
layout(local_size_x = 64) in;
layout(scalar) writeonly buffer Points { vec3 points[]; };
void main() {
    Sampler random = Sampler(bitfieldReverse(gl_GlobalInvocationID.x % 256u), hash(gl_GlobalInvocationID.x / 256u));
    points[gl_GlobalInvocationID.x] = vec3(sample_2d(random, 3u), sample_1d(random, 4u));
}"#;

#[test]
fn every_power_of_two_of_samples_is_a_net_and_decisions_are_uncorrelated() {
    let device = alhazen_tests::device();
    let kernel = Kernel::new(&device, &KernelSource::text("points", PROBE)).unwrap();
    let points = Buffer::<Vec3>::new(&device, "points", PIXELS << LOG2_SAMPLES).unwrap();
    kernel.run(&Named("points", &points), Threads::Count(points.len() as u32)).unwrap();
    let points = points.read(..).unwrap();

    let fills_every_cell = |points: &[Vec3], bits: [u32; 3]| {
        let cells = Vec3::from(bits.map(|bits| (1 << bits) as f32));
        let cells: std::collections::HashSet<_> =
            points.iter().map(|&p| (p * cells).as_uvec3()).collect();
        cells.len() == points.len()
    };
    for (pixel, bits) in
        points.chunks(1 << LOG2_SAMPLES).flat_map(|p| (0..=LOG2_SAMPLES).map(move |b| (p, b)))
    {
        let first = &pixel[..1 << bits];
        assert!((0..=bits).all(|x| fills_every_cell(first, [x, bits - x, 0])), "2^{bits} in 2D");
        assert!(fills_every_cell(first, [0, 0, bits]), "2^{bits} in 1D");
    }
    let covariance =
        points.iter().map(|&p| (p - 0.5) * (p.z - 0.5)).sum::<Vec3>() / points.len() as f32;
    assert!(covariance.truncate().abs().max_element() < 0.05 / 12.0, "{covariance}");
}
