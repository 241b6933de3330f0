//! Classic lighting, the `illuminate` stage, and views of the state.

use std::f32::consts::PI;

use alhazen_scene::{
    Environment, EnvironmentMap, Integrator, Light, LightKind, RenderSettings, Show, TextureSlot,
};
use alhazen_tests::stage::assert_close;

use super::*;

const COLOR: Vec3 = Vec3::new(0.8, 0.4, 0.2);

/// A floor under a sky of 0.5 and two suns, of 2 lux overhead and 3 lux at 60°. A black square out
/// of sight keeps the second off the left half.
fn courtyard(shader: Option<Shader>) -> (Renderer, Entity) {
    let mut stage = from_above();
    stage.settings().integrator = Integrator::Classic;
    stage.sky(0.5);
    let slant = DVec3::new(-(3.0_f64.sqrt()), 1.0, 0.0);
    stage.light(Light::white(LightKind::Directional, 2.0), DVec3::Y, DVec3::ZERO);
    stage.light(Light::white(LightKind::Directional, 3.0), slant, DVec3::ZERO);
    let shade = DAffine3::from_translation(2.0 * slant - DVec3::X);
    stage.add(Shape::Plane.mesh(), Material::lambertian(Vec3::ZERO), shade);
    let mut floor = Material { emissive: Vec3::splat(0.125), ..Material::plastic(COLOR, 0.8) };
    floor.textures.insert(TextureSlot::Occlusion, stage.flat_texture([51; 4]));
    let floor = stage.add(Shape::Plane.mesh(), floor, DAffine3::IDENTITY);
    let material = stage.world.get::<MeshInstance>(floor).unwrap().materials[0];
    if let Some(shader) = shader {
        stage.world.entity_mut(material).insert(shader);
    }
    (stage.renderer(), material)
}

#[track_caller]
fn assert_halves(renderer: &mut Renderer, left: Vec3, right: Vec3) {
    let picture = Picture::take(renderer, 256);
    assert_close(picture.at(3, 8), left + 0.125, 0.005, "in the shadow");
    assert_close(picture.at(12, 8), right + 0.125, 0.005, "in both suns");
}

#[test]
fn classic_light_is_ambient_diffuse_and_blinn_phong() {
    let exponent = 2.0 / 0.8_f32.powi(4) - 2.0;
    let sun = |lux: f32, angle: f32| {
        let highlight = 0.04 * (exponent + 8.0) / (8.0 * PI) * (angle / 2.0).cos().powf(exponent);
        (COLOR / PI + highlight) * angle.cos() * lux
    };
    let ambient = COLOR * 0.5 * 0.2;
    let (left, right) = (ambient + sun(2.0, 0.0), ambient + sun(2.0, 0.0) + sun(3.0, PI / 3.0));
    assert_halves(&mut courtyard(None).0, left, right);

    const MODEL: &str = "
        param bool usual = true;
        vec3 illuminate(State s, Surface m, LightSample l) {
            if (!usual) return color(0.25, square(l.illuminance.g), l.direction.y);
            return ambient(s, m) + diffuse(s, m, l) + specular(s, m, l);
        }";
    let (mut renderer, material) = courtyard(Some(shader("model.glsl", MODEL)));
    assert_halves(&mut renderer, left, right);
    set(&mut renderer, material, "usual", false);
    assert_halves(&mut renderer, Vec3::new(0.25, 4.0, 1.0), Vec3::new(0.5, 13.0, 1.5));
}

#[test]
fn ambient_light_is_what_the_path_tracer_gives_a_convex_matte_body() {
    let texel = |index: u32| if index == 3 * 32 + 22 { COLOR * 200.0 } else { Vec3::splat(0.1) };
    let map = EnvironmentMap { width: 32, height: 16, texels: (0..512).map(texel).collect() };
    let mut stage = Stage::default();
    stage.world.insert_resource(Environment { map, intensity: 2.0, rotation: 0.7 });
    stage.look_parallel(DVec3::new(1.0, 1.0, 3.0), DVec3::ZERO, 0.7);
    stage.add(Shape::Sphere.mesh(), Material::lambertian(Vec3::ONE), DAffine3::IDENTITY);
    let mut renderer = stage.renderer();
    let traced = Picture::take(&mut renderer, 256);
    renderer.world_mut().resource_mut::<RenderSettings>().integrator = Integrator::Classic;
    let difference = traced.difference(&Picture::take(&mut renderer, 64));
    assert!(difference < 0.01, "{difference}");
}

#[test]
fn state_is_shown_as_it_is() {
    let (mut renderer, _) = courtyard(None);
    let slant = 3.0_f32.sqrt();
    let (x, z, lowest_x) = (0.5625, 0.0625, -2.0 * slant - 2.0);
    let views = [
        (Show::Position, Vec3::new((x - lowest_x) / (1.0 - lowest_x), 0.0, (z + 1.0) / 2.0)),
        (Show::Normal, Vec3::new(0.5, 1.0, 0.5)),
        (Show::GeometryNormal, Vec3::new(0.5, 1.0, 0.5)),
        (Show::Tangent, Vec3::new(1.0, 0.5, 0.5)),
        (Show::Bitangent, Vec3::new(0.5, 0.5, 0.0)),
        (Show::Uv, Vec3::new((x + 1.0) / 2.0, (z + 1.0) / 2.0, 0.0)),
        (Show::Facing, Vec3::ONE),
        (Show::Albedo, COLOR),
        (Show::Roughness, Vec3::splat(0.8)),
        (Show::Metallic, Vec3::ZERO),
        (Show::Occlusion, Vec3::splat(0.2)),
        (Show::Emission, Vec3::splat(0.125)),
        (Show::Depth, Vec3::splat(Vec3::new(lowest_x, 1.0, 1.0).length_recip())),
    ];
    for (show, expected) in views {
        renderer.world_mut().resource_mut::<RenderSettings>().show = Some(show);
        let shown = Picture::take(&mut renderer, 16).at(12, 8);
        assert!(shown.abs_diff_eq(expected, 2e-3), "{show:?} is {shown}, not {expected}");
    }
}
