//! Users' shaders, spliced into a probe kernel, and the standard library that they call.

use std::f32::consts::PI;

use alhazen_gpu::{Buffer, Kernel, Named, Threads};
use alhazen_shaders::shared::ImageRecord;
use alhazen_shaders::user::{NO_SHADER, ShaderTable, Stage, UserShader, Value};
use alhazen_shaders::{Defines, KernelSource};
use alhazen_tests::device;
use glam::{Vec3, Vec4, vec3};

/// Runs one stage of one shader use per thread, and keeps a vector of what it returns.
///
/// The object is scaled by (2, 4, 8) and moved by (1, 2, 3). The camera stands at z = 10 and sees
/// 100 pixels per metre at one metre. The surface faces it, and its tangent is +Y.
const PROBE: &str = r#"
    #include "user/stages.glsl"
    layout(local_size_x = 64) in;
    layout(scalar) readonly buffer Uses { uint uses[]; };
    layout(scalar) buffer Points { vec3 points[]; };

    Pixel pixel_at(ivec2 coord) { Pixel p; p.color = vec3(coord, 0); return p; }

    void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i >= uses.length()) return;
        State s;
        s.position = points[i];
        s.normal = s.geometry_normal = vec3(0, 0, 1);
        s.tangent = vec3(0, 1, 0);
        s.bitangent = vec3(-1, 0, 0);
        s.direction = vec3(0, 0, -1);
        s.distance = 10.0;
        s.uv[0] = s.position.xy;
        s.ambient_radiance = vec3(3.0);
        s.spaces = Spaces(mat4x3(2, 0, 0, 0, 4, 0, 0, 0, 8, 1, 2, 3),
                          mat4x3(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 10), vec2(64, 32), vec2(100, -100), false);
        Surface m;
        m.base_color = vec3(0.5);
        m.normal = s.normal;
        m.metallic = 0.0;
        m.roughness = m.occlusion = m.specular = 1.0;
        m.specular_color = vec3(1.0);
        m.ior = 1.5;

        // Each stage adds to the result, and a use has only one. Twice, to show state that lingers.
        vec3 result;
        for (int repeat = 0; repeat < 2; repeat++) {
            m.emission = vec3(0.0);
            run_surface(uses[i], s, m);
            result = m.emission + (run_opacity(uses[i], s) - 1.0);
        }
        result += run_illuminate(uses[i], s, m, LightSample(s.normal, vec3(2.0)));
        run_light(uses[i], LightState(s.position, s.direction, 1.0, 0.0, s.spaces), result);
        Vertex v = Vertex(result, s.normal, s.uv[0], 2.0);
        run_displace(uses[i], v);
        Medium medium = Medium(v.position, vec3(0.0), vec3(0.0), 0.0);
        run_volume(uses[i], VolumeState(s.position, s.position, s.position, vec3(1.0), 0.0, s.spaces), medium);
        Pixel p;
        p.color = medium.density;
        p.coord = ivec2(3, 4);
        run_imager(uses[i], p);
        points[i] = p.color;
    }"#;

struct Probe {
    table: ShaderTable,
    /// A white texel, then an image of two texels.
    texels: Buffer<[u8; 4]>,
}

impl Probe {
    fn new() -> Self {
        let texels = [[255; 4], [128, 0, 255, 255], [0, 255, 0, 255]];
        let texels = Buffer::from_slice(&device(), "texels", &texels).unwrap();
        let white = ImageRecord { address: texels.address(), width: 1, height: 1 };
        Self { table: ShaderTable::new(white), texels }
    }

    fn image(&self) -> Value {
        Value::Image(ImageRecord { address: self.texels.address() + 4, width: 2, height: 1 })
    }

    fn add(&mut self, glsl: &str, values: &[(&str, Value)]) -> u32 {
        let shader =
            UserShader::compile("test.glsl", glsl, None).unwrap_or_else(|error| panic!("{error}"));
        self.table.add(&shader, values.iter().cloned()).unwrap()
    }

    /// Adds a shader whose result is this expression.
    fn add_expression(&mut self, expression: &str) -> u32 {
        let body = format!("vec3 p = s.position; m.emission = vec3({expression});");
        self.add(&format!("void surface(State s, inout Surface m) {{ {body} }}"), &[])
    }

    fn run(&self, cases: &[(u32, Vec3)]) -> Vec<Vec3> {
        let device = device();
        let mut defines = Defines::default();
        defines.number("STACK_DEPTH", 24);
        let source =
            self.table.splice(KernelSource::text("probe", PROBE).defines(&defines), &Stage::ALL);
        let kernel = Kernel::new(&device, &source).unwrap_or_else(|error| panic!("{error}"));
        let (uses, points): (Vec<u32>, Vec<Vec3>) = cases.iter().copied().unzip();
        let uses = Buffer::from_slice(&device, "uses", &uses).unwrap();
        let points = Buffer::from_slice(&device, "points", &points).unwrap();
        let params = Buffer::from_slice(&device, "params", self.table.params()).unwrap();
        let bindings =
            (Named("uses", &uses), Named("points", &points), Named("shader_params", &params));
        kernel.run(&bindings, Threads::Count(cases.len() as u32)).unwrap();
        points.read(..).unwrap()
    }

    #[track_caller]
    fn assert_results(&self, position: Vec3, cases: &[(u32, Vec3)]) {
        let results =
            self.run(&cases.iter().map(|&(shader, _)| (shader, position)).collect::<Vec<_>>());
        for (case, (result, (_, expected))) in results.iter().zip(cases).enumerate() {
            assert!(result.abs_diff_eq(*expected, 1e-3), "case {case}: {result}, not {expected}");
        }
    }
}

#[test]
fn shaders_keep_their_names_and_values_apart() {
    let shader = |number: u32| {
        format!(
            "#define GAIN {number}.0
            const float PI = 3.0;
            param float scale = 1.0;
            param float step = 0.5;
            struct Hit {{ float scale, luminance[1]; vec3 color; }} last;
            float calls = scale, spare[2] = float[2](step, 0.0);
            float luminance(vec3 c) {{ return c.r * GAIN; }}
            float fbm(float x) {{ const int STACK_DEPTH = 2; return x * STACK_DEPTH; }}
            void surface(State s, inout Surface m) {{
                color color = color(PI);
                last = Hit(scale, float[](luminance(color)), color);
                calls += 1.0;
                m.emission = vec3(last.luminance[0], fbm(last.scale) * step(spare[0], 1.0), calls);
            }}"
        )
    };
    let mut probe = Probe::new();
    let cases = [
        (probe.add(&shader(1), &[]), vec3(3.0, 2.0, 2.0)),
        (probe.add(&shader(2), &[("step", Value::Number(2.0))]), vec3(6.0, 0.0, 2.0)),
        (probe.add(&shader(1), &[("scale", Value::Number(5.0))]), vec3(3.0, 10.0, 6.0)),
        (probe.add_expression("PI, square(3.0), luminance(vec3(1))"), vec3(PI, 9.0, 1.0)),
        (probe.add_expression("1 - -.5E1, 1.e-1 + +2, 0xFu >> 1"), vec3(6.0, 2.1, 7.0)),
        (NO_SHADER, Vec3::ZERO),
    ];
    probe.assert_results(Vec3::ZERO, &cases);
}

#[test]
fn every_stage_runs_and_every_type_of_param_arrives() {
    let typed = "
        param bool on; param vec4 plane; param int count = 1; param vec2 shift; param image picture;
        param color tint = color(1.0);
        void surface(State s, inout Surface m) {
            m.emission = on ? vec3(plane.w, count, shift.y)
                            : place_texture(picture, s.uv[0], vec2(2), vec2(0.25, 0), tint);
        }";
    let values = [
        ("on", Value::Bool(true)),
        ("plane", Value::Vector(Vec4::W.to_array().into())),
        ("count", Value::Number(-7.0)),
        ("shift", Value::Number(0.25)),
    ];
    let mut probe = Probe::new();
    let image = [("picture", probe.image()), ("tint", Value::Number(2.0))];
    let mut cases = vec![
        (probe.add(typed, &values), vec3(1.0, -7.0, 0.25)),
        (probe.add(typed, &image), 2.0 * vec3(0.2159, 0.0, 1.0)),
        (probe.add(typed, &[]), Vec3::ONE),
    ];
    let lit = "vec3 illuminate(State s, Surface m, LightSample l) {
        return vec3(diffuse(s, m, l).r, specular(s, m, l).r, ambient(s, m).r);
    }";
    let stages = [
        ("float opacity(State s) { return 0.25; }", Vec3::splat(-0.75)),
        (lit, vec3(1.0 / PI, 0.08 / PI, 1.5)),
        ("void displace(inout Vertex v) { v.position += v.normal * v.time; }", 2.0 * Vec3::Z),
        (
            "void light(LightState s, inout vec3 i) { i = transform_point(s, LIGHT, WORLD, s.direction); }",
            vec3(1.0, 2.0, -5.0),
        ),
        (
            "void volume(VolumeState s, inout Medium m) { m.density = s.local + 4.0; }",
            Vec3::splat(4.0),
        ),
        (
            "void imager(inout Pixel p) { p.color = pixel_at(p.coord + 1).color; }",
            vec3(4.0, 5.0, 0.0),
        ),
    ];
    cases.extend(stages.map(|(glsl, expected)| (probe.add(glsl, &[]), expected)));
    probe.assert_results(Vec3::ZERO, &cases);
}

#[test]
fn spaces_and_bumps_have_their_closed_forms() {
    let cases = [
        ("transform_point(s, WORLD, OBJECT, p)", vec3(1.0, -0.25, 0.25)),
        ("transform_point(s, WORLD, TANGENT, p + vec3(1, 2, 3))", vec3(2.0, -1.0, 3.0)),
        ("transform_point(s, WORLD, CAMERA, p)", vec3(3.0, 1.0, -5.0)),
        ("transform_point(s, WORLD, RASTER, p)", vec3(124.0, 12.0, 5.0)),
        ("transform_point(s, RASTER, OBJECT, vec3(124, 12, 5))", vec3(1.0, -0.25, 0.25)),
        ("transform_vector(s, OBJECT, TANGENT, vec3(1))", vec3(4.0, -2.0, 8.0)),
        ("transform_vector(s, WORLD, RASTER, vec3(0, 0, 1))", vec3(12.0, -4.0, -1.0)),
        ("transform_normal(s, OBJECT, WORLD, vec3(1, 1, 0))", vec3(2.0, 1.0, 0.0).normalize()),
        ("place_uv(vec2(1, 0), vec2(2), vec2(0, 5), PI / 2.0), 0", vec3(0.0, 3.0, 0.0)),
    ];
    let mut probe = Probe::new();
    let mut cases = cases.map(|(glsl, expected)| (probe.add_expression(glsl), expected)).to_vec();
    let ramp = "float ramp(State s) { return 0.5 * s.position.x - 0.25 * s.position.y; }
        void surface(State s, inout Surface m) { m.emission = BUMP(s, m.normal, ramp); }";
    cases.push((probe.add(ramp, &[]), vec3(-0.5, 0.25, 1.0).normalize()));
    probe.assert_results(vec3(3.0, 1.0, 5.0), &cases);
}

/// The expression's values at seeded points, and a small step away from each.
fn sample(expression: &str) -> Vec<[Vec3; 2]> {
    let mut probe = Probe::new();
    let shader = probe.add_expression(expression);
    let mut random = fastrand::Rng::with_seed(1);
    let points = (0..20_000).map(|_| vec3(random.f32(), random.f32(), random.f32()) * 60.0 - 30.0);
    let cases: Vec<_> = points.flat_map(|p| [(shader, p), (shader, p + STEP)]).collect();
    probe.run(&cases).as_chunks().0.to_vec()
}

const STEP: Vec3 = Vec3::splat(0.002);

fn mean(values: impl ExactSizeIterator<Item = Vec3>) -> Vec3 {
    let count = values.len() as f32;
    values.sum::<Vec3>() / count
}

#[test]
fn noise_is_continuous_centred_and_within_its_range() {
    let samples = sample("2.0 * value_noise(p) - 1.0, gradient_noise(p), fbm(p, 4)");
    for [here, near] in &samples {
        assert!(here.abs().max_element() <= 1.0, "{here}");
        assert!(here.abs_diff_eq(*near, 0.02), "{here} is next to {near}");
    }
    let average = mean(samples.iter().map(|[here, _]| *here));
    let deviation = mean(samples.iter().map(|[here, _]| here * here)).map(f32::sqrt);
    assert!(average.abs().max_element() < 0.015, "{average}");
    assert!(deviation.min_element() > 0.14, "{deviation}");

    let samples = sample(
        "turbulence(p, 1) - abs(gradient_noise(p)), gradient_noise(floor(p)), \
                          cell_noise(p) - cell_noise(floor(p))",
    );
    assert!(samples.iter().all(|[here, _]| here.abs().max_element() < 1e-6));
}

#[test]
fn vector_noise_is_three_unrelated_noises() {
    for expression in ["vector_noise(p)", "vector_fbm(p, 3)"] {
        let samples = sample(expression);
        for [here, near] in &samples {
            assert!(here.abs().max_element() <= 1.0, "{expression}: {here}");
            assert!(here.abs_diff_eq(*near, 0.02), "{expression}: {here} is next to {near}");
        }
        let variance = mean(samples.iter().map(|[here, _]| here * here));
        let covariance = mean(samples.iter().map(|[v, _]| v * vec3(v.y, v.z, v.x)));
        assert!(variance.min_element() > 0.05, "{expression}: {variance}");
        assert!((covariance / variance).abs().max_element() < 0.05, "{expression}: {covariance}");
    }
}

#[test]
fn cells_are_uniform_and_worley_finds_the_nearest_point() {
    let cells = sample("cell_noise3(p)");
    let moments = [1, 2].map(|power| mean(cells.iter().map(|[here, _]| here.powf(power as f32))));
    assert!(moments[0].abs_diff_eq(Vec3::splat(0.5), 0.01), "{moments:?}");
    assert!(moments[1].abs_diff_eq(Vec3::splat(1.0 / 3.0), 0.01), "{moments:?}");

    // A distance to a set of points changes no faster than the position does.
    let scattered = sample("worley(p).f1, worley(p.xy).f1, worley(p).f2");
    for [here, near] in &scattered {
        assert!(
            (here - near).truncate().abs().max_element() < 1.01 * STEP.length(),
            "{here} {near}"
        );
        assert!(here.x <= here.z);
    }
    let on_a_grid = sample(
        "worley(p, 0.0).f1 - length(fract(p) - 0.5), \
                            worley(p.xy, 0.0).f1 - length(fract(p.xy) - 0.5), \
                            worley(p).f1 - distance(worley(p).point, p)",
    );
    assert!(on_a_grid.iter().all(|[here, _]| here.abs().max_element() < 1e-4));
}
