//! Describes the selection to the inspector.

use alhazen_render::shading::Shaders;
use alhazen_scene::{
    Bounds, Displaced, Light, LightKind, Material, Mesh, MeshInstance, Shader, Volume,
    WorldFromObject, variant_names,
};
use alhazen_shaders::user::{Param, ParamType};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3};

use super::editing;
use super::fields::{self, Field};
use super::outline::{Outline, noun, sort_of};
use crate::staging::camera::placement;
use crate::view::controls::{Control, Key, Scale, Section, Style, Target, Value};
use crate::view::messages::{Inspection, Selection};

/// Looks into a world that is in sync with its renderer.
#[derive(Clone, Copy)]
pub(super) struct Inspector<'a> {
    pub world: &'a World,
    pub outline: &'a Outline,
}

impl Inspector<'_> {
    pub fn inspect(self, selection: Selection) -> Option<Inspection> {
        let entity = self.outline.entity(selection.address)?;
        let worn = self.world.get::<MeshInstance>(entity).map_or(&[][..], |own| &own.materials);
        let mut materials = Vec::new();
        for row in worn.iter().filter_map(|&material| self.outline.row(material)) {
            if materials.iter().all(|(address, _)| *address != row.address) {
                materials.push((row.address, row.name.clone()));
            }
        }
        let mut addresses = materials.iter().map(|(address, _)| *address);
        let first = addresses.clone().next();
        let material = addresses.find(|&address| Some(address) == selection.material).or(first);
        let chosen = material.and_then(|address| self.outline.entity(address));
        Some(Inspection {
            selection: Selection { material, ..selection },
            name: self.outline.row(entity)?.name.clone(),
            summary: self.summary(entity),
            sections: self.sections(entity),
            materials,
            material_sections: chosen.map(|material| self.sections(material)).unwrap_or_default(),
        })
    }

    /// One control for each model that has material variants.
    pub fn variants(self) -> Vec<Control> {
        let control = |root| {
            let names =
                Vec::from_iter(variant_names(self.world, root).into_iter().map(String::from));
            let label = &self.outline.row(root).filter(|_| !names.is_empty())?.name;
            self.control(root, Key::Variant, label, Style::Choice(names))
        };
        self.outline.roots().filter_map(control).collect()
    }

    /// A box around an entity and its descendants, along its own axes. A point has no size.
    pub fn corners(self, entity: Entity) -> Option<[DVec3; 8]> {
        let own = self.world.get::<WorldFromObject>(entity)?.0;
        let world_from_box = if own.inverse().is_finite() { own } else { DAffine3::IDENTITY };
        let (box_from_world, mut of_meshes) = (world_from_box.inverse(), EntityHashMap::default());
        let placed = self.outline.family(entity).filter_map(|member| {
            let bounds = match self.world.get::<MeshInstance>(member) {
                None => self.world.get::<Volume>(member)?.bounds(),
                Some(instance) => {
                    let mesh = instance.drawn_mesh(self.world.get::<Displaced>(member));
                    let measure = || self.world.get::<Mesh>(mesh)?.bounds();
                    (*of_meshes.entry(mesh).or_insert_with(measure))?
                }
            };
            bounds.transformed(&(box_from_world * placement(self.world, member)))
        });
        Some(placed.reduce(Bounds::union).map_or([own.translation; 8], |bounds| {
            bounds.corners().map(|corner| world_from_box.transform_point3(corner))
        }))
    }

    fn summary(self, entity: Entity) -> String {
        let own = self.world.entity(entity);
        if let Some(light) = own.get::<Light>() {
            return String::from(match light.kind {
                LightKind::Point => "Point light, in candela",
                LightKind::Spot { .. } => "Spot light, in candela",
                LightKind::Directional => "Directional light, in lux",
            });
        }
        let mesh = |member| self.world.get::<Mesh>(self.world.get::<MeshInstance>(member)?.mesh);
        match self.outline.family(entity).filter_map(mesh).map(Mesh::triangle_count).sum() {
            0_usize => noun(sort_of(own)).into(),
            1 => format!("{}, 1 triangle", noun(sort_of(own))),
            triangles => format!("{}, {triangles} triangles", noun(sort_of(own))),
        }
    }

    fn sections(self, entity: Entity) -> Vec<Section> {
        let placing = [(Key::Visible, "Visible"), (Key::Placement, "Placement")];
        let placing = placing.map(|(key, label)| self.control(entity, key, label, Style::Plain));
        let controls = placing.into_iter().flatten().collect();
        let mut sections = vec![Section { title: "Transform".into(), is_in_use: true, controls }];
        sections.extend(self.shader_section(entity));
        sections.extend(self.field_sections(entity, fields::LIGHT, None));
        sections.extend(self.field_sections(entity, fields::VOLUME, None));
        sections.extend(self.field_sections(entity, fields::MATERIAL, Some(&Material::default())));
        sections.retain(|section| !section.controls.is_empty());
        sections
    }

    /// After the first, a section is in use if its first field differs from `plain`'s.
    fn field_sections<C>(
        self,
        entity: Entity,
        all: &[Field<C>],
        plain: Option<&C>,
    ) -> Vec<Section> {
        let section = |fields: &[Field<C>]| {
            let control = |field: &Field<C>| {
                let key = Key::Field(field.section, field.label);
                self.control(entity, key, field.label, field.style.clone())
            };
            let leading = control(&fields[0]).map(|control| control.value);
            let is_in_use = fields[0].section == all[0].section
                || plain.is_none_or(|plain| (fields[0].get)(plain) != leading);
            let controls = fields.iter().filter_map(control).collect();
            Section { title: fields[0].section.into(), is_in_use, controls }
        };
        all.chunk_by(|a, b| a.section == b.section).map(section).collect()
    }

    fn shader_section(self, entity: Entity) -> Option<Section> {
        let name = self.world.get::<Shader>(entity)?.source.short_name();
        let params = self.world.resource::<Shaders>().shader_of(entity)?.params();
        let control = |param: &Param| {
            let key = Key::Param(param.name.clone());
            let value = editing::read(self.world, entity, &key);
            Some(Control {
                target: Target { address: self.outline.row(entity)?.address, key },
                label: param.name.clone(),
                help: param.help.clone(),
                style: style_of(param),
                value: value.unwrap_or(Value::Choice(None)),
            })
        };
        let controls = params.iter().filter_map(control).collect();
        Some(Section { title: format!("Shader: {name}"), is_in_use: true, controls })
    }

    fn control(self, entity: Entity, key: Key, label: &str, style: Style) -> Option<Control> {
        let value = editing::read(self.world, entity, &key)?;
        let target = Target { address: self.outline.row(entity)?.address, key };
        Some(Control { target, label: label.into(), help: String::new(), style, value })
    }
}

fn style_of(param: &Param) -> Style {
    let scale = Scale { slider: param.range, ..Scale::ANY };
    match param.type_ {
        ParamType::Bool => Style::Plain,
        ParamType::Color => Style::Color,
        ParamType::Image => Style::Fixed("an image"),
        ParamType::Int => {
            Style::Number(Scale { limits: [i32::MIN.into(), i32::MAX.into()], ..scale.whole() })
        }
        _ => Style::Number(scale),
    }
}
