//! The `alhazen` command.

mod batch;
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

use std::process::ExitCode;

use alhazen::{InvalidSetting, Settings};
use clap::{Parser, Subcommand};

use self::interrupt::Interrupted;

/// A programmable path tracer for glTF that runs on any Vulkan device
#[derive(Parser)]
#[command(name = "alhazen", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Render a scene to image files
    Render(render::Render),
    /// Combine the shards of one render
    Merge(merge::Merge),
    /// Submit a render to Slurm, as a job array over shards, frames or models
    Submit(submit::Submit),
    /// List a scene's cameras, animations, materials and more; needs no GPU
    Info(info::Info),
    /// List the Vulkan devices, and whether each can be used
    Devices,
    /// List, print or check shaders; needs no GPU
    #[command(subcommand)]
    Shader(shader::Shader),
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

fn main() -> ExitCode {
    let command = Cli::parse().command;
    terminal::show_warnings();
    let outcome = match command {
        Command::Render(render) => render.run(),
        Command::Merge(merge) => merge.run(),
        Command::Submit(submit) => submit.run(),
        Command::Info(info) => info.run(),
        Command::Devices => devices::run(),
        Command::Shader(shader) => shader.run(),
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
