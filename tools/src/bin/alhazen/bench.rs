//! `alhazen bench`

use std::path::PathBuf;

use alhazen::bench::{Benchmark, Comparison, Results, render_references};
use alhazen::{Device, OutputCheck, Settings, write_atomically};
use anyhow::{bail, ensure};
use clap::{Arg, ArgGroup, Args, Command};

use crate::devices::DeviceFlag;
use crate::terminal::print;
use crate::{Usage, check_flags};

/// The settings that bear on what is timed. The others, of finishing and of sequences, are refused.
const SETTINGS: [&str; 25] = [
    "size",
    "spp",
    "seed",
    "max_bounces",
    "filter",
    "traversal",
    "integrator",
    "show",
    "set",
    "camera",
    "look_from",
    "look_at",
    "fov",
    "aperture",
    "focus_distance",
    "env",
    "env_intensity",
    "env_rotation",
    "animation",
    "time",
    "scene",
    "variant",
    "asset_root",
    "ground",
    "backdrop",
];

const EXAMPLES: &str = "\
Examples:
  alhazen bench --json before.json                 The suite, for about a minute
  alhazen bench --baseline before.json             Again, after a change of driver or code
  alhazen bench --device 1 --baseline before.json  Another device against it
  alhazen bench car.glb --size 1920x1080           A scene of your own";

#[derive(Args)]
#[command(args_override_self = true, after_help = EXAMPLES, mut_args = tailor)]
#[command(group = ArgGroup::new("instead").conflicts_with_all(["scenes", "seconds", "json"]))]
pub struct Bench {
    /// glTF files, .toml scene files or built-in scenes (default: the suite)
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Show the changes since this --json file, and fail if a scene is slower beyond the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show the results in this --json file, instead of measuring
    #[arg(long, value_name = "FILE", group = "instead")]
    from: Option<PathBuf>,
    /// About how long it all takes
    #[arg(long, value_name = "SECONDS", default_value_t = Benchmark::default().seconds)]
    seconds: f64,
    #[command(flatten)]
    device: DeviceFlag,
    /// Render the suite's reference signatures, for a build of alhazen to embed
    #[arg(long, value_name = "FILE", group = "instead", hide = true)]
    write_references: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

/// Hides the settings that are refused, and describes those that have another default here.
fn tailor(flag: Arg) -> Arg {
    let settings = Settings::augment_args(Command::default());
    match flag.get_id().as_str() {
        "size" => flag
            .help("Width and height (default: the baseline's, else 1920x1080; on a CPU, 320x180)"),
        "spp" => flag.help("Samples per pixel in each run (default: as many as fit the time)"),
        name if !SETTINGS.contains(&name)
            && settings.get_arguments().any(|it| it.get_id() == name) =>
        {
            flag.hide(true)
        }
        _ => flag,
    }
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        self.check_flags()?;
        if let Some(file) = &self.write_references {
            OutputCheck::new(&[]).admit(file)?;
            let device = Device::open(&self.device.options())?;
            return Ok(write_atomically(file, render_references(&device)?.as_bytes())?);
        }
        let baseline = self.baseline.as_deref().map(Results::read).transpose()?;
        let results = match &self.from {
            Some(file) => Results::read(file)?,
            None => self.measure(baseline.clone())?,
        };
        print(&results)?;
        let comparison = baseline.as_ref().map(|it| Comparison::new(it, &results)).transpose()?;
        if let Some(comparison) = &comparison {
            print(format_args!("\n{comparison}"))?;
        }
        if let Some(file) = &self.json {
            let inputs: Vec<_> =
                results.scenes.iter().flat_map(|scene| scene.files.clone()).collect();
            OutputCheck::new(&inputs).admit(file)?;
            write_atomically(file, results.to_json().as_bytes())?;
        }
        judge(&results, comparison.as_ref())
    }

    fn check_flags(&self) -> Result<(), Usage> {
        check_flags(&self.settings)?;
        if !(self.seconds > 0.0 && self.seconds.is_finite()) {
            return Err(Usage(format!("--seconds must be above 0, not {}", self.seconds)));
        }
        let measures = self.from.is_none() && self.write_references.is_none();
        for flag in self.settings.to_flags() {
            let name = flag.split_once('=').map_or(flag.as_str(), |(name, _)| name);
            if !(measures
                && SETTINGS.contains(&name.trim_start_matches('-').replace('-', "_").as_str()))
            {
                return Err(Usage(format!(
                    "{name} has no bearing on what is measured; leave it out"
                )));
            }
        }
        Ok(())
    }

    fn measure(&self, baseline: Option<Results>) -> anyhow::Result<Results> {
        if let Some(json) = &self.json {
            OutputCheck::new(&self.scenes).admit(json)?;
            let is_new = OutputCheck::new(self.baseline.as_slice()).admit(json).is_ok();
            ensure!(
                is_new,
                "--json would replace the baseline, {}; give it another name",
                json.display()
            );
        }
        let (scenes, device, settings) =
            (self.scenes.clone(), self.device.selector.clone(), self.settings.clone());
        Ok(Benchmark { scenes, device, seconds: self.seconds, settings, baseline }.run()?)
    }
}

/// Fails for wrong pictures and for regressions.
fn judge(results: &Results, comparison: Option<&Comparison>) -> anyhow::Result<()> {
    let wrong = results.scenes.iter().filter_map(|scene| {
        Some(format!("the picture of {} is wrong: {}", scene.name, scene.fault()?))
    });
    let slower = comparison.into_iter().flat_map(Comparison::regressions);
    let slower =
        slower.map(|scene| format!("{scene} is slower than the baseline, beyond the noise"));
    let failures: Vec<_> = wrong.chain(slower).collect();
    if let [others @ .., last] = &failures[..] {
        others.iter().for_each(|failure| tracing::error!("{failure}"));
        bail!("{last}");
    }
    Ok(())
}
