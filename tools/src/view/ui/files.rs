//! Opening and saving: the file dialog, dropped files, and the question about unsaved edits.

use std::path::{Path, PathBuf};

use alhazen_scene::EnvironmentSource;
use egui::{Align, Align2, Button, Context, Frame, Id, Key, Layout, Modal, RichText, Ui, Vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::history::Mark;
use super::{Interface, theme};
use crate::view::messages::Request;

/// What a file is being chosen for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Errand {
    Open,
    Environment,
    SaveScene,
    SavePicture,
}

/// What may have to wait until the scene has been saved.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Intent {
    Close,
    Open(PathBuf),
    CopyCommand,
}

#[derive(Default)]
pub(super) struct Files {
    /// Where the scene was last saved.
    pub scene_file: Option<PathBuf>,
    /// It is carried out as soon as it can be, and asked about until then.
    wanted: Option<Intent>,
    /// The state that is being saved.
    saving: Option<Mark>,
    dialog: Option<(FileDialog, Errand)>,
}

impl Files {
    /// It takes the place of an open file dialog.
    pub fn intend(&mut self, intent: Intent) {
        (self.wanted, self.dialog) = (Some(intent), None);
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.wanted.is_some()
    }
}

impl Interface {
    pub(super) fn take_dropped_files(&mut self, ui: &Ui) {
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.open_file(file.path().into());
        }
    }

    pub(super) fn ask_for_file(&mut self, errand: Errand) {
        let scene = self.session.scene.as_ref().map_or(Path::new("scene"), |scene| &scene.path);
        let named =
            |ending| format!("{}.{ending}", scene.file_stem().unwrap_or_default().display());
        let folder =
            std::path::absolute(scene).ok().and_then(|path| Some(path.parent()?.to_owned()));
        let dialog = FileDialog::new()
            .initial_directory(folder.unwrap_or_default())
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .show_devices(false);
        let filtered = |dialog: FileDialog, name, endings| {
            dialog.add_file_filter_extensions(name, endings).default_file_filter(name)
        };
        let mut dialog = match errand {
            Errand::Open => filtered(
                dialog.title("Open"),
                "Scenes and environments",
                vec!["glb", "gltf", "toml", "hdr", "exr"],
            ),
            Errand::Environment => {
                filtered(dialog.title("Open an environment"), "Environments", vec!["hdr", "exr"])
            }
            Errand::SaveScene => dialog.title("Save the scene").default_file_name(&named("toml")),
            Errand::SavePicture => dialog
                .title("Save the picture as .png, .jpg or .exr")
                .default_file_name(&named("render.png")),
        };
        match errand {
            Errand::Open | Errand::Environment => dialog.pick_file(),
            Errand::SaveScene | Errand::SavePicture => dialog.save_file(),
        }
        self.files.dialog = Some((dialog, errand));
    }

    /// To where it was last saved, or to the scene file that was opened. Else it asks.
    pub(super) fn save_scene(&mut self) {
        let opened = self.session.scene.as_ref().map(|scene| &scene.path);
        let opened = opened.filter(|path| has_ending(path, "toml") && path.is_file());
        match self.files.scene_file.as_ref().or(opened) {
            Some(file) => self.use_file(Errand::SaveScene, file.clone()),
            None => self.ask_for_file(Errand::SaveScene),
        }
    }

    /// `saved` has the file, and whether it holds every edit.
    pub(super) fn scene_saved(&mut self, saved: Option<(PathBuf, bool)>) {
        let mark = self.files.saving.take();
        // What has gone wrong should be read before the window closes.
        self.files.wanted.take_if(|_| !matches!(saved, Some((_, true))));
        if let Some(((file, _), mark)) = saved.zip(mark) {
            (self.files.scene_file, self.session.history.saved) = (Some(file), mark);
        }
    }

    pub(super) fn show_dialogs(&mut self, context: &Context) {
        if let Some((mut dialog, errand)) = self.files.dialog.take() {
            match dialog.update(context).state().clone() {
                DialogState::Open => self.files.dialog = Some((dialog, errand)),
                DialogState::Picked(file) => self.use_file(errand, file),
                _ => self.files.wanted = None,
            }
            if self.files.dialog.is_none() {
                context.request_repaint();
            }
        } else if let Some(intent) =
            self.files.wanted.clone().filter(|_| self.files.saving.is_none())
        {
            let is_ready = match intent {
                Intent::CopyCommand => self.command().is_some(),
                _ => self.session.history.is_saved(),
            };
            if is_ready {
                self.carry_out(context, intent)
            } else {
                self.ask_to_save(context, intent)
            }
        }
    }

    fn open_file(&mut self, file: PathBuf) {
        if has_ending(&file, "hdr") || has_ending(&file, "exr") {
            self.use_file(Errand::Environment, file);
        } else {
            self.files.intend(Intent::Open(file));
        }
    }

    fn use_file(&mut self, errand: Errand, file: PathBuf) {
        match errand {
            Errand::Open => self.open_file(file),
            Errand::Environment => {
                self.session.configure(|own| own.env = Some(EnvironmentSource::File(file)))
            }
            Errand::SaveScene => {
                self.session.history.seal();
                self.files.saving = Some(self.session.history.mark());
                self.session.send(Request::SaveScene(file));
            }
            Errand::SavePicture => self.session.send(Request::SavePicture(file)),
        }
    }

    fn command(&self) -> Option<String> {
        self.session.command(self.files.scene_file.as_deref())
    }

    fn carry_out(&mut self, context: &Context, intent: Intent) {
        self.files.wanted = None;
        match intent {
            Intent::Close => self.has_closed = true,
            Intent::Open(file) => self.session.send(Request::Open(file)),
            Intent::CopyCommand => {
                let command = self.command().unwrap_or_default();
                tracing::info!("{command}");
                context.copy_text(command);
                self.notices.note("Copied the render command".into());
            }
        }
        context.request_repaint();
    }

    fn ask_to_save(&mut self, context: &Context, intent: Intent) {
        let name = self.session.name().unwrap_or_default();
        let reason = match intent {
            Intent::CopyCommand => "A command can only take them from a scene file.",
            _ => "Otherwise they are lost.",
        };
        let frame = Frame::window(&context.global_style());
        let card = Modal::new(Id::new("unsaved")).frame(frame).show(context, |ui| {
            ui.set_width(340.0);
            ui.label(
                RichText::new(format!("Save the changes to {name}?"))
                    .heading()
                    .color(theme::BRIGHT),
            );
            ui.weak(reason);
            ui.add_space(12.0);
            ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
            ui.horizontal(|ui| {
                if intent != Intent::CopyCommand && ui.button("Discard").clicked() {
                    self.carry_out(context, intent.clone());
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let save =
                        Button::new(RichText::new("Save").color(theme::WELL)).fill(theme::ACCENT);
                    let has_focus = ui.memory(|memory| memory.focused().is_some());
                    if ui.add(save).clicked()
                        || !has_focus && ui.input(|input| input.key_pressed(Key::Enter))
                    {
                        self.save_scene();
                    }
                    if ui.button("Cancel").clicked() {
                        ui.close();
                    }
                });
            });
        });
        if card.should_close() {
            self.files.wanted = None;
        }
    }
}

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
