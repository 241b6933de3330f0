//! Samples and saves the pictures of one scene: a still, or the frames of a sequence.

use std::ops::ControlFlow;

use alhazen::{Exposure, Found, Picture, Recipe, Sampled, Settings, Size, Stamp, Stop, Stopwatch};

use super::Render;
use super::checkpoints::Checkpoints;
use crate::batch::Entry;
use crate::interrupt::{self, Interrupted};
use crate::outputs::Outputs;
use crate::report::{PictureReport, Report};
use crate::terminal::{SamplingBar, print, tell_denoiser};

pub struct Shoot<'a> {
    pub flags: &'a Render,
    pub entry: &'a Entry,
    pub settings: Settings,
    /// Only worked out where a stamp, a checkpoint or a shard needs it.
    pub recipe: Option<Recipe>,
    /// What a stamp holds beside the recipe and the frame, if the files get one.
    pub making: Option<String>,
    pub outputs: Outputs,
    pub checkpoints: Checkpoints<'a>,
    pub report: &'a mut Report,
}

impl Shoot<'_> {
    pub fn frames(&mut self, picture: &mut Picture, frames: &[Option<u32>]) -> anyhow::Result<()> {
        let mut wanted = frames.to_vec();
        // A still has been looked at before its scene went to the device.
        wanted.retain(|&frame| frame.is_none() || !self.keeps(frame));
        if let Some(Some(first)) = wanted.first().filter(|_| wanted.len() < frames.len()) {
            tracing::info!("Resuming at frame {first}, with {} to go", wanted.len());
        }
        interrupt::listen();
        for (done, &frame) in wanted.iter().enumerate() {
            interrupt::check_between_pictures()?;
            self.picture(picture, frame, done == 0, (wanted.len() - done - 1) as u32)?;
        }
        Ok(())
    }

    /// Whether an earlier run has finished this very picture, which is then counted as kept.
    pub fn keeps(&mut self, frame: Option<u32>) -> bool {
        let Some(stamp) = self.stamp(frame).filter(|_| !self.flags.overwrite) else { return false };
        let files = self.outputs.files(frame);
        let found: Vec<_> = files.iter().map(|file| stamp.look_in(file)).collect();
        if let Some(stale) = found.iter().position(|&found| found == Found::Stale) {
            let file = files[stale].display();
            tracing::info!("{file} is of another scene or other settings, and will be replaced");
        }
        let is_kept = found.iter().all(|&found| found == Found::Same);
        if is_kept {
            self.checkpoints.pass_over(frame);
            self.report.kept += 1;
        }
        is_kept
    }

    /// The range of frames counts only by what it did to the staging, so that a sequence can grow.
    fn stamp(&self, frame: Option<u32>) -> Option<Stamp> {
        let more = format!("{} {frame:?}", self.making.as_ref()?);
        Some(Stamp::new(&self.recipe.as_ref()?.digest(&["--frames"], &more)))
    }

    fn picture(
        &mut self,
        picture: &mut Picture,
        frame: Option<u32>,
        is_first: bool,
        pictures_after: u32,
    ) -> anyhow::Result<()> {
        let loading = Stopwatch::start();
        if let Some(frame) = frame {
            picture.set_time(self.settings.time_of_frame(frame))?;
        }
        self.checkpoints.resume(picture, self.recipe.as_ref(), frame)?;
        self.report.times.load += loading.elapsed();

        let sampled = self.sample(picture, frame, pictures_after)?;
        self.report.times.render += sampled.tracing;
        let is_finished = sampled.stop != Stop::Interrupted;
        // A finished frame is safe in its images, and the next one takes over its checkpoint.
        let is_taken_over = is_finished && pictures_after > 0 && !self.checkpoints.are_numbered();
        let is_saved =
            !is_taken_over && self.checkpoints.save(picture, self.recipe.as_ref(), frame)?;

        let exposure = self.outputs.are_displayed().then(|| picture.exposure()).transpose()?;
        let is_metered = |&stops: &f32| match self.settings.exposure {
            None => stops != 0.0,
            Some(set) => set == Exposure::Auto,
        };
        if let Some(stops) = exposure.filter(|stops| is_first && is_metered(stops)) {
            tracing::info!("Metered an exposure of {stops:+.1} EV; --exposure sets another");
        }
        tell_sampled(picture, &sampled);
        self.save(picture, frame, is_finished)?;
        tell_denoiser(picture.denoiser().filter(|_| is_first));
        let files = self.outputs.files(frame);
        self.report.add(PictureReport::new(
            &self.entry.path,
            frame,
            picture,
            &sampled,
            exposure,
            &files,
        ));
        if is_finished {
            return Ok(());
        }
        let way_on = match (is_saved, frame) {
            (true, _) => ", and the same command resumes from the checkpoint",
            (false, Some(_)) => ", and the same command goes on with this frame",
            (false, None) => "",
        };
        Err(Interrupted(format!("wrote what there is, {} spp{way_on}", sampled.samples)).into())
    }

    fn sample(
        &mut self,
        picture: &mut Picture,
        frame: Option<u32>,
        pictures_after: u32,
    ) -> anyhow::Result<Sampled> {
        let bar = SamplingBar::new(pictures_after);
        loop {
            match picture.step()? {
                ControlFlow::Continue(progress) => bar.show(progress),
                ControlFlow::Break(sampled) => return Ok(sampled),
            }
            if interrupt::is_requested() {
                return Ok(picture.interrupt()?);
            }
            if self.checkpoints.is_due() {
                self.checkpoints.save(picture, self.recipe.as_ref(), frame)?;
            }
        }
    }

    fn save(
        &self,
        picture: &mut Picture,
        frame: Option<u32>,
        is_finished: bool,
    ) -> anyhow::Result<()> {
        let stamp = self.stamp(frame).filter(|_| is_finished);
        for file in self.outputs.files(frame) {
            match self.recipe.as_ref().filter(|_| self.flags.shard.is_some()) {
                Some(recipe) => {
                    let name = self.entry.name.to_string_lossy();
                    picture.save_shard(&file, recipe, (&name, frame), stamp.as_ref())?;
                }
                None => picture.save_stamped(&file, stamp.as_ref())?,
            }
            print(format_args!("{}\n", file.display()))?;
        }
        Ok(())
    }
}

fn tell_sampled(picture: &mut Picture, sampled: &Sampled) {
    let mean = match sampled.noise {
        Some(_) => format!(" ({:.1} on average)", sampled.mean_samples),
        None => String::new(),
    };
    let ending = match sampled.stop {
        Stop::Spp => "",
        Stop::NoiseTarget => ", until clean",
        Stop::TimeLimit => ", until the time was up",
        Stop::Interrupted => ", until interrupted",
    };
    tracing::info!(
        "Rendered {} at {} spp{mean} in {:.1} s on {}{ending}",
        Size(picture.size()),
        sampled.samples,
        sampled.tracing.wall.as_secs_f64(),
        picture.renderer().device().info().name,
    );
}
