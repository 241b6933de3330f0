//! How much main memory is left. Allocations, also a software device's, seem to succeed, and the
//! process dies when they are touched, so we must refuse them ourselves.

use std::fs;
use std::path::Path;

use crate::GpuError;

/// From this size on, an allocation is worth a look at what memory is left.
const LARGE_BYTES: u64 = 4 << 20;

/// What must be left to the driver's compiler and the rest of the program.
const RESERVE_BYTES: u64 = 256 << 20;

/// Refuses an allocation of main memory that would end the process. `name` is what needs it.
///
/// # Errors
/// If the machine, its control group or a `ulimit` leaves too little. Only Linux tells.
pub fn check_host_memory(name: &str, wanted: u64) -> Result<(), GpuError> {
    let left = if wanted < LARGE_BYTES { None } else { available() };
    match left.map(|left| left.saturating_sub(RESERVE_BYTES)) {
        Some(left) if wanted > left => {
            Err(GpuError::OutOfHostMemory { name: name.into(), wanted, left })
        }
        _ => Ok(()),
    }
}

/// Bytes of main memory, where the system tells.
pub(crate) fn total() -> Option<u64> {
    Some(field(&fs::read_to_string("/proc/meminfo").ok()?, "MemTotal:")? * 1024)
}

/// Bytes that this process can still use, where the system tells.
fn available() -> Option<u64> {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let meminfo = read("/proc/meminfo");
    let kibibytes = field(&meminfo, "MemAvailable:")? + field(&meminfo, "SwapFree:").unwrap_or(0);

    // Containers and Slurm set limits on our control group, or on one above it.
    let groups = read("/proc/self/cgroup");
    let in_groups = groups.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let (root, files) = match controllers {
            "" => ("/sys/fs/cgroup", VERSION_2),
            "memory" => ("/sys/fs/cgroup/memory", VERSION_1),
            _ => return None,
        };
        Path::new(root).join(path).ancestors().filter_map(|group| left_in_group(group, files)).min()
    });
    let (limits, status) = (read("/proc/self/limits"), read("/proc/self/status"));
    let under_ulimits = ULIMITS.map(|ulimit| left_under(ulimit, &limits, &status));
    in_groups.chain(under_ulimits.into_iter().flatten()).chain([kibibytes * 1024]).min()
}

/// The process's own limits, as `ulimit -v` and `-d` set them, each with its usage in `status`.
const ULIMITS: [(&str, &str); 2] = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];

fn left_under((limit, usage): (&str, &str), limits: &str, status: &str) -> Option<u64> {
    let values = limits.lines().find_map(|line| line.strip_prefix(limit))?;
    let bytes: u64 = values.split_whitespace().next()?.parse().ok()?;
    Some(bytes.saturating_sub(field(status, usage)? * 1024))
}

/// A control group's files for its limit and usage, and the prefix of its totals in `memory.stat`.
type GroupFiles = [&'static str; 3];
const VERSION_1: GroupFiles = ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_"];
const VERSION_2: GroupFiles = ["memory.max", "memory.current", ""];

fn left_in_group(group: &Path, [limit, usage, prefix]: GroupFiles) -> Option<u64> {
    let read = |name| fs::read_to_string(group.join(name)).ok();
    let number = |name| read(name)?.trim().parse::<u64>().ok();
    let (limit, usage, stat) = (number(limit)?, number(usage)?, read("memory.stat")?);
    // Cached files count as usage, but give way.
    let cached =
        ["active_file", "inactive_file"].map(|name| field(&stat, &format!("{prefix}{name}")));
    Some(limit.saturating_sub(usage.saturating_sub(cached.into_iter().flatten().sum())))
}

/// The number after `name` in a table with one entry a line.
fn field(table: &str, name: &str) -> Option<u64> {
    table.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        words.next().filter(|first| *first == name).and(words.next())?.parse().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_by_their_whole_name() {
        let stat = "inactive_file 7\nactive_file 12\nMemAvailable:   345 kB\n";
        assert_eq!(field(stat, "active_file"), Some(12));
        assert_eq!(field(stat, "MemAvailable:"), Some(345));
        assert_eq!(field(stat, "file"), None);
    }
}
