//! Transparent and plain backdrops, and the ground.

use std::f32::consts::PI;

use alhazen_render::{Display, FilmPlan, Finisher, Look, Print};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    Backdrop, Environment, EnvironmentMap, Light, LightKind, Material, ToneMap, Volume,
};
use alhazen_tests::device;
use alhazen_tests::stage::{Stage, assert_close};
use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3};

use super::{PAINT, SKY, from_above, mean, negative_of, planned, print_of, shader};

const SIDE: usize = 16;

fn behind(backdrop: Backdrop) -> Stage {
    let mut stage = from_above(UVec2::splat(SIDE as u32));
    stage.settings().backdrop = backdrop;
    stage
}

/// From the top of the picture to its bottom, and between two of its columns.
fn columns(left: f64, right: f64) -> DAffine3 {
    let middle = DAffine3::from_translation(DVec3::X * ((left + right) / 8.0 - 2.0));
    middle * DAffine3::from_scale(DVec3::new((right - left) / 8.0, 1.0, 3.0))
}

/// Paint up to the middle of column 2, and then a tinted pane and a solid block of glass.
fn paint_and_glass(backdrop: Backdrop) -> Stage {
    let mut stage = behind(backdrop);
    stage.add(Shape::Plane.mesh(), Material::lambertian(PAINT), columns(-1.0, 2.5));
    let pane = Material { transmission: 1.0, ior: 1.0, ..Material::plastic(PAINT, 0.0) };
    stage.add(Shape::Plane.mesh(), pane, columns(4.0, 6.0));
    let glass = Material { transmission: 1.0, thickness: 1.0, ..Material::plastic(Vec3::ONE, 0.0) };
    let below = DAffine3::from_translation(-2.0 * DVec3::Y);
    stage.add(Shape::Box.mesh(), glass, below * columns(8.0, 10.0));
    stage
}

fn column(print: &Print, x: usize) -> (Vec3, f32) {
    let pixels = || (x..SIDE * SIDE).step_by(SIDE);
    let alpha = mean(pixels().map(|pixel| Vec3::splat(print.pixels[pixel].w))).x;
    (mean(pixels().map(|pixel| print.radiance_at(pixel))), alpha)
}

#[test]
fn a_transparent_picture_is_premultiplied_and_its_png_is_straight() {
    let negative = negative_of(&mut paint_and_glass(Backdrop::Transparent).renderer(), 64);
    let look = Look::uniform(ToneMap::Raw, 0.0);
    let print = Print::new(&negative, &look, Backdrop::Transparent);
    // Two faces each reflect 4% of the sky.
    let reflected = 1.0 - 0.96 * 0.96;
    for (x, color, alpha, tolerance) in [
        (1, PAINT * SKY, 1.0, 0.01),
        (2, PAINT * SKY / 2.0, 0.5, 0.01),
        (4, PAINT - PAINT.z, 1.0 - PAINT.z, 0.01),
        (8, Vec3::splat(reflected * SKY), reflected, 0.06),
        (12, Vec3::ZERO, 0.0, 0.0),
    ] {
        assert_close(column(&print, x).0, color, tolerance, x);
        assert_close(Vec3::splat(column(&print, x).1), Vec3::splat(alpha), tolerance, x);
    }
    let developed = Display::new(&device()).unwrap().develop_print(&print).unwrap();
    let near = |a: [u8; 4], b: [u8; 4]| a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 2);
    assert!(near(developed[1], [102, 51, 25, 255]), "{:?}", developed[1]);
    assert!(near(developed[2], [102, 51, 25, 128]), "{:?}", developed[2]);
    assert_eq!(developed[12], [0; 4]);
}

#[test]
fn a_plain_backdrop_shows_through_glass_and_keeps_its_colour() {
    let color = Vec3::new(1.0, 0.5, 0.0);
    let negative = negative_of(&mut paint_and_glass(Backdrop::Plain(color)).renderer(), 64);
    let print = Print::new(&negative, &Look::default(), Backdrop::Plain(color));
    for (x, expected) in
        [(1, PAINT * SKY), (2, (PAINT * SKY + color) / 2.0), (4, PAINT * color), (12, color)]
    {
        assert_close(column(&print, x).0, expected, 0.01, x);
    }
    let dim = Print::new(&negative, &Look::uniform(ToneMap::Neutral, -3.0), Backdrop::Plain(color));
    assert_eq!(
        Display::new(&device()).unwrap().develop_print(&dim).unwrap()[12],
        [255, 188, 0, 255]
    );
}

#[test]
fn a_volume_has_the_alpha_of_what_it_stops() {
    let mut stage = behind(Backdrop::Transparent);
    let smoke = "void volume(VolumeState s, inout Medium m) { m.density = vec3(0.5); m.albedo = vec3(1.0); }";
    stage.world.spawn((
        Volume { min: Vec3::new(-3.0, -1.0, -3.0), max: Vec3::new(3.0, 1.0, 3.0) },
        shader(smoke),
    ));
    let (color, alpha) = column(&print_of(&mut stage.renderer(), 64), 8);
    let stopped = Vec3::splat(1.0 - (-1f32).exp());
    assert_close(Vec3::splat(alpha), stopped, 0.02, "alpha");
    assert_close(color, SKY * stopped, 0.02, "colour");
}

/// A ball of radius 1 that rests on the ground.
fn ball_on_ground(backdrop: Backdrop) -> Stage {
    let mut stage = behind(backdrop);
    stage.settings().ground = Some(-1.0);
    stage.add(Shape::Sphere.mesh(), Material::lambertian(PAINT), DAffine3::IDENTITY);
    stage
}

/// The pixels that see only the ground, each with the share of an even sky that the ball hides there.
fn around_the_ball() -> impl Iterator<Item = (usize, f32)> {
    (0..SIDE * SIDE).filter_map(|pixel| {
        let at = (Vec2::new((pixel % SIDE) as f32, (pixel / SIDE) as f32) + 0.5) / 4.0 - 2.0;
        (at.length() > 1.2).then(|| (pixel, (1.0 + at.length_squared()).powf(-1.5)))
    })
}

#[test]
fn the_ground_shows_the_same_shadow_on_every_backdrop() {
    let grey = Vec3::splat(SKY);
    // Nearly even, so that it is sampled as a map.
    let texels = (0..32).map(|nth| grey + 1e-4 * nth as f32).collect();
    let map = EnvironmentMap { width: 8, height: 4, texels };
    for backdrop in [Backdrop::Environment, Backdrop::Plain(grey), Backdrop::Transparent] {
        let mut stage = ball_on_ground(backdrop);
        if backdrop == Backdrop::Transparent {
            stage.world.insert_resource(Environment::from(map.clone()));
        }
        let print = print_of(&mut stage.renderer(), 512);
        for (pixel, hidden) in around_the_ball() {
            let shadow = match backdrop {
                Backdrop::Transparent => print.pixels[pixel].w + print.radiance_at(pixel).length(),
                _ => 1.0 - print.radiance_at(pixel).x / SKY,
            };
            assert!((shadow - hidden).abs() < 0.03, "{backdrop:?}, {pixel}: {shadow} for {hidden}");
        }
        assert_close(
            print.radiance_at(8 * SIDE + 8),
            PAINT * SKY,
            0.01,
            "the ball is lit as before",
        );
    }
}

#[test]
fn a_shadow_is_the_share_of_the_light_that_is_stopped() {
    let mut stage = ball_on_ground(Backdrop::Transparent);
    stage.sky(0.0);
    // From the left and from the right, the ground gets 1 lux and 3 lux.
    let (slant, far) = (2f32.sqrt(), 1000.0);
    stage.light(
        Light::white(LightKind::Directional, slant),
        DVec3::new(-1.0, 1.0, 0.0),
        DVec3::ZERO,
    );
    let lamp = Light::white(LightKind::Point, 3.0 * slant * 2.0 * far * far);
    stage.light(lamp, DVec3::new(1.0, 1.0, 0.0) * f64::from(far), DVec3::ZERO);
    let print = print_of(&mut stage.renderer(), 256);
    let alpha = |x: usize, y: usize| print.pixels[y * SIDE + x].w;
    assert!(
        (alpha(14, 8) - 0.25).abs() < 0.02 && (alpha(1, 8) - 0.75).abs() < 0.02,
        "{} {}",
        alpha(14, 8),
        alpha(1, 8)
    );
    assert_eq!(alpha(8, 0), 0.0);
}

#[test]
fn the_sky_fills_the_shadow_of_a_maps_sun() {
    // A sky of 1, and one texel at 45 degrees that gives the ground three times as much.
    let (width, height, row) = (64, 32, 7);
    let zenith = PI * (row as f32 + 0.5) / height as f32;
    let projected_area = 2.0 * PI / width as f32 * PI / height as f32 * zenith.sin() * zenith.cos();
    let mut texels = vec![Vec3::ONE; (width * height) as usize];
    texels[(row * width + width / 2) as usize] += 3.0 * PI / projected_area;
    let mut stage = ball_on_ground(Backdrop::Transparent);
    let map = EnvironmentMap { width, height, texels: texels.into() };
    stage.world.insert_resource(Environment::from(map));
    let print = print_of(&mut stage.renderer(), 512);
    for (pixel, hidden) in around_the_ball().filter(|(pixel, _)| pixel / SIDE == 7) {
        let (alpha, x) = (print.pixels[pixel].w, pixel % SIDE);
        let expected = (hidden + if x < 8 { 3.0 } else { 0.0 }) / 4.0;
        assert!(x == 0 || (alpha - expected).abs() < 0.04, "column {x}: {alpha} for {expected}");
    }
}

#[test]
fn the_denoiser_smooths_a_shadow_that_lies_in_alpha() {
    let plan = FilmPlan { guides: true, ..FilmPlan::default() };
    let negative = negative_of(&mut planned(ball_on_ground(Backdrop::Transparent), plan), 8);
    let mut print = Print::new(&negative, &Look::default(), Backdrop::Transparent);
    let errors = |print: &Print| {
        let errors = around_the_ball().map(|(pixel, hidden)| print.pixels[pixel].w - hidden);
        let errors: Vec<_> = errors.map(|error| Vec3::new(error, error * error, 0.0)).collect();
        mean(errors.into_iter())
    };
    let before = errors(&print);
    Finisher::new(&device()).unwrap().denoise_alpha(&negative, &mut print).unwrap();
    let after = errors(&print);
    assert!(after.y < before.y / 2.0 && after.x.abs() < 0.015, "{before} became {after}");
    assert_eq!(print.pixels[8 * SIDE + 8].w, 1.0);
}

#[test]
fn the_denoiser_smooths_the_shadow_behind_a_silhouette_and_keeps_its_shape() {
    let raw_and_denoised = |ground: Option<f64>| {
        let plan = FilmPlan { guides: true, ..FilmPlan::default() };
        let mut stage = ball_on_ground(Backdrop::Transparent);
        stage.settings().size = UVec2::splat(48);
        stage.settings().ground = ground;
        let negative = negative_of(&mut planned(stage, plan), 8);
        let mut print = Print::new(&negative, &Look::default(), Backdrop::Transparent);
        let alphas = |print: &Print| print.pixels.iter().map(|it| it.w).collect::<Vec<_>>();
        let raw = alphas(&print);
        Finisher::new(&device()).unwrap().denoise_alpha(&negative, &mut print).unwrap();
        (raw, alphas(&print))
    };
    let (ball, denoised_ball) = raw_and_denoised(None);
    assert!(ball.iter().zip(denoised_ball).all(|(raw, denoised)| (raw - denoised).abs() < 1e-3));

    let hidden_at_the_rim = 2f32.powf(-1.5);
    let squared_error = |alphas: Vec<f32>| -> f32 {
        let rim = ball.iter().zip(alphas).filter(|(ball, _)| (0.01..0.99).contains(*ball));
        rim.map(|(ball, alpha)| (ball + (1.0 - ball) * hidden_at_the_rim - alpha).powi(2)).sum()
    };
    let (raw, denoised) = raw_and_denoised(Some(-1.0));
    let (before, after) = (squared_error(raw), squared_error(denoised));
    assert!(after < before / 2.0, "{before} became {after}");
}
