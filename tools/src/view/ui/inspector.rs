//! Shows the selection's controls, and sends their edits.

use egui::{Label, RichText, Ui};
use glam::DVec3;

use super::session::Session;
use super::{theme, widgets};
use crate::view::controls::{Control, Placement, Scale, Section, Style, Target, Value};
use crate::view::messages::{Request, Selection};

/// A value that was changed, from what and to what.
type Edited = (Target, Value, Value);

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    ui.add_space(6.0);
    let Some(inspection) = &session.inspection else {
        if session.selection().is_none() {
            ui.weak("Click something in the picture or the outliner.");
        }
        return;
    };
    ui.add(Label::new(RichText::new(&*inspection.name).heading().color(theme::BRIGHT)).truncate());
    ui.label(RichText::new(&inspection.summary).small().weak());
    ui.add_space(4.0);
    let mut edited = sections(ui, &inspection.sections);
    let Selection { address, material } = inspection.selection;
    if let Some((_, name)) = inspection.materials.iter().find(|(own, _)| Some(*own) == material) {
        ui.separator();
        let options = inspection.materials.iter().cloned();
        let chosen = widgets::row(ui, "Material", "", |ui| widgets::choice(ui, name, options));
        if chosen.is_some() {
            session.send(Request::Select(Some(Selection { address, material: chosen })));
        }
        ui.add_space(4.0);
        edited = sections(ui, &inspection.material_sections).or(edited);
    }
    if let Some((target, before, after)) = edited {
        session.edit(target, before, after);
    }
}

/// One row, or three for a transform.
pub(super) fn control(ui: &mut Ui, control: &Control) -> Option<Edited> {
    let after = match &control.value {
        Value::Placement(placement) => {
            transform(ui, placement).map(|new| Value::Placement(new.into()))
        }
        value => {
            widgets::row(ui, &control.label, &control.help, |ui| field(ui, &control.style, value))
        }
    };
    let after = after.filter(|after| *after != control.value)?;
    Some((control.target.clone(), control.value.clone(), after))
}

fn sections(ui: &mut Ui, sections: &[Section]) -> Option<Edited> {
    let mut edited = None;
    for Section { title, is_in_use, controls } in sections {
        widgets::section(ui, title, *is_in_use, |ui| {
            for own in controls {
                edited = control(ui, own).or(edited.take());
            }
        });
    }
    edited
}

fn field(ui: &mut Ui, style: &Style, value: &Value) -> Option<Value> {
    let scale = if let Style::Number(scale) = style { *scale } else { Scale::ANY };
    match (style, value) {
        (Style::Fixed(what), _) => {
            ui.weak(*what);
            None
        }
        (Style::Choice(names), Value::Choice(present)) => {
            const DEFAULT: &str = "as stored";
            let named = names.iter().map(|name| (Some(name.clone()), name.as_str()));
            let options = [(None, DEFAULT)].into_iter().chain(named);
            widgets::choice(ui, present.as_deref().unwrap_or(DEFAULT), options).map(Value::Choice)
        }
        (Style::Color, Value::Vector(linear)) => {
            widgets::color(ui, *linear.as_array()?).map(|linear| Value::Vector(linear.into()))
        }
        (_, Value::Vector(components)) => {
            let components: Vec<f64> = components.iter().copied().map(f64::from).collect();
            let edited = widgets::numbers(ui, &components, scale)?;
            Some(Value::Vector(edited.into_iter().map(|number| number as f32).collect()))
        }
        (_, Value::Number(number)) => widgets::number(ui, *number, scale).map(Value::Number),
        (_, Value::Switch(on)) => widgets::switch(ui, *on).map(Value::Switch),
        (_, Value::Placement(_) | Value::Choice(_)) => None,
    }
}

fn transform(ui: &mut Ui, placement: &Placement) -> Option<Placement> {
    let before = [placement.pose.translation, placement.degrees, placement.pose.scale];
    let rows =
        [("Position", Scale::ANY), ("Rotation", Scale::ANY.unit("°")), ("Scale", Scale::ANY)];
    let mut after = before;
    for (vector, (label, scale)) in after.iter_mut().zip(rows) {
        let edited =
            widgets::row(ui, label, "", |ui| widgets::numbers(ui, &vector.to_array(), scale));
        *vector = edited.map_or(*vector, |edited| DVec3::from_slice(&edited));
    }
    (after != before).then(|| placement.with(after[0], after[1], after[2]))
}
