//! Finding what is seen at a point of the picture.

use alhazen_render::Motion;
use alhazen_scene::shapes::Shape;
use alhazen_scene::{AlphaMode, Material, MeshInstance};
use alhazen_tests::stage::Stage;
use glam::{DAffine3, DVec3, Vec3, Vec4, dvec3, vec2};

#[test]
fn a_pick_finds_what_the_camera_sees_and_keeps_the_film() {
    let far = DVec3::X * 6e6;
    for motion in [Motion::Still, Motion::Live] {
        let mut stage = Stage { motion, ..Stage::default() };
        let mut sheet = |material, at: DVec3| {
            stage.add(Shape::Plane.mesh(), material, DAffine3::from_translation(far + at))
        };
        let paint = || Material::lambertian(Vec3::ONE);
        let floor = sheet(paint(), dvec3(-1.0, 0.0, 0.0));
        let shelf = sheet(paint(), dvec3(-2.0, 0.5, 0.0));
        let alpha_mode = AlphaMode::Mask { cutoff: 0.5 };
        sheet(Material { base_color: Vec4::ZERO, alpha_mode, ..paint() }, DVec3::Y);
        stage.look_parallel(far + DVec3::Y * 3.0, far, 2.0);
        let mut renderer = stage.renderer();
        renderer.render(1).unwrap();

        let through_the_cut_out = renderer.pick(vec2(0.375, 0.625)).unwrap().unwrap();
        assert_eq!(through_the_cut_out.instance, floor);
        let error = through_the_cut_out.position_world - far - dvec3(-0.5, 0.0, 0.5);
        assert!(error.length() < 1e-5, "it is off by {error}");

        let on_top = renderer.pick(vec2(0.125, 0.5)).unwrap().unwrap();
        let material = renderer.world().get::<MeshInstance>(shelf).unwrap().materials[0];
        assert_eq!((on_top.instance, on_top.material), (shelf, material));
        assert_eq!(renderer.pick(vec2(0.9, 0.5)).unwrap(), None);
        renderer.sync().unwrap();
        assert_eq!(renderer.samples(), 1);
    }
}
