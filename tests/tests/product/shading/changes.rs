//! A change to a shader reaches the picture, and compiles no more than it must.

use alhazen_scene::{Image, Imager, Playback};
use alhazen_tests::stage::assert_close;

use super::*;

const PAINT: &str = "
    param color paint = color(0.25);
    param image decal;
    void surface(State s, inout Surface m) {
        m.base_color = paint * image_data(decal, s.uv[0]).rgb + s.time;
    }";

#[test]
fn values_and_the_time_restart_the_film_and_compile_nothing() {
    let (mut renderer, material) = swatch(unlit(), shader("paint.glsl", PAINT));
    assert_close(mean(&mut renderer, 2), Vec3::splat(0.25), 1e-4, "the default");
    let compiled = renderer.kernels_compiled();

    set(&mut renderer, material, "paint", [0.1, 0.2, 0.4]);
    assert_close(mean(&mut renderer, 2), Vec3::new(0.1, 0.2, 0.4), 1e-4, "a colour");
    let texel = |texel| Image { width: 1, height: 1, texels: [texel].into() };
    let image = renderer.world_mut().spawn(texel([255, 0, 255, 255])).id();
    set(&mut renderer, material, "decal", ParamValue::Image(image));
    assert_close(mean(&mut renderer, 2), Vec3::new(0.1, 0.0, 0.4), 1e-4, "an image");
    renderer.world_mut().entity_mut(image).insert(texel([0, 255, 0, 255]));
    assert_close(mean(&mut renderer, 2), Vec3::new(0.0, 0.2, 0.0), 1e-4, "that image, edited");
    renderer.world_mut().resource_mut::<Playback>().time = Some(0.5);
    assert_close(mean(&mut renderer, 2), Vec3::new(0.5, 0.7, 0.5), 1e-4, "the time");
    assert_eq!(renderer.kernels_compiled(), compiled);

    let imager = shader("dim.glsl", "void imager(inout Pixel p) { p.color *= 0.5; }");
    renderer.world_mut().spawn((Imager::default(), imager));
    renderer.sync().unwrap();
    assert_eq!((renderer.samples(), renderer.kernels_compiled()), (2, compiled));
}

#[test]
fn a_new_source_compiles_only_the_kernel_that_runs_it() {
    let folder = tempfile::tempdir().unwrap();
    let (main, include) = (folder.path().join("main.glsl"), folder.path().join("grey.glsl"));
    let glsl =
        "#include \"grey.glsl\"\nvoid surface(State s, inout Surface m) { m.base_color = grey; }";
    std::fs::write(&main, glsl).unwrap();
    let read = |grey: f32| {
        std::fs::write(&include, format!("const color grey = color({grey});")).unwrap();
        Shader::new(ShaderSource::read(&main).unwrap())
    };
    let (mut renderer, material) = swatch(unlit(), read(0.25));
    assert_close(mean(&mut renderer, 1), Vec3::splat(0.25), 1e-4, "at first");
    let compiled = renderer.kernels_compiled();
    renderer.world_mut().entity_mut(material).insert(read(0.5));
    assert_close(mean(&mut renderer, 1), Vec3::splat(0.5), 1e-4, "with its include edited");
    assert_eq!(renderer.kernels_compiled(), compiled + 1);
    renderer.world_mut().entity_mut(material).remove::<Shader>();
    assert_close(mean(&mut renderer, 1), Vec3::ONE, 1e-4, "without the shader");
}

#[test]
fn a_mistake_is_an_error_with_its_place_until_it_is_mended() {
    let wrong = shader("paint.glsl", &PAINT.replace("paint *", "pant *"));
    let (mut renderer, material) = swatch(unlit(), wrong);
    let error = renderer.render(1).unwrap_err().to_string();
    assert!(
        error.starts_with("paint.glsl:5: ") && error.contains("= pant * image_data"),
        "{error}"
    );

    renderer.world_mut().entity_mut(material).insert(shader("paint.glsl", PAINT).with("pant", 1.0));
    let error = renderer.render(1).unwrap_err().to_string();
    assert_eq!(error, "paint.glsl has no parameter \"pant\"; did you mean paint?");

    renderer.world_mut().entity_mut(material).insert(shader("paint.glsl", PAINT));
    assert_close(mean(&mut renderer, 1), Vec3::splat(0.25), 1e-4, "mended");
}
