//! Finishing an image band by band.

use alhazen_render::{FilmPlan, Finish, Finisher, Look, Print};
use alhazen_scene::{Backdrop, Imager};
use alhazen_tests::device;
use glam::{Vec3, uvec2};

use super::{ball_on_floor, negative_of, planned, shader};

/// Red looks at a neighbour and its guide, green far away, and blue at a wide blur.
const IMAGER: &str = "void imager(inout Pixel p) {
    Pixel near = pixel_at(p.coord + ivec2(1, 20));
    p.color = vec3(near.color.r + near.albedo.r + p.uv.y, pixel_at(ivec2(0)).color.g, blurred_color(p.uv, 0.05).b);
}";

#[test]
fn bands_finish_a_print_as_the_whole_film_is_finished() {
    let mut stage = ball_on_floor(uvec2(12, 400));
    stage.world.spawn((Imager { order: 0 }, shader(IMAGER)));
    let mut renderer = planned(stage, FilmPlan { guides: true, ..FilmPlan::default() });
    let negative = negative_of(&mut renderer, 4);
    let look = Look { exposure: 1.0, ..Look::default() };
    let mut finisher = Finisher::new(&device()).unwrap();
    finisher.finish(&renderer, &Finish { denoise: true, look }).unwrap();
    let whole = finisher.picture(&renderer, &look).0.radiance().unwrap();

    for (band_pixels, tolerance) in [(12 * 400, Vec3::ZERO), (1, Vec3::new(0.0, 0.0, 0.02))] {
        finisher.band_pixels = band_pixels;
        let mut print = Print::new(&negative, &look, Backdrop::Environment);
        finisher.denoise(&negative, &mut print).unwrap();
        finisher.run_imagers(&renderer, &negative, &mut print).unwrap();
        let differences = print.radiance().into_iter().zip(&whole).map(|(a, b)| (a - b).abs());
        let largest = differences.fold(Vec3::ZERO, Vec3::max);
        assert!(largest.cmple(tolerance + 1e-6).all(), "{band_pixels}: {largest}");
    }
}
