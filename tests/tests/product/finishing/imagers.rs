//! The `imager` stage, and the imagers that are built in.

use alhazen_render::shading::Shaders;
use alhazen_render::{Finish, Finisher, Look};
use alhazen_scene::{Imager, Shader, ShaderSource};
use alhazen_tests::device;
use alhazen_tests::stage::{Picture, assert_close};
use glam::{UVec2, Vec3, uvec2, vec3};

use super::{PAINT, SKY, finished, half_floor};

/// One shader for all cases, so that one kernel is compiled.
const PROBE: &str = "
    param int job = 0;
    param float value = 0.0;
    void imager(inout Pixel p) {
        if (job == 0) p.color = pixel_at(p.coord + ivec2(int(value), 0)).color;
        if (job == 1) p.color += value;
        if (job == 2) p.color *= value;
        if (job == 3) p.color = vec3(pixel_at(p.size).albedo.r, p.normal.y + p.depth, p.alpha);
        if (job == 4) p.color = p.coord.x < 8 ? vec3(uintBitsToFloat(0x7fc00000u)) : -p.color;
    }";

fn probe(job: u8, value: f64) -> Shader {
    let source = ShaderSource::Text { name: "probe.glsl".into(), text: PROBE.into(), folder: None };
    Shader::new(source).with("job", f64::from(job)).with("value", value)
}

#[test]
fn imagers_run_in_order_on_the_picture_before_them_and_spoil_nothing() {
    let mut stage = half_floor(uvec2(16, 133));
    let second = stage.world.spawn((Imager { order: 2 }, probe(2, 2.0))).id();
    let first = stage.world.spawn((Imager { order: 1 }, probe(1, 1.0))).id();
    let mut renderer = stage.renderer();
    let film = Picture::take(&mut renderer, 4);
    let compiled = renderer.kernels_compiled();
    let mut finisher = Finisher::new(&device()).unwrap();
    let mut through = |shaders: [Shader; 2], look| {
        for (entity, shader) in [first, second].into_iter().zip(shaders) {
            renderer.world_mut().entity_mut(entity).insert(shader);
        }
        renderer.sync().unwrap();
        assert_eq!((renderer.samples(), renderer.kernels_compiled()), (4, compiled));
        let picture = finished(&mut finisher, &renderer, Finish { denoise: false, look });
        (picture, renderer.world().resource::<Shaders>().faulty().len())
    };
    let (plain, nothing) = (Look::default(), || probe(1, 0.0));

    let (picture, _) = through([probe(1, 1.0), probe(2, 2.0)], plain);
    for (after, before) in picture.pixels.iter().zip(&film.pixels) {
        assert_close(*after, (before + 1.0) * 2.0, 1e-5, "add, then multiply");
    }
    let (picture, _) = through([probe(0, -1.0), probe(0, -2.0)], plain);
    for x in 0..16_u32 {
        assert_close(picture.at(x, 70), film.at(x.saturating_sub(3), 70), 1e-5, ("shifted", x));
    }
    let (picture, _) = through([probe(3, 0.0), nothing()], plain);
    assert_close(picture.at(2, 0), vec3(PAINT.x, 0.0, 0.0), 1e-4, "the backdrop's passes");
    assert_close(picture.at(12, 0), vec3(PAINT.x, 3.0, 1.0), 1e-4, "the floor's passes");

    let (picture, faults) = through([nothing(), nothing()], Look { exposure: -3.0, ..plain });
    assert_close(picture.at(2, 0), Vec3::splat(SKY), 1e-5, "the backdrop under metering");
    assert_close(picture.at(12, 0), film.at(12, 0) / 8.0, 1e-5, "light under metering");
    assert_eq!(faults, 0);

    let (picture, faults) = through([probe(4, 0.0), nothing()], plain);
    assert_close(picture.at(2, 0), film.at(2, 0), 1e-5, "NaN");
    assert_eq!((picture.at(12, 0), faults), (Vec3::ZERO, 1));
}

#[test]
fn built_in_imagers_do_their_job_at_any_resolution() {
    const NAMES: [&str; 4] = ["amplify", "vignette", "bloom", "impasto"];
    let mut finisher = Finisher::new(&device()).unwrap();
    let mut render = |size: UVec2| {
        let mut stage = half_floor(size);
        let shaders = NAMES.map(|name| stage.world.spawn(Shader::builtin(name)).id());
        let mut renderer = stage.renderer();
        let film = Picture::take(&mut renderer, 1);
        let pictures = shaders.map(|entity| {
            renderer.world_mut().entity_mut(entity).insert(Imager::default());
            renderer.sync().unwrap();
            let picture = finished(&mut finisher, &renderer, Finish::default());
            renderer.world_mut().entity_mut(entity).remove::<Imager>();
            picture
        });
        assert!(renderer.world().resource::<Shaders>().faulty().is_empty());
        (film, pictures)
    };
    let (film, small) = render(uvec2(60, 50));
    let [amplified, vignetted, bloomed, painted] = &small;
    let redness = |color: Vec3| color.x / color.y;
    assert!(redness(amplified.at(50, 9)) > 1.2 * redness(film.at(50, 9)));
    assert_close(amplified.at(9, 9), film.at(9, 9), 1e-5, "grey, amplified");
    assert_close(vignetted.at(29, 25), film.at(29, 25), 1e-5, "the vignette's centre");
    assert!(vignetted.at(0, 0).x < 0.4 * SKY);
    assert!(bloomed.at(31, 25).z > 1.05 * film.at(31, 25).z);
    assert_close(bloomed.mean(), film.mean(), 0.005, "bloom's energy");
    assert!(film.difference(painted) > 0.03);

    // At three times the size, every third pixel has its centre at the same point of the picture.
    let (_, large) = render(uvec2(180, 150));
    for ((name, small), large) in NAMES.iter().zip(&small).zip(&large) {
        let pixels = (0..60 * 50).map(|i| large.at(i % 60 * 3 + 1, i / 60 * 3 + 1)).collect();
        let difference = small.difference(&Picture { size: small.size, pixels });
        assert!(difference < 0.01, "{name} differs by {difference}");
    }
}
