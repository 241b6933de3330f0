//! `alhazen merge`

use std::fs;
use std::path::PathBuf;

use alhazen::{Device, Error, Exposure, ImageFormat, OutputCheck, Settings, Shards, ToneMap};
use anyhow::ensure;

use crate::check_flags;
use crate::devices::DeviceFlag;
use crate::outputs::{OutputFlags, Outputs};
use crate::terminal::{print, tell_denoiser};

#[derive(clap::Args)]
#[command(args_override_self = true, allow_negative_numbers = true)]
pub struct Merge {
    /// The shards that `render --shard` wrote, or a folder of them
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    outputs: OutputFlags,
    #[command(flatten)]
    device: DeviceFlag,
    /// Take the noise out (default: as the shards were rendered)
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    denoise: Option<bool>,
    /// How radiance becomes the colours of a PNG or JPEG (default: as the shards were rendered)
    #[arg(long)]
    tonemap: Option<ToneMap>,
    /// Stops brighter, for PNG and JPEG (default: as the shards were rendered)
    #[arg(long, value_name = "EV|auto")]
    exposure: Option<Exposure>,
}

impl Merge {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { denoise, tonemap, exposure, .. } = self;
        let flags = Settings { denoise, tonemap, exposure, ..Settings::default() };
        check_flags(&flags)?;
        let files = self.files()?;
        let pictures = Shards::open(&files)?;
        let frames: Vec<_> = pictures.iter().map(Shards::frame).collect();
        let outputs = Outputs::new(&self.outputs, pictures[0].name().as_ref(), &frames, None)?;
        self.outputs.make_folder()?;
        let mut check = OutputCheck::new(&files);
        frames.iter().flat_map(|&it| outputs.files(it)).try_for_each(|file| check.admit(&file))?;

        let device = Device::open(&self.device.options())?;
        for (index, shards) in pictures.iter().enumerate() {
            let mut merged = shards.merge(&device, &flags)?;
            tracing::info!("Merged {} spp", merged.samples());
            for file in outputs.files(shards.frame()) {
                merged.save(&file)?;
                print(format_args!("{}\n", file.display()))?;
            }
            tell_denoiser(merged.denoiser().filter(|_| index == 0));
        }
        Ok(())
    }

    /// The parts, with each folder's EXRs in its place.
    fn files(&self) -> anyhow::Result<Vec<PathBuf>> {
        let (folders, mut files): (Vec<_>, Vec<_>) =
            self.parts.iter().cloned().partition(|part| part.is_dir());
        for folder in folders {
            let list = || fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect();
            let mut found: Vec<_> =
                Result::map_err(list(), |cause| Error::Read { file: folder.clone(), cause })?;
            found.retain(|file: &PathBuf| matches!(ImageFormat::of(file), Ok(ImageFormat::Exr)));
            ensure!(!found.is_empty(), "there is no shard in {}", folder.display());
            found.sort();
            files.extend(found);
        }
        Ok(files)
    }
}
