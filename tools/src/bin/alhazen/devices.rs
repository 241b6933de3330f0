//! `alhazen devices`

use alhazen::{DeviceInfo, list_devices};

use crate::terminal::print;

pub fn run() -> anyhow::Result<()> {
    let devices = list_devices()?;
    let default = DeviceInfo::choose(&devices, None);
    for device in &devices {
        let DeviceInfo { index, name, driver, kind, subgroup_size, missing, .. } = device;
        let mark = if default.as_ref().is_ok_and(|&it| it == device) { " (default)" } else { "" };
        let [major, minor, patch] = device.vulkan;
        let gibibytes = device.memory as f64 / f64::from(1 << 30);
        let verdict = match missing[..] {
            [] => format!("Traces with our own BVH in compute, in subgroups of {subgroup_size}"),
            _ => format!("Cannot be used: it lacks {}", missing.join(", ")),
        };
        print(format_args!(
            "{index}: {name}{mark}\n   {kind}, {gibibytes:.1} GiB, Vulkan {major}.{minor}.{patch}, {driver}\n   {verdict}\n"
        ))?;
    }
    default?;
    Ok(())
}
