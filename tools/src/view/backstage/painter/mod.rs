//! Takes a picture from its first draft to its last sample, in short steps.
//!
//! A change shows at once in a small draft. If no other follows, drafts double in size until the
//! real picture is sampled. That is a [`Picture`](crate::Picture) like any other, so it ends as a
//! render does.

mod budget;
mod change;
mod drafts;
mod previewer;
mod tally;

use std::mem;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use alhazen_gpu::{Device, GpuError};
use alhazen_render::{Look, Pace, RenderError};
use alhazen_scene::Size;

use self::budget::Budget;
pub(super) use self::change::Change;
use self::previewer::Previewer;
use self::tally::Tally;
use super::document::Document;
use super::line::Reporter;
use crate::{Error, ImageFormat};

/// About the longest that a request waits for a wave of rays, or for a band of the denoiser.
const STEP: Duration = Duration::from_millis(60);
/// For work that is finished whatever comes, as a first draft must be while the camera moves.
const STUBBORN_STEP: Duration = Duration::from_millis(100);
/// Long enough for the next event of a drag.
const PAUSE: Duration = Duration::from_millis(100);
/// Between two previews, sampling gets so many times what the last one took.
const SAMPLING_PER_PREVIEW: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// With the number of times that its sides have doubled.
    Draft(u32),
    Settling,
    Sampling,
    /// Sampling has ended, and its last picture is still to be developed.
    Sampled,
    Idle,
}

/// What a change that keeps the samples has left to do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chore {
    Develop,
    RunImagers,
    HandOverSettings,
}

pub(super) struct Painter {
    pub pictures_to_save: Vec<PathBuf>,
    phase: Phase,
    due: Instant,
    chores: Vec<Chore>,
    /// The samples of the real picture on show; 0 while that is a draft.
    shown_samples: u32,
    next_preview: Instant,
    /// The last look, and the factor by which metering raised the studio for it.
    held: Option<(Look, f32)>,
    budget: Budget,
    previewer: Previewer,
    tally: Tally,
    interrupt: Arc<AtomicBool>,
}

impl Painter {
    pub fn new(device: &Device, interrupt: Arc<AtomicBool>) -> Result<Self, GpuError> {
        Ok(Self {
            pictures_to_save: Vec::new(),
            phase: Phase::Idle,
            due: Instant::now(),
            chores: Vec::new(),
            shown_samples: 0,
            next_preview: Instant::now(),
            held: None,
            budget: Budget::new(device.info().is_cpu),
            previewer: Previewer::new(device)?,
            tally: Tally::default(),
            interrupt,
        })
    }

    /// When there is next something to do.
    pub fn due(&self) -> Option<Instant> {
        (self.phase != Phase::Idle).then_some(self.due)
    }

    /// Whether a change has yet to show.
    pub fn is_behind(&self) -> bool {
        self.phase == Phase::Draft(0) || !self.chores.is_empty()
    }

    /// Whether the real picture has a sample in every pixel, and is up to date.
    pub fn has_picture(&self) -> bool {
        self.shown_samples > 0 && self.chores.is_empty()
    }

    pub fn restart(&mut self, change: Change) {
        match change {
            Change::ToneMap if self.shown_samples > 0 => self.add_chore(Chore::Develop),
            Change::Development if self.shown_samples > 0 => {
                self.add_chore(Chore::HandOverSettings)
            }
            _ => {
                self.held.take_if(|_| change != Change::View);
                self.start_over(Phase::Draft(0));
            }
        }
    }

    /// For when another scene is opened.
    pub fn forget_scene(&mut self) {
        self.pictures_to_save.clear();
        self.budget.forget();
    }

    /// For when an imager has changed.
    pub fn refinish(&mut self) {
        match self.shown_samples {
            0 => self.restart(Change::View),
            _ => self.add_chore(Chore::RunImagers),
        }
    }

    /// After an error, nothing more is tried until something changes.
    pub fn step(&mut self, document: &mut Document, reporter: &Reporter) -> Result<(), Error> {
        let giving_way = Pace { step: STEP, interrupt: self.interrupt.clone() };
        document.picture.renderer().set_pace(if self.is_behind() {
            stubborn()
        } else {
            giving_way
        });
        let outcome = match self.phase {
            _ if !self.chores.is_empty() => self.do_chores(document, reporter),
            Phase::Draft(refinement) => self.draft(document, refinement, reporter),
            Phase::Settling => self.settle(document),
            Phase::Sampling => self.sample(document, reporter),
            Phase::Sampled => self.conclude(document, reporter),
            Phase::Idle => Ok(()),
        };
        match outcome {
            Err(Error::Render(RenderError::Interrupted)) => Ok(()),
            other => other.inspect_err(|_| self.start_over(Phase::Idle)),
        }
    }

    /// Writes the picture with the samples that it has, and at least one.
    pub fn save(
        &mut self,
        document: &mut Document,
        file: &Path,
        reporter: &Reporter,
    ) -> Result<(), Error> {
        document.picture.renderer().set_pace(stubborn());
        if !self.has_picture() {
            self.settle(document)?;
            while document.picture.renderer().samples() == 0 {
                self.sample(document, reporter)?;
            }
        }
        let is_raised = document.picture.studio_gain() != 1.0;
        document.picture.save(file)?;
        // An EXR has taken its samples again, without the studio's fill.
        if is_raised && ImageFormat::of(file)? == ImageFormat::Exr {
            self.restart(Change::Light);
        }
        Ok(())
    }

    fn start_over(&mut self, phase: Phase) {
        (self.phase, self.shown_samples) = (phase, 0);
        (self.due, self.next_preview) = (Instant::now(), Instant::now());
        self.chores.clear();
    }

    fn add_chore(&mut self, chore: Chore) {
        self.chores.push(chore);
        (self.phase, self.due) = (Phase::Sampling, Instant::now());
    }

    fn meter(&mut self, document: &mut Document) -> Result<Look, Error> {
        let look = document.picture.look_of_film()?;
        self.held = Some((look, document.picture.studio_gain()));
        Ok(look)
    }

    fn settle(&mut self, document: &mut Document) -> Result<(), Error> {
        document.stage()?;
        document.hand_over_settings()?;
        self.tally.restart(document.picture.renderer());
        self.start_over(Phase::Sampling);
        Ok(())
    }

    /// Shows a change that keeps the samples at once, and leaves the denoiser for later.
    fn do_chores(&mut self, document: &mut Document, reporter: &Reporter) -> Result<(), Error> {
        let chores = mem::take(&mut self.chores);
        if chores.contains(&Chore::HandOverSettings) {
            document.stage()?;
            document.hand_over_settings()?;
        }
        document.picture.set_tone_map(document.settings.tonemap);
        document.picture.renderer().sync()?;
        if document.picture.renderer().samples() == 0 {
            self.restart(Change::Light);
            return Ok(());
        }
        let (full, look) = (document.picture.size(), self.meter(document)?);
        if chores.contains(&Chore::RunImagers)
            || !self.previewer.show_again(document, look, reporter)?
        {
            self.previewer.show(document, full, look, false, reporter)?;
        }
        self.due = Instant::now() + PAUSE;
        self.next_preview = self.due;
        Ok(())
    }

    fn sample(&mut self, document: &mut Document, reporter: &Reporter) -> Result<(), Error> {
        let ControlFlow::Continue(progress) = self.tally.time(|| document.picture.step())? else {
            self.phase = Phase::Sampled;
            return Ok(());
        };
        let (samples, start) = (document.picture.renderer().samples(), Instant::now());
        if samples > 0 && start >= self.next_preview {
            let (full, look) = (document.picture.size(), self.meter(document)?);
            self.previewer.show(document, full, look, true, reporter)?;
            // The longer it has been sampled, the less each new sample shows.
            let wait = (SAMPLING_PER_PREVIEW * start.elapsed()).max(self.tally.tracing() / 8);
            (self.next_preview, self.shown_samples) = (Instant::now() + wait, samples);
        }
        self.tally.report(document, Some(progress), reporter);
        Ok(())
    }

    /// Shows the very pixels that a render would write.
    fn conclude(&mut self, document: &mut Document, reporter: &Reporter) -> Result<(), Error> {
        let (look, samples) = (self.meter(document)?, document.picture.renderer().samples());
        self.previewer.show_final(document, look, reporter)?;
        (self.phase, self.shown_samples) = (Phase::Idle, samples);
        self.tally.conclude(document, reporter);
        tracing::info!("Converged: {} at {samples} spp", Size(document.picture.size()));
        Ok(())
    }
}

fn stubborn() -> Pace {
    Pace { step: STUBBORN_STEP, interrupt: Arc::default() }
}
