//! What a channel can drive.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use glam::{DQuat, DVec4};

use super::{CameraField, Field, LightField, MaterialField, Pose};
use crate::{Hidden, MorphWeights};

/// A value of up to four numbers in one of an entity's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// Of a [`Pose`].
    Translation,
    /// Of a [`Pose`].
    Rotation,
    /// Of a [`Pose`].
    Scale,
    /// One of the [`MorphWeights`].
    Weight(usize),
    /// 0 makes the entity [`Hidden`].
    Visible,
    /// Of a [`Material`](crate::Material).
    Material(MaterialField),
    /// Of a [`Light`](crate::Light).
    Light(LightField),
    /// Of a [`Camera`](crate::Camera).
    Camera(CameraField),
}

impl Property {
    /// Sets the property and returns what it held, or `None` if `target` lacks it.
    pub fn replace(self, world: &mut World, target: Entity, value: DVec4) -> Option<DVec4> {
        let mut target = world.get_entity_mut(target).ok()?;
        match self {
            Self::Translation => edit(&mut target, |pose: &mut Pose| {
                Some(std::mem::replace(&mut pose.translation, value.truncate()).extend(0.0))
            }),
            Self::Rotation => edit(&mut target, |pose: &mut Pose| {
                Some(std::mem::replace(&mut pose.rotation, DQuat::from_vec4(value)).into())
            }),
            Self::Scale => edit(&mut target, |pose: &mut Pose| {
                Some(std::mem::replace(&mut pose.scale, value.truncate()).extend(0.0))
            }),
            Self::Weight(index) => {
                let weights = target.get_mut::<MorphWeights>()?;
                let mut weight = weights.filter_map_unchanged(|all| all.0.get_mut(index))?;
                let previous = weight.replace_if_neq(value.x as f32).unwrap_or(value.x as f32);
                Some(DVec4::splat(previous.into()))
            }
            Self::Visible => {
                let was_visible = !target.contains::<Hidden>();
                if value.x != 0.0 {
                    target.remove::<Hidden>();
                } else {
                    target.insert_if_new(Hidden);
                }
                Some(DVec4::splat(was_visible.into()))
            }
            Self::Material(field) => edit(&mut target, |of| field.replace(of, value)),
            Self::Light(field) => edit(&mut target, |of| field.replace(of, value)),
            Self::Camera(field) => edit(&mut target, |of| field.replace(of, value)),
        }
    }
}

/// Edits a copy of the component, so that writing the same value again is no change.
fn edit<C: Component<Mutability = Mutable> + Clone + PartialEq>(
    target: &mut EntityWorldMut,
    change: impl FnOnce(&mut C) -> Option<DVec4>,
) -> Option<DVec4> {
    let mut component = target.get_mut::<C>()?;
    let mut edited = component.clone();
    let previous = change(&mut edited)?;
    component.set_if_neq(edited);
    Some(previous)
}
