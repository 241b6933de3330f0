//! Reads and writes the values that the inspector offers.

use alhazen_render::shading::Shaders;
use alhazen_scene::{
    Hidden, ParamValue, ParentFromObject, Pose, Shader, select_variant, worn_variant,
};
use alhazen_shaders::user::{self, Param, ParamType};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

use super::fields::{self, Field};
use crate::view::controls::{Key, Placement, Value};

/// `None` if the entity has no such value.
pub(super) fn read(world: &World, entity: Entity, key: &Key) -> Option<Value> {
    let own = world.entity(entity);
    match key {
        Key::Visible => {
            own.contains::<ParentFromObject>().then(|| Value::Switch(!own.contains::<Hidden>()))
        }
        Key::Placement => {
            let placement = Placement::new(own.get::<ParentFromObject>()?.0, own.get().copied());
            Some(Value::Placement(placement.into()))
        }
        Key::Variant => Some(Value::Choice(worn_variant(world, entity).flatten().map(Into::into))),
        Key::Field(..) => (read_field(own, fields::MATERIAL, key))
            .or_else(|| read_field(own, fields::LIGHT, key))
            .or_else(|| read_field(own, fields::VOLUME, key)),
        Key::Param(name) => {
            let param = param_of(world, entity, name)?;
            let set = own.get::<Shader>()?.params.get(name).cloned();
            value_of(param, set.or_else(|| default_of(param))?)
        }
    }
}

/// Changes a component. A value that does not fit, as after a reload, is ignored.
pub(super) fn write(world: &mut World, entity: Entity, key: &Key, value: &Value) {
    match (key, value) {
        (Key::Visible, Value::Switch(true)) => _ = world.entity_mut(entity).remove::<Hidden>(),
        (Key::Visible, Value::Switch(false)) => _ = world.entity_mut(entity).insert(Hidden),
        (Key::Placement, Value::Placement(placement)) => match world.get_mut::<Pose>(entity) {
            Some(mut pose) => *pose = placement.pose,
            None => {
                world.entity_mut(entity).insert(ParentFromObject(placement.parent_from_object));
            }
        },
        (Key::Variant, Value::Choice(name)) => select_variant(world, entity, name.as_deref()),
        (Key::Field(..), _) => {
            write_field(world, entity, fields::MATERIAL, key, value);
            write_field(world, entity, fields::LIGHT, key, value);
            write_field(world, entity, fields::VOLUME, key, value);
        }
        (Key::Param(name), _) => _ = write_param(world, entity, name, value),
        _ => {}
    }
}

/// Whether a parameter takes a value, so that the shader can be run with it.
pub(super) fn fits(param: &Param, value: &ParamValue) -> bool {
    let value = match value {
        ParamValue::Bool(on) => user::Value::Bool(*on),
        ParamValue::Number(number) => user::Value::Number(*number),
        ParamValue::Vector(components) => user::Value::Vector(components.clone()),
        ParamValue::Image(_) => return param.type_ == ParamType::Image,
    };
    param.check("", &value).is_ok()
}

fn find<'a, C>(fields: &'a [Field<C>], key: &Key) -> Option<&'a Field<C>> {
    fields.iter().find(|field| Key::Field(field.section, field.label) == *key)
}

fn read_field<C: Component>(entity: EntityRef, fields: &[Field<C>], key: &Key) -> Option<Value> {
    (find(fields, key)?.get)(entity.get()?)
}

fn write_field<C: Component<Mutability = Mutable>>(
    world: &mut World,
    entity: Entity,
    fields: &[Field<C>],
    key: &Key,
    value: &Value,
) {
    if let Some((field, mut component)) = find(fields, key).zip(world.get_mut::<C>(entity)) {
        (field.set)(&mut component, value);
    }
}

fn write_param(world: &mut World, entity: Entity, name: &str, value: &Value) -> Option<()> {
    let param = param_of(world, entity, name)?;
    let new = match value {
        Value::Switch(on) => ParamValue::Bool(*on),
        Value::Number(number) => ParamValue::Number(*number),
        Value::Vector(components) => ParamValue::Vector(components.clone()),
        Value::Placement(_) | Value::Choice(_) => return None,
    };
    let new = Some(new).filter(|new| fits(param, new))?;
    // Back at its default, a parameter follows the shader's file again.
    let is_default = value_of(param, default_of(param)?).as_ref() == Some(value);
    let params = &mut world.get_mut::<Shader>(entity)?.into_inner().params;
    if is_default {
        params.remove(name)
    } else {
        params.insert(name.into(), new)
    };
    Some(())
}

fn param_of<'a>(world: &'a World, entity: Entity, name: &str) -> Option<&'a Param> {
    world.resource::<Shaders>().shader_of(entity)?.param(name).ok()
}

fn default_of(param: &Param) -> Option<ParamValue> {
    match param.default.clone()? {
        user::Value::Bool(on) => Some(ParamValue::Bool(on)),
        user::Value::Number(number) => Some(ParamValue::Number(number)),
        user::Value::Vector(components) => Some(ParamValue::Vector(components)),
        user::Value::Image(_) => None,
    }
}

/// One number stands for every component of a vector.
fn value_of(param: &Param, value: ParamValue) -> Option<Value> {
    let components = match param.type_ {
        ParamType::Vec2 => 2,
        ParamType::Vec3 | ParamType::Color => 3,
        ParamType::Vec4 => 4,
        _ => 1,
    };
    match value {
        ParamValue::Bool(on) => Some(Value::Switch(on)),
        ParamValue::Number(number) if components == 1 => Some(Value::Number(number)),
        ParamValue::Number(number) => Some(Value::Vector(vec![number as f32; components])),
        ParamValue::Vector(components) => Some(Value::Vector(components)),
        ParamValue::Image(_) => None,
    }
}
