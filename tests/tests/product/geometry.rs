//! Geometry that other renderers have got wrong.

use std::f32::consts::{FRAC_1_PI, PI};

use alhazen_render::Motion;
use alhazen_scene::shapes::{Shape, lathe};
use alhazen_scene::{AlphaMode, Light, LightKind, Material, MeshPart, TextureSlot};
use alhazen_tests::stage::{Picture, Stage, assert_close};
use glam::{DAffine3, DQuat, DVec3, UVec2, Vec2, Vec3, Vec4};

fn white() -> Material {
    Material::lambertian(Vec3::ONE)
}

fn sun(stage: &mut Stage, from: DVec3) {
    stage.light(Light::white(LightKind::Directional, 1.0), from, DVec3::ZERO);
}

fn coarse_sphere() -> MeshPart {
    let meridian = (0..=8).map(|step| Vec2::from((PI * step as f32 / 8.0).sin_cos()));
    lathe(&[&meridian.map(|point| point.max(Vec2::new(0.0, -1.0))).collect::<Vec<_>>()], 16)
}

fn inside_out(part: MeshPart) -> MeshPart {
    let triangles = part.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    MeshPart {
        triangles,
        normals: part.normals.map(|all| all.iter().map(|&n| -n).collect()),
        ..part
    }
}

fn scaled(scale: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::splat(scale))
}

#[test]
fn size_and_distance_from_the_origin_do_not_change_the_picture() {
    let render = |motion, scale: f64, away: f64| {
        let tilt = DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, -0.2));
        let place = DAffine3::from_scale_rotation_translation(
            DVec3::splat(scale),
            tilt,
            DVec3::splat(away),
        );
        let mut stage = Stage { motion, ..Stage::default() };
        stage.settings().size = UVec2::splat(32);
        stage.sky(0.2);
        sun(&mut stage, DVec3::new(1.0, 2.0, 0.5));
        stage.add(Shape::Plane.mesh(), white(), place * scaled(50.0));
        stage.add(Shape::Sphere.mesh(), white(), place * DAffine3::from_translation(DVec3::Y));
        stage.add(
            Shape::Box.mesh(),
            white(),
            place * DAffine3::from_translation(DVec3::new(2.0, 1.0, -1.0)),
        );
        stage.look(
            place.transform_point3(DVec3::new(0.0, 3.0, 7.0)),
            place.transform_point3(DVec3::Y),
            40.0,
        );
        stage.render(16)
    };
    for motion in [Motion::Still, Motion::Live] {
        let reference = render(motion, 1.0, 0.0);
        for (scale, away) in [(1e-3, 0.0), (1e3, 0.0), (1.0, 5e3), (1.0, 6e6), (1e-3, 6e6)] {
            let difference = reference.difference(&render(motion, scale, away));
            assert!(difference < 0.003, "{motion:?}, scale {scale}, {away} m away: {difference}");
        }
    }
}

#[test]
fn a_tilted_floor_has_no_acne_under_a_low_sun() {
    for (motion, size) in
        [(Motion::Still, 1.0), (Motion::Live, 1.0), (Motion::Still, 1e4), (Motion::Live, 1e4)]
    {
        let tilt = DQuat::from_scaled_axis(DVec3::new(0.7, -0.4, 0.9));
        let mut stage = Stage { motion, ..Stage::default() };
        let to_sun = DVec3::new(1.0, 0.02, 0.3).normalize();
        sun(&mut stage, tilt * to_sun);
        let stretch = DAffine3::from_scale(DVec3::new(9.0, 0.1, 2.0) * size);
        stage.add(Shape::Plane.mesh(), white(), DAffine3::from_quat(tilt) * stretch);
        stage.look(tilt * DVec3::new(0.1, 2.0, 0.2), DVec3::ZERO, 60.0);
        let (least, most) = stage.render(16).range();
        let expected = to_sun.y as f32 * FRAC_1_PI;
        assert!(
            least > 0.99 * expected && most < 1.01 * expected,
            "{motion:?}, {size}: {least} to {most}"
        );
    }
}

#[test]
fn what_the_camera_sees_through_a_shell_is_lit_as_if_it_were_not_there() {
    let render = |with_hull: bool| {
        let mut stage = Stage::default();
        stage.sky(0.5);
        sun(&mut stage, DVec3::ONE);
        stage.add(Shape::Sphere.mesh(), white(), DAffine3::IDENTITY);
        if with_hull {
            stage.add(
                inside_out(Shape::Sphere.mesh()),
                Material::lambertian(Vec3::ZERO),
                scaled(1.05),
            );
        }
        stage.look_parallel(DVec3::Z * 3.0, DVec3::ZERO, 0.6);
        stage.render(4)
    };
    assert!(render(false).difference(&render(true)) < 1e-3);
}

#[test]
fn an_inward_facing_room_is_lit_from_outside_and_dark_from_inside() {
    let render = |eye: DVec3| {
        let mut stage = Stage::default();
        stage.sky(1.0);
        sun(&mut stage, DVec3::ONE);
        stage.add(inside_out(Shape::Box.mesh()), white(), DAffine3::IDENTITY);
        stage.look(eye, DVec3::ZERO, 20.0);
        stage.render(16).range()
    };
    assert!(render(DVec3::new(1.0, 1.0, 4.0)).0 > 0.5);
    assert_eq!(render(DVec3::new(0.5, 0.5, 0.5)), (0.0, 0.0));
}

#[test]
fn broken_attributes_and_transforms_leave_the_picture_right() {
    let plane = Shape::Plane.mesh();
    let each = |value: Vec4| vec![value; plane.positions.len()];
    let normals =
        |value: f32| Some(each(Vec4::splat(value)).iter().map(|v| v.truncate()).collect());
    let mut junk = plane.triangles.repeat(5_000);
    junk.extend([[0, 1, 4], [0, 0, 1]]);
    let positions = plane.positions.iter().copied().chain([Vec3::NAN]).collect();
    let parts = [
        MeshPart {
            normals: normals(0.0),
            tangents: Some(each(Vec4::ZERO).into()),
            ..plane.clone()
        },
        MeshPart {
            normals: normals(f32::NAN),
            tangents: Some(each(Vec4::NAN).into()),
            ..plane.clone()
        },
        MeshPart { uvs: vec![vec![Vec2::ONE; 4].into()], tangents: None, ..plane.clone() },
        MeshPart { positions, triangles: junk.into(), ..MeshPart::default() },
    ];
    for (index, part) in parts.into_iter().enumerate() {
        for motion in [Motion::Still, Motion::Live] {
            let mut stage = Stage { motion, ..Stage::default() };
            sun(&mut stage, DVec3::Y);
            let mut material = white();
            material.textures.insert(TextureSlot::Normal, stage.flat_texture([128, 128, 255, 255]));
            stage.add(part.clone(), material, DAffine3::from_scale(DVec3::new(1.0, 0.0, 1.0)));
            stage.add(
                Shape::Box.mesh(),
                white(),
                DAffine3::from_translation(DVec3::Y) * scaled(0.0),
            );
            stage.look_parallel(DVec3::Y * 2.0, DVec3::ZERO, 0.9);
            assert_close(stage.render(1).mean(), Vec3::splat(FRAC_1_PI), 1e-3, (index, motion));
        }
    }
}

#[test]
fn a_normal_map_tilts_the_same_way_under_every_transform() {
    let texel = [191, 159, 236, 255];
    let tilt = (Vec3::new(191.0, 159.0, 236.0) / 127.5 - 1.0).normalize().as_dvec3();
    let turn = DAffine3::from_quat(DQuat::from_scaled_axis(DVec3::new(0.4, 1.0, -0.3)));
    let scale = |x, y, z| DAffine3::from_scale(DVec3::new(x, y, z));
    let placements = [
        turn,
        turn * scale(3.0, 0.5, 1.0),
        scale(-1.0, 1.0, 1.0),
        turn * scale(1.0, -2.0, 1.0),
        scale(-1.0, 1.0, -1.0),
    ];
    let plane = Shape::Plane.mesh();
    let flipped = plane.uvs[0].iter().map(|uv| Vec2::new(1.0 - uv.x, uv.y)).collect();
    // Each with the direction in which its u grows.
    let parts = [
        (MeshPart { tangents: None, uvs: vec![flipped], ..plane.clone() }, DVec3::NEG_X),
        (
            MeshPart {
                tangents: Some([Vec4::new(-1.0, 0.0, 0.0, -1.0); 4].into()),
                ..plane.clone()
            },
            DVec3::NEG_X,
        ),
        (plane, DVec3::X),
    ];
    for (placement, (part, along_u)) in
        placements.iter().flat_map(|p| parts.iter().map(move |part| (p, part)))
    {
        for (motion, side) in [(Motion::Still, 1.0), (Motion::Live, 1.0), (Motion::Still, -1.0)] {
            let axes = [*along_u, DVec3::NEG_Z, DVec3::Y]
                .map(|axis| side * placement.transform_vector3(axis).normalize());
            let normal = axes[0] * tilt.x + axes[1] * tilt.y + axes[2] * tilt.z;
            let to_sun = (axes[2] + DVec3::new(0.5, 0.2, -0.4)).normalize();
            let mut stage = Stage { motion, ..Stage::default() };
            sun(&mut stage, to_sun);
            let mut material = Material { double_sided: side < 0.0, ..white() };
            material.textures.insert(TextureSlot::Normal, stage.flat_texture(texel));
            stage.add(part.clone(), material, *placement);
            stage.look_parallel(axes[2], DVec3::ZERO, 0.3);
            let expected = Vec3::splat(normal.dot(to_sun) as f32 * FRAC_1_PI);
            assert_close(
                stage.render(1).mean(),
                expected,
                2e-3,
                (placement, along_u, motion, side),
            );
        }
    }
}

#[test]
fn a_coarse_sphere_has_a_smooth_shadow_edge() {
    let mut stage = Stage::default();
    stage.settings().size = UVec2::splat(64);
    let to_sun = DVec3::new(1.0, 0.45, 0.1).normalize();
    sun(&mut stage, to_sun);
    stage.add(coarse_sphere(), white(), DAffine3::IDENTITY);
    stage.look_parallel(DVec3::Z * 3.0, DVec3::ZERO, 0.6);
    let picture = stage.render(16);
    for (x, y) in (0..64 * 64).map(|pixel| (pixel % 64, pixel / 64)) {
        let across = (Vec2::new(x as f32, y as f32) - 31.5) / 32.0 * 0.6;
        let normal = Vec3::new(across.x, -across.y, (1.0 - across.length_squared()).sqrt());
        let (shown, expected) = (picture.at(x, y).x * PI, normal.dot(to_sun.as_vec3()).max(0.0));
        assert!((shown - expected).abs() < 0.04, "pixel {x}, {y}: {shown}, not {expected}");
    }
}

#[test]
fn tilted_normals_leave_no_dark_rim_in_a_uniform_sky() {
    for (steep, material) in [
        (false, Material::metal(Vec3::ONE, 0.0)),
        (true, Material::metal(Vec3::ONE, 0.0)),
        (true, white()),
    ] {
        let (mut stage, mut material) = (Stage::default(), material);
        stage.settings().size = UVec2::splat(48);
        stage.sky(1.0);
        if steep {
            material.textures.insert(TextureSlot::Normal, stage.flat_texture([240, 128, 185, 255]));
        }
        stage.add(coarse_sphere(), material, DAffine3::IDENTITY);
        stage.look(DVec3::new(0.3, 0.5, 3.0), DVec3::ZERO, 42.0);
        let picture = Picture::take(&mut stage.renderer(), 64);
        assert!(picture.range().0 > 0.9, "steep {steep}: {:?}", picture.range());
        assert_close(picture.mean(), Vec3::ONE, 0.005, steep);
    }
}

#[test]
fn a_model_is_lit_through_several_shells_unless_the_camera_is_in_the_room() {
    let render = |motion, eye: f64| {
        let mut stage = Stage { motion, ..Stage::default() };
        sun(&mut stage, DVec3::new(0.2, 0.3, 1.0));
        stage.add(Shape::Sphere.mesh(), white(), DAffine3::IDENTITY);
        for (shell, size) in [(Shape::Sphere, 1.05), (Shape::Sphere, 1.1), (Shape::Box, 4.0)] {
            stage.add(inside_out(shell.mesh()), Material::lambertian(Vec3::ZERO), scaled(size));
        }
        stage.look(DVec3::Z * eye, DVec3::ZERO, 1.0);
        stage.render(4).mean()
    };
    for motion in [Motion::Still, Motion::Live] {
        assert_close(render(motion, 6.0), Vec3::splat(FRAC_1_PI / 1.13_f32.sqrt()), 0.01, motion);
        assert_eq!(render(motion, 3.0), Vec3::ZERO);
    }
}

#[test]
fn a_decal_in_the_plane_of_its_wall_is_on_top_and_lit() {
    for (motion, turn) in [(Motion::Still, 0.0), (Motion::Still, 1.0), (Motion::Live, 1.0)] {
        let tilt = DAffine3::from_quat(DQuat::from_scaled_axis(DVec3::new(0.7, -0.4, 0.9) * turn));
        let up = tilt.transform_vector3(DVec3::Y);
        let mut stage = Stage { motion, ..Stage::default() };
        sun(&mut stage, up);
        stage.add(Shape::Plane.mesh(), white(), tilt * scaled(5.0));
        let decal = Material { alpha_mode: AlphaMode::Blend, ..Material::lambertian(Vec3::X) };
        stage.add(Shape::Plane.mesh(), decal, tilt);
        stage.look(3.0 * up + 0.5, DVec3::ZERO, 20.0);
        assert_close(stage.render(4).mean(), Vec3::X * FRAC_1_PI, 1e-3, (motion, turn));
    }
}
