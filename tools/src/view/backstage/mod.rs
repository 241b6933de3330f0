//! The render thread: it owns the open scene, and does all that takes time.

mod document;
mod editing;
mod fields;
mod inspection;
mod line;
mod loading;
mod outline;
mod painter;
mod requests;
mod shaders;
mod watcher;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use alhazen_gpu::{Device, DeviceOptions, GpuError};
use glam::UVec2;

use self::document::Document;
pub(super) use self::line::Line;
use self::line::{Message, Reporter};
use self::loading::Loader;
use self::painter::Painter;
use self::watcher::Watcher;
use super::ViewOptions;
use super::messages::{Report, Selection, Topic};

/// Starts the thread, which calls `wake` whenever it has a report, and ends with its [`Line`].
pub(super) fn start(
    options: ViewOptions,
    wake: impl Fn() + Send + Sync + 'static,
) -> (Line, JoinHandle<Result<(), GpuError>>) {
    let (sender, inbox) = mpsc::channel();
    let interrupt = Arc::new(AtomicBool::new(false));
    let (line, reporter) = Line::new(sender.clone(), interrupt.clone(), wake);
    let thread = thread::spawn(move || {
        let _farewell = reporter.farewell();
        let device = Device::open(&DeviceOptions { timing: true, ..options.device })?;
        device.set_timing(false);
        let (files, give_way) = (sender.clone(), interrupt.clone());
        let mut backstage = Backstage {
            painter: Painter::new(&device, interrupt.clone())?,
            loader: Loader::new(&device, sender, options.scene, options.settings),
            watcher: Watcher::new(move |file| {
                _ = files.send(Message::FileChanged(file));
                give_way.store(true, Ordering::Relaxed);
            }),
            document: None,
            viewport: None,
            selection: None,
            reporter,
            interrupt,
        };
        backstage.run(&inbox);
        backstage.loader.finish();
        let messages = device.validation_messages();
        if messages.is_empty() { Ok(()) } else { Err(GpuError::Validation { messages }) }
    });
    (line, thread)
}

struct Backstage {
    document: Option<Document>,
    painter: Painter,
    loader: Loader,
    watcher: Watcher,
    /// The pixels that the window has for the picture, once it has said.
    viewport: Option<UVec2>,
    selection: Option<Selection>,
    reporter: Reporter,
    interrupt: Arc<AtomicBool>,
}

impl Backstage {
    /// Takes all the messages that there are, and then one short step of painting.
    fn run(&mut self, inbox: &Receiver<Message>) {
        loop {
            let painting = self.painting_due();
            let first = match painting.into_iter().chain(self.watcher.deadline()).min() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            self.interrupt.store(false, Ordering::Relaxed);
            for message in first.into_iter().chain(inbox.try_iter()) {
                match message {
                    Message::Request(scene, request) => self.answer(scene, request),
                    Message::FileChanged(file) => self.watcher.note(file),
                    Message::Loaded(loaded) => self.adopt(*loaded),
                    Message::Quit => return self.save_pictures(true),
                }
            }
            self.reload_saved_files();
            if self.painting_due().is_some_and(|due| due <= Instant::now()) {
                self.paint();
            }
            self.save_pictures(false);
        }
    }

    /// While a scene loads or a file is being saved, the view can be moved but gathers no samples.
    fn painting_due(&self) -> Option<Instant> {
        self.document.as_ref()?;
        let is_outdated = self.loader.is_busy() || self.watcher.deadline().is_some();
        self.painter.due().filter(|_| self.painter.is_behind() || !is_outdated)
    }

    fn paint(&mut self) {
        let Some(document) = &mut self.document else { return };
        let outcome = self.painter.step(document, &self.reporter);
        self.reporter.outcome(Topic::Rendering, outcome);
        if document.take_moved() {
            self.show_highlight();
        }
    }

    fn show_selection(&mut self) {
        let Some(document) = &self.document else { return };
        let inspection = self.selection.and_then(|chosen| document.inspector().inspect(chosen));
        self.reporter.send(Report::Inspected(inspection));
        self.show_highlight();
    }

    fn show_highlight(&self) {
        let Some(document) = &self.document else { return };
        let entity = self.selection.and_then(|chosen| document.outline.entity(chosen.address));
        let corners = entity.and_then(|entity| document.inspector().corners(entity));
        self.reporter.send(Report::Highlight(corners.map(Box::new)));
    }
}
