//! Light passes and labels, against closed forms.

use std::f32::consts::PI;

use alhazen::{Picture, Scene, Settings, Size};
use alhazen_render::{FilmPlan, Negative, instances_by_id, materials_by_id};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    AlphaMode, Aov, Hidden, Light, LightKind, Material, MeshInstance, PixelFilter, Volume,
};
use alhazen_shaders::shared::LightPixel;
use alhazen_tests::stage::{Stage, assert_close};
use alhazen_tests::{device, traversal};
use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3};

use super::{PAINT, SKY, from_above, mean, negative_of, planned, shader};

const SIDE: usize = 16;
const LUX: f32 = 2.0;

/// Checks that the passes sum to the picture.
fn light_passes(stage: Stage, samples: u32) -> Negative {
    let plan = FilmPlan { passes: vec![Aov::Diffuse], ..FilmPlan::default() };
    let negative = negative_of(&mut planned(stage, plan), samples);
    for (passes, picture) in negative.light_sums().unwrap().iter().zip(negative.picture()) {
        let LightPixel { diffuse, specular, transmission, volume, emission, .. } = *passes;
        assert_close(
            diffuse + specular + transmission + volume + emission,
            picture.radiance,
            1e-5,
            passes,
        );
    }
    negative
}

/// The means over a column of diffuse, specular, transmission, volume, emission and ambient.
fn column(negative: &Negative, x: usize) -> [Vec3; 6] {
    let passes: [fn(&LightPixel) -> Vec3; 6] = [
        |p| p.diffuse,
        |p| p.specular,
        |p| p.transmission,
        |p| p.volume,
        |p| p.emission,
        |p| p.ambient,
    ];
    let pixels = || negative.light_sums().unwrap().iter().skip(x).step_by(SIDE);
    passes.map(|pass| mean(pixels().map(pass)) / negative.counts()[0])
}

#[test]
fn each_kind_of_light_is_in_its_pass() {
    let clear = Material { transmission: 1.0, ior: 1.0, ..Material::plastic(PAINT, 0.0) };
    let plastic = Material::plastic(Vec3::X, 0.5);
    let mirror = Material::metal(PAINT, 0.0);
    let materials = [Material::lambertian(PAINT), mirror, clear, Material::emitter(PAINT), plastic];
    let mut stage = from_above(UVec2::splat(SIDE as u32));
    stage.light(Light::white(LightKind::Directional, LUX), DVec3::Y, DVec3::ZERO);
    for (nth, material) in (0..).zip(materials) {
        // Two columns wide.
        let at = DAffine3::from_translation(DVec3::X * (f64::from(nth) * 0.5 - 1.75));
        stage.add(
            Shape::Plane.mesh(),
            material,
            at * DAffine3::from_scale(DVec3::new(0.25, 1.0, 2.0)),
        );
    }
    let negative = light_passes(stage, 64);

    let (none, sky, tinted) = (Vec3::ZERO, Vec3::splat(SKY), PAINT * SKY);
    for (x, expected) in [
        (0, [tinted + PAINT * LUX / PI, none, none, none, none, tinted]),
        (2, [none, tinted, none, none, none, tinted]),
        (4, [none, none, tinted, none, none, tinted]),
        (6, [none, none, none, none, PAINT, none]),
        (12, [none, none, none, none, sky, sky]),
    ] {
        for (pass, expected) in column(&negative, x).into_iter().zip(expected) {
            assert_close(pass, expected, 0.01, (x, column(&negative, x)));
        }
    }
    // Red plastic has a white highlight over a red body.
    let [diffuse, specular, ..] = column(&negative, 8);
    assert!(diffuse.x > 0.9 * (SKY + LUX / PI) && diffuse.y == 0.0, "{diffuse}");
    assert_close(specular, Vec3::splat(specular.y), 0.02, "the highlight");
    assert!(specular.y > 0.03 * SKY, "{specular}");
}

#[test]
fn a_volume_scatters_what_it_does_not_pass() {
    let mut stage = from_above(UVec2::splat(SIDE as u32));
    stage.light(Light::white(LightKind::Point, 1e-4), DVec3::Y * 3.0, DVec3::ZERO);
    let fog = "void volume(VolumeState s, inout Medium m) { m.density = vec3(0.5); m.albedo = vec3(1.0); }";
    stage.world.spawn((
        Volume { min: Vec3::new(-3.0, -1.0, -3.0), max: Vec3::new(3.0, 1.0, 3.0) },
        shader(fog),
    ));
    let [diffuse, specular, transmission, volume, emission, ambient] =
        column(&light_passes(stage, 64), 8);

    let passed = Vec3::splat(SKY * (-1f32).exp());
    assert_close(emission, passed, 0.02, "the sky behind");
    assert_close(volume, SKY - passed, 0.02, "in a furnace, the rest");
    assert_close(ambient, Vec3::splat(SKY), 0.02, "all but the dim lamp");
    assert!((diffuse + specular + transmission).abs().max_element() < 1e-7, "{diffuse}");
}

#[test]
fn labels_are_those_of_one_surface_and_ids_stay_put() {
    let far = DVec3::new(1000.0, 0.0, 0.0);
    let mut stage = from_above(UVec2::splat(SIDE as u32));
    stage.settings().filter = PixelFilter::BlackmanHarris;
    stage.look_parallel(far + 5.0 * DVec3::Y, far, 2.0);
    let mut square = |offset: DVec3, alpha: f32| {
        let base_color = PAINT.extend(alpha);
        let material = Material { base_color, alpha_mode: AlphaMode::Blend, ..Material::default() };
        stage.add(Shape::Plane.mesh(), material, DAffine3::from_translation(far + offset))
    };
    let (left, right) = (square(-DVec3::X, 1.0), square(DVec3::new(1.0, 1.0, 0.0), 0.6));
    square(DVec3::new(1.0, 2.0, 0.0), 0.4);
    let mut renderer =
        planned(stage, FilmPlan { passes: vec![Aov::Instance], ..FilmPlan::default() });

    let row = |negative: Negative| negative.labels().unwrap()[8 * SIDE..9 * SIDE].to_vec();
    let labels = row(negative_of(&mut renderer, 1));
    let ids: Vec<_> = labels.iter().map(|label| (label.instance, label.material)).collect();
    assert_eq!(ids, [[(1.0, 1.0); 8], [(2.0, 2.0); 8]].concat());
    let label = labels[8];
    assert_close(label.position_world, Vec3::new(1000.125, 1.0, 0.125), 1e-4, label);
    assert!((label.depth - 4.0).abs() < 1e-4, "{label:?}");
    assert!(label.uv.abs_diff_eq(Vec2::new(0.0625, 0.5625), 1e-3), "{label:?}");
    assert_eq!(instances_by_id(renderer.world())[1], right);
    let material = renderer.world().get::<MeshInstance>(right).unwrap().materials[0];
    assert_eq!(materials_by_id(renderer.world())[1], material);

    renderer.world_mut().entity_mut(left).insert(Hidden);
    let without_left = row(negative_of(&mut renderer, 1));
    assert_eq!((without_left[7], without_left[8]), (bytemuck::Zeroable::zeroed(), label));
}

#[test]
fn a_pictures_passes_sum_to_it_over_a_backdrop_and_a_ground() {
    use Aov::{Diffuse, Emission, Specular, Transmission, Volume};
    let passes = [Diffuse, Specular, Transmission, Volume, Emission];
    let settings = Settings {
        size: Some(Size::new(16, 8)),
        spp: Some(4),
        aov: Some(passes.into()),
        backdrop: Some(PAINT.into()),
        ground: Some(true),
        look_from: Some(DVec3::new(5.0, 5.0, 9.0)),
        traversal: Some(traversal()),
        ..Settings::default()
    };
    let mut picture = Picture::new(&device(), Scene::load("cornell", settings).unwrap()).unwrap();
    picture.sample(|_| {}).unwrap();
    let channels = passes.map(|pass| picture.pass(pass).unwrap());
    assert_eq!(
        channels[1].iter().map(|(name, _)| name).collect::<Vec<_>>(),
        ["specular.R", "specular.G", "specular.B"]
    );
    for (pixel, radiance) in picture.radiance().unwrap().into_iter().enumerate() {
        let color =
            |pass: &Vec<(String, Vec<f32>)>| Vec3::from([0, 1, 2].map(|rgb| pass[rgb].1[pixel]));
        assert_close(channels.iter().map(color).sum(), radiance, 1e-5, pixel);
    }
}
