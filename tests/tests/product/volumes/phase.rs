//! The Henyey-Greenstein phase function.

use alhazen_gpu::{Bindings, Buffer, Kernel, Push, Threads};
use alhazen_shaders::KernelSource;
use alhazen_tests::chi_square;
use glam::{Vec3, Vec4};

const SAMPLES: usize = 1 << 16;
const ANISOTROPIES: [f32; 5] = [-0.7, 0.0, 1e-4, 0.3, 0.85];

/// Replaces each entry by the direction that its `xy` draws, and the pdf toward its `xyz`.
const PROBE: &str = r#"
#include "lib/volumes/phase.glsl"
layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Case { vec4 before_and_g; };
layout(scalar) buffer Entries { vec4 entries[]; };
void main() {
    if (gl_GlobalInvocationID.x >= entries.length()) return;
    vec3 given = entries[gl_GlobalInvocationID.x].xyz;
    entries[gl_GlobalInvocationID.x] = vec4(phase_sample(before_and_g.w, before_and_g.xyz, given.xy),
                                            phase_pdf_solid(before_and_g.w, before_and_g.xyz, given));
}"#;

#[derive(Bindings)]
struct Probe {
    before_and_g: Push<Vec4>,
    entries: Buffer<Vec4>,
}

#[test]
fn samples_follow_the_phase_function_and_their_mean_cosine_is_the_anisotropy() {
    let device = alhazen_tests::device();
    let kernel = Kernel::new(&device, &KernelSource::text("phase", PROBE)).unwrap();
    let before = Vec3::new(0.6, -0.7, 0.2).normalize();
    for (g, seed) in ANISOTROPIES.into_iter().zip(1..) {
        let probe = |given: &[Vec3]| {
            let given: Vec<_> = given.iter().map(|entry| entry.extend(0.0)).collect();
            let entries = Buffer::from_slice(&device, "entries", &given).unwrap();
            let probe = Probe { before_and_g: Push(before.extend(g)), entries };
            kernel.run(&probe, Threads::Count(given.len() as u32)).unwrap();
            probe.entries.read(..).unwrap().into_iter()
        };
        let pairs = chi_square::random_pairs(SAMPLES, seed);
        let pairs: Vec<_> = pairs.iter().map(|u| u.extend(0.0)).collect();
        let samples: Vec<_> = probe(&pairs).map(|entry| Some(entry.truncate())).collect();
        let pdf = |directions: &[Vec3]| probe(directions).map(|entry| entry.w).collect();
        chi_square::check(&samples, pdf, 0.01 / ANISOTROPIES.len() as f64)
            .unwrap_or_else(|rejection| panic!("g = {g}: {rejection:?}"));

        let cosines: f32 = samples.iter().flatten().map(|after| after.dot(before)).sum();
        assert!((cosines / SAMPLES as f32 - g).abs() < 0.01, "g = {g}");
    }
}
