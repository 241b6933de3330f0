//! `alhazen view`

use std::path::PathBuf;

use alhazen::view::{self, ViewOptions};
use alhazen::{DeviceOptions, Settings};

use crate::check_flags;
use crate::devices::DeviceFlag;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct View {
    /// A glTF file, a .toml scene file or a built-in scene
    #[arg(value_name = "SCENE", default_value = "showcase")]
    path: PathBuf,
    #[command(flatten)]
    device: DeviceFlag,
    /// Run under Vulkan's validation layer, and fail on any message of it
    #[arg(long)]
    validate: bool,
    #[command(flatten)]
    settings: Settings,
}

impl View {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { path: scene, device, validate, settings } = self;
        check_flags(&settings)?;
        let device = DeviceOptions { validate, ..device.options() };
        Ok(view::open(ViewOptions { scene, settings, device })?)
    }
}
