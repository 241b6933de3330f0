//! The card that lists the controls.

use egui::{Grid, Id, Modal, RichText, Ui};

use super::actions::MENUS;
use super::theme;

const POINTER: [(&str, &str); 6] = [
    ("Drag", "Orbit"),
    ("Right or middle drag", "Pan; also Shift and drag"),
    ("Wheel", "Zoom"),
    ("Click", "Select"),
    ("Double click", "Orbit around that point"),
    ("Ctrl+click", "Focus on that point"),
];

const FLYING: [(&str, &str); 4] = [
    ("Drag", "Look around"),
    ("W A S D", "Move; faster with Shift"),
    ("Q E", "Sink and rise"),
    ("Wheel", "Change the speed"),
];

/// Returns whether it stays open.
pub(super) fn show(ui: &Ui) -> bool {
    let keys = |menus: &[usize]| {
        let entries = menus.iter().flat_map(|&menu| MENUS[menu].1);
        entries
            .map(|(_, label, key)| (ui.format_shortcut(key), label.trim_end_matches('…')))
            .collect::<Vec<_>>()
    };
    let (file, mut view) = (keys(&[0, 1]), keys(&[2]));
    view.push(("1 to 9".into(), "The scene's cameras"));
    let card = Modal::new(Id::new("help")).frame(egui::Frame::window(ui.style())).show(ui, |ui| {
        ui.label(RichText::new("Controls").heading().color(theme::BRIGHT));
        ui.horizontal_top(|ui| {
            column(ui, "pointer", |ui| {
                table(ui, "In the picture", &POINTER);
                table(ui, "View", &view);
            });
            ui.add_space(24.0);
            column(ui, "keys", |ui| {
                table(ui, "Flying", &FLYING);
                table(ui, "File and edit", &file);
            });
        });
    });
    !card.should_close()
}

fn column(ui: &mut Ui, id: &str, tables: impl FnOnce(&mut Ui)) {
    Grid::new(id).spacing([16.0, 0.0]).min_row_height(20.0).show(ui, tables);
}

fn table(ui: &mut Ui, title: &str, rows: &[(impl AsRef<str>, &str)]) {
    ui.end_row();
    ui.label(RichText::new(title).color(theme::ACCENT));
    ui.end_row();
    for (keys, effect) in rows {
        ui.label(RichText::new(keys.as_ref()).color(theme::BRIGHT));
        ui.weak(*effect);
        ui.end_row();
    }
}
