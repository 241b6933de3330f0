//! From the last sample to a file.

use std::path::Path;

use alhazen::{Aov, Picture, Settings};
use anyhow::Result;

use crate::preparing::first_sample;
use crate::{Timed, Trial, timed};

pub fn denoise(trial: &Trial) -> Result<Timed> {
    let mut picture =
        noisy_picture(trial, Settings { denoise: Some(true), ..Settings::default() })?;
    timed(trial.size(), || picture.radiance())
}

pub fn write(trial: &Trial, extension: &str) -> Result<Timed> {
    let aov = (extension == "exr").then(|| vec![Aov::Albedo, Aov::Normal, Aov::Depth]);
    let input = format!("{}{}", trial.size(), if aov.is_some() { ", with 3 passes" } else { "" });
    let mut picture = noisy_picture(trial, Settings { aov, ..Settings::default() })?;
    timed(input, || picture.save(trial.folder.join("picture").with_extension(extension)))
}

fn noisy_picture(trial: &Trial, settings: Settings) -> Result<Picture> {
    let settings =
        Settings { size: Some(trial.size()), spp: Some(2), max_bounces: Some(2), ..settings };
    first_sample(trial, Path::new("cornell"), settings)
}
