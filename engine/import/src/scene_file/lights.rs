//! `[[light]]` and a node's `light`: punctual lights, and area lights, which are emissive shapes.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use alhazen_scene::shapes::Shape;
use alhazen_scene::{
    Light, LightKind, Material, Mesh, MeshInstance, MeshPart, Name, ParentFromObject,
};
use bevy_ecs::prelude::*;
use glam::{DMat3, DVec2, DVec3};
use serde::Deserialize;
use toml::Value;

use super::materials::MaterialEntry;
use super::placement::Placement;
use super::shaders::{self, Params};
use super::source::{Place, SceneFileError};
use super::values::{
    Amount, Angle, Color, Distance, Extent, Matrix, Point, Rotation, Scale, Spell,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LightEntry {
    name: Option<String>,
    r#type: Option<Type>,
    position: Option<Point>,
    look_at: Option<Point>,
    direction: Option<Point>,
    rotation: Option<Rotation>,
    scale: Option<Scale>,
    matrix: Option<Matrix>,
    visible: Option<bool>,
    color: Option<Color>,
    intensity: Option<Amount>,
    range: Option<Distance>,
    inner_angle: Option<Angle>,
    outer_angle: Option<Angle>,
    shape: Option<Outline>,
    size: Option<Extent>,
    material: Option<MaterialEntry>,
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

const AREA_KEYS: &[&str] = &["shape", "size", "material"];

impl LightEntry {
    /// Returns the entity that carries the entry's transform.
    pub fn spawn(&self, world: &mut World, place: &Place) -> Result<Entity, SceneFileError> {
        let needs_type = "a [[light]] needs a `type`: point, spot, directional or area";
        let light = self.punctual(Light::white(LightKind::Point, 1.0), place)?;
        let name = Name::new(self.name.clone().unwrap_or("light".into()));
        let placed = world.spawn((name, self.aim(place)?)).id();
        let emitter = match self.r#type.ok_or_else(|| place.error(needs_type))? {
            Type::Area => self.add_panel(world, placed, &light, place)?,
            _ => world.entity_mut(placed).insert(light).id(),
        };
        self.add_shader(world, &[emitter], place)?;
        let Self { position: translation, rotation, scale, matrix, visible, .. } = *self;
        Placement { translation, rotation, scale, matrix, visible }
            .apply(world.entity_mut(placed), place)?;
        Ok(placed)
    }

    /// Changes what the entry names in the lights of `nodes`.
    pub fn change(
        &self,
        world: &mut World,
        nodes: &[Entity],
        place: &Place,
    ) -> Result<(), SceneFileError> {
        let placing =
            ["name", "position", "look_at", "direction", "rotation", "scale", "matrix", "visible"];
        place.refuse(&placing, "is the node's, and not its light's")?;
        if self.r#type == Some(Type::Area) {
            return Err(place.key("type").error("only a [[light]] can be an area light"));
        }
        let mut lit = Vec::new();
        for &node in nodes {
            if let Some(mut light) = world.get_mut::<Light>(node) {
                *light = self.punctual(*light, place)?;
                lit.push(node);
            }
        }
        if lit.is_empty() && !nodes.is_empty() {
            tracing::warn!("{}", place.error("there is no light on this node"));
        }
        self.add_shader(world, &lit, place)
    }

    /// The light, with the entry's values in place of its own.
    fn punctual(&self, light: Light, place: &Place) -> Result<Light, SceneFileError> {
        let kind = match (self.r#type, light.kind) {
            (None | Some(Type::Spot), LightKind::Spot { inner_angle, outer_angle }) => {
                self.cone(inner_angle, outer_angle, place)?
            }
            (Some(Type::Spot), _) => self.cone(0.0, FRAC_PI_4, place)?,
            (Some(Type::Point), _) => LightKind::Point,
            (Some(Type::Directional), _) => LightKind::Directional,
            (None | Some(Type::Area), kind) => kind,
        };
        let is_area = self.r#type == Some(Type::Area);
        if !matches!(kind, LightKind::Spot { .. }) {
            place.refuse(&["inner_angle", "outer_angle"], "is for spot lights")?;
        }
        if !is_area {
            place.refuse(AREA_KEYS, "is for area lights")?;
        }
        let fades = !is_area && kind != LightKind::Directional;
        if !fades {
            place.refuse(&["range"], "is for point and spot lights")?;
        }
        Ok(Light {
            kind,
            color: self.color.map_or(light.color, |color| color.0),
            intensity: self.intensity.map_or(light.intensity, |intensity| intensity.0),
            range: self
                .range
                .map(|range| range.0)
                .or(light.range)
                .filter(|far| fades && far.is_finite()),
        })
    }

    fn add_shader(
        &self,
        world: &mut World,
        emitters: &[Entity],
        place: &Place,
    ) -> Result<(), SceneFileError> {
        let shader = shaders::load_optional(world, self.shader.as_deref(), &self.params, place)?;
        for (&emitter, shader) in emitters.iter().zip(shader.iter().cycle()) {
            world.entity_mut(emitter).insert(shader.clone());
        }
        Ok(())
    }

    /// Returns the panel's material, which has no name, so that no `[[material]]` matches it.
    fn add_panel(
        &self,
        world: &mut World,
        placed: Entity,
        light: &Light,
        place: &Place,
    ) -> Result<Entity, SceneFileError> {
        let glow =
            Material { emissive_strength: light.intensity, ..Material::emitter(light.color) };
        let material = world.spawn(glow).id();
        let instance = MeshInstance::new(world.spawn(self.panel()).id(), material);
        world.entity_mut(placed).insert(instance);
        if let Some(entry) = &self.material {
            entry.apply_to_matches(world, &[material], &place.key("material"))?;
        }
        Ok(material)
    }

    fn aim(&self, place: &Place) -> Result<ParentFromObject, SceneFileError> {
        if self.look_at.is_some() || self.direction.is_some() {
            place.refuse(&["rotation", "matrix"], "aims the light a second time")?;
        }
        let position = self.position.map_or(DVec3::ZERO, |position| position.0);
        let direction = match (self.look_at, self.direction) {
            (Some(target), _) => {
                place.refuse(&["direction"], "and `look_at` both aim the light")?;
                target.0 - position
            }
            (None, Some(direction)) => direction.0,
            (None, None) if self.r#type == Some(Type::Directional) && position != DVec3::ZERO => {
                -position
            }
            (None, None) => DVec3::NEG_Y,
        };
        if direction == DVec3::ZERO {
            let key = if self.look_at.is_some() { "look_at" } else { "direction" };
            return Err(place.key(key).error(format!("this `{key}` aims the light nowhere")));
        }
        Ok(ParentFromObject::looking_at(DVec3::ZERO, direction))
    }

    fn cone(
        &self,
        inner_angle: f32,
        outer_angle: f32,
        place: &Place,
    ) -> Result<LightKind, SceneFileError> {
        let outer_angle = self.outer_angle.map_or(outer_angle, |angle| angle.0);
        let inner_angle = self.inner_angle.map_or(inner_angle, |angle| angle.0);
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

/// The keys that would give any punctual light the values of this one.
pub(super) fn spell(light: &Light) -> Vec<(&'static str, Value)> {
    let mut keys =
        vec![("color", Color(light.color).spell()), ("intensity", Amount(light.intensity).spell())];
    let range = ("range", Distance(light.range.unwrap_or(f32::INFINITY)).spell());
    match light.kind {
        LightKind::Directional => keys.push(("type", "directional".into())),
        LightKind::Point => keys.extend([("type", "point".into()), range]),
        LightKind::Spot { inner_angle, outer_angle } => keys.extend([
            ("type", "spot".into()),
            range,
            ("inner_angle", Angle(inner_angle).spell()),
            ("outer_angle", Angle(outer_angle).spell()),
        ]),
    }
    keys
}
