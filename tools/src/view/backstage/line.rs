//! The channels between the window and the render thread.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use super::loading::Loaded;
use crate::view::messages::{Report, Request, Task, Topic};

/// All that wakes the render thread.
pub(super) enum Message {
    /// With the number of the scene that the window had in mind.
    Request(u32, Request),
    FileChanged(PathBuf),
    Loaded(Box<Loaded>),
    Quit,
}

/// The window's end. Dropping it ends the render thread.
pub(in crate::view) struct Line {
    requests: Sender<Message>,
    reports: Receiver<Report>,
    interrupt: Arc<AtomicBool>,
    scene: u32,
}

impl Line {
    pub(super) fn new(
        requests: Sender<Message>,
        interrupt: Arc<AtomicBool>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> (Self, Reporter) {
        let (sender, reports) = mpsc::channel();
        let reporter = Reporter { sender, wake: Arc::new(wake), problems: Arc::default() };
        (Self { requests, reports, interrupt, scene: 0 }, reporter)
    }

    /// Also makes the render thread drop what long work it can.
    pub fn send(&self, request: Request) {
        self.post(Message::Request(self.scene, request));
    }

    pub fn receive(&mut self) -> Option<Report> {
        let report = self.reports.try_recv().ok()?;
        if let Report::Opened(opened) = &report {
            self.scene = opened.number;
        }
        Some(report)
    }

    fn post(&self, message: Message) {
        // A thread that has ended has said so in its last report.
        _ = self.requests.send(message);
        self.interrupt.store(true, Ordering::Relaxed);
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.post(Message::Quit);
    }
}

/// The other end. Notes and problems also go to the log.
#[derive(Clone)]
pub(super) struct Reporter {
    sender: Sender<Report>,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// The last word on each topic that has a problem.
    problems: Arc<Mutex<BTreeMap<Topic, String>>>,
}

/// Tells the window that the thread has ended, even by a panic.
pub(super) struct Farewell(Option<Reporter>);

impl Reporter {
    pub fn send(&self, report: Report) {
        // The window may have closed.
        _ = self.sender.send(report);
        (self.wake)();
    }

    pub fn note(&self, text: String) {
        tracing::info!("{text}");
        self.send(Report::Note(text));
    }

    pub fn busy(&self, name: String, done: f32) {
        self.send(Report::Busy(Some(Task { name, done })));
    }

    /// Shows an error, or takes the last one on its topic away.
    pub fn outcome<T>(&self, topic: Topic, outcome: Result<T, impl Display>) -> Option<T> {
        let problem = outcome.as_ref().err().map(ToString::to_string);
        let mut problems = self.problems.lock().unwrap_or_else(PoisonError::into_inner);
        let last = match &problem {
            Some(problem) => problems.insert(topic, problem.clone()),
            None => problems.remove(&topic),
        };
        // Rendering fails anew at every move of the camera.
        let is_repeated = last == problem && (problem.is_none() || topic == Topic::Rendering);
        if !is_repeated {
            problem.iter().for_each(|problem| tracing::error!("{problem}"));
            self.send(Report::Problem(topic, problem));
        }
        outcome.ok()
    }

    pub fn solved(&self, topic: Topic) {
        self.outcome(topic, Ok::<_, &str>(()));
    }

    pub fn farewell(&self) -> Farewell {
        Farewell(Some(self.clone()))
    }
}

impl Farewell {
    pub fn cancel(mut self) {
        self.0 = None;
    }
}

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.iter().for_each(|reporter| reporter.send(Report::Ended));
    }
}
