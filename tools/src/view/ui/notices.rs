//! Progress, problems and passing notes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use egui::{Align, Align2, Area, Frame, Id, Layout, Order, Rect, RichText, ScrollArea, Ui, vec2};

use super::{theme, widgets};
use crate::view::messages::{Task, Topic};

/// What is over sooner needs no word.
const PATIENCE: Duration = Duration::from_millis(350);
const NOTE_TIME: Duration = Duration::from_secs(5);
/// A spinner would have the window drawn sixty times a second, on the cores that are compiling.
const TICK: Duration = Duration::from_millis(250);
const MARGIN: f32 = 16.0;

#[derive(Default)]
pub(super) struct Notices {
    /// With the time at which its first step began.
    task: Option<(Task, Instant)>,
    problems: BTreeMap<Topic, String>,
    note: Option<(String, Instant)>,
}

impl Notices {
    pub fn set_task(&mut self, task: Option<Task>) {
        let start = self.task.take().map_or_else(Instant::now, |(_, start)| start);
        self.task = task.map(|task| (task, start));
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn set_problem(&mut self, topic: Topic, text: Option<String>) {
        match text {
            Some(text) => self.problems.insert(topic, text),
            None => self.problems.remove(&topic),
        };
    }

    pub fn note(&mut self, text: String) {
        self.note = Some((text, Instant::now()));
    }

    pub fn recent_note(&self, ui: &Ui) -> Option<&str> {
        let (text, start) = self.note.as_ref()?;
        ui.request_repaint_after(NOTE_TIME.checked_sub(start.elapsed())?);
        Some(text)
    }

    /// `waiting_since` is when a change was made that has not shown yet.
    pub fn show(&mut self, ui: &Ui, viewport: Rect, waiting_since: Option<Instant>) {
        let updating = Task { name: "Updating the scene and compiling shaders".into(), done: 0.2 };
        let task = self.task.as_ref().map(|(task, start)| (task, *start));
        if let Some((task, start)) = task.or(waiting_since.map(|start| (&updating, start))) {
            ui.request_repaint_after(TICK);
            if start.elapsed() >= PATIENCE {
                let at = viewport.center_top() + vec2(0.0, MARGIN);
                let area = Area::new(Id::new("task")).pivot(Align2::CENTER_TOP).fixed_pos(at);
                area.interactable(false)
                    .fade_in(false)
                    .show(ui, |ui| progress(ui, task, start.elapsed()));
            }
        }
        if !self.problems.is_empty() {
            let at = viewport.left_bottom() + vec2(MARGIN, -MARGIN);
            let area = Area::new(Id::new("problems")).pivot(Align2::LEFT_BOTTOM).fixed_pos(at);
            area.order(Order::Middle).fade_in(false).show(ui, |ui| {
                ui.set_width((viewport.width() - 2.0 * MARGIN).max(200.0));
                self.problems.retain(|topic, text| problem(ui, *topic, text));
            });
        }
    }
}

fn progress(ui: &mut Ui, task: &Task, elapsed: Duration) {
    const WIDTH: f32 = 300.0;
    Frame::window(ui.style()).show(ui, |ui| {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            ui.label(&task.name);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.weak(format!("{} s", elapsed.as_secs()))
            });
        });
        widgets::progress(ui, WIDTH, task.done);
    });
}

/// Returns whether it stays.
fn problem(ui: &mut Ui, topic: Topic, text: &str) -> bool {
    let title = match topic {
        Topic::Loading => "The file could not be opened",
        Topic::Shader => "The shader has an error, so its last good version stays",
        Topic::Settings => "The setting could not be used",
        Topic::Rendering => "The picture could not be rendered",
        Topic::Picking => "The click could not be traced",
        Topic::Saving => "Not everything was saved",
    };
    let card = Frame::window(ui.style()).stroke((1.0, theme::ERROR.gamma_multiply(0.6)));
    let stays = card.show(ui, |ui| {
        let header = ui.horizontal(|ui| {
            ui.label(RichText::new(title).color(theme::ERROR));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.button("Dismiss").clicked()
            })
            .inner
        });
        let area = ScrollArea::vertical()
            .id_salt(topic as u8)
            .max_height(160.0)
            .min_scrolled_height(160.0);
        area.auto_shrink([false, true]).show(ui, |ui| ui.monospace(text.trim_end()));
        !header.inner
    });
    stays.inner
}
