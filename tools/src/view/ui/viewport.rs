//! The place of the picture, what is drawn over it, and what a click in it does.

use egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, pos2, vec2,
};
use glam::{DVec3, UVec2, Vec2};

use super::{Interface, theme, widgets};
use crate::view::messages::{Purpose, Request};
use crate::view::sight::Sight;

/// The share of each edge of the selection's box that is drawn, at either end.
const BRACKET: f64 = 0.12;

impl Interface {
    pub(super) fn viewport(&mut self, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let scale = ui.pixels_per_point();
        let room = Rect::from_min_max((rect.min * scale).round(), (rect.max * scale).round());
        self.session.resize(UVec2::new(room.width() as u32, room.height() as u32));
        self.picture_place = self.session.view.map(|view| fit(view.full_size, room));
        let picture = self.picture_place.map(|place| place / scale);
        surround(ui.painter(), rect, picture);

        if let Some((picture, view)) = picture.zip(self.session.view) {
            self.navigator.follow(ui, &response, picture.height(), &mut self.session);
            self.pick(ui, &response, picture);
            if let Some(corners) = &self.session.highlight {
                brackets(&ui.painter_at(picture), picture, &view.sight, corners);
            }
        } else if !self.notices.is_busy() {
            let invitation = "Drop a glTF model or a scene file here";
            widgets::text(ui, rect.center(), Align2::CENTER_CENTER, invitation, theme::FAINT);
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            ui.painter().rect_stroke(rect, 0, (3.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
    }

    fn pick(&self, ui: &Ui, response: &Response, picture: Rect) {
        let focuses = ui.input(|input| input.modifiers.command);
        if focuses && response.hovered() {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
            return;
        };
        let at = (pointer - picture.min) / picture.size();
        let purpose = match (focuses, response.double_clicked()) {
            (true, _) => Purpose::Focus,
            (false, true) => Purpose::Pivot,
            (false, false) => Purpose::Select,
        };
        self.session.send(match picture.contains(pointer) {
            true => Request::Pick(Vec2::new(at.x, at.y), purpose),
            false => Request::Select(None),
        });
    }
}

/// The whole pixels of `room` that a picture takes. It shrinks to fit, and is never enlarged.
fn fit(size: UVec2, room: Rect) -> Rect {
    let size = vec2(size.x as f32, size.y as f32);
    let size = (size * (room.size() / size).min_elem().min(1.0)).round();
    Rect::from_min_size((room.center() - size / 2.0).floor(), size)
}

/// Fills the room around the picture, which is itself drawn beneath the panels.
fn surround(painter: &Painter, room: Rect, picture: Option<Rect>) {
    let hole = picture.unwrap_or(Rect::from_pos(room.min));
    let beside = Rect::from_x_y_ranges(room.x_range(), hole.y_range());
    for part in [
        room.with_max_y(hole.top()),
        room.with_min_y(hole.bottom()),
        beside.with_max_x(hole.left()),
        beside.with_min_x(hole.right()),
    ] {
        if part.size().min_elem() * painter.pixels_per_point() >= 1.0 {
            // A mesh has no feathered edge, which would touch the picture.
            let mut mesh = egui::Mesh::default();
            mesh.add_colored_rect(part, theme::WELL);
            painter.add(mesh);
        }
    }
}

/// Marks the corners of a box, which hides less of the picture than its edges would.
fn brackets(painter: &Painter, picture: Rect, sight: &Sight, corners: &[DVec3; 8]) {
    let on_screen = |line| -> Option<[Pos2; 2]> {
        let ends = sight.project(line, picture.aspect_ratio().into())?;
        Some(ends.map(|end| picture.lerp_inside(pos2(end.x as f32, end.y as f32).to_vec2())))
    };
    let arms =
        (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corners[corner], corners[corner ^ axis])));
    let arms: Vec<_> =
        arms.filter_map(|(own, other)| on_screen([own, own.lerp(other, BRACKET)])).collect();
    for stroke in [Stroke::new(3.0, Color32::from_black_alpha(70)), Stroke::new(1.4, theme::ACCENT)]
    {
        match arms.first() {
            Some([point, _]) if corners[0] == corners[7] => {
                _ = painter.circle_stroke(*point, 7.0, stroke)
            }
            _ => arms.iter().for_each(|arm| _ = painter.line_segment(*arm, stroke)),
        }
    }
}
