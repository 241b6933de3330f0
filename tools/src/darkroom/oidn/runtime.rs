//! A Linux process has one C++ runtime: the first that is loaded. The library and a Vulkan driver
//! may each bring one, and only the newer serves both.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

const NAME: &str = "libstdc++.so.6";

/// The runtime that lies beside `library`, if the system's is older.
pub(super) fn newer_beside(library: &Path) -> Option<PathBuf> {
    let folders = [format!("/usr/lib/{ARCH}-linux-gnu"), "/usr/lib64".into(), "/usr/lib".into()];
    let system = folders.iter().find_map(|folder| revision(&Path::new(folder).join(NAME)))?;
    let own = library.with_file_name(NAME);
    (revision(&own)? > system).then_some(own)
}

/// The name is a link to a file such as `libstdc++.so.6.0.30`.
fn revision(link: &Path) -> Option<u32> {
    link.canonicalize().ok()?.extension()?.to_str()?.parse().ok()
}
