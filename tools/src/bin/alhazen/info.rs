//! `alhazen info`

use std::path::PathBuf;

use alhazen::{Scene, Settings, Summary};
use clap::Arg;

use crate::check_flags;
use crate::terminal::print;

#[derive(clap::Args)]
#[command(mut_args = hide_unless_it_changes_the_scene)]
pub struct Info {
    /// A glTF file, a .toml scene file or a built-in scene
    #[arg(value_name = "SCENE", default_value = "showcase")]
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

fn hide_unless_it_changes_the_scene(flag: Arg) -> Arg {
    let changes_the_scene = matches!(flag.get_help_heading(), None | Some("glTF" | "Animation"));
    flag.hide(!changes_the_scene)
}

impl Info {
    pub fn run(self) -> anyhow::Result<()> {
        check_flags(&self.settings)?;
        let summary = Summary::of(&mut Scene::load(&self.path, self.settings)?);
        if self.json {
            print(serde_json::to_string_pretty(&summary)? + "\n")?;
        } else {
            print(summary)?;
        }
        Ok(())
    }
}
