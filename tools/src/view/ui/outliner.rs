//! The tree of the scene's entities. Only the rows in sight are laid out, however many there are.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{
    Color32, Pos2, Rect, Rgba, ScrollArea, Sense, Shape, Stroke, StrokeKind, TextEdit, TextStyle,
    TextWrapMode, Ui, Vec2, WidgetText, vec2,
};

use super::session::Session;
use super::theme::{self, RADIUS, ROW};
use super::widgets;
use crate::view::controls::Address;
use crate::view::messages::{Request, Row, Selection, Sort};

const INDENT: f32 = 12.0;
const DEEPEST_INDENT: usize = 8;
/// A branch of at most so many rows starts unfolded.
const SHORT_BRANCH: usize = 40;

#[derive(Default)]
pub(super) struct Outliner {
    rows: Arc<[Row]>,
    /// The branches that are not as they started.
    toggled: HashSet<Address>,
    filter: String,
    /// Into `rows`: those that are not folded away or filtered out.
    listed: Vec<usize>,
    /// The place in `listed` that should come into sight.
    wanted: Option<usize>,
}

impl Outliner {
    pub fn set_rows(&mut self, rows: Arc<[Row]>) {
        self.rows = rows;
        self.list();
    }

    /// Unfolds the way to a row, and scrolls to it.
    pub fn reveal(&mut self, address: Address) {
        let Some(index) = self.rows.iter().position(|row| row.address == address) else { return };
        for ancestor in 0..index {
            if self.rows[ancestor].end > index && !self.is_open(ancestor) {
                self.toggle(ancestor);
            }
        }
        self.list();
        self.wanted = self.listed.binary_search(&index).ok();
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let search = TextEdit::singleline(&mut self.filter).hint_text("Search the scene");
        if ui.add(search.desired_width(f32::INFINITY).margin(vec2(8.0, 4.0))).changed() {
            self.list();
        }
        ui.add_space(2.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().auto_shrink(false).animated(false);
        area.show_rows(ui, ROW, self.listed.len(), |ui, in_sight| {
            if let Some(place) = self.wanted.take() {
                let below = (place as f32 - in_sight.start as f32) * ROW;
                ui.scroll_to_rect(
                    Rect::from_min_size(ui.cursor().min + vec2(0.0, below), Vec2::splat(ROW)),
                    None,
                );
            }
            // A click may list the rows anew.
            let rows = self.listed[in_sight].to_vec();
            for index in rows {
                self.show_row(ui, index, session);
            }
        });
    }

    fn show_row(&mut self, ui: &mut Ui, index: usize, session: &mut Session) {
        let row = self.rows[index].clone();
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        let is_selected = session.selection().is_some_and(|chosen| chosen.address == row.address);
        if is_selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                RADIUS,
                if is_selected { theme::SELECTED } else { theme::CARD },
            );
        }
        let depth = if self.filter.is_empty() { row.depth.min(DEEPEST_INDENT) } else { 0 };
        let handle = rect.left_center() + vec2(9.0 + INDENT * depth as f32, 0.0);
        let is_branch = row.end > index + 1 && self.filter.is_empty();
        if is_branch {
            widgets::chevron(ui, handle, self.is_open(index), theme::WEAK);
        }
        let color = match row.sort {
            _ if !row.is_shown && is_selected => theme::WEAK,
            _ if !row.is_shown => theme::FAINT,
            _ if is_selected => theme::BRIGHT,
            Sort::Heading => theme::WEAK,
            _ => theme::TEXT,
        };
        let has_icon = icon(
            ui,
            handle + vec2(15.0, 0.0),
            row.sort,
            if is_selected { theme::ACCENT } else { color.gamma_multiply(0.7) },
        );
        let name_at = handle + vec2(if has_icon { 27.0 } else { 10.0 }, 0.0);
        let name = WidgetText::from(&*row.name);
        let room = rect.right() - name_at.x - 4.0;
        let name = name.into_galley(ui, Some(TextWrapMode::Truncate), room, TextStyle::Body);
        let response = if name.elided { response.on_hover_text(&*row.name) } else { response };
        ui.painter().galley((name_at - vec2(0.0, name.size().y / 2.0)).round(), name, color);

        let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
            return;
        };
        if row.sort == Sort::Heading || is_branch && pointer.x < handle.x + 8.0 {
            self.toggle(index);
            self.list();
        } else if response.double_clicked() {
            session.send(Request::Frame(Some(row.address)));
        } else {
            session.select(Some(Selection { address: row.address, material: None }));
        }
    }

    fn is_open(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let starts_open = row.depth == 0 || row.end - index <= SHORT_BRANCH;
        starts_open != self.toggled.contains(&row.address)
    }

    fn toggle(&mut self, index: usize) {
        let address = self.rows[index].address;
        if !self.toggled.remove(&address) {
            self.toggled.insert(address);
        }
    }

    fn list(&mut self) {
        let (filter, count) = (self.filter.to_lowercase(), self.rows.len());
        self.listed = if filter.is_empty() {
            let next = |&index: &usize| match self.rows.get(index)? {
                _ if self.is_open(index) => Some(index + 1),
                folded => Some(folded.end),
            };
            std::iter::successors(Some(0), next).filter(|&index| index < count).collect()
        } else {
            let matches =
                |row: &Row| row.sort != Sort::Heading && row.name.to_lowercase().contains(&filter);
            (0..count).filter(|&index| matches(&self.rows[index])).collect()
        };
    }
}

/// Returns whether this sort has one.
fn icon(ui: &Ui, center: Pos2, sort: Sort, color: Color32) -> bool {
    let (painter, stroke) = (ui.painter(), Stroke::new(1.0, color));
    let around = |count: u8, radius: f32| {
        let angle = move |step| std::f32::consts::TAU * f32::from(step) / f32::from(count);
        (0..count).map(move |step| center + Vec2::angled(angle(step)).yx() * radius)
    };
    match sort {
        Sort::Heading | Sort::Group => return false,
        Sort::Mesh => {
            painter.add(Shape::closed_line(around(6, 5.5).collect(), stroke));
            around(3, 5.5).for_each(|corner| _ = painter.line_segment([center, corner], stroke));
        }
        Sort::Light => {
            painter.circle_filled(center, 2.5, color);
            around(8, 4.0)
                .zip(around(8, 6.0))
                .for_each(|ray| _ = painter.line_segment(ray.into(), stroke));
        }
        Sort::Camera | Sort::Imager => {
            painter.rect_stroke(
                Rect::from_center_size(center, vec2(11.0, 9.0)),
                2,
                stroke,
                StrokeKind::Inside,
            );
            painter.circle_filled(center, 2.0, color);
        }
        Sort::Volume => around(6, 4.0)
            .chain([center])
            .for_each(|dot| _ = painter.circle_filled(dot, 1.2, color)),
        Sort::Material(linear) => {
            let fill = Rgba::from_rgb(linear.x, linear.y, linear.z);
            painter.circle(center, 5.0, fill, (1.0, theme::FIELD_FILL));
        }
    }
    true
}
