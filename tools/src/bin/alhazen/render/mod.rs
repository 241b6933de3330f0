//! `alhazen render`

mod checkpoints;
mod device;
mod run;
mod shoot;

use std::path::PathBuf;
use std::thread;

use alhazen::{Settings, Share};

use self::device::LazyDevice;
use self::run::Run;
use crate::devices::DeviceFlag;
use crate::outputs::{NAME, OutputFlags};
use crate::{Usage, batch, check_flags};

const EXAMPLES: &str = "\
Examples:
  alhazen render helmet.glb                                  A clean picture within a minute
  alhazen render room.toml --spp 1024 -o a.png -o a.exr      Exactly so many samples, in two formats
  alhazen render shoe.glb --transparent --ground             A product shot
  alhazen render shoe.glb --turntable 120 -o turn.####.png   One turn
  alhazen render models/ --size 256x256 --output-dir thumbs  Thumbnails of a folder
  alhazen render room.toml --spp 65536 --checkpoint room.ck  Run it again to resume
  alhazen render room.toml --spp 4096 --shard 0/4            A quarter, for `alhazen merge`";

#[derive(clap::Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct Render {
    /// glTF files, folders of them, .toml scene files or built-in scenes
    #[arg(value_name = "SCENE", default_value = "showcase")]
    pub scenes: Vec<PathBuf>,
    #[command(flatten)]
    pub outputs: OutputFlags,
    #[command(flatten)]
    pub device: DeviceFlag,
    /// Write the samples, the device and the times as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Time each kernel on the device, for standard error and the report
    #[arg(long)]
    pub profile: bool,

    /// Save progress here, and resume from it if it is there
    #[arg(long, value_name = "FILE", help_heading = "Long renders")]
    pub checkpoint: Option<String>,
    /// How often (default: each minute, or less often if that would cost over 5% of the time)
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(help_heading = "Long renders")]
    pub checkpoint_every: Option<f64>,
    /// Render again the frames or models whose images are up to date
    #[arg(long, help_heading = "Long renders")]
    pub overwrite: bool,
    /// Render only share I (from 0) of the frames, or of the models
    #[arg(long, value_name = "I/N", help_heading = "Long renders")]
    pub task: Option<Share>,
    /// Take only share I (from 0) of the samples, as an EXR for `alhazen merge`
    #[arg(long, value_name = "I/N", help_heading = "Long renders")]
    pub shard: Option<Share>,
    /// Light a shard as a render to PNG or JPEG alone is lit
    #[arg(long, requires = "shard", help_heading = "Long renders")]
    pub for_display: bool,

    #[command(flatten)]
    pub settings: Settings,
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&seconds| seconds >= 0.0).ok_or("expected seconds, like 60 or 0.5")
}

impl Render {
    pub fn run(self) -> anyhow::Result<()> {
        self.check()?;
        if self.checkpoint_every.is_some() && self.checkpoint.is_none() {
            return Err(Usage("--checkpoint-every needs --checkpoint FILE".into()).into());
        }
        let entries = batch::entries(&self.scenes)?;
        thread::scope(|scope| Run::new(&self, &entries, LazyDevice::start(scope, &self)).all())
    }

    /// Finds what is wrong with the flags, whatever the scenes hold.
    pub fn check(&self) -> Result<(), Usage> {
        check_flags(&self.settings)?;
        let mut outputs = self.outputs.outputs.iter().filter(|_| self.is_batch());
        match outputs.find(|pattern| !pattern.contains(NAME)) {
            Some(pattern) => Err(Usage(format!(
                "every scene would be written to {pattern}; put {NAME} in it for the scene's name"
            ))),
            None => Ok(()),
        }
    }

    pub fn is_batch(&self) -> bool {
        batch::is_batch(&self.scenes)
    }
}

/// The number of each picture that the settings ask for; a still has none.
pub fn frames(settings: &Settings) -> Vec<Option<u32>> {
    alhazen::frames_of(settings).map_or(vec![None], |frames| frames.0.map(Some).collect())
}

/// The same as the library's check, as wrong usage.
pub fn check_shard(settings: &Settings, shard: Share) -> Result<(), Usage> {
    alhazen::check_shard_settings(settings, shard).map_err(Usage::from)
}
