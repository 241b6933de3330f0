//! Goes through the scenes of one command, and sums up.

use std::path::PathBuf;

use alhazen::{Denoiser, Error, OutputCheck, Picture, Recipe, Scene, Share, Stamp, Stopwatch};
use anyhow::ensure;

use super::checkpoints::Checkpoints;
use super::device::{LazyDevice, NoDevice};
use super::shoot::Shoot;
use super::{Render, check_shard, frames};
use crate::batch::Entry;
use crate::interrupt::{self, Interrupted};
use crate::outputs::Outputs;
use crate::report::Report;

pub struct Run<'a> {
    flags: &'a Render,
    entries: &'a [Entry],
    device: LazyDevice<'a>,
    check: OutputCheck,
    /// Whether `check` knows the files of all scenes, and not only of those read so far.
    knows_all_inputs: bool,
    report: Report,
    stopwatch: Stopwatch,
}

impl<'a> Run<'a> {
    pub fn new(flags: &'a Render, entries: &'a [Entry], device: LazyDevice<'a>) -> Self {
        let (check, report, stopwatch) =
            (OutputCheck::default(), Report::new(flags.is_batch()), Stopwatch::start());
        Self {
            flags,
            entries,
            device,
            check,
            knows_all_inputs: !flags.is_batch(),
            report,
            stopwatch,
        }
    }

    pub fn all(mut self) -> anyhow::Result<()> {
        let outcome = match self.entries {
            [only] if !self.flags.is_batch() => self.scene(only, self.flags.task),
            _ => self.batch(),
        };
        if outcome.as_ref().is_err_and(|error| !error.is::<Interrupted>()) {
            return outcome;
        }
        if self.report.kept > 0 {
            let kept = self.report.kept;
            tracing::info!("Kept {kept} that were up to date; --overwrite renders them again");
        }
        if let Some(file) = &self.flags.report {
            self.check.refuse_input(file)?;
            self.report.write(file, &self.device.get()?, self.stopwatch.elapsed())?;
        }
        outcome?;
        let failed: Vec<_> = self.report.failed.iter().map(|it| it.scene.as_str()).collect();
        ensure!(failed.is_empty(), "{} of the scenes failed: {}", failed.len(), failed.join(", "));
        Ok(())
    }

    /// Goes on after a scene that fails.
    fn batch(&mut self) -> anyhow::Result<()> {
        self.flags.outputs.make_folder()?;
        self.flags.report.iter().try_for_each(|file| self.check.admit(file))?;
        let own = share_of(self.entries, self.flags.task);
        for (number, entry) in (1..).zip(own) {
            tracing::info!("[{number}/{}] {}", own.len(), entry.path.display());
            match self.scene(entry, None) {
                Err(error) if error.is::<Interrupted>() || error.is::<NoDevice>() => {
                    return Err(error);
                }
                Err(error) => {
                    tracing::error!("{error}");
                    if matches!(error.downcast_ref(), Some(Error::Gpu(_) | Error::Render(_))) {
                        self.device.close();
                    }
                    self.report.add_failure(&entry.path, &error);
                }
                Ok(()) => {}
            }
        }
        Ok(())
    }

    /// Renders `task`'s share of one scene's pictures.
    fn scene(&mut self, entry: &Entry, task: Option<Share>) -> anyhow::Result<()> {
        let (flags, loading) = (self.flags, Stopwatch::start());
        interrupt::check_between_pictures()?;
        let mut scene = Scene::load(&entry.path, flags.settings.clone())?;
        flags.shard.iter().try_for_each(|&shard| check_shard(&scene.settings, shard))?;
        let all_frames = frames(&scene.settings);
        let outputs = Outputs::new(&flags.outputs, &entry.name, &all_frames, flags.shard)?;
        if flags.shard.is_none() {
            outputs.leave_out_unseen(&mut scene.settings);
        }
        let frames = share_of(&all_frames, task).to_vec();
        let mut checkpoints = Checkpoints::new(flags, &entry.name);
        let images = frames.iter().flat_map(|&frame| outputs.files(frame)).collect();
        self.admit(&scene, images, checkpoints.files(&frames))?;

        let is_sequence = all_frames != [None];
        let stamps = is_sequence || flags.is_batch() || flags.shard.is_some();
        let needs_recipe = stamps || flags.checkpoint.is_some();
        let recipe = needs_recipe.then(|| Recipe::of(&entry.path, &scene)).transpose()?;
        let frames = checkpoints.open_first(recipe.as_ref(), frames)?;
        // Before the denoiser is looked for, so that the driver gets its own C++ runtime.
        let device = self.device.get()?;
        let display_only = flags.for_display || !outputs.hold_radiance();
        // What bears on the pictures, beside the recipe.
        let denoiser = Denoiser::of(&scene.settings).filter(|_| flags.shard.is_none());
        let making =
            format!("{:?}", (env!("CARGO_PKG_VERSION"), display_only, denoiser, flags.shard));
        let mut shoot = Shoot {
            flags,
            entry,
            settings: scene.settings.clone(),
            recipe,
            making: stamps.then_some(making),
            outputs,
            checkpoints,
            report: &mut self.report,
        };
        if frames.is_empty() || !is_sequence && shoot.keeps(None) {
            return Ok(());
        }

        let mut picture = match flags.shard {
            Some(shard) => Picture::shard(&device, scene, shard)?,
            None => Picture::new(&device, scene)?,
        };
        // What has run so far is loading, and no part of the profile.
        device.take_timings();
        // A merge may be displayed, and all frames must judge their noise under one exposure.
        let meters = shoot.outputs.are_displayed() || flags.shard.is_some() || is_sequence;
        let pilot = if meters { picture.meter_ahead(display_only)? } else { Default::default() };
        shoot.report.times.render += pilot;
        shoot.report.times.load += loading.elapsed() - pilot;
        if let Some(making) = shoot.making.as_mut().filter(|_| is_sequence) {
            making.push_str(&picture.staging());
        }
        let outcome = shoot.frames(&mut picture, &frames);
        self.report.note_device(&mut picture);
        outcome
    }

    /// Makes sure that the results can be written, and replace nothing that any scene reads.
    fn admit(
        &mut self,
        scene: &Scene,
        images: Vec<PathBuf>,
        checkpoints: Vec<PathBuf>,
    ) -> Result<(), Error> {
        self.check.protect(&scene.files);
        // An image that is not ours may be the texture of a scene that has not been read yet.
        if !self.knows_all_inputs && images.iter().any(|file| Stamp::is_lacking_in(file)) {
            for entry in self.entries {
                let scene = Scene::load(&entry.path, self.flags.settings.clone());
                self.check.protect(&scene.map(|scene| scene.files).unwrap_or_default());
            }
            self.knows_all_inputs = true;
        }
        self.flags.outputs.make_folder()?;
        let report = self.flags.report.iter().filter(|_| !self.flags.is_batch());
        images.iter().chain(&checkpoints).chain(report).try_for_each(|file| self.check.admit(file))
    }
}

fn share_of<T>(items: &[T], task: Option<Share>) -> &[T] {
    let run = task.unwrap_or(Share::WHOLE).of(items.len() as u32);
    &items[run.start as usize..run.end as usize]
}
