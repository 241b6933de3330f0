//! `alhazen completions`

use clap::CommandFactory;
use clap_complete::{Shell, generate};

use crate::Cli;
use crate::terminal::print;

const EXAMPLES: &str = "\
Examples:
  alhazen completions bash > ~/.local/share/bash-completion/completions/alhazen
  alhazen completions zsh > ~/.zfunc/_alhazen
  alhazen completions fish > ~/.config/fish/completions/alhazen.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that the script is for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // `generate` panics if it cannot write, as into a pipe that is closed.
        let mut script = Vec::new();
        generate(self.shell, &mut Cli::command(), "alhazen", &mut script);
        Ok(print(format_args!("{}", String::from_utf8(script)?))?)
    }
}
