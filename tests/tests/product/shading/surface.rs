//! The `surface` stage, and the `State` that it is given.

use std::f32::consts::PI;
use std::f64::consts::FRAC_PI_2;

use alhazen_scene::{Light, LightKind, Playback};
use alhazen_tests::stage::assert_close;
use glam::{Vec2, Vec4};

use super::*;

#[test]
fn the_state_is_in_the_scenes_own_coordinates() {
    let fields = [
        ("s.position - vec3(1000, 0, 0)", Vec3::new(0.5625, 0.0, -0.4375)),
        ("s.origin - vec3(1000, 0, 0)", Vec3::new(0.5625, 3.0, -0.4375)),
        ("s.normal", Vec3::Y),
        ("s.geometry_normal", Vec3::Y),
        ("s.tangent", Vec3::NEG_Z),
        ("s.bitangent", Vec3::NEG_X),
        ("s.direction", Vec3::NEG_Y),
        ("vec3(s.distance, s.dot_nd, s.time)", Vec3::new(3.0, -1.0, 2.5)),
        ("vec3(s.uv[0], s.depth)", Vec3::new(0.609_375, 0.640_625, 0.0)),
        ("vec3(s.uv[1], s.instance)", Vec3::new(0.25, 0.75, 1.0)),
        ("s.vertex_color.rgb", Vec3::new(0.2, 0.4, 0.6)),
        ("transform_point(s, WORLD, OBJECT, s.position)", Vec3::new(0.218_75, 0.0, 0.281_25)),
        ("transform_point(s, WORLD, CAMERA, s.position)", Vec3::new(0.5625, 0.4375, -3.0)),
        ("transform_point(s, WORLD, RASTER, s.position) / 8.0", Vec3::new(12.5, 4.5, 3.0) / 8.0),
        ("transform_vector(s, WORLD, TANGENT, vec3(1, 2, 3))", Vec3::new(-3.0, -1.0, 2.0)),
    ];
    let values = fields.map(|(glsl, _)| glsl).join(", ");
    let glsl = format!(
        "param int field;
         void surface(State s, inout Surface m) {{ m.base_color = 0.5 + vec3[]({values})[field] / 8.0; }}"
    );
    let far = DVec3::X * 1000.0;
    let mut stage = Stage::default();
    stage.look_parallel(far + 3.0 * DVec3::Y, far, 1.0);
    stage.world.resource_mut::<Playback>().time = Some(2.5);
    stage.add(Shape::Plane.mesh(), unlit(), DAffine3::from_translation(far - DVec3::Y));
    let mut part = Shape::Plane.mesh();
    part.uvs.push([Vec2::new(0.25, 0.75); 4].into());
    part.colors = Some([Vec4::new(0.2, 0.4, 0.6, 1.0); 4].into());
    let placement = DAffine3::from_translation(far)
        * DAffine3::from_rotation_y(FRAC_PI_2)
        * DAffine3::from_scale(DVec3::splat(2.0));
    let material = add_shaded(&mut stage, part, unlit(), placement, shader("state.glsl", &glsl));
    let mut renderer = stage.renderer();
    for (index, (glsl, expected)) in fields.into_iter().enumerate() {
        set(&mut renderer, material, "field", index as f64);
        let actual = (Picture::take(&mut renderer, 64).at(12, 4) - 0.5) * 8.0;
        assert!(actual.abs_diff_eq(expected, 2e-3), "{glsl} is {actual}, not {expected}");
    }
    assert!(faulty(&renderer).is_empty());
}

#[test]
fn a_shader_can_switch_on_what_no_material_has() {
    const LAYERS: &str = "void surface(State s, inout Surface m) {
        m.base_color *= color(1.0, 0.5, 0.25);
        m.specular = 1.0; m.roughness = 0.2; m.transmission = 0.6;
        m.clearcoat = 1.0; m.sheen_color = color(0.3); m.sheen_roughness = 0.5;
    }";
    let picture = |material: Material, shader: Option<Shader>| {
        let mut stage = Stage::default();
        stage.look(DVec3::new(0.0, 2.0, 4.0), DVec3::ZERO, 40.0);
        stage.light(Light::white(LightKind::Directional, PI), DVec3::ONE, DVec3::ZERO);
        let floor = raised(-1.0) * DAffine3::from_scale(DVec3::splat(5.0));
        stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), floor);
        let solid = Material { thickness: 1.0, attenuation_distance: 1.0, ..material };
        let solid = Material { attenuation_color: Vec3::new(0.5, 0.8, 1.0), ..solid };
        match shader {
            Some(it) => add_shaded(&mut stage, Shape::Sphere.mesh(), solid, raised(0.1), it),
            None => stage.add(Shape::Sphere.mesh(), solid, raised(0.1)),
        };
        stage.render(16)
    };
    let fixed = Material {
        transmission: 0.6,
        clearcoat: 1.0,
        sheen_color: Vec3::splat(0.3),
        sheen_roughness: 0.5,
        ..Material::plastic(Vec3::new(0.8, 0.4, 0.2), 0.2)
    };
    let shaded = picture(Material::lambertian(Vec3::splat(0.8)), Some(shader("coat.glsl", LAYERS)));
    let difference = picture(fixed, None).difference(&shaded);
    assert!(difference < 1e-3, "{difference}");
}

#[test]
fn a_shader_decides_thickness_and_dispersion() {
    const GLASS: &str = "param float more;
    void surface(State s, inout Surface m) {
        m.thickness += more;
        m.dispersion += m.attenuation_distance * m.attenuation_color.r;
    }";
    let picture = |thickness: f32, dispersion: f32, more: Option<f64>| {
        let mut stage = Stage::default();
        stage.look(DVec3::new(0.0, 2.0, 4.0), DVec3::ZERO, 40.0);
        stage.light(Light::white(LightKind::Directional, PI), DVec3::ONE, DVec3::ZERO);
        let floor = raised(-1.0) * DAffine3::from_scale(DVec3::splat(5.0));
        stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ONE), floor);
        let glass = Material {
            transmission: 1.0,
            thickness,
            dispersion,
            attenuation_color: Vec3::new(0.5, 0.8, 1.0),
            attenuation_distance: 2.0,
            double_sided: true,
            ..Material::plastic(Vec3::ONE, 0.0)
        };
        match more.map(|more| shader("glass.glsl", GLASS).with("more", more)) {
            Some(it) => add_shaded(&mut stage, Shape::Sphere.mesh(), glass, raised(0.1), it),
            None => stage.add(Shape::Sphere.mesh(), glass, raised(0.1)),
        };
        stage.render(16)
    };
    for (stored, wanted) in [(0.0, 1.0), (1.0, 0.0)] {
        let shaded = picture(stored, 1.0, Some(f64::from(wanted - stored)));
        let difference = picture(wanted, 2.0, None).difference(&shaded);
        assert!(difference < 1e-3, "from {stored} to {wanted}: {difference}");
    }
}

#[test]
fn global_variables_start_at_zero() {
    const SUMS: &str = "struct Pair { float a; vec2 b; };
    float total, half_way = 0.5, list[2];
    Pair pair;
    void surface(State s, inout Surface m) {
        total += half_way; list[1] += 0.25; pair.b += 0.125;
        m.base_color = color(total, list[1], pair.b.y);
    }";
    let (mut renderer, _) = swatch(unlit(), shader("sums.glsl", SUMS));
    assert_close(mean(&mut renderer, 2), Vec3::new(0.5, 0.25, 0.125), 1e-4, "the sums");
}

#[test]
fn bad_values_spoil_nothing_and_are_reported() {
    const WILD: &str = "
        param float top = 1.0;
        param float bottom = 2.0;
        void surface(State s, inout Surface m) {
            float x = top / bottom;
            m.base_color = color(x); m.roughness = x; m.ior = 1.0 + x; m.normal *= x;
        }";
    let cases =
        [(1.0, 2.0, 0.5), (0.0, 0.0, 0.8), (1.0, 0.0, 0.8), (-1.0, 1.0, 0.0), (7.0, 1.0, 1.0)];
    for (top, bottom, albedo) in cases {
        let wild = shader("wild.glsl", WILD).with("top", top).with("bottom", bottom);
        let (mut renderer, _) = swatch(Material::lambertian(Vec3::splat(0.8)), wild);
        assert_close(mean(&mut renderer, 2), Vec3::splat(albedo), 1e-4, (top, bottom));
        assert_eq!(faulty(&renderer), if albedo == 0.5 { vec![] } else { vec!["wild.glsl"] });
    }
}
