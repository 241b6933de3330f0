//! Films that leave the device and come back: resuming, regions, shards and long sums.

use alhazen_render::{FilmPlan, Layer, Look, Negative, NoiseTarget, RenderError, regions};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{Aov, Light, LightKind, Material};
use alhazen_shaders::shared::FilmPixel;
use glam::{DAffine3, DVec3, UVec2, Vec3, uvec2};

use super::{PAINT, ball_on_floor, from_above, negative_of, planned};

const TARGET: f32 = 0.01;

fn with_everything(adaptive: bool) -> FilmPlan {
    let passes = vec![Aov::Diffuse, Aov::Instance];
    FilmPlan { guides: true, passes, adaptive, ..FilmPlan::default() }
}

fn through_a_file(negative: &Negative) -> Negative {
    let layers = negative
        .layers()
        .map(|(layer, values)| (Layer::named(layer.name()).unwrap(), values.into()));
    Negative::from_parts(negative.size(), negative.row_samples().into(), layers.collect()).unwrap()
}

#[test]
fn a_resumed_film_ends_as_an_unbroken_one() {
    // Between reviews and on one, and on either side of where sums begin to be compensated.
    for (adaptive, breaks, end) in [(false, [3, 1024, 1030], 1100), (true, [35, 64, 71], 160)] {
        let mut renderer = planned(ball_on_floor(uvec2(6, 24)), with_everything(adaptive));
        renderer.set_noise_target(NoiseTarget { noise: TARGET, look: Look::default() });
        let unbroken = negative_of(&mut renderer, end);
        let mut stored = Negative::new(unbroken.size());
        for samples in breaks.into_iter().chain([end]) {
            renderer.upload(&Negative::new(unbroken.size())).unwrap();
            assert_eq!(renderer.samples(), 0);
            renderer.upload(&stored).unwrap();
            stored = through_a_file(&negative_of(&mut renderer, samples));
        }
        assert!(stored == unbroken, "adaptive: {adaptive}");
        assert_eq!(unbroken.counts().contains(&32.0), adaptive);
    }
}

#[test]
fn regions_make_the_same_negative_as_the_whole_image() {
    let size = uvec2(5, 270);
    let mut renderer = planned(ball_on_floor(size), with_everything(true));
    renderer.set_noise_target(NoiseTarget { noise: TARGET, look: Look::default() });
    let whole = negative_of(&mut renderer, 64);
    let (compiled, mut pasted) = (renderer.kernels_compiled(), Negative::new(size));
    for rows in regions(size, 1) {
        renderer.set_plan(FilmPlan { rows: Some(rows), ..with_everything(true) });
        renderer.render(64).unwrap();
        assert!(renderer.film().pixels().len() <= 5 * 128);
        renderer.download(&mut pasted).unwrap();
    }
    assert!(pasted.layers().eq(whole.layers()));
    assert_eq!(renderer.kernels_compiled(), compiled);
}

#[test]
fn shards_add_up_to_one_render() {
    let mut renderer = planned(ball_on_floor(uvec2(6, 24)), with_everything(false));
    let whole = negative_of(&mut renderer, 24);
    let mut shard = |first_sample, samples| {
        renderer.set_plan(FilmPlan { first_sample, ..with_everything(false) });
        negative_of(&mut renderer, samples)
    };
    let mut merged = shard(7, 17);
    merged.add(&shard(0, 7)).unwrap();
    assert_eq!((merged.row_samples(), merged.layers().count()), (whole.row_samples(), 5));
    for ((layer, merged), (_, whole)) in merged.layers().zip(whole.layers()) {
        let agree = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-5 * b.abs().max(1.0);
        assert!(merged.iter().zip(whole).all(agree), "{layer:?}");
    }
}

#[test]
fn the_last_of_sixteen_million_samples_count_like_the_first() {
    const EARLIER: u32 = (1 << 24) - 512;
    let mut stage = from_above(UVec2::ONE);
    let floor = DAffine3::from_scale(DVec3::splat(9.0));
    stage.add(Shape::Plane.mesh(), Material::lambertian(PAINT), floor);
    let mut renderer = stage.renderer();
    let one = negative_of(&mut renderer, 1).picture()[0];

    // Floats of this size are a half or a quarter apart, and a sample adds 0.4, 0.2 and 0.1.
    let sums =
        FilmPixel { radiance: one.radiance * EARLIER as f32, coverage: EARLIER as f32, ..one };
    let layers = vec![
        (Layer::Picture, bytemuck::cast_slice(&[sums]).into()),
        (Layer::Counts, vec![EARLIER as f32]),
    ];
    renderer.upload(&Negative::from_parts(UVec2::ONE, vec![EARLIER], layers).unwrap()).unwrap();
    let negative = negative_of(&mut renderer, 1 << 24);
    let added = negative.picture()[0].radiance - sums.radiance;
    assert!((added - 512.0 * one.radiance).abs().cmple(Vec3::splat(0.5)).all(), "{added}");
    assert_eq!(
        (negative.counts()[0], negative.picture()[0].coverage),
        (16_777_216.0, 16_777_216.0)
    );
}

#[test]
fn a_negative_that_does_not_fit_is_refused_by_cause() {
    let size = uvec2(6, 24);
    let mut renderer = ball_on_floor(size).renderer();
    let mut plain = negative_of(&mut renderer, 2);
    let cause = |outcome: Result<(), RenderError>| outcome.unwrap_err().to_string();
    assert!(cause(renderer.upload(&Negative::new(uvec2(24, 6)))).contains("24x6 pixels"));
    renderer.set_plan(with_everything(false));
    assert!(cause(renderer.upload(&plain)).contains("lacks the layer guides"));
    assert_eq!(renderer.samples(), 0);
    assert!(cause(plain.add(&negative_of(&mut renderer, 2))).contains("has the layers"));

    let short = vec![(Layer::Picture, vec![0.0; 7])];
    assert!(cause(Negative::from_parts(size, vec![0; 24], short).map(drop)).contains("7 numbers"));
    renderer.set_plan(FilmPlan { rows: Some(20..30), ..FilmPlan::default() });
    assert!(cause(renderer.sync()).contains("rows 20..30"));
}

#[test]
fn rays_are_counted_by_kind() {
    let mut stage = from_above(UVec2::splat(8));
    stage.add(Shape::Plane.mesh(), Material::lambertian(PAINT), DAffine3::IDENTITY);
    let sun = Light::white(LightKind::Directional, 1.0);
    stage.light(sun, DVec3::Y, DVec3::ZERO);
    let mut renderer = stage.renderer();
    renderer.render(4).unwrap();
    // The floor fills a quarter of the picture.
    let rays = renderer.ray_counts();
    assert_eq!((rays.camera, rays.bounce, rays.shadow), (256, 64, 64));
}
