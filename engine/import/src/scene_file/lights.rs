//! `[[light]]`: punctual lights, and area lights, which are emissive shapes.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    Light, LightKind, Material, Mesh, MeshInstance, MeshPart, Name, ParentFromObject,
};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};
use serde::Deserialize;

use super::shaders::{self, Params};
use super::source::{Place, SceneFileError};
use super::values::{Amount, Angle, Color, Distance, Extent, Point};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LightEntry {
    name: Option<String>,
    r#type: Type,
    position: Option<Point>,
    look_at: Option<Point>,
    direction: Option<Point>,
    color: Option<Color>,
    intensity: Option<Amount>,
    range: Option<Distance>,
    inner_angle: Option<Angle>,
    outer_angle: Option<Angle>,
    shape: Option<Outline>,
    size: Option<Extent>,
    shader: Option<String>,
    #[serde(default)]
    params: Params,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Type {
    Point,
    Spot,
    Directional,
    Area,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Outline {
    Rectangle,
    Disc,
}

impl LightEntry {
    pub fn spawn(&self, world: &mut World, place: &Place) -> Result<(), SceneFileError> {
        if self.r#type != Type::Spot {
            place.refuse(&["inner_angle", "outer_angle"], "is for spot lights")?;
        }
        if self.r#type != Type::Area {
            place.refuse(&["shape", "size"], "is for area lights")?;
        }
        if matches!(self.r#type, Type::Directional | Type::Area) {
            place.refuse(&["range"], "is for point and spot lights")?;
        }
        let name = Name::new(self.name.clone().unwrap_or("light".into()));
        let color = self.color.map_or(Vec3::ONE, |color| color.0);
        let intensity = self.intensity.map_or(1.0, |intensity| intensity.0);
        let placement = self.placement(place)?;
        let range = self.range.map(|range| range.0);
        let punctual = |kind| {
            (name.clone(), Light { kind, color, intensity, range }, ParentFromObject(placement))
        };
        let emitter = match self.r#type {
            Type::Point => world.spawn(punctual(LightKind::Point)).id(),
            Type::Spot => world.spawn(punctual(self.cone(place)?)).id(),
            Type::Directional => world.spawn(punctual(LightKind::Directional)).id(),
            Type::Area => {
                // The material has no name, so that no `[[material]]` matches it.
                let material = world.spawn(Material::emitter(color * intensity)).id();
                let instance = MeshInstance::new(world.spawn(self.panel()).id(), material);
                world.spawn((name, instance, ParentFromObject(placement)));
                material
            }
        };
        if let Some(shader) =
            shaders::load_optional(world, self.shader.as_deref(), &self.params, place)?
        {
            world.entity_mut(emitter).insert(shader);
        }
        Ok(())
    }

    fn placement(&self, place: &Place) -> Result<DAffine3, SceneFileError> {
        let position = self.position.map_or(DVec3::ZERO, |position| position.0);
        let direction = match (self.look_at, self.direction) {
            (Some(target), _) => {
                place.refuse(&["direction"], "and `look_at` both aim the light")?;
                target.0 - position
            }
            (None, Some(direction)) => direction.0,
            (None, None) if self.r#type == Type::Directional && position != DVec3::ZERO => {
                -position
            }
            (None, None) => DVec3::NEG_Y,
        };
        if direction == DVec3::ZERO {
            let key = if self.look_at.is_some() { "look_at" } else { "direction" };
            return Err(place.key(key).error(format!("this `{key}` aims the light nowhere")));
        }
        let aim = ParentFromObject::looking_at(DVec3::ZERO, direction);
        Ok(DAffine3::from_translation(position) * aim.0)
    }

    fn cone(&self, place: &Place) -> Result<LightKind, SceneFileError> {
        let outer_angle = self.outer_angle.map_or(FRAC_PI_4, |angle| angle.0);
        let inner_angle = self.inner_angle.map_or(0.0, |angle| angle.0);
        if outer_angle <= 0.0 || outer_angle > FRAC_PI_2 {
            let problem =
                "outer_angle is from the axis, and must be above 0 and at most 90 degrees";
            return Err(place.key("outer_angle").error(problem));
        }
        if !(0.0..=outer_angle).contains(&inner_angle) {
            let problem = "inner_angle must be from 0 to outer_angle, which is 45 unless it is set";
            return Err(place.key("inner_angle").error(problem));
        }
        Ok(LightKind::Spot { inner_angle, outer_angle })
    }

    /// At its true size in the light's own space, which is then its shader's `LIGHT` space.
    fn panel(&self) -> Mesh {
        let shape = match self.shape {
            Some(Outline::Disc) => Shape::Disc,
            Some(Outline::Rectangle) | None => Shape::Plane,
        };
        // A shape faces +Y, and a light -Z.
        let half = self.size.map_or(DVec2::ONE, |size| size.0) / 2.0;
        let light_from_shape = DMat3::from_cols(DVec3::X * half.x, DVec3::NEG_Z, DVec3::Y * half.y);
        let part = shape.mesh();
        let positions = part.positions.iter().map(|&at| light_from_shape.as_mat3() * at).collect();
        MeshPart { positions, normals: None, tangents: None, ..part }.into()
    }
}
