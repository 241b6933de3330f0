//! Volumes, against closed forms.

mod lit;
mod phase;

use alhazen_render::shading::Shaders;
use alhazen_render::{Motion, Renderer};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    ActiveCamera, Hidden, Material, MeshInstance, ParentFromObject, Playback, Shader, ShaderSource,
    Volume, world_bounds,
};
use alhazen_tests::stage::{Picture, Stage, assert_close};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DQuat, DVec3, Vec3};

const COLOURED: Vec3 = Vec3::new(0.2, 0.6, 1.1);
const CUBE: Volume = Volume { min: Vec3::NEG_ONE, max: Vec3::ONE };

/// What `volumes/medium.glsl` multiplies its density and emission by.
#[derive(Clone, Copy, Debug)]
enum Pattern {
    Even,
    /// From 0 at the lowest z to 2 at the highest.
    Ramp,
    /// 1 in a sheet that is 1/256 as thick as [`CUBE`].
    Sheet,
    /// From 0 to 4.
    Lumps,
    /// 1 once the camera is near, which a survey from afar cannot know.
    Shy,
    /// 1 below z = 0, and NaN or negative above.
    Faulty,
    /// 1 within 0.7 of the origin.
    Ball,
    /// The time.
    Growing,
}

/// A medium that only absorbs, until it is given more parameters.
fn medium(pattern: Pattern, density: Vec3) -> Shader {
    let text = include_str!("volumes/medium.glsl").into();
    Shader::new(ShaderSource::Text { name: "medium.glsl".into(), text, folder: None })
        .with("pattern", f64::from(pattern as u8))
        .with("density", density)
}

/// A narrow view down the z axis, onto a sky of radiance 1.
fn against_the_sky(camera_z: f64) -> Stage {
    let mut stage = Stage::default();
    stage.sky(1.0);
    stage.look_parallel(DVec3::Z * camera_z, DVec3::Z * (camera_z - 1.0), 0.3);
    stage
}

fn cube_of(shader: Shader) -> Stage {
    let mut stage = against_the_sky(5.0);
    stage.world.spawn((CUBE, shader));
    stage
}

/// Fills a mesh with a medium.
fn fill(stage: &mut Stage, shape: Shape, material: Material, at: DAffine3, shader: Shader) {
    let instance = stage.add(shape.mesh(), material, at);
    let material = stage.world.get::<MeshInstance>(instance).unwrap().materials[0];
    stage.world.entity_mut(material).insert(shader);
}

fn first<T: Component>(renderer: &mut Renderer) -> EntityWorldMut<'_> {
    let world = renderer.world_mut();
    let entity = world.query_filtered::<Entity, With<T>>().single(world).unwrap();
    world.entity_mut(entity)
}

#[track_caller]
fn assert_all_close(picture: &Picture, expected: Vec3, tolerance: f32, what: &str) {
    picture.pixels.iter().for_each(|&pixel| assert_close(pixel, expected, tolerance, what));
}

#[test]
fn even_media_absorb_and_glow_without_noise() {
    let kept = (-2.0 * COLOURED).exp();
    assert_all_close(&cube_of(medium(Pattern::Even, COLOURED)).render(1), kept, 1e-4, "absorbing");

    let emission = Vec3::new(3.0, 2.0, 1.0);
    let glowing = |density| cube_of(medium(Pattern::Even, density).with("emission", emission));
    let expected = kept + emission * (1.0 - kept) / COLOURED;
    assert_all_close(&glowing(COLOURED).render(1), expected, 1e-4, "glowing");
    assert_all_close(&glowing(Vec3::ZERO).render(1), 1.0 + 2.0 * emission, 1e-4, "no density");
}

#[test]
fn a_gradient_absorbs_and_glows_by_its_integral() {
    let kept = (-2.0 * COLOURED).exp();
    for max_bounces in [0, 4] {
        let mut stage = cube_of(medium(Pattern::Ramp, COLOURED));
        stage.settings().max_bounces = max_bounces;
        assert_close(stage.render(64).mean(), kept, 0.01, max_bounces);
    }
    let glowing = cube_of(medium(Pattern::Ramp, COLOURED).with("emission", 2.0 * COLOURED));
    assert_close(glowing.render(64).mean(), kept + 2.0 * (1.0 - kept), 0.01, "glowing");
}

#[test]
fn the_camera_may_be_inside_fog_far_from_the_origin() {
    let (far, mut stage) = (DVec3::new(6e6, 0.0, 1e6), Stage::default());
    stage.sky(1.0);
    stage.look_parallel(far + DVec3::Z * 0.5, far, 0.3);
    let placement = ParentFromObject(DAffine3::from_translation(far));
    stage.world.spawn((CUBE, medium(Pattern::Ramp, COLOURED), placement));
    assert_close(stage.render(64).mean(), (-1.125 * COLOURED).exp(), 0.01, "three quarters");
}

#[test]
fn a_box_of_nothing_is_invisible_and_shows_the_backdrop() {
    let mut stage = cube_of(medium(Pattern::Even, Vec3::ZERO));
    stage.settings().max_bounces = 1;
    let mut renderer = stage.renderer();
    assert_eq!(Picture::take(&mut renderer, 4).range(), (1.0, 1.0));
    let pixel = |renderer: &Renderer| renderer.film().pixels().read(..1).unwrap()[0];
    assert_eq!((pixel(&renderer).coverage, pixel(&renderer).unlit), (0.0, Vec3::splat(4.0)));

    let glowing = medium(Pattern::Even, Vec3::ZERO).with("emission", 1.0);
    let scattering = medium(Pattern::Even, Vec3::splat(50.0)).with("albedo", 1.0);
    for shader in [glowing, scattering] {
        first::<Volume>(&mut renderer).insert(shader);
        renderer.render(4).unwrap();
        assert_eq!((pixel(&renderer).coverage, pixel(&renderer).unlit), (4.0, Vec3::ZERO));
    }
}

#[test]
fn a_white_cloud_vanishes_in_the_furnace() {
    for (density, anisotropy, tolerance) in
        [(Vec3::splat(2.0), 0.0, 0.002), (3.0 * COLOURED, 0.7, 0.02)]
    {
        let shader = medium(Pattern::Lumps, density).with("albedo", 1.0);
        let mut stage = cube_of(shader.with("anisotropy", anisotropy));
        stage.settings().max_bounces = 1000;
        let picture = stage.render(128);
        assert_close(picture.mean(), Vec3::ONE, tolerance, density);
        assert_all_close(&picture, Vec3::ONE, 20.0 * tolerance, "no channel's weight runs away");
    }
}

#[test]
fn a_sheet_of_one_part_in_256_converges() {
    let oblique = Vec3::new(0.3, -0.5, 0.7).normalize();
    for (normal, offset) in
        [(Vec3::Z, 0.0), (Vec3::Z, 0.3217), (oblique, 0.1), (Vec3::ONE.normalize(), 0.0)]
    {
        // Whatever its slant, a ray along z meets this optical depth.
        let depth = Vec3::new(0.5, 1.0, 1.5);
        let sheet = |density: Vec3| {
            let shader = medium(Pattern::Sheet, density * 128.0 * normal.z);
            shader.with("normal", normal).with("offset", offset)
        };
        let picture = cube_of(sheet(depth)).render(256);
        assert_close(picture.mean(), (-depth).exp(), 0.02, normal);
        assert_all_close(&picture, (-depth).exp(), 0.5, "no firefly");

        let picture = cube_of(sheet(Vec3::ZERO).with("emission", 128.0 * f64::from(normal.z)));
        let picture = picture.render(256);
        assert_close(picture.mean(), Vec3::splat(2.0), 0.01, ("glowing", normal));
        assert_all_close(&picture, Vec3::splat(2.0), 0.25, "no firefly");
    }
}

#[test]
fn an_estimate_that_is_far_too_low_changes_no_mean() {
    // Weights that scatter grow faster than those that only absorb, and so get a thinner medium.
    let (dense, thin) = (Vec3::new(0.1, 0.2, 0.25), Vec3::new(0.08, 0.1, 0.12));
    for (density, albedo, expected) in [(dense, 0.0, (-2.0 * dense).exp()), (thin, 1.0, Vec3::ONE)]
    {
        let mut stage = against_the_sky(50.0);
        stage.world.spawn((CUBE, medium(Pattern::Shy, density).with("albedo", albedo)));
        let mut renderer = stage.renderer();
        assert_eq!(Picture::take(&mut renderer, 1).range(), (1.0, 1.0));
        // Moving the camera surveys nothing again, so the grids still expect no medium at all.
        let camera = renderer.world().resource::<ActiveCamera>().0;
        let near = ParentFromObject::looking_at(DVec3::Z * 5.0, DVec3::ZERO);
        renderer.world_mut().entity_mut(camera).insert(near);
        assert!(Picture::take(&mut renderer, 1).range().0 < 0.0, "weights turn negative");
        assert_close(Picture::take(&mut renderer, 1024).mean(), expected, 0.015, albedo);
    }
}

#[test]
fn absurd_densities_are_opaque_in_bounded_time() {
    for density in [1e4, 1e30] {
        let shader = medium(Pattern::Ball, Vec3::splat(density));
        assert!(cube_of(shader.clone()).render(4).mean().abs().max_element() < 1e-3, "{density}");
        let glowing = cube_of(shader.with("emission", f64::from(density)));
        assert_close(glowing.render(16).mean(), Vec3::ONE, 0.03, density);
    }
}

#[test]
fn bad_values_are_harmless_and_reported() {
    let mut renderer = cube_of(medium(Pattern::Faulty, COLOURED)).renderer();
    assert_close(Picture::take(&mut renderer, 64).mean(), (-COLOURED).exp(), 0.01, "half");
    assert_eq!(renderer.world().resource::<Shaders>().faulty(), ["medium.glsl"]);
}

#[test]
fn a_volume_without_a_shader_or_inside_out_is_an_error() {
    let error = |stage: Stage| stage.renderer().sync().unwrap_err().to_string();
    assert!(
        error(cube_of(Shader::builtin("plastic"))).contains("needs a shader with `void volume(")
    );
    let mut stage = against_the_sky(5.0);
    stage.world.spawn((Volume { min: CUBE.max, max: CUBE.min }, Shader::builtin("fog")));
    assert!(error(stage).contains("the lowest corner first"));
}

#[test]
fn the_picture_and_the_bounds_follow_a_volume() {
    let mut renderer = cube_of(medium(Pattern::Ramp, COLOURED)).renderer();
    renderer.sync().unwrap();
    let turned = DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2);
    let stretched = DAffine3::from_quat(turned) * DAffine3::from_scale(DVec3::new(0.5, 1.0, 4.0));
    first::<Volume>(&mut renderer).insert(ParentFromObject(stretched));
    let picture = Picture::take(&mut renderer, 64);
    assert_close(picture.mean(), (-COLOURED).exp(), 0.01, "across the ramp");
    assert!(picture.at(0, 8).z > picture.at(15, 8).z, "the ramp has turned");
    let bounds = world_bounds(renderer.world_mut()).unwrap();
    assert!(bounds.max.abs_diff_eq(DVec3::new(4.0, 1.0, 0.5), 1e-9), "{bounds:?}");

    first::<Volume>(&mut renderer).insert(Hidden);
    assert_eq!(Picture::take(&mut renderer, 1).range(), (1.0, 1.0));
}

#[test]
fn a_medium_follows_the_time() {
    let mut renderer = cube_of(medium(Pattern::Growing, COLOURED)).renderer();
    for time in [0.5, 2.0] {
        renderer.world_mut().resource_mut::<Playback>().time = Some(f64::from(time));
        let kept = (-2.0 * time * COLOURED).exp();
        assert_all_close(&Picture::take(&mut renderer, 1), kept, 1e-4, "with grids made anew");
    }
}

#[test]
fn overlapping_volumes_add() {
    let mut stage = cube_of(medium(Pattern::Ramp, COLOURED).with("emission", 3.0 * COLOURED));
    let other = Volume { min: Vec3::new(-2.0, -2.0, -0.5), max: Vec3::splat(2.0) };
    stage.world.spawn((other, medium(Pattern::Ramp, Vec3::splat(0.3)).with("emission", 0.9)));
    let kept = (-2.0 * COLOURED - 0.75).exp();
    assert_close(stage.render(64).mean(), kept + 3.0 * (1.0 - kept), 0.01, "two");

    let mut stage = cube_of(medium(Pattern::Lumps, COLOURED).with("albedo", 1.0));
    stage.world.spawn((other, medium(Pattern::Ramp, Vec3::ONE).with("albedo", 1.0)));
    stage.settings().max_bounces = 1000;
    assert_close(stage.render(128).mean(), Vec3::ONE, 0.02, "white");
}

#[test]
fn dozens_of_volumes_add() {
    const COUNT: u8 = 30;
    let mut stage = against_the_sky(20.0);
    for z in 0..COUNT {
        let shift = ParentFromObject(DAffine3::from_translation(DVec3::Z * 0.3 * f64::from(z)));
        stage.world.spawn((CUBE, medium(Pattern::Ramp, COLOURED / f32::from(COUNT)), shift));
    }
    assert_close(stage.render(16).mean(), (-2.0 * COLOURED).exp(), 0.01, COUNT);
}

#[test]
fn a_mesh_bounds_a_medium_and_is_itself_invisible() {
    // A torus on the ray's line: two chords of 0.6 with a hole of 0.8 between them.
    let cases = [(5.0, 1.0, 1.2), (0.8, 1.0, 1.0), (0.0, 1.0, 0.6), (5.0, -2.0, 2.4)];
    for ((camera_z, scale, chord), motion) in
        cases.into_iter().zip([Motion::Still, Motion::Still, Motion::Live, Motion::Live])
    {
        let mut stage = against_the_sky(camera_z);
        stage.look_parallel(DVec3::Z * camera_z, DVec3::Z * -9.0, 0.005);
        (stage.motion, stage.settings().max_bounces) = (motion, 0);
        let (black, at) =
            (Material::lambertian(Vec3::ZERO), DAffine3::from_scale(DVec3::splat(scale)));
        fill(&mut stage, Shape::Torus, black, at, medium(Pattern::Even, COLOURED));
        assert_all_close(&stage.render(1), (-chord * COLOURED).exp(), 0.005, &format!("{chord} m"));
    }
}

#[test]
fn a_medium_inside_glass_adds_to_its_absorption() {
    let tint = Vec3::new(0.8, 0.5, 0.2);
    let clear = Material {
        transmission: 1.0,
        thickness: 1.0,
        ior: 1.0,
        ..Material::plastic(Vec3::ONE, 0.0)
    };
    let glass = Material { attenuation_color: tint, attenuation_distance: 1.0, ..clear.clone() };
    let mut stage = against_the_sky(5.0);
    let shader = medium(Pattern::Even, COLOURED).with("emission", 1.0);
    fill(&mut stage, Shape::Box, glass, DAffine3::IDENTITY, shader);
    let loss = COLOURED - tint.map(f32::ln);
    let kept = (-2.0 * loss).exp();
    assert_close(stage.render(16).mean(), kept + (1.0 - kept) / loss, 0.005, "glowing");

    let mut stage = against_the_sky(5.0);
    let milk = medium(Pattern::Even, Vec3::splat(2.0)).with("albedo", 1.0);
    fill(&mut stage, Shape::Sphere, Material { ior: 1.33, ..clear }, DAffine3::IDENTITY, milk);
    stage.settings().max_bounces = 1000;
    assert_close(stage.render(16).mean(), Vec3::ONE, 0.01, "milk in the furnace");
}

#[test]
fn the_built_in_media_show_in_a_box_of_any_size() {
    for name in ["fog", "cloud", "smoke", "fire", "checker-fog"] {
        let pictures =
            [(1.0, DVec3::ZERO), (1000.0, DVec3::new(5e3, 2e3, 0.0))].map(|(size, center)| {
                let mut stage = Stage::default();
                stage.sky(1.0);
                stage.look_parallel(center + DVec3::Z * 2.0 * size, center, size as f32);
                stage.settings().max_bounces = 0;
                let (min, max) = ((center - size).as_vec3(), (center + size).as_vec3());
                stage.world.spawn((Volume { min, max }, Shader::builtin(name)));
                let mut renderer = stage.renderer();
                let picture = Picture::take(&mut renderer, 64);
                assert!(renderer.world().resource::<Shaders>().faulty().is_empty(), "{name}");
                picture
            });
        assert!((pictures[0].mean() - 1.0).abs().max_element() > 0.1, "{name} is invisible");
        assert!(pictures[0].difference(&pictures[1]) < 0.05, "{name} depends on its size");
    }
}
