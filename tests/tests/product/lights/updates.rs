//! The lights follow the world as it changes.

use alhazen_scene::{Hidden, Light, LightKind, Material, MeshInstance, ParentFromObject};
use glam::{Vec3, vec3};

use super::floor::{Floor, from_rectangle};
use super::{assert_near, panel, place, scaled_at, shine};

#[test]
fn a_punctual_light_is_moved_hidden_and_removed() {
    let mut floor = Floor::new();
    let bulb = shine(floor.world(), Light::white(LightKind::Point, 4.0), Vec3::Y, Vec3::ZERO);
    assert_near(floor.illuminance(Vec3::ZERO), 4.0, 1e-3, "at first");
    floor.world().get_mut::<ParentFromObject>(bulb).unwrap().0.translation.y = 2.0;
    assert_near(floor.illuminance(Vec3::ZERO), 1.0, 1e-3, "raised");
    floor.world().entity_mut(bulb).insert(Hidden);
    assert_eq!(floor.illuminance(Vec3::ZERO), 0.0);
    floor.world().entity_mut(bulb).remove::<Hidden>();
    assert_near(floor.illuminance(Vec3::ZERO), 1.0, 1e-3, "shown again");
    floor.world().despawn(bulb);
    assert_eq!(floor.illuminance(Vec3::ZERO), 0.0);
}

#[test]
fn an_emitter_follows_its_material_and_the_numbering_of_parts() {
    let mut floor = Floor::new();
    let black = Material::emitter(Vec3::ZERO);
    let aside =
        place(floor.world(), panel(1), black.clone(), &[scaled_at([1.0; 3], [9.0, 1.0, 0.0])])[0];
    let lamp = place(floor.world(), panel(1), black, &[scaled_at([1.0; 3], [0.0, 1.0, 0.0])])[0];
    let material = floor.world().get::<MeshInstance>(lamp).unwrap().materials[0];
    let unit = from_rectangle(Vec3::ZERO, vec3(0.0, 1.0, 0.0), 1.0, 1.0);
    assert_eq!(floor.illuminance(Vec3::ZERO), 0.0);
    for radiance in [2.0, 3.0] {
        floor.world().get_mut::<Material>(material).unwrap().emissive = Vec3::splat(radiance);
        assert_near(floor.illuminance(Vec3::ZERO), radiance * unit, 3e-3, "switched on");
    }
    floor.world().despawn(aside);
    assert_near(floor.illuminance(Vec3::ZERO), 3.0 * unit, 3e-3, "renumbered");
    floor.world().despawn(lamp);
    assert_eq!(floor.illuminance(Vec3::ZERO), 0.0);
}
