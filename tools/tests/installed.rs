//! The `alhazen` command among other things on a machine: a shell, and others of its kind.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

fn alhazen(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_alhazen"));
    command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Returns standard output.
fn succeed(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains("warning"), "{log}");
    String::from_utf8(output.stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn bash_completes_flags_and_their_values() {
    let script = succeed(alhazen(&["completions", "bash"]).spawn().unwrap());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script"), script).unwrap();
    let complete = |before: &str, word: &str| {
        let ask = format!(
            "source ./script; COMP_WORDS=(alhazen render {before} {word}); COMP_CWORD=3
             _alhazen alhazen {word} {before}; echo \"${{COMPREPLY[*]}}\""
        );
        let mut bash = Command::new("bash");
        succeed(
            bash.args(["-c", &ask]).current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap(),
        )
    };
    assert_eq!(complete("a.glb", "--max-b"), "--max-bounces\n");
    assert_eq!(complete("--tonemap", "a"), "agx aces\n");
}

/// Renders a ball in `folder`, with the shader cache in `cache`.
fn start_render(folder: &Path, cache: &str, output: &str) -> Child {
    let mut render = alhazen(&["render", "ball.toml", "--size=16x16", "--spp=1", "-o", output]);
    render.current_dir(folder).env("ALHAZEN_CACHE_DIR", cache).spawn().unwrap()
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> = files.map(|file| (file.clone(), fs::read(file).unwrap())).collect();
    all.sort();
    all
}

#[test]
fn the_shader_cache_is_shared_heals_itself_and_can_be_done_without() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, cache) = (folder.path(), folder.path().join("cache/spirv"));
    fs::write(folder.join("ball.toml"), "model.shape = 'sphere'").unwrap();

    for at_once in ["a.exr", "b.exr"].map(|output| start_render(folder, "cache", output)) {
        succeed(at_once);
    }
    let whole = contents(&cache);
    assert!(whole.len() > 3 && whole.iter().all(|(file, _)| file.extension().unwrap() == "kernel"));

    for (index, (file, bytes)) in whole.iter().enumerate() {
        let (mut damaged, middle) = (bytes.clone(), bytes.len() / 2);
        match index % 4 {
            0 => damaged.clear(),
            1 => damaged.truncate(middle),
            2 => damaged[middle] ^= 1,
            _ => damaged.clone_from(&whole[0].1),
        }
        fs::write(file, damaged).unwrap();
    }
    succeed(start_render(folder, "cache", "healed.exr"));
    assert!(contents(&cache) == whole);

    // Not even root can make a folder below a file.
    succeed(start_render(folder, "ball.toml/cache", "uncached.exr"));
    let pixels = |name| alhazen_import::load_environment_map(&folder.join(name)).unwrap().texels;
    for name in ["b.exr", "healed.exr", "uncached.exr"] {
        assert!(pixels(name) == pixels("a.exr"), "{name}");
    }
}
