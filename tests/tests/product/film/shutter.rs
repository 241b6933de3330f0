//! Motion blur.

use alhazen_render::{FilmPlan, Motion, Renderer};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    ActiveCamera, Animation, Aov, Channel, Curve, Interpolation, Material, ParentFromObject,
    Playback, Pose, Property,
};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3, UVec2};

use super::{PAINT, from_above, negative_of, planned};

/// At time 1, a square of 2 m lies in the middle. While the shutter is open, it or the camera moves 1 m.
fn sliding(moves_camera: bool) -> Renderer {
    let mut stage = from_above(UVec2::splat(16));
    stage.motion = Motion::Live;
    stage.settings().shutter = 0.5;
    let square = stage.add(Shape::Plane.mesh(), Material::lambertian(PAINT), DAffine3::IDENTITY);
    let moved = if moves_camera { stage.world.resource::<ActiveCamera>().0 } else { square };
    let target = stage.world.spawn((Pose::default(), ParentFromObject(DAffine3::IDENTITY))).id();
    stage.world.entity_mut(moved).insert(ChildOf(target));
    let keys = [-2.0 * DVec3::X, 2.0 * DVec3::X].map(|key| key.as_vec3().to_array()).concat();
    let curve = Curve::new(Interpolation::Linear, [0.0, 2.0].into(), keys.into(), 3).unwrap();
    let channels = vec![Channel { target, property: Property::Translation, curve }];
    stage.world.spawn(Animation { rank: 0, channels });
    stage.world.resource_mut::<Playback>().time = Some(1.0);
    planned(stage, FilmPlan { passes: vec![Aov::Depth], ..FilmPlan::default() })
}

#[test]
fn an_edge_is_drawn_out_into_a_ramp_and_labels_stay_sharp() {
    for moves_camera in [false, true] {
        let mut renderer = sliding(moves_camera);
        let negative = negative_of(&mut renderer, 64);
        for (x, expected) in
            [0.0, 0.0, 0.125, 0.375, 0.625, 0.875, 1.0, 1.0].into_iter().enumerate()
        {
            let sum: f32 = (4..12).map(|y| negative.picture()[y * 16 + x].coverage).sum();
            assert!((sum / 512.0 - expected).abs() < 0.03, "column {x} is {}", sum / 512.0);
            assert_eq!(negative.labels().unwrap()[8 * 16 + x].depth > 0.0, x >= 4);
        }
        assert_eq!(renderer.world().resource::<Playback>().time, Some(1.0));
    }
}

#[test]
fn blur_survives_a_break_and_a_look_at_the_world() {
    let mut renderer = sliding(false);
    let early = negative_of(&mut renderer, 5);
    renderer.render(9).unwrap();
    renderer.world_mut();
    let unbroken = negative_of(&mut renderer, 16);
    assert_eq!(renderer.restarts(), 1);
    renderer.upload(&early).unwrap();
    assert!(negative_of(&mut renderer, 16) == unbroken);

    renderer.world_mut().resource_mut::<Playback>().time = Some(1.5);
    renderer.sync().unwrap();
    assert_eq!(renderer.samples(), 0);
}
