//! A Lambertian floor under each kind of light.

use alhazen_scene::{AlphaMode, Light, LightKind, Material, ParentFromObject};
use glam::{DAffine3, DVec3, Vec3, Vec4, vec3};

use super::floor::{Floor, from_point, from_rectangle};
use super::{assert_near, half_lit, panel, place, scaled_at, shine};

const POINTS: [Vec3; 3] = [Vec3::ZERO, vec3(1.0, 0.0, 0.5), vec3(-2.0, 0.0, 1.5)];
const ABOVE: Vec3 = vec3(0.0, 2.0, 0.0);

#[track_caller]
fn assert_lit(floor: &mut Floor, tolerance: f32, expected: impl Fn(Vec3) -> f32) {
    for point in POINTS {
        assert_near(floor.illuminance(point), expected(point), tolerance, point);
    }
}

#[test]
fn a_point_light_follows_the_inverse_square_and_its_range() {
    let mut floor = Floor::new();
    let bulb = Light::white(LightKind::Point, 10.0);
    let entity = shine(floor.world(), bulb, ABOVE, Vec3::ZERO);
    assert_lit(&mut floor, 1e-3, |point| 10.0 * from_point(point, ABOVE));

    floor.world().entity_mut(entity).insert(Light { range: Some(3.0), ..bulb });
    let window = |point: Vec3| (1.0 - (point.distance(ABOVE) / 3.0).powi(4)).max(0.0);
    assert_lit(&mut floor, 1e-3, |point| 10.0 * from_point(point, ABOVE) * window(point));
}

#[test]
fn a_spot_fades_as_gltf_says_whatever_its_scale() {
    let (inner_angle, outer_angle) = (0.3_f32, 0.7_f32);
    let mut floor = Floor::new();
    let spot = Light::white(LightKind::Spot { inner_angle, outer_angle }, 10.0);
    let entity = shine(floor.world(), spot, ABOVE, Vec3::ZERO);
    floor.world().get_mut::<ParentFromObject>(entity).unwrap().0 *=
        DAffine3::from_scale(DVec3::splat(7.0));
    assert_lit(&mut floor, 1e-3, |point| {
        let cosine = (ABOVE - point).normalize().y;
        let ramp = (cosine - outer_angle.cos()) / (inner_angle.cos() - outer_angle.cos());
        10.0 * from_point(point, ABOVE) * ramp.clamp(0.0, 1.0).powi(2)
    });
}

#[test]
fn directional_lights_add_up_by_their_cosines() {
    let suns = [
        (vec3(0.0, -1.0, 0.0), 50.0),
        (Vec3::Y, 1.0),
        (vec3(0.6, 0.8, 0.0), 3.0),
        (vec3(0.0, 0.28, 0.96), 2.0),
    ];
    let mut floor = Floor::new();
    for (from, lux) in suns {
        shine(floor.world(), Light::white(LightKind::Directional, lux), from, Vec3::ZERO);
    }
    assert_lit(&mut floor, 1e-3, |_| 1.0 + 0.8 * 3.0 + 0.28 * 2.0);
}

#[test]
fn an_area_light_shines_from_its_front_also_when_mirrored() {
    let mut floor = Floor::new();
    let lamp = Material::emitter(Vec3::splat(5.0));
    let entity = place(floor.world(), panel(1), lamp.clone(), &[DAffine3::IDENTITY])[0];
    let mut assert_scaled = |scale: [f64; 3], material: Material, radiance: f32| {
        let world = floor.world();
        let material = world.spawn(material).id();
        world.entity_mut(entity).insert(ParentFromObject(scaled_at(scale, [0.0, 2.0, 0.0])));
        world.get_mut::<alhazen_scene::MeshInstance>(entity).unwrap().materials = [material].into();
        assert_lit(&mut floor, 3e-3, |point| radiance * from_rectangle(point, ABOVE, 1.0, 0.5));
    };
    assert_scaled([1.0, 1.0, 0.5], lamp.clone(), 5.0);
    assert_scaled([-1.0, 1.0, 0.5], lamp.clone(), 5.0);
    assert_scaled([1.0, -1.0, 0.5], lamp.clone(), 0.0);
    assert_scaled([1.0, -1.0, 0.5], Material { double_sided: true, ..lamp }, 5.0);
}

#[test]
fn an_emitter_is_dimmed_by_its_texture_and_its_alpha() {
    let mut floor = Floor::new();
    let base_color = Vec4::new(0.0, 0.0, 0.0, 0.25);
    let material =
        Material { alpha_mode: AlphaMode::Blend, base_color, ..half_lit(floor.world(), 8.0) };
    place(floor.world(), panel(5), material, &[scaled_at([1.0; 3], [0.0, 2.0, 0.0])]);
    assert_lit(&mut floor, 0.01, |point| {
        2.0 * from_rectangle(point, vec3(-0.5, 2.0, 0.0), 0.5, 1.0)
    });
}

/// Half a million triangles, far more than are copied into the main tree.
#[test]
fn many_instances_of_an_emitter_add_up() {
    let mut floor = Floor::new();
    let tile = |index: i32| {
        let mirror = if index % 3 == 0 { -0.125 } else { 0.125 };
        scaled_at(
            [mirror, 1.0, 0.0625],
            [f64::from(index % 16) / 4.0 - 1.875, 2.0, f64::from(index / 16) / 8.0 - 0.9375],
        )
    };
    let tiles: Vec<DAffine3> = (0..256).map(tile).collect();
    place(floor.world(), panel(32), Material::emitter(Vec3::splat(3.0)), &tiles);
    assert_lit(&mut floor, 5e-3, |point| 3.0 * from_rectangle(point, ABOVE, 2.0, 1.0));
}

#[test]
fn many_lights_of_all_strengths_add_up() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut floor = Floor::new();
    // The panels lie side by side above all the bulbs, so that nothing casts a shadow.
    let panels: Vec<(Vec3, f32)> = (0..36)
        .map(|index| {
            (
                vec3((index % 6) as f32 - 2.5, 3.0, (index / 6) as f32 - 2.5),
                100_f32.powf(random.f32()),
            )
        })
        .collect();
    let mut next = || random.f32();
    let bulbs: Vec<(Vec3, f32)> = (0..300)
        .map(|_| {
            (
                vec3(16.0 * next() - 8.0, 0.1 + 2.5 * next(), 16.0 * next() - 8.0),
                1e-3_f32.powf(next()),
            )
        })
        .collect();
    for &(center, radiance) in &panels {
        let transform = scaled_at([0.1; 3], center.as_dvec3().into());
        place(floor.world(), panel(1), Material::emitter(Vec3::splat(radiance)), &[transform]);
    }
    for &(position, candela) in &bulbs {
        shine(floor.world(), Light::white(LightKind::Point, candela), position, Vec3::ZERO);
    }
    assert_lit(&mut floor, 0.01, |point| {
        let of_panels = panels
            .iter()
            .map(|&(center, radiance)| radiance * from_rectangle(point, center, 0.1, 0.1));
        let of_bulbs =
            bulbs.iter().map(|&(position, candela)| candela * from_point(point, position));
        of_panels.chain(of_bulbs).sum()
    });
}

#[test]
fn a_remote_light_does_not_hide_near_ones() {
    let mut floor = Floor::new();
    let remote = (vec3(3e6, 4e6, 0.0), 1e13);
    let near = (0..20).map(|index| (vec3(0.02 * index as f32, 0.05, 0.1), 1e-3));
    let bulbs: Vec<(Vec3, f32)> = near.chain([remote]).collect();
    for &(position, candela) in &bulbs {
        shine(floor.world(), Light::white(LightKind::Point, candela), position, Vec3::ZERO);
    }
    assert_lit(&mut floor, 0.01, |point| {
        bulbs.iter().map(|&(position, candela)| candela * from_point(point, position)).sum()
    });
}
