//! A world that a program has got wrong gives an error that names the cause, or loses a texture.

use std::sync::Arc;

use alhazen::{Picture, Scene, Settings, Size};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    ActiveCamera, Image, Material, Mesh, MeshInstance, MeshPart, Texture, TextureSlot, new_world,
};
use alhazen_tests::{device, traversal};
use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3, uvec2};

/// An entity that is a mesh, its material and its instance at once.
fn scene() -> (Scene, Entity) {
    let mut world = new_world();
    let mut thing = world.spawn((Mesh::from(Shape::Box.mesh()), Material::lambertian(Vec3::X)));
    let instance = MeshInstance::new(thing.id(), thing.id());
    let thing = thing.insert(instance).id();
    let (size, traversal) = (Some(Size(uvec2(16, 16))), Some(traversal()));
    (Scene::new(world, Settings { size, traversal, spp: Some(1), ..Settings::default() }), thing)
}

fn reshape(thing: &mut EntityWorldMut, change: impl FnOnce(&mut MeshPart)) {
    change(&mut thing.get_mut::<Mesh>().unwrap().parts[0]);
}

/// A word of the error, and the mistake.
type Mistake = (&'static str, fn(&mut EntityWorldMut));

const MISTAKES: [Mistake; 7] = [
    ("Mesh", |thing| _ = thing.remove::<Mesh>()),
    ("Material", |thing| _ = thing.remove::<Material>()),
    ("materials", |thing| thing.get_mut::<MeshInstance>().unwrap().materials = Arc::new([])),
    ("index", |thing| reshape(thing, |part| part.triangles = Arc::new([[0, 1, 99]]))),
    ("attribute", |thing| reshape(thing, |part| part.normals = Some(Arc::new([Vec3::Y])))),
    ("attribute", |thing| reshape(thing, |part| part.uvs = vec![Arc::new([Vec2::ZERO])])),
    ("camera", |thing| {
        thing.world_scope(|world| _ = world.despawn(world.resource::<ActiveCamera>().0))
    }),
];

#[test]
fn mistakes_are_errors_that_name_their_cause() {
    let unnamed = MISTAKES.iter().filter_map(|(cause, mistake)| {
        let (scene, thing) = scene();
        let mut picture = Picture::new(&device(), scene).unwrap();
        mistake(&mut picture.world_mut().entity_mut(thing));
        let outcome = picture.sample(|_| {}).map_err(|error| error.to_string());
        let is_named = outcome
            .as_ref()
            .is_err_and(|error| error.to_lowercase().contains(&cause.to_lowercase()));
        (!is_named).then(|| format!("{cause}: {outcome:?}"))
    });
    assert_eq!(unnamed.collect::<Vec<_>>(), [""; 0]);
}

/// Both are warned of.
#[test]
fn a_texture_whose_image_is_absent_or_short_is_left_out() {
    let (scene, thing) = scene();
    let mut picture = Picture::new(&device(), scene).unwrap();
    picture.sample(|_| {}).unwrap();
    let plain = picture.radiance().unwrap();
    let short = Image { width: 8, height: 8, texels: Arc::new([[9; 4]]) };
    for image in [picture.world_mut().spawn_empty().id(), picture.world_mut().spawn(short).id()] {
        let mut material = picture.world_mut().get_mut::<Material>(thing).unwrap();
        material.textures.insert(TextureSlot::BaseColor, Texture::new(image));
        picture.sample(|_| {}).unwrap();
        assert_eq!(picture.radiance().unwrap(), plain);
    }
}
