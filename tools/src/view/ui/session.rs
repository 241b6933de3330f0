//! The window's own record of the open scene. A change shows in it at once, and is sent on.

use std::path::Path;
use std::time::Instant;

use alhazen_scene::Settings;
use glam::{DVec3, UVec2};

use super::history::{History, Step};
use crate::view::backstage::Line;
use crate::view::controls::{Address, Control, Key, Target, Value};
use crate::view::messages::{FrameView, Inspection, Opened, Report, Request, Selection};
use crate::view::overrides::{can_be_flags, carry};
use crate::{Size, view};

pub(super) struct Session {
    pub scene: Option<Opened>,
    /// Of the frame on show.
    pub view: Option<FrameView>,
    pub inspection: Option<Inspection>,
    pub highlight: Option<Box<[DVec3; 8]>>,
    pub history: History,
    selection: Option<Selection>,
    viewport: UVec2,
    /// When the oldest change was made that no frame has followed.
    waiting_since: Option<Instant>,
    line: Line,
}

impl Session {
    pub fn new(line: Line) -> Self {
        let (scene, view, inspection, highlight, history, viewport, waiting_since) =
            Default::default();
        Self {
            scene,
            view,
            inspection,
            highlight,
            history,
            selection: None,
            viewport,
            waiting_since,
            line,
        }
    }

    pub fn send(&self, request: Request) {
        self.line.send(request);
    }

    pub fn receive(&mut self) -> Option<Report> {
        self.line.receive()
    }

    /// Returns whether it is another scene, and not the same one read again.
    pub fn open(&mut self, opened: Opened) -> bool {
        let is_other = self.scene.as_ref().is_none_or(|scene| scene.number != opened.number);
        if is_other {
            self.history = History::default();
        }
        self.scene = Some(opened);
        is_other
    }

    pub fn frame_arrived(&mut self, view: FrameView) {
        self.view = Some(view);
        self.stop_waiting();
    }

    pub fn stop_waiting(&mut self) {
        self.waiting_since = None;
    }

    pub fn waiting_since(&self) -> Option<Instant> {
        self.waiting_since
    }

    pub fn name(&self) -> Option<String> {
        self.scene.as_ref().map(|scene| view::file_name(&scene.path))
    }

    pub fn settings(&self) -> Option<&Settings> {
        self.scene.as_ref().map(|scene| &scene.settings)
    }

    pub fn selection(&self) -> Option<Selection> {
        self.selection
    }

    /// The outliner follows at once, and the inspector when the render thread has answered.
    pub fn select(&mut self, selection: Option<Selection>) {
        self.selection = selection;
        self.inspection
            .take_if(|old| Some(old.selection.address) != selection.map(|new| new.address));
        self.send(Request::Select(selection));
    }

    /// Takes that answer. Returns the address of what was not being inspected before.
    pub fn inspect(&mut self, inspection: Option<Inspection>) -> Option<Address> {
        self.selection = inspection.as_ref().map(|new| new.selection);
        let before = std::mem::replace(&mut self.inspection, inspection).map(|old| old.selection);
        self.selection.filter(|&now| Some(now) != before).map(|now| now.address)
    }

    pub fn viewport(&self) -> UVec2 {
        self.viewport
    }

    pub fn resize(&mut self, size: UVec2) {
        if size != self.viewport && size.min_element() > 0 {
            self.viewport = size;
            self.send(Request::Resize(size));
        }
    }

    /// Changes where and when the scene is seen from, which is no edit. Returns the settings as
    /// they were, if they now differ.
    pub fn steer(&mut self, change: impl FnOnce(&mut Settings)) -> Option<Settings> {
        let present = &mut self.scene.as_mut()?.settings;
        let mut settings = present.clone();
        change(&mut settings);
        if settings == *present || settings.check().is_err() {
            return None;
        }
        let before = std::mem::replace(present, settings.clone());
        self.send_change(Request::Configure(Box::new(settings)));
        Some(before)
    }

    /// Changes the settings in a way that can be undone.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        if let Some((before, after)) = self.steer(change).zip(self.settings().cloned()) {
            self.history.record(Step::Configure(Box::new([before, after])));
        }
    }

    /// Goes back to settings that the render thread could carry out.
    pub fn revert(&mut self, settings: Settings) {
        if let Some(scene) = &mut self.scene {
            self.history.forget_if(
                |step| matches!(step, Step::Configure(pair) if pair[1] == scene.settings),
            );
            scene.settings = settings;
        }
    }

    pub fn edit(&mut self, target: Target, before: Value, after: Value) {
        let step = Step::Edit(target, [before, after]);
        self.history.record(step.clone());
        self.take(Some(step));
    }

    /// Hides the selection, or shows it again.
    pub fn toggle_visibility(&mut self) {
        let sections = self.inspection.iter().flat_map(|inspection| &inspection.sections);
        let mut controls = sections.flat_map(|section| &section.controls);
        let control = controls.find(|control| control.target.key == Key::Visible).cloned();
        if let Some(Control { target, value: Value::Switch(on), .. }) = control {
            self.edit(target, Value::Switch(on), Value::Switch(!on));
        }
    }

    pub fn undo(&mut self) {
        let step = self.history.undo();
        self.take(step);
    }

    pub fn redo(&mut self) {
        let step = self.history.redo();
        self.take(step);
    }

    /// The `render` command that gives this picture. Edits can only be had from a file, which is
    /// `saved` if it has them all.
    pub fn command(&self, saved: Option<&Path>) -> Option<String> {
        let scene = self.scene.as_ref()?;
        let size = scene.settings.size.or(Some(Size(self.viewport)));
        let settings = Settings { size, set: scene.assignments.clone(), ..scene.settings.clone() };
        let (path, settings) = match saved {
            Some(saved) if self.history.is_saved() => {
                (saved, Settings { set: None, scene: None, variant: None, ..settings })
            }
            None if !self.history.has_edits() && can_be_flags(&settings, &scene.own_settings) => {
                (&*scene.path, settings)
            }
            _ => return None,
        };
        let path = if path.exists() { std::path::absolute(path).ok()? } else { path.into() };
        let flags = settings.to_flags();
        let words = [path.to_string_lossy().into()].into_iter().chain(flags).map(quoted);
        Some(format!("alhazen render {}", words.collect::<Vec<_>>().join(" ")))
    }

    fn take(&mut self, step: Option<Step>) {
        match step {
            Some(Step::Edit(target, [_, value])) => {
                self.controls().filter(|control| control.target == target).for_each(|control| {
                    control.value = value.clone();
                });
                self.send_change(Request::Edit(target, value));
            }
            Some(Step::Configure(pair)) => {
                _ = self.steer(|now| *now = carry(&pair[0], &pair[1], now))
            }
            None => {}
        }
    }

    fn controls(&mut self) -> impl Iterator<Item = &mut Control> {
        let inspected = self.inspection.iter_mut();
        let sections =
            inspected.flat_map(|it| it.sections.iter_mut().chain(&mut it.material_sections));
        let variants = self.scene.iter_mut().flat_map(|scene| &mut scene.variants);
        sections.flat_map(|section| &mut section.controls).chain(variants)
    }

    fn send_change(&mut self, request: Request) {
        self.waiting_since.get_or_insert_with(Instant::now);
        self.send(request);
    }
}

/// One word for a shell. Most flags need no quotes, and read better without.
fn quoted(word: String) -> String {
    let is_plain = word.chars().all(|sign| sign.is_ascii_alphanumeric() || "-=,./_".contains(sign));
    if is_plain { word } else { shlex::try_quote(&word).unwrap_or_default().into() }
}
