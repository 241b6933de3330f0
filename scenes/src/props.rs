//! Spawns generated things, and places them.

use std::f32::consts::TAU;

use alhazen_scene::{Material, Mesh, MeshInstance, MeshPart, Name, ParentFromObject};
use bevy_ecs::prelude::*;
use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec3};

/// Spawns a mesh and its material, to be placed any number of times.
pub(crate) fn prop(
    world: &mut World,
    name: &'static str,
    material: Material,
    parts: impl IntoIterator<Item = MeshPart>,
) -> MeshInstance {
    let parts: Vec<_> = parts.into_iter().collect();
    let materials = vec![world.spawn((Name::new(name), material)).id(); parts.len()].into();
    MeshInstance { mesh: world.spawn((Name::new(name), Mesh { parts })).id(), materials }
}

pub(crate) fn place(world: &mut World, prop: &MeshInstance, transform: Affine3A) {
    let name = world.get::<Name>(prop.mesh).cloned().unwrap_or_default();
    world.spawn((name, prop.clone(), ParentFromObject(transform.as_daffine3())));
}

pub(crate) fn turned(position: Vec3, angle: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(angle), position)
}

pub(crate) fn tumbled(position: Vec3, scale: Vec3, rng: &mut Rng) -> Affine3A {
    let rotation =
        Quat::from_euler(EulerRot::YXY, rng.f32() * TAU, rng.f32() * 1.4, rng.f32() * TAU);
    Affine3A::from_scale_rotation_translation(scale, rotation, position)
}

/// Upright, and facing any way.
pub(crate) fn planted(position: Vec3, scale: f32, rng: &mut Rng) -> Affine3A {
    turned(position, rng.f32() * TAU) * Affine3A::from_scale(Vec3::splat(scale))
}

/// Makes a shape that reaches from -1 to 1 reach from `min` to `max`.
pub(crate) fn spanning(min: Vec3, max: Vec3) -> Affine3A {
    Affine3A::from_translation(min.midpoint(max)) * Affine3A::from_scale((max - min).abs() / 2.0)
}

/// A point in the cube from -1 to 1.
pub(crate) fn jitter(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}
