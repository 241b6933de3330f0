//! The panels, and what input does. Nothing here waits for the render thread.

mod actions;
mod files;
mod help;
mod history;
mod inspector;
mod navigation;
mod notices;
mod outliner;
mod render_panel;
mod session;
mod statistics;
pub(super) mod theme;
mod timeline;
mod viewport;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, Rect, ScrollArea, Ui};

use self::files::{Files, Intent};
use self::navigation::Navigator;
use self::notices::Notices;
use self::outliner::Outliner;
use self::session::Session;
use self::timeline::Timeline;
use super::backstage::Line;
use super::messages::{self, Report, Statistics};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Selection,
    Render,
}

pub(super) struct Interface {
    session: Session,
    outliner: Outliner,
    navigator: Navigator,
    timeline: Timeline,
    files: Files,
    notices: Notices,
    statistics: Statistics,
    tab: Tab,
    shows_panels: bool,
    shows_statistics: bool,
    shows_help: bool,
    /// In pixels.
    picture_place: Option<Rect>,
    has_closed: bool,
}

impl Interface {
    pub fn new(line: Line) -> Self {
        Self {
            session: Session::new(line),
            outliner: Outliner::default(),
            navigator: Navigator::default(),
            timeline: Timeline::default(),
            files: Files::default(),
            notices: Notices::default(),
            statistics: Statistics::default(),
            tab: Tab::Render,
            shows_panels: true,
            shows_statistics: false,
            shows_help: false,
            picture_place: None,
            has_closed: false,
        }
    }

    /// Takes in the render thread's reports, and returns the last of its new frames.
    pub fn receive(&mut self) -> Option<messages::Frame> {
        let mut latest = None;
        while let Some(report) = self.session.receive() {
            match report {
                Report::Frame(frame) => {
                    self.session.frame_arrived(frame.view);
                    latest = Some(frame);
                }
                Report::Opened(opened) => {
                    if self.session.open(*opened) {
                        (self.timeline, self.outliner, self.files.scene_file) = Default::default();
                    }
                }
                Report::Reverted(settings) => self.session.revert(*settings),
                Report::Outline(rows) => self.outliner.set_rows(rows),
                Report::Inspected(inspection) => {
                    if let Some(address) = self.session.inspect(inspection) {
                        self.outliner.reveal(address);
                        self.tab = Tab::Selection;
                    }
                }
                Report::Highlight(corners) => self.session.highlight = corners,
                Report::Picked(point, purpose) => {
                    navigation::use_point(&mut self.session, point, purpose)
                }
                Report::Framed { from, at } => navigation::aim(&mut self.session, from, at),
                Report::Statistics(statistics) => self.statistics = statistics,
                Report::Busy(task) => self.notices.set_task(task),
                Report::Problem(topic, text) => {
                    self.session.stop_waiting();
                    self.notices.set_problem(topic, text);
                }
                Report::Note(text) => self.notices.note(text),
                Report::SceneSaved(saved) => self.scene_saved(saved),
                Report::Ended => self.has_closed = true,
            }
        }
        latest
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.take_shortcuts(ui);
        self.take_dropped_files(ui);
        // The window is cleared to the panels' colour, so they need no fill.
        let frame = |x, y| Frame::NONE.inner_margin(Margin::symmetric(x, y));
        Panel::top("menu").frame(frame(8, 4)).show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("status").frame(frame(12, 4)).show(ui, |ui| self.status_bar(ui));
        if self.shows_panels {
            let side = |panel: Panel, size| panel.default_size(size).size_range(180.0..=480.0);
            side(Panel::left("outliner"), 220.0).frame(Frame::NONE).show(ui, |ui| {
                if self.shows_statistics {
                    let panel = Panel::bottom("statistics").frame(frame(12, 8));
                    panel.show(ui, |ui| statistics::show(ui, &self.statistics));
                }
                frame(8, 8).show(ui, |ui| self.outliner.show(ui, &mut self.session));
            });
            side(Panel::right("inspector"), 290.0).frame(frame(0, 8)).show(ui, |ui| self.tabs(ui));
            if Timeline::is_needed(&self.session) {
                let panel = Panel::bottom("timeline").frame(frame(12, 6));
                panel.show(ui, |ui| self.timeline.show(ui, &mut self.session));
            }
        }
        self.timeline.advance(ui, &mut self.session);
        let viewport = CentralPanel::no_frame().show(ui, |ui| self.viewport(ui)).response.rect;
        self.notices.show(ui, viewport, self.session.waiting_since());
        if self.shows_help {
            self.shows_help = help::show(ui);
        }
        self.show_dialogs(ui);
        // One drag is one step to undo.
        if !ui.input(|input| input.pointer.any_down()) {
            self.session.history.seal();
        }
    }

    /// Where the picture goes, in pixels.
    pub fn picture_place(&self) -> Option<Rect> {
        self.picture_place
    }

    pub fn title(&self) -> String {
        let mark = if self.session.history.is_saved() { "" } else { "*" };
        self.session.name().map_or("alhazen".into(), |name| format!("{name}{mark} - alhazen"))
    }

    pub fn ask_to_close(&mut self) {
        self.files.intend(Intent::Close);
    }

    pub fn has_closed(&self) -> bool {
        self.has_closed
    }

    fn tabs(&mut self, ui: &mut Ui) {
        // The scroll bar runs in the margin.
        let margin = Frame::NONE.inner_margin(Margin::symmetric(12, 0));
        let tabs = [(Tab::Selection, "Selection"), (Tab::Render, "Render")];
        margin.show(ui, |ui| widgets::tabs(ui, &mut self.tab, tabs));
        let area = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        area.show(ui, |ui| {
            margin.show(ui, |ui| match self.tab {
                Tab::Selection => inspector::show(ui, &mut self.session),
                Tab::Render => self.render_panel(ui),
            })
        });
    }
}
