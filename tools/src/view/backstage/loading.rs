//! Opens scenes on a thread of their own, and reads them again when their files are saved.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};

use alhazen_gpu::Device;
use alhazen_scene::Settings;
use glam::UVec2;

use super::document::{Document, Source};
use super::line::{Message, Reporter};
use super::painter::Change;
use super::watcher::resolved;
use super::{Backstage, shaders};
use crate::Error;
use crate::scene::saving::Original;
use crate::view::file_name;
use crate::view::messages::{Report, Topic};
use crate::view::overrides::carry;

/// The outcome of an [`Errand`].
pub(super) struct Loaded {
    errand: Errand,
    document: Result<Document, Error>,
}

#[derive(Clone)]
struct Errand {
    source: Source,
    /// For the open scene: its settings as they were loaded, and as they are now.
    earlier: Option<(Settings, Settings)>,
}

/// Runs one errand at a time. Of those that wait, only the last counts.
pub(super) struct Loader {
    pub device: Device,
    sender: Sender<Message>,
    running: Option<JoinHandle<()>>,
    waiting: Option<Errand>,
    /// The scene that should be on show, and could not be read.
    broken: Option<Source>,
    /// How many scenes have been opened.
    pub number: u32,
    /// The scene file as the window last wrote it, which need not be read again.
    pub written: Option<Vec<u8>>,
}

impl Loader {
    pub fn new(device: &Device, sender: Sender<Message>, path: PathBuf, flags: Settings) -> Self {
        let waiting = Some(Errand { source: Source { path, flags }, earlier: None });
        let (running, broken, number, written) = Default::default();
        Self { device: device.clone(), sender, running, waiting, broken, number, written }
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// Waits for the thread, since a driver that is still compiling may crash the process's exit.
    pub fn finish(&mut self) {
        if let Some(Err(bug)) = self.running.take().map(JoinHandle::join) {
            std::panic::resume_unwind(bug);
        }
    }
}

impl Errand {
    fn run(
        &self,
        device: &Device,
        viewport: UVec2,
        reporter: &Reporter,
    ) -> Result<Document, Error> {
        let Source { path, flags } = &self.source;
        reporter.busy(format!("Reading {}", file_name(path)), 0.1);
        let (scene, original) = Original::load(path, flags.clone())?;
        reporter.busy("Building the scene and compiling its shaders".into(), 0.4);
        let settings = match &self.earlier {
            Some((loaded, present)) => carry(loaded, present, &scene.settings),
            None => scene.settings.clone(),
        };
        Document::new(device, (self.source.clone(), original), scene, settings, viewport)
    }
}

impl Backstage {
    pub(super) fn open(&mut self, path: PathBuf) {
        // The other flags were meant for the first scene.
        let traversal = self.document.as_ref().and_then(|open| open.source.flags.traversal);
        let source = Source { path, flags: Settings { traversal, ..Settings::default() } };
        self.loader.waiting = Some(Errand { source, earlier: None });
        self.start_loading();
    }

    /// A scene is framed for its viewport, so the first one waits for the window.
    pub(super) fn start_loading(&mut self) {
        let Some(viewport) = self.viewport.filter(|_| !self.loader.is_busy()) else { return };
        let Some(errand) = self.loader.waiting.take() else { return };
        let Loader { device, sender, .. } = &self.loader;
        let (device, sender, reporter) = (device.clone(), sender.clone(), self.reporter.clone());
        self.loader.running = Some(thread::spawn(move || {
            // Only a panic ends the window.
            let farewell = reporter.farewell();
            let document = errand.run(&device, viewport, &reporter);
            farewell.cancel();
            _ = sender.send(Message::Loaded(Box::new(Loaded { errand, document })));
        }));
    }

    /// Shows a scene that has been loaded. A failure leaves the present one as it is.
    pub(super) fn adopt(&mut self, Loaded { errand, document }: Loaded) {
        self.loader.finish();
        self.reporter.send(Report::Busy(None));
        let is_reload = errand.earlier.is_some();
        match self.reporter.outcome(Topic::Loading, document) {
            Some(document) => self.replace(document, errand.earlier.map(|(_, present)| present)),
            None if is_reload || self.document.is_none() => {
                self.loader.broken = Some(errand.source)
            }
            None => {}
        }
        self.watch_files();
        self.start_loading();
    }

    /// A reload has the settings from when it began, and keeps the edits.
    fn replace(&mut self, mut document: Document, began_with: Option<Settings>) {
        let verb = match self.document.take().zip(began_with) {
            Some((old, began_with)) => {
                document.settings = carry(&began_with, &old.settings, &document.settings);
                for (target, (_, value)) in old.edits {
                    document.edit(target, value);
                }
                "Reloaded"
            }
            None => {
                // A reload that waits is of the scene that has just been closed.
                self.loader.waiting.take_if(|errand| errand.earlier.is_some());
                (self.loader.number, self.selection) = (self.loader.number + 1, None);
                self.painter.forget_scene();
                "Opened"
            }
        };
        document.viewport = self.viewport.unwrap_or(document.viewport);
        (self.loader.broken, self.loader.written) = (None, None);
        self.reporter.send(Report::Opened(Box::new(document.describe(self.loader.number))));
        self.reporter.send(Report::Outline(document.outline.rows(document.picture.world())));
        self.reporter.note(format!("{verb} {}", document.source.path.display()));
        [Topic::Shader, Topic::Settings].into_iter().for_each(|topic| self.reporter.solved(topic));
        self.document = Some(document);
        self.painter.restart(Change::Light);
        self.show_selection();
    }

    pub(super) fn watch_files(&mut self) {
        let broken = self.loader.broken.as_ref().map(|source| resolved(&source.path));
        let files = self.document.iter().flat_map(|document| &document.files);
        self.watcher.watch(files.chain(&broken).cloned().collect(), broken.is_some());
    }

    pub(super) fn reload_saved_files(&mut self) {
        let mut saved = self.watcher.take_saved();
        if let Some((document, written)) = self.document.as_ref().zip(self.loader.written.as_ref())
        {
            let is_as_written = |file: &PathBuf| fs::read(file).is_ok_and(|text| text == *written);
            saved.retain(|file| !(document.is_own_file(file) && is_as_written(file)));
        }
        if saved.is_empty() {
            return;
        }
        let errand = match &self.document {
            None => self.loader.broken.clone().map(|source| Errand { source, earlier: None }),
            Some(document) => {
                let of_shaders = shaders::files_by_entity(document.picture.world());
                let is_shader = |file| of_shaders.iter().any(|(_, files)| files.contains(file));
                let is_settled = self.loader.broken.is_none() && !self.loader.is_busy();
                if is_settled && saved.iter().all(is_shader) {
                    return self.reload_shaders(&saved);
                }
                let earlier = Some((document.loaded.clone(), document.settings.clone()));
                Some(Errand { source: document.source.clone(), earlier })
            }
        };
        // A scene that the user has asked for goes first.
        self.loader.waiting =
            self.loader.waiting.take().filter(|it| it.earlier.is_none()).or(errand);
        self.start_loading();
    }

    fn reload_shaders(&mut self, saved: &BTreeSet<PathBuf>) {
        let Some(document) = &mut self.document else { return };
        let names = Vec::from_iter(saved.iter().map(|file| file_name(file))).join(", ");
        self.reporter.busy(format!("Compiling {names}"), 0.3);
        let outcome = shaders::reload(document.picture.renderer(), saved);
        self.reporter.send(Report::Busy(None));
        if self.reporter.outcome(Topic::Shader, outcome).is_some() {
            let read = shaders::files_by_entity(document.picture.world());
            document.files.extend(read.into_iter().flat_map(|(_, files)| files));
            self.reporter.note(format!("Reloaded {names}"));
            self.watch_files();
            self.show_selection();
        }
        // Even a failure may have emptied the film.
        if self.document.as_mut().is_some_and(|open| open.picture.renderer().samples() == 0) {
            self.painter.restart(Change::View);
        } else {
            self.painter.refinish();
        }
    }
}
