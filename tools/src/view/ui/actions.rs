//! The commands of the menus, and their keys.

use egui::{Align, Button, Event, Key, KeyboardShortcut, Layout, MenuBar, Modifiers, Ui};

use super::files::{Errand, Intent};
use super::timeline::Timeline;
use super::{Interface, navigation};
use crate::view::messages::Request;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Open,
    SaveScene,
    SaveSceneAs,
    SavePicture,
    CopyCommand,
    Quit,
    Undo,
    Redo,
    Hide,
    Deselect,
    FrameSelection,
    FrameAll,
    Fly,
    Play,
    Panels,
    Statistics,
    Help,
}

pub(super) type Entry = (Action, &'static str, KeyboardShortcut);

const fn entry(action: Action, label: &'static str, modifiers: Modifiers, key: Key) -> Entry {
    (action, label, KeyboardShortcut::new(modifiers, key))
}

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED_COMMAND: Modifiers = COMMAND.plus(Modifiers::SHIFT);

#[rustfmt::skip]
pub(super) const MENUS: [(&str, &[Entry]); 4] = [
    ("File", &[
        entry(Action::Open, "Open…", COMMAND, Key::O),
        entry(Action::SaveScene, "Save scene", COMMAND, Key::S),
        entry(Action::SaveSceneAs, "Save scene as…", SHIFTED_COMMAND, Key::S),
        entry(Action::SavePicture, "Save picture…", COMMAND, Key::E),
        entry(Action::CopyCommand, "Copy render command", COMMAND, Key::C),
        entry(Action::Quit, "Quit", COMMAND, Key::Q),
    ]),
    ("Edit", &[
        entry(Action::Undo, "Undo", COMMAND, Key::Z),
        entry(Action::Redo, "Redo", SHIFTED_COMMAND, Key::Z),
        entry(Action::Hide, "Hide or show selection", PLAIN, Key::H),
        entry(Action::Deselect, "Select nothing", PLAIN, Key::Escape),
    ]),
    ("View", &[
        entry(Action::FrameSelection, "Frame selection", PLAIN, Key::F),
        entry(Action::FrameAll, "Frame all", PLAIN, Key::Home),
        entry(Action::Fly, "Fly or orbit", Modifiers::SHIFT, Key::F),
        entry(Action::Play, "Play or pause", PLAIN, Key::Space),
        entry(Action::Panels, "Panels", PLAIN, Key::P),
        entry(Action::Statistics, "Statistics", PLAIN, Key::I),
    ]),
    ("Help", &[entry(Action::Help, "Controls", PLAIN, Key::F1)]),
];

const CAMERA_KEYS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

impl Interface {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            for (title, entries) in MENUS {
                ui.menu_button(title, |ui| {
                    ui.set_min_width(220.0);
                    for (action, label, shortcut) in entries {
                        let button =
                            Button::new(*label).shortcut_text(ui.format_shortcut(shortcut));
                        if ui.add_enabled(self.can(*action), button).clicked() {
                            self.perform(*action);
                        }
                    }
                });
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.selectable_label(self.shows_statistics, "Statistics").clicked() {
                    self.perform(Action::Statistics);
                }
                ui.add_space(12.0);
                ui.selectable_value(&mut self.navigator.is_flying, true, "Fly");
                ui.selectable_value(&mut self.navigator.is_flying, false, "Orbit");
            });
        });
    }

    pub(super) fn take_shortcuts(&mut self, ui: &Ui) {
        if self.files.is_asking() || ui.text_edit_focused() {
            return;
        }
        let mut entries: Vec<_> = MENUS.iter().flat_map(|(_, entries)| *entries).collect();
        // egui lets a shortcut without Shift match one with it.
        entries.sort_by_key(|(.., shortcut)| !shortcut.modifiers.shift);
        // Escape first closes what is open.
        let is_covered = self.shows_help || ui.any_popup_open();
        for &(action, _, shortcut) in entries {
            let is_pressed = ui.input_mut(|input| match action {
                Action::Deselect if is_covered => false,
                Action::CopyCommand => input.events.contains(&Event::Copy),
                _ => input.consume_shortcut(&shortcut),
            });
            if is_pressed && self.can(action) {
                self.perform(action);
            }
        }
        if let Some(index) =
            ui.input(|input| CAMERA_KEYS.iter().position(|&key| input.key_pressed(key)))
        {
            navigation::look_through(&mut self.session, index);
        }
    }

    fn can(&self, action: Action) -> bool {
        use Action::*;
        match action {
            Undo => self.session.history.can_undo(),
            Redo => self.session.history.can_redo(),
            Hide | Deselect => self.session.selection().is_some(),
            Play => Timeline::is_needed(&self.session),
            SaveScene | SaveSceneAs | SavePicture | CopyCommand | FrameSelection | FrameAll => {
                self.session.scene.is_some()
            }
            Open | Quit | Fly | Panels | Statistics | Help => true,
        }
    }

    fn perform(&mut self, action: Action) {
        let selected = self.session.selection().map(|selection| selection.address);
        match action {
            Action::Open => self.ask_for_file(Errand::Open),
            Action::SaveScene => self.save_scene(),
            Action::SaveSceneAs => self.ask_for_file(Errand::SaveScene),
            Action::SavePicture => self.ask_for_file(Errand::SavePicture),
            Action::CopyCommand => self.files.intend(Intent::CopyCommand),
            Action::Quit => self.ask_to_close(),
            Action::Undo => self.session.undo(),
            Action::Redo => self.session.redo(),
            Action::Hide => self.session.toggle_visibility(),
            Action::Deselect => self.session.select(None),
            Action::FrameSelection => self.session.send(Request::Frame(selected)),
            Action::FrameAll => self.session.send(Request::Frame(None)),
            Action::Fly => self.navigator.is_flying ^= true,
            Action::Play => self.timeline.toggle(&self.session),
            Action::Panels => self.shows_panels ^= true,
            Action::Statistics => {
                self.shows_statistics ^= true;
                self.shows_panels |= self.shows_statistics;
                self.session.send(Request::Profile(self.shows_statistics));
            }
            Action::Help => self.shows_help ^= true,
        }
    }
}
