//! Slurm's commands: `sinfo`, to learn where the GPUs are, and `sbatch`.

use std::ffi::OsString;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{anyhow, ensure};

use crate::outputs::flag;

pub struct Slurm<'a> {
    partition: Option<String>,
    asks_for_gpu: bool,
    /// The user's own, for `sbatch`.
    options: &'a [OsString],
}

impl<'a> Slurm<'a> {
    pub fn new(partition: Option<String>, wants_gpu: bool, options: &'a [OsString]) -> Self {
        // Those who say themselves where the job runs or what it gets know their cluster better.
        let chooses = |option: &OsString| {
            let starts = |start: &&str| option.as_encoded_bytes().starts_with(start.as_bytes());
            ["--gres", "--gpus", "-G", "--partition", "-p"].iter().any(starts)
        };
        let looks = wants_gpu && !options.iter().any(chooses);
        let with_gpus = looks.then(partitions).flatten();
        let with_gpus = with_gpus.and_then(|listed| with_gpus_among(&listed, partition.as_deref()));
        Self { asks_for_gpu: with_gpus.is_some(), partition: partition.or(with_gpus), options }
    }

    /// `#SBATCH` lines for what each task needs.
    pub fn requests(&self) -> String {
        let gpu = if self.asks_for_gpu { "#SBATCH --gres=gpu:1\n" } else { "" };
        format!("#SBATCH --ntasks=1\n{gpu}")
    }

    /// Returns the job's number. Its logs go to `folder`, named by Slurm's pattern `log`.
    pub fn submit(&self, script: &[u8], folder: &Path, log: &str) -> anyhow::Result<String> {
        let mut input = tempfile::tempfile()?;
        input.write_all(script)?;
        input.rewind()?;
        let output = Command::new("sbatch")
            .args(["--parsable".into(), flag("--output", log_pattern(folder, log))])
            .args(self.partition.iter().map(|name| flag("--partition", name)))
            .args(self.options)
            .stdin(input)
            .stderr(Stdio::inherit())
            .output()
            .map_err(|cause| {
                anyhow!("cannot run Slurm's sbatch: {cause}; --dry-run prints the scripts")
            })?;
        // In a federation the cluster's name follows the number.
        let answer = String::from_utf8_lossy(&output.stdout);
        let number = answer.trim().split(';').next().unwrap_or_default();
        ensure!(
            output.status.success() && number.parse::<u64>().is_ok(),
            "sbatch did not take the job"
        );
        Ok(number.into())
    }
}

/// Slurm reads `%` in the whole path, that of the working folder included. With a backslash in it,
/// it reads no `%` at all, so the tasks share one log.
fn log_pattern(folder: &Path, log: &str) -> String {
    let folder = folder.to_string_lossy();
    if folder.contains('\\') {
        format!("{}/all.log", folder.replace('\\', "\\\\"))
    } else {
        format!("{}/{log}", folder.replace('%', "%%"))
    }
}

/// A line of `NAME RESOURCES` for each kind of node in each partition. The default has a `*`.
fn partitions() -> Option<String> {
    let output = Command::new("sinfo").args(["--noheader", "--format=%P %G"]).output().ok();
    let listed = output.filter(|output| output.status.success());
    if listed.is_none() {
        tracing::warn!("sinfo does not say whether there are GPUs, so none is asked for");
    }
    Some(String::from_utf8_lossy(&listed?.stdout).into())
}

/// The partition with GPUs that suits best: one of those `wanted`, else the default, else any.
fn with_gpus_among(listed: &str, wanted: Option<&str>) -> Option<String> {
    let is_gpu = |resource: &str| resource.split(':').next() == Some("gpu");
    let is_wanted = |name: &str| wanted.is_none_or(|names| names.split(',').any(|it| it == name));
    (listed.lines().filter_map(|line| line.split_once(' ')))
        .filter(|(_, resources)| resources.trim().split(',').any(is_gpu))
        .map(|(name, _)| (name.trim_end_matches('*'), name.ends_with('*')))
        .filter(|(name, _)| is_wanted(name))
        .min_by_key(|&(_, is_default)| !is_default)
        .map(|(name, _)| name.into())
}
