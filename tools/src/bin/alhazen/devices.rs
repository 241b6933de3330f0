//! `alhazen devices`, and the flag that chooses among them.

use alhazen::{DeviceInfo, DeviceOptions, list_devices};
use alhazen_gpu::RayQueries;

use crate::terminal::print;

#[derive(clap::Args)]
pub struct DeviceFlag {
    /// One of `alhazen devices`, by index or part of its name (default: the fastest)
    #[arg(long = "device", value_name = "NAME|INDEX", env = "ALHAZEN_DEVICE")]
    pub selector: Option<String>,
}

impl DeviceFlag {
    pub fn options(&self) -> DeviceOptions {
        DeviceOptions { selector: self.selector.clone(), ..DeviceOptions::default() }
    }
}

pub fn run() -> anyhow::Result<()> {
    let devices = list_devices()?;
    let default = DeviceInfo::choose(&devices, None);
    for device in &devices {
        let DeviceInfo { index, name, driver, kind, subgroup_size, missing, .. } = device;
        let mark = if default.as_ref().is_ok_and(|&it| it == device) { " (default)" } else { "" };
        let [major, minor, patch] = device.vulkan;
        let gibibytes = device.memory as f64 / f64::from(1 << 30);
        let verdict = match missing[..] {
            [] => format!("{}. Subgroups of {subgroup_size}", tracing(device.ray_queries)),
            _ => format!("Cannot be used: it lacks {}", missing.join(", ")),
        };
        print(format_args!(
            "{index}: {name}{mark}\n   {kind}, {gibibytes:.1} GiB, Vulkan {major}.{minor}.{patch}, {driver}\n   {verdict}\n"
        ))?;
    }
    default?;
    Ok(())
}

fn tracing(ray_queries: RayQueries) -> &'static str {
    match ray_queries {
        RayQueries::Absent => "Traces with our own BVH in compute; it has no ray queries",
        RayQueries::Emulated => "Traces with our own BVH in compute; its ray queries are emulated",
        RayQueries::Hardware => "Traces with ray queries, in hardware",
    }
}
