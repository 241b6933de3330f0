//! The scripts of `alhazen submit`, run by a plain shell.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::Folder;

/// All that a shell or Slurm would read as something else.
pub const AWKWARD: &str = "it's a \"%j\" $(touch ran) `touch ran`;\n#SBATCH --hold\n* é";

/// With an `sinfo` that answers as told, and no other program on the path.
fn dry_run(folder: &Folder, partitions: &str, line: &str, more: &[&str]) -> String {
    folder.write("bin/sinfo", format!("#!/bin/sh\necho '{partitions}'"));
    fs::set_permissions(folder.path("bin/sinfo"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = folder.command(&format!("submit --dry-run {line}"));
    let output = command.args(more).env("PATH", folder.path("bin")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn paths_stay_paths() {
    let folder = Folder::new();
    let (scene, output) =
        (format!("{AWKWARD}.gltf"), format!("{}.#.png", AWKWARD.replace('#', "")));
    folder.write(&scene, crate::LAMP_SCENE);
    let line = "--size 8x8 --spp 1 --frames 3..6 --tasks 2";
    let script = dry_run(&folder, "all* (null)", line, &[&scene, "-o", &output]);
    assert!(script.contains("#SBATCH --array=0-1\n") && !script.contains("--gres"), "{script}");
    let mut task = Command::new("sh");
    assert!(
        task.args(["-c", &script])
            .env("SLURM_ARRAY_TASK_ID", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    let exists = |frame| folder.path(&output.replace('#', frame)).exists();
    assert_eq!(["3", "4", "5", "6"].map(exists), [false, false, true, true]);
    assert!(!folder.path("ran").exists());
}

#[test]
fn a_gpu_is_asked_for_where_there_are_some() {
    let folder = Folder::new();
    let partitions = "cpu* (null)\nlarge mps:400,gpu:h100:8(S:0-1)";
    for (flags, requests) in [("", 2), (" --partition cpu", 0), (" --no-gpu", 0)] {
        let script =
            dry_run(&folder, partitions, &format!("cornell --spp 9 --shards 3{flags}"), &[]);
        assert_eq!(script.matches("#SBATCH --gres=gpu:1\n").count(), requests, "{script}");
        assert!(script.contains("--dependency=afterok:"), "{script}");
    }
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 3, "a dry run writes nothing");
}
