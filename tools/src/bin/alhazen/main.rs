//! The `alhazen` command.

mod devices;
mod info;
mod outputs;
mod render;
mod report;
mod shader;
mod terminal;

use std::process::ExitCode;

use alhazen::Settings;
use clap::{Parser, Subcommand};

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

/// Checks the flags' values, and names a bad one as the user wrote it.
fn check_flags(settings: &Settings) -> Result<(), Usage> {
    let as_flag = |name: &str| name.replace('_', "-");
    settings.check().map_err(|bad| Usage(format!("--{} {}", as_flag(bad.name), bad.problem)))
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    terminal::show_warnings();
    let outcome = match command {
        Command::Render(render) => render.run(),
        Command::Info(info) => info.run(),
        Command::Devices => devices::run(),
        Command::Shader(shader) => shader.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error}");
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}
