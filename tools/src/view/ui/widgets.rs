//! The rows that panels are made of: a label on the left, and a field that fills the rest.

use clap::ValueEnum;
use egui::collapsing_header::CollapsingState;
use egui::{
    Align, Align2, Color32, ComboBox, DragValue, Label, Layout, Pos2, Rect, Response, RichText,
    Sense, Shape, Stroke, TextStyle, Ui, vec2,
};

use super::theme::{self, RADIUS, ROW};
use crate::view::controls::Scale;

/// The share of a row that its label takes.
const LABEL_SHARE: f32 = 0.35;

pub(super) fn row<T>(ui: &mut Ui, label: &str, help: &str, field: impl FnOnce(&mut Ui) -> T) -> T {
    let size = vec2((ui.available_width() * LABEL_SHARE).round(), ROW);
    let line = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            let label = ui.add(Label::new(RichText::new(label).weak()).truncate());
            if !help.is_empty() {
                label.on_hover_text(help);
            }
        });
        ui.push_id(label, field).inner
    });
    line.inner
}

/// A number that is dragged or typed, over a bar that shows its place in the useful range.
pub(super) fn number(ui: &mut Ui, value: f64, scale: Scale) -> Option<f64> {
    number_of_width(ui, value, scale, ui.available_width())
}

/// Several numbers side by side.
pub(super) fn numbers(ui: &mut Ui, values: &[f64], scale: Scale) -> Option<Vec<f64>> {
    const GAP: f32 = 3.0;
    ui.spacing_mut().item_spacing.x = GAP;
    let width = (ui.available_width() + GAP) / values.len() as f32 - GAP;
    let edited =
        values.iter().map(|&value| number_of_width(ui, value, scale, width).unwrap_or(value));
    Some(edited.collect::<Vec<_>>()).filter(|edited| edited != values)
}

/// A swatch that opens a picker. A colour brighter than white keeps its brightness.
pub(super) fn color(ui: &mut Ui, linear: [f32; 3]) -> Option<[f32; 3]> {
    let brightness = linear.into_iter().fold(1.0, f32::max);
    let mut shown = linear.map(|channel| channel / brightness);
    ui.spacing_mut().interact_size.x = ui.available_width();
    let is_changed = ui.color_edit_button_rgb(&mut shown).changed();
    is_changed.then(|| shown.map(|channel| channel * brightness))
}

pub(super) fn switch(ui: &mut Ui, mut on: bool) -> Option<bool> {
    ui.checkbox(&mut on, "").changed().then_some(on)
}

/// A drop-down list. Returns the option that was clicked.
pub(super) fn choice<T>(
    ui: &mut Ui,
    present: &str,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) -> Option<T> {
    let list = ComboBox::from_id_salt("choice").width(ui.available_width()).truncate();
    let list = list.icon(|ui, rect, _, _| chevron(ui, rect.center(), true, theme::WEAK));
    let chosen = list.selected_text(present).show_ui(ui, |ui| {
        let mut clicked = None;
        for (option, name) in options {
            if ui.selectable_label(name.as_ref() == present, name.as_ref()).clicked() {
                clicked = Some(option);
            }
        }
        clicked
    });
    chosen.inner.flatten()
}

/// A choice among the values of a flag, by the flag's own words.
pub(super) fn flag_choice<T: ValueEnum>(ui: &mut Ui, present: T) -> Option<T> {
    choice(
        ui,
        &word(&present),
        T::value_variants().iter().map(|value| (value.clone(), word(value))),
    )
}

pub(super) fn word(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// Rows that fold away under a title.
pub(super) fn section(ui: &mut Ui, title: &str, starts_open: bool, rows: impl FnOnce(&mut Ui)) {
    let id = ui.make_persistent_id((title, starts_open));
    let mut state = CollapsingState::load_with_default_open(ui, id, starts_open);
    let (rect, header) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW + 3.0), Sense::click());
    if header.clicked() {
        state.toggle(ui);
    }
    let color = if header.hovered() || state.is_open() { theme::BRIGHT } else { theme::WEAK };
    ui.painter().hline(rect.x_range(), rect.top() + 0.5, (1.0, theme::LINE));
    let middle = rect.left_center() + vec2(0.0, 2.0);
    chevron(ui, middle + vec2(4.0, 0.0), state.is_open(), theme::WEAK);
    text(ui, middle + vec2(16.0, 0.0), Align2::LEFT_CENTER, title, color);
    state.show_body_unindented(ui, |ui| {
        ui.push_id(title, rows);
        ui.add_space(4.0);
    });
}

pub(super) fn tabs<T: Copy + PartialEq, const N: usize>(
    ui: &mut Ui,
    chosen: &mut T,
    tabs: [(T, &str); N],
) {
    let size = vec2(ui.available_width() / N as f32, ROW + 3.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (tab, title) in tabs {
            let (rect, response) = ui.allocate_exact_size(size, Sense::click());
            if response.clicked() {
                *chosen = tab;
            }
            let is_lit = *chosen == tab || response.hovered();
            text(
                ui,
                rect.center(),
                Align2::CENTER_CENTER,
                title,
                if is_lit { theme::BRIGHT } else { theme::WEAK },
            );
            if *chosen == tab {
                ui.painter().hline(rect.x_range(), rect.bottom() + 2.0, (2.0, theme::ACCENT));
            }
        }
    });
}

/// A thin bar that is `done` of the way full.
pub(super) fn progress(ui: &mut Ui, width: f32, done: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 4.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, theme::FIELD_FILL);
    ui.painter().rect_filled(
        rect.with_max_x(rect.left() + (width * done).round()),
        2,
        theme::ACCENT,
    );
    response
}

pub(super) fn chevron(ui: &Ui, center: Pos2, is_open: bool, color: Color32) {
    let down = [vec2(-3.5, -1.75), vec2(0.0, 1.75), vec2(3.5, -1.75)];
    let points = down.map(|offset| center + if is_open { offset } else { offset.yx() });
    ui.painter().add(Shape::line(points.into(), Stroke::new(1.3, color)));
}

pub(super) fn text(ui: &Ui, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    ui.painter().text(at, anchor, text, TextStyle::Body.resolve(ui.style()), color);
}

fn number_of_width(ui: &mut Ui, value: f64, scale: Scale, width: f32) -> Option<f64> {
    let rect = ui.allocate_exact_size(vec2(width, ROW), Sense::hover()).0;
    ui.painter().rect_filled(rect, RADIUS, theme::FIELD);
    let speed = match scale.slider.filter(|[least, most]| most > least) {
        Some([least, most]) => {
            let share = ((value - least) / (most - least)).clamp(0.0, 1.0) as f32;
            let filled = Rect::from_min_size(rect.min, vec2((width * share).round(), ROW));
            ui.painter().with_clip_rect(filled).rect_filled(rect, RADIUS, theme::FIELD_FILL);
            (most - least) / f64::from(width)
        }
        None if scale.is_whole => (0.01 * value.abs()).max(0.1),
        None if scale.unit == "°" => 0.5,
        // A position far from the origin still moves by little.
        None if scale.limits[0] < 0.0 => 0.005,
        None => (0.01 * value.abs()).max(0.002),
    };
    let mut edited = value;
    let drag = DragValue::new(&mut edited)
        .speed(speed)
        .range(scale.limits[0]..=scale.limits[1])
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|value, _| digits(value))
        .suffix(scale.unit);
    let drag = if scale.is_whole { drag.fixed_decimals(0) } else { drag };
    let layout = Layout::centered_and_justified(egui::Direction::TopDown);
    let mut field = ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout));
    field.shrink_clip_rect(rect);
    field.spacing_mut().button_padding.x = 2.0;
    let widgets = &mut field.visuals_mut().widgets;
    widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    widgets.hovered.weak_bg_fill = Color32::from_white_alpha(10);
    widgets.active.weak_bg_fill = Color32::from_white_alpha(16);
    // A drag stops at the ends of the bar, beyond which a value has to be typed.
    if let (true, Some([least, most])) = (field.add(drag).dragged(), scale.slider) {
        edited = edited.min(most.max(value)).max(least.min(value));
    }
    let edited = if scale.is_whole { edited.round() } else { edited };
    // Entering and leaving the field would otherwise round the value to what it shows.
    (edited.is_finite() && digits(edited) != digits(value)).then_some(edited)
}

/// Three decimals, or three digits of a small number, without the zeros at their end.
fn digits(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(3.0, 7.0) as usize;
    let text = format!("{value:.decimals$}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        trimmed => trimmed.into(),
    }
}
