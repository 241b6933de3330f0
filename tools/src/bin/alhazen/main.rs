//! The `alhazen` command.

mod batch;
mod bench;
mod completions;
mod devices;
mod info;
mod interrupt;
mod merge;
mod outputs;
mod render;
mod report;
mod shader;
mod submit;
mod terminal;
#[cfg(feature = "window")]
mod view;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use alhazen::{InvalidSetting, Settings};
use clap::{CommandFactory, Parser, Subcommand};

use self::interrupt::Interrupted;

const EXAMPLES: &str = "\
Examples:
  alhazen helmet.glb                               Open a model in the window
  alhazen render                                   Render the built-in showcase
  alhazen render helmet.glb --env sky -o sky.jpg   A clean picture, framed and exposed
  alhazen render room.toml --spp 1024 -o room.exr  Exactly so many samples, as linear radiance
  alhazen render shoe.glb --transparent --ground   A product shot with its shadow
  alhazen render fox.glb --frames 0..47 -o fox.####.png
                                                   Two seconds of its animation
  alhazen shader show marble > mine.glsl           Start a shader from a built-in one

`alhazen COMMAND --help` lists the flags of each command.";

/// A programmable path tracer for glTF that runs on any Vulkan device
#[derive(Parser)]
#[command(name = "alhazen", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show a scene in a window; `alhazen SCENE` means the same
    #[cfg(feature = "window")]
    View(view::View),
    /// Render a scene to image files
    Render(render::Render),
    /// Combine the shards of one render
    Merge(merge::Merge),
    /// Submit a render to Slurm, as a job array over shards, frames or models
    Submit(submit::Submit),
    /// Measure how fast a device renders, and compare that with an earlier run
    Bench(bench::Bench),
    /// List a scene's cameras, animations, materials and more; needs no GPU
    Info(info::Info),
    /// List the Vulkan devices, and whether each can be used
    Devices,
    /// List, print or check shaders; needs no GPU
    #[command(subcommand)]
    Shader(shader::Shader),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
}

/// Flags that make no sense. The exit status is 2, as for those that cannot be parsed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

impl From<InvalidSetting> for Usage {
    /// Names the setting as the user wrote it.
    fn from(bad: InvalidSetting) -> Self {
        Self(format!("--{} {}", bad.name.replace('_', "-"), bad.problem))
    }
}

fn check_flags(settings: &Settings) -> Result<(), Usage> {
    Ok(settings.check()?)
}

/// Puts `view` before a first word that is a scene. Any other word is left for clap to suggest a
/// command.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = env::args_os().collect();
    let is_scene = |word: &OsString| {
        let is_builtin = alhazen::BUILTIN_SCENES.iter().any(|scene| word == scene.name);
        let path = std::path::Path::new(word);
        let is_file = path.is_file() || path.extension().is_some();
        let is_flag = word.as_encoded_bytes().starts_with(b"-");
        (is_builtin || is_file) && !is_flag && Cli::command().find_subcommand(word).is_none()
    };
    if cfg!(feature = "window") && words.get(1).is_some_and(is_scene) {
        words.insert(1, "view".into());
    }
    words
}

fn main() -> ExitCode {
    let command = Cli::parse_from(arguments()).command;
    terminal::show_warnings();
    alhazen::prepare_denoiser();
    let outcome = match command {
        #[cfg(feature = "window")]
        Command::View(view) => view.run(),
        Command::Render(render) => render.run(),
        Command::Merge(merge) => merge.run(),
        Command::Submit(submit) => submit.run(),
        Command::Bench(bench) => bench.run(),
        Command::Info(info) => info.run(),
        Command::Devices => devices::run(),
        Command::Shader(shader) => shader.run(),
        Command::Completions(completions) => completions.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Interrupted>() => {
            tracing::info!("{error}");
            ExitCode::from(interrupt::EXIT_STATUS)
        }
        Err(error) => {
            tracing::error!("{error}");
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}
