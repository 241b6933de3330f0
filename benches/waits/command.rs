//! Waits that are whole runs of the `alhazen` command.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{Timed, Trial, timed};

/// Those of alhazen, Mesa and NVIDIA's driver.
const CACHE_VARIABLES: [&str; 3] =
    ["ALHAZEN_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"];

pub fn cold_start(trial: &Trial) -> Result<Timed> {
    let scene = trial.pick("cornell", "gallery");
    timed(scene, || run(trial, &format!("render {scene} --size 64x36 --spp 1 -o first.png")))
}

pub fn warm_start(trial: &Trial) -> Result<Timed> {
    cold_start(trial)?;
    cold_start(trial)
}

pub fn merge(trial: &Trial) -> Result<Timed> {
    const SHARDS: u32 = 4;
    let (size, mut parts) = (trial.size(), String::new());
    for shard in 0..SHARDS {
        let share = format!("--spp {SHARDS} --shard {shard}/{SHARDS} -o {shard}.exr");
        run(trial, &format!("render cornell --size {size} --max-bounces 1 {share}"))?;
        parts += &format!("{shard}.exr ");
    }
    timed(format!("{SHARDS} shards of {size}"), || {
        run(trial, &format!("merge {parts}-o whole.exr"))
    })
}

/// Runs the command that was built with this benchmark's profile, with caches of the trial's own.
fn run(trial: &Trial, line: &str) -> Result<()> {
    let program = env::current_exe()?.with_file_name("..").join("alhazen");
    let output = Command::new(&program)
        .args(line.split(' '))
        .current_dir(trial.folder)
        .envs(CACHE_VARIABLES.map(|name| (name, trial.folder)))
        .output()
        .with_context(|| format!("cannot run {}: build it first", program.display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}
