//! What the `alhazen` command says on a machine that lacks something. Each lack is real.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

const ALHAZEN: &str = env!("CARGO_BIN_EXE_alhazen");

#[track_caller]
fn assert_fails(command: &mut Command, expected: [&str; 2]) {
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    let says_it = expected.iter().all(|words| log.contains(words));
    assert!(output.status.code() == Some(1) && says_it, "{output:?}");
}

#[test]
fn a_loader_that_cannot_be_opened_names_the_package() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("libvulkan.so.1"), "").unwrap();
    assert_fails(
        Command::new(ALHAZEN).arg("devices").env("LD_LIBRARY_PATH", folder.path()),
        ["cannot load Vulkan", "apt install libvulkan1"],
    );
}

#[test]
fn a_loader_without_a_driver_names_the_package() {
    let folder = tempfile::tempdir().unwrap();
    let absent =
        ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.path().join("x")));
    assert_fails(
        Command::new(ALHAZEN).arg("devices").envs(absent),
        ["no Vulkan device was found", "mesa-vulkan-drivers"],
    );
}

#[test]
fn a_picture_that_outgrows_a_ulimit_says_how_much_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("empty.toml"), "[render]").unwrap();
    for limit in ["-d", "-v"] {
        let script = format!(r#"ulimit {limit} 2000000 && exec "$0" "$@""#);
        let flags = "render empty.toml --size 8000x8000 --spp 1 --env none --device llvmpipe";
        // Threads and their arenas take address space, so many cores would fail for another reason.
        let few =
            ["RAYON_NUM_THREADS", "LP_NUM_THREADS", "MALLOC_ARENA_MAX"].map(|name| (name, "2"));
        let mut command = Command::new("sh");
        command.args(["-c", &script, ALHAZEN]).args(flags.split(' ')).envs(few);
        assert_fails(command.current_dir(&folder), ["too little memory", " needs "]);
    }
}
