//! The display kernels, on films whose pixels are given.

use std::sync::{LazyLock, Mutex, PoisonError};

use alhazen_gpu::Buffer;
use alhazen_render::{Display, FilmView, Look};
use alhazen_scene::{Backdrop, ToneMap};
use alhazen_shaders::shared::FilmPixel;
use alhazen_tests::device;
use glam::{UVec2, Vec3, uvec2};

const SAMPLES: f32 = 100.0;
const CURVES: [ToneMap; 5] =
    [ToneMap::Neutral, ToneMap::Agx, ToneMap::Aces, ToneMap::Reinhard, ToneMap::Linear];

fn lit(mean: Vec3) -> FilmPixel {
    let luminance_squared = SAMPLES * mean.y * mean.y;
    FilmPixel { radiance: mean * SAMPLES, luminance_squared, unlit: Vec3::ZERO, coverage: SAMPLES }
}

fn unlit(mean: f32, coverage: f32) -> FilmPixel {
    let pixel = lit(Vec3::splat(mean));
    FilmPixel { unlit: pixel.radiance, coverage: coverage * SAMPLES, ..pixel }
}

fn with_film<T>(
    size: UVec2,
    pixel: impl Fn(u32) -> FilmPixel,
    then: impl FnOnce(&mut Display, FilmView) -> T,
) -> T {
    static DISPLAY: LazyLock<Mutex<Display>> =
        LazyLock::new(|| Mutex::new(Display::new(&device()).unwrap()));
    let pixels: Vec<_> = (0..size.element_product()).map(pixel).collect();
    let pixels = &Buffer::from_slice(&device(), "film", &pixels).unwrap();
    let counts = &Buffer::from_slice(&device(), "counts", &vec![SAMPLES; pixels.len()]).unwrap();
    let film = FilmView { pixels, size, counts: Some(counts), backdrop: Backdrop::Environment };
    then(&mut DISPLAY.lock().unwrap_or_else(PoisonError::into_inner), film)
}

fn develop(size: UVec2, look: Look, pixel: impl Fn(u32) -> FilmPixel) -> Vec<[u8; 4]> {
    with_film(size, pixel, |display, film| display.develop(film, &look).unwrap())
}

/// The one colour that a flat film comes out as.
fn flat(look: Look, pixel: FilmPixel) -> [u8; 3] {
    let developed = develop(uvec2(9, 7), look, |_| pixel);
    assert!(developed.iter().all(|&other| other == developed[0]), "a flat colour is dithered");
    let [r, g, b, _] = developed[0];
    [r, g, b]
}

fn srgb_levels(light: f32) -> f32 {
    255.0 * if light < 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

#[test]
fn curves_give_their_published_values() {
    let through = |curve, rgb: [f32; 3]| flat(Look::uniform(curve, 0.0), lit(rgb.into()));
    let levels = |rgb: [f32; 3]| rgb.map(|light| srgb_levels(light).round() as u8);
    assert_eq!(flat(Look::uniform(ToneMap::Linear, 0.0), unlit(0.5, 1.0)), [188; 3]);
    // A base colour plus the 4% that a dielectric reflects comes out as the base colour.
    assert_eq!(through(ToneMap::Neutral, [0.64, 0.34, 0.14]), levels([0.6, 0.3, 0.1]));
    assert_eq!(through(ToneMap::Neutral, [1.04; 3]), levels([0.88; 3]));
    assert_eq!(through(ToneMap::Reinhard, [3.0, 0.25, 0.0]), levels([0.75, 0.2, 0.0]));
    assert_eq!(through(ToneMap::Aces, [0.18; 3]), levels([0.2131; 3]));
    assert_eq!(through(ToneMap::Agx, [0.18; 3]), levels([0.2145; 3]));
}

#[test]
fn every_curve_rises_from_black_to_white() {
    for curve in CURVES {
        let stops = |index: u32| if index == 0 { f32::NEG_INFINITY } else { index as f32 - 16.0 };
        let ramp = develop(uvec2(128, 1), Look::uniform(curve, 0.0), |i| {
            lit(Vec3::splat(stops(i).exp2()))
        });
        assert!(
            ramp.windows(2).all(|pair| pair[1][1] >= pair[0][1].saturating_sub(1)),
            "{curve:?}: {ramp:?}"
        );
        assert_eq!(ramp[0], [0, 0, 0, 255], "{curve:?}");
        assert!(ramp[127].iter().all(|&level| level >= 254), "{curve:?}: {:?}", ramp[127]);
        assert_eq!(flat(Look::uniform(curve, 0.0), lit(Vec3::NAN)), [0; 3], "{curve:?}");
    }
}

#[test]
fn dither_keeps_a_gradients_mean_and_leaves_black_and_white_alone() {
    let light = |index: u32| 0.2 + 1e-5 * (index / 256) as f32;
    let look = Look::uniform(ToneMap::Linear, 0.0);
    let developed = develop(uvec2(256, 256), look, |i| lit(Vec3::new(0.0, light(i), 1.0)));
    for (row, pixels) in (0..).zip(developed.chunks(256)) {
        let mean = pixels.iter().map(|pixel| f32::from(pixel[1])).sum::<f32>() / 256.0;
        assert!((mean - srgb_levels(light(row * 256))).abs() < 0.05, "row {row} is {mean}");
        assert!(pixels.iter().all(|pixel| (pixel[0], pixel[2]) == (0, 255)));
    }
}

#[test]
fn unlit_colours_and_the_backdrop_have_exposures_of_their_own() {
    let look = Look {
        tone_map: ToneMap::Linear,
        exposure: -10.0,
        unlit_exposure: 0.0,
        backdrop_exposure: 2.0,
    };
    for pixel in [lit(Vec3::splat(512.0)), unlit(0.5, 1.0), unlit(0.125, 0.0)] {
        assert_eq!(flat(look, pixel), [188; 3]);
    }
}

#[test]
fn a_film_past_the_limit_of_a_storage_block_is_developed_whole() {
    let is_white = |index: u32| index.is_multiple_of(1009);
    let look = Look::uniform(ToneMap::Linear, 0.0);
    let developed = develop(uvec2(2051, 2053), look, |i| lit(Vec3::splat(f32::from(is_white(i)))));
    assert_eq!(developed.len(), 2051 * 2053);
    assert!((0..).zip(developed).all(|(i, pixel)| pixel[0] == 255 * u8::from(is_white(i))));
}

#[test]
fn a_survey_measures_what_is_lit() {
    let look = Look::uniform(ToneMap::Linear, 0.0);
    let survey = |pixel: &dyn Fn(u32) -> FilmPixel| {
        with_film(uvec2(600, 400), pixel, |display, film| display.survey(film, &look).unwrap())
    };
    let ramp =
        survey(&|i| if i % 2 == 0 { lit(Vec3::X * (i / 600) as f32) } else { unlit(1e4, 0.0) });
    assert!((ramp.brightness(0.75).unwrap() - 300.0).abs() < 3.0);
    assert_eq!(survey(&|_| unlit(1.0, 0.0)).brightness(0.5), None);

    // Samples of 0 and 0.5 in equal numbers: the mean's standard error is 0.25 / sqrt(99).
    let coin = FilmPixel { luminance_squared: SAMPLES * 0.125, ..lit(Vec3::splat(0.25)) };
    let error = 0.25 / (SAMPLES - 1.0).sqrt();
    let expected = (srgb_levels(0.25 + error) - srgb_levels(0.25 - error)) / 2.0 / 255.0;
    assert!((survey(&|_| coin).noise() / expected - 1.0).abs() < 0.01);
}
