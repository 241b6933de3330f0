//! The keys that place a thing, and `visible`.

use alhazen_scene::{Hidden, ParentFromObject, Pose};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::source::{Place, SceneFileError};
use super::values::{Matrix, Point, Rotation, Scale};

/// Scales, then rotates, then translates. What is `None` stays as the thing has it.
pub(super) struct Placement {
    pub translation: Option<Point>,
    pub rotation: Option<Rotation>,
    pub scale: Option<Scale>,
    pub matrix: Option<Matrix>,
    pub visible: Option<bool>,
}

/// The [`Placement`] of an entry that has its keys. serde cannot flatten one into a table whose
/// unknown keys are refused.
macro_rules! placement_of {
    ($entry:expr) => {{
        let Self { translation, rotation, scale, matrix, visible, .. } = *$entry;
        $crate::scene_file::placement::Placement { translation, rotation, scale, matrix, visible }
    }};
}
pub(super) use placement_of;

impl Placement {
    pub fn apply(&self, mut entity: EntityWorldMut, place: &Place) -> Result<(), SceneFileError> {
        if self.matrix.is_some() {
            place.refuse(&["rotation", "scale"], "is part of `matrix`")?;
        }
        let mut transform = entity.get::<ParentFromObject>().copied().unwrap_or_default().0;
        transform.translation = self.translation.map_or(transform.translation, |point| point.0);
        if let Some(Matrix(matrix)) = self.matrix {
            transform.matrix3 = matrix;
        }
        if let Some(mut pose) = entity.get_mut::<Pose>() {
            let kept = self.matrix.map_or((pose.rotation, pose.scale), |matrix| split(matrix.0));
            (pose.rotation, pose.scale) = self.rotation_and_scale(kept);
            pose.translation = transform.translation;
            transform = (*pose).into();
        } else if self.rotation.is_some() || self.scale.is_some() {
            let (rotation, scale) = self.rotation_and_scale(split(transform.matrix3));
            transform.matrix3 = join(rotation, scale);
        }
        entity.insert(ParentFromObject(transform));
        match self.visible {
            Some(true) => entity.remove::<Hidden>(),
            Some(false) => entity.insert(Hidden),
            None => &mut entity,
        };
        Ok(())
    }

    fn rotation_and_scale(&self, kept: (DQuat, DVec3)) -> (DQuat, DVec3) {
        (self.rotation.map_or(kept.0, |given| given.0), self.scale.map_or(kept.1, |given| given.0))
    }
}

pub(super) fn join(rotation: DQuat, scale: DVec3) -> DMat3 {
    DAffine3::from_scale_rotation_translation(scale, rotation, DVec3::ZERO).matrix3
}

/// Undoes [`join`], if the matrix has no shear. One that is flat counts as not turned.
pub(super) fn split(matrix: DMat3) -> (DQuat, DVec3) {
    let (scale, rotation, _) = DAffine3::from_mat3(matrix).to_scale_rotation_translation();
    (if rotation.is_finite() { rotation } else { DQuat::IDENTITY }, scale)
}
