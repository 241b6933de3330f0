//! Projection, clipping, the lens and the pixel filters.

use alhazen_scene::shapes::Shape;
use alhazen_scene::{Camera, Lens, Material, PixelFilter};
use alhazen_tests::stage::{Picture, Stage, assert_close};
use glam::{DAffine3, DVec3, UVec2, Vec3};

/// A glowing quarter plane at height 0: from above, it lies right of x = 0 and above z = 0.
fn quadrant(camera: Camera, filter: PixelFilter, samples: u32) -> Picture {
    let mut stage = Stage::default();
    (stage.settings().filter, stage.settings().size) = (filter, UVec2::new(32, 16));
    let placement =
        DAffine3::from_scale(DVec3::splat(9.0)) * DAffine3::from_translation(DVec3::X - DVec3::Z);
    stage.add(Shape::Plane.mesh(), Material::emitter(Vec3::ONE), placement);
    stage.camera(camera, DVec3::Y * 2.0, DVec3::ZERO);
    stage.render(samples)
}

fn right_angle() -> Camera {
    Camera::perspective(90_f32.to_radians())
}

#[test]
fn the_image_is_upright_and_clipped_by_depth() {
    let picture = quadrant(right_angle(), PixelFilter::Box, 4);
    let corners = [(15, 7), (16, 7), (15, 8), (16, 8)].map(|(x, y)| picture.at(x, y).x);
    assert_eq!(corners, [0.0, 1.0, 0.0, 0.0]);
    for (near, far, shown) in [(1.99, 2.01, 0.25), (2.01, 9.0, 0.0), (0.0, 1.99, 0.0)] {
        let picture = quadrant(Camera { near, far, ..right_angle() }, PixelFilter::Box, 1);
        assert_eq!(picture.mean().x, shown, "from {near} to {far}");
    }
}

#[test]
fn each_filter_spills_its_own_share_over_an_edge() {
    // The filters' integrals beyond half a pixel from their centres.
    for (filter, spilled) in
        [(PixelFilter::Gaussian, 0.1559), (PixelFilter::BlackmanHarris, 0.1199)]
    {
        let picture = quadrant(right_angle(), filter, 1024);
        assert_close(picture.at(15, 3), Vec3::splat(spilled), 0.03, filter);
        assert_close(picture.at(16, 3), Vec3::splat(1.0 - spilled), 0.01, filter);
        assert_eq!(picture.at(13, 3).x, 0.0);
    }
}

#[test]
fn a_lens_blurs_only_what_is_out_of_focus() {
    let edge = |focus_distance| {
        let lens = Some(Lens { aperture_radius: 0.5, focus_distance });
        let picture = quadrant(Camera { lens, ..right_angle() }, PixelFilter::Box, 256);
        [13, 14, 15].map(|x| picture.at(x, 2).x)
    };
    assert_eq!(edge(2.0), [0.0; 3]);
    // The blur is a disc of two pixels' radius: these are its shares beyond the edge.
    let blurred = Vec3::from(edge(1.0));
    assert!(blurred.abs_diff_eq(Vec3::new(0.0, 0.080, 0.344), 0.02), "{blurred}");
}
