//! Completes the link against a system shaderc, and tells the shader cache which one it is.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ARCHIVE: &str = "libshaderc_combined.a";

/// With glslang and SPIRV-Tools inside, the archive is over ten times this size.
const THIN_ARCHIVE_BYTES: u64 = 1 << 20;

/// What Debian's archive lacks. Newer versions of glslang have merged some of these.
const DEPENDENCIES: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "OSDependent",
    "GenericCodeGen",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo:rerun-if-env-changed=SHADERC_LIB_DIR");
    println!("cargo:rerun-if-env-changed=VULKAN_SDK");
    // Release builds embed this folder, and must notice new files in it.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo:rerun-if-changed=glsl");
    }

    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        prefer_static_libstdcxx();
    }

    let mut archives = Vec::new();
    if let Some(folder) = library_folder() {
        archives.push(folder.join(ARCHIVE));
        if fs::metadata(&archives[0]).is_ok_and(|file| file.len() < THIN_ARCHIVE_BYTES) {
            archives.extend(link_dependencies(&folder));
        }
    }

    // shaderc has no call that gives its version, so the archives' sizes stand for it.
    let mut identity = String::from("shaderc");
    for archive in &archives {
        println!("cargo:rerun-if-changed={}", archive.display());
        identity += &format!("-{}", fs::metadata(archive).map_or(0, |file| file.len()));
    }
    println!("cargo:rustc-env=SHADERC_IDENTITY={identity}");
}

/// Where shaderc-sys finds the archive. Without one, it builds a complete copy of its own.
fn library_folder() -> Option<PathBuf> {
    let arch = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let chosen = env::var_os("SHADERC_LIB_DIR")
        .map(PathBuf::from)
        .or_else(|| env::var_os("VULKAN_SDK").map(|sdk| Path::new(&sdk).join("lib")));
    let usual = [&format!("/usr/lib/{arch}-linux-gnu"), "/usr/lib64", "/usr/lib", "/usr/local/lib"];
    let folders = chosen.map_or_else(|| usual.map(PathBuf::from).to_vec(), |folder| vec![folder]);
    folders.into_iter().find(|folder| folder.join(ARCHIVE).exists())
}

fn link_dependencies(folder: &Path) -> Vec<PathBuf> {
    println!("cargo:rustc-link-search=native={}", folder.display());
    let mut linked = Vec::new();
    for name in DEPENDENCIES {
        let archive = folder.join(format!("lib{name}.a"));
        if archive.exists() {
            // Whole, because they come before the archive that needs them on the linker's line.
            println!("cargo:rustc-link-lib=static:-bundle,+whole-archive={name}");
            linked.push(archive);
        }
    }
    linked
}

/// A process has room for one shared libstdc++. If shaderc brought in the system's, a Vulkan driver
/// or layer that comes with a newer one (from conda, say) would fail to load. So we put the static
/// library, where there is one, in a folder that the linker searches first.
fn prefer_static_libstdcxx() -> Option<()> {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let found = Command::new(linker).arg("-print-file-name=libstdc++.a").output().ok()?.stdout;
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    fs::copy(str::from_utf8(&found).ok()?.trim(), folder.join("libstdc++.a")).ok()?;
    println!("cargo:rustc-link-search=native={}", folder.display());
    Some(())
}
