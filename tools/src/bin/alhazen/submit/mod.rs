//! `alhazen submit`

mod script;
mod slurm;

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use alhazen::{Error, OutputCheck, Recipe, Scene, Share};

use self::script::Scripts;
use self::slurm::Slurm;
use crate::outputs::Outputs;
use crate::render::{Render, check_shard, frames};
use crate::terminal::{print, print_bytes};
use crate::{Usage, batch};

/// Slurm's default `MaxArraySize` allows no more.
const MOST_TASKS_BY_DEFAULT: u32 = 1000;

const EXAMPLES: &str = "\
Examples:
  alhazen submit room.toml --spp 65536 --shards 16 -o room.exr   Sixteen shards, then their merge
  alhazen submit fox.glb --frames 0..239 --tasks 24 --spp 256    Ten frames to a task
  alhazen submit models/ --output-dir thumbs --sbatch=--time=30  A task for each model";

#[derive(clap::Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct Submit {
    /// Share the samples out among so many tasks, and merge them afterwards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(help_heading = "Slurm")]
    shards: Option<u32>,
    /// Share the frames or models out among so many tasks (default: one each, up to 1000)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(conflicts_with = "shards", help_heading = "Slurm")]
    tasks: Option<u32>,
    /// The partition (default: Slurm's, unless only another has GPUs)
    #[arg(long, value_name = "NAME", env = "SBATCH_PARTITION", help_heading = "Slurm")]
    partition: Option<String>,
    /// Ask for no GPU, even where there are some
    #[arg(long, help_heading = "Slurm")]
    no_gpu: bool,
    /// An option for sbatch, as in --sbatch=--time=2:00:00; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, help_heading = "Slurm")]
    sbatch: Vec<OsString>,
    /// Print the scripts, and submit nothing
    #[arg(long, help_heading = "Slurm")]
    dry_run: bool,
    #[command(flatten)]
    render: Render,
}

/// How the work is shared out.
struct Plan {
    tasks: u32,
    /// For the logs, the checkpoints and the shards.
    folder: PathBuf,
    is_sequence: bool,
    /// Whether the tasks are shards, and if so whether no EXR is made of them.
    shards_for_display: Option<bool>,
}

impl Submit {
    pub fn run(self) -> anyhow::Result<()> {
        self.render.check()?;
        if self.render.shard.is_some() || self.render.task.is_some() {
            return Err(Usage(
                "each task gets its own share: say how many with --shards N or --tasks N".into(),
            )
            .into());
        }
        if self.shards.is_some() && self.render.is_batch() {
            return Err(Usage(
                "--shards splits one scene; several are shared out with --tasks".into(),
            )
            .into());
        }
        let plan = self.plan()?;
        let slurm = Slurm::new(self.partition.clone(), !self.no_gpu, &self.sbatch);
        let scripts = Scripts::new(&self.render, &plan, &slurm.requests())?;
        if self.dry_run {
            let merge = scripts.merge("ARRAY_JOB_ID").map(|merge| [b"\n", &merge[..]].concat());
            return Ok(print_bytes(&[scripts.array, merge.unwrap_or_default()].concat())?);
        }

        fs::create_dir_all(&plan.folder)
            .map_err(|cause| Error::Write { file: plan.folder.clone(), cause })?;
        let array = slurm.submit(&scripts.array, &plan.folder, "%A_%a.log")?;
        print(format_args!("{array}\n"))?;
        tracing::info!("Submitted job {array}, an array of {} tasks", plan.tasks);
        if let Some(script) = scripts.merge(&array) {
            let merge = slurm.submit(&script, &plan.folder, "%j.log").inspect_err(|_| {
                tracing::warn!("job {array} runs without a merge; `scancel {array}` ends it");
            })?;
            print(format_args!("{merge}\n"))?;
            tracing::info!("Submitted job {merge}, which merges them once all have succeeded");
        }
        tracing::info!("Logs go to {}", plan.folder.display());
        Ok(())
    }

    /// Reads the scene, so that a fault shows now and not in each task.
    fn plan(&self) -> anyhow::Result<Plan> {
        let (flags, entries) = (&self.render, batch::entries(&self.render.scenes)?);
        let entry = &entries[0];
        let scene = (!flags.is_batch()).then(|| Scene::load(&entry.path, flags.settings.clone()));
        let scene = scene.transpose()?;
        let settings = scene.as_ref().map_or(&flags.settings, |scene| &scene.settings);
        if let Some(shard) = self.shards.and_then(|count| Share::new(0, count)) {
            check_shard(settings, shard)?;
        }
        let frames = frames(settings);
        let outputs = Outputs::new(&flags.outputs, &entry.name, &frames, None)?;
        let images: Vec<_> = frames.iter().flat_map(|&frame| outputs.files(frame)).collect();
        if !self.dry_run {
            flags.outputs.make_folder()?;
            let mut check = OutputCheck::new(scene.as_ref().map_or(&[], |scene| &scene.files));
            images.iter().try_for_each(|file| check.admit(file))?;
        }

        let pictures = if flags.is_batch() { entries.len() } else { frames.len() } as u32;
        let tasks =
            self.shards.unwrap_or(self.tasks.unwrap_or(MOST_TASKS_BY_DEFAULT).min(pictures));
        // The same job finds its earlier work, and another one never does.
        let job = format!(
            "{:?}",
            (
                &flags.scenes,
                &images[0],
                tasks,
                self.shards,
                flags.settings.to_flags(),
                outputs.hold_radiance()
            )
        );
        let recipe = scene.as_ref().map(|scene| Recipe::of(&entry.path, scene)).transpose()?;
        let digest =
            recipe.map_or(blake3::hash(job.as_bytes()).to_string(), |it| it.digest(&[], &job));
        let beside = images[0].parent().unwrap_or(Path::new(""));
        Ok(Plan {
            tasks,
            folder: path::absolute(beside.join(format!("alhazen-job-{digest:.8}")))?,
            is_sequence: frames != [None],
            shards_for_display: self.shards.map(|_| !outputs.hold_radiance()),
        })
    }
}
