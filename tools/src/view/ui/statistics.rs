//! How far the picture has come, and at what cost.

use alhazen_scene::Size;
use egui::{Align, Label, Layout, RichText, Ui};

use super::{Interface, theme, widgets};
use crate::view::messages::Statistics;

const MOST_KERNELS: usize = 8;

pub(super) fn show(ui: &mut Ui, statistics: &Statistics) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 18.0;
    ui.label(RichText::new("Statistics").color(theme::BRIGHT));
    ui.add(Label::new(RichText::new(&statistics.device).small().weak()).truncate());
    ui.add_space(4.0);
    let mebibytes = |bytes: u64| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20));
    figure(ui, "Samples", statistics.samples.map_or("draft".into(), |mean| format!("{mean:.1}")));
    figure(ui, "Tracing", format!("{:.1} s", statistics.tracing.as_secs_f64()));
    figure(ui, "Rays a second", format!("{:.2} M", statistics.rays_per_second / 1e6));
    figure(ui, "Memory", mebibytes(statistics.memory));
    figure(ui, "of it geometry", mebibytes(statistics.geometry_memory));
    ui.add_space(6.0);
    let total: f64 = statistics.kernels.iter().map(|timing| timing.seconds).sum();
    for timing in statistics.kernels.iter().take(MOST_KERNELS) {
        let name = timing.kernel.trim_start_matches("kernels/").trim_end_matches(".comp");
        figure(ui, name, format!("{:.0} ms", 1e3 * timing.seconds));
        let (left, y) = (ui.max_rect().left(), ui.cursor().top());
        let length = ui.available_width() * (timing.seconds / total) as f32;
        ui.painter().hline(left..=left + length, y, (1.5, theme::ACCENT.gamma_multiply(0.7)));
        ui.add_space(2.0);
    }
}

impl Interface {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let Statistics { size, samples, done, .. } = self.statistics;
        let small = |text: String| RichText::new(text).small().weak();
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 18.0), Layout::right_to_left(Align::Center), |ui| {
            if self.session.view.is_some() {
                let state = match samples {
                    None => "draft".into(),
                    Some(samples) if done < 1.0 => format!("{:.0} spp", samples.floor()),
                    Some(samples) => format!("{:.0} spp, converged", samples.floor()),
                };
                widgets::progress(ui, 90.0, done as f32);
                ui.label(small(format!("{}  ·  {state}", Size(size))));
            }
            let hint = match self.navigator.is_flying {
                true => "Flying: drag to look  ·  W A S D to move  ·  Q E to sink and rise  ·  wheel for speed",
                false => "Drag to orbit  ·  right drag to pan  ·  wheel to zoom  ·  F1 for all controls",
            };
            let text = self.notices.recent_note(ui).map_or(small(hint.into()), |note| {
                RichText::new(note).small().color(theme::ACCENT)
            });
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        });
    }
}

fn figure(ui: &mut Ui, name: &str, value: String) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(value).small());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(name).small().weak()).truncate());
            });
        });
    });
}
