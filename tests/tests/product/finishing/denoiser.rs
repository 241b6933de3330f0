//! The denoiser, against a render of many samples.

use alhazen_render::{Finish, Finisher};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{Shader, ShaderSource, Volume};
use alhazen_tests::device;
use alhazen_tests::stage::{Picture, assert_close};
use glam::{DAffine3, DVec3, Vec3, uvec2};

use super::{PAINT, SKY, finished, half_floor, keep_guides, matte};

#[test]
fn noise_goes_and_the_mean_the_backdrop_and_fine_detail_stay() {
    let mut stage = half_floor(uvec2(67, 64));
    let placed = |scale, at| DAffine3::from_translation(at) * DAffine3::from_scale(scale);
    // Out of sight, a dark roof that makes the sky's light noisy.
    let roof = placed(DVec3::splat(3.0), DVec3::new(2.0, 2.5, 0.0));
    stage.add(Shape::Plane.mesh(), matte(Vec3::splat(0.1)), roof);
    // A stripe of other paint, which is exactly the pixels of column 49.
    let stripe = placed(DVec3::new(1.0 / 64.0, 1.0, 2.0), DVec3::new(0.5, 1e-3, 0.0));
    stage.add(Shape::Plane.mesh(), matte(Vec3::splat(0.1)), stripe);
    let mut renderer = stage.renderer();
    keep_guides(&mut renderer);
    let mut finisher = Finisher::new(&device()).unwrap();
    let denoise = Finish { denoise: true, ..Finish::default() };

    let mut stages = Vec::new();
    for samples in [1, 16] {
        let noisy = Picture::take(&mut renderer, samples);
        stages.push((noisy, finished(&mut finisher, &renderer, denoise)));
    }
    let reference = Picture::take(&mut renderer, 1024);
    for (noisy, clean) in &stages {
        let (before, after) = (reference.difference(noisy), reference.difference(clean));
        assert!(after < before / 3.0, "the error went from {before} to {after}");
        assert_close(clean.mean(), noisy.mean(), 0.005, "the mean");
    }
    let column = |picture: &Picture, x| (0..64).map(|y| picture.at(x, y)).sum::<Vec3>() / 64.0;
    let (_, clean) = &stages[1];
    assert_close(column(clean, 32), Vec3::splat(SKY), 1e-3, "the backdrop beside the floor");
    for x in [33, 48, 49, 50] {
        assert_close(column(clean, x), column(&reference, x), 0.05, ("column", x));
    }
}

#[test]
fn a_volume_is_cleaned_with_no_guides_of_its_own() {
    let mut stage = half_floor(uvec2(48, 48));
    let text = "void volume(VolumeState s, inout Medium m) {
        m.density = vec3(3.0 * smoothstep(-1.0, 1.0, s.position.z));
        m.albedo = vec3(0.5);
    }";
    let source = ShaderSource::Text { name: "mist.glsl".into(), text: text.into(), folder: None };
    let volume = Volume { min: Vec3::new(-2.0, 0.5, -2.0), max: Vec3::new(2.0, 1.5, 2.0) };
    stage.world.spawn((volume, Shader::new(source)));
    let mut renderer = stage.renderer();
    keep_guides(&mut renderer);
    let noisy = Picture::take(&mut renderer, 16);
    let denoise = Finish { denoise: true, ..Finish::default() };
    let clean = finished(&mut Finisher::new(&device()).unwrap(), &renderer, denoise);

    // The guides see through it, wherever a sample has.
    for row in renderer.film().guides().unwrap().chunks(48).take(16) {
        assert_close(row[40].albedo, PAINT, 1e-4, "the floor's albedo");
    }
    let reference = Picture::take(&mut renderer, 512);
    let (before, after) = (reference.difference(&noisy), reference.difference(&clean));
    assert!(after < before / 2.0, "the error went from {before} to {after}");
    assert_close(clean.mean(), noisy.mean(), 0.01, "the mean");
}
