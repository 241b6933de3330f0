//! `--checkpoint`, and renders that are stopped.

use std::fs;

use crate::Folder;

const LAMP: &str = "render lamp.gltf --size 16x12 --aov normal,diffuse,instance";
/// More than a test will wait for.
const ENDLESS: &str = "--spp 16000000 --checkpoint-every 0";

/// The number before `word` in a message.
fn number_before(word: &str, log: &str) -> u32 {
    let before = log.split_once(word).unwrap_or_else(|| panic!("no {word:?} in {log}")).0;
    before.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_render_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let folder = Folder::new();
    let command = format!("{LAMP} -o a.exr --checkpoint saved");
    for _ in 0..3 {
        drop(folder.start(&format!("{command} {ENDLESS}"), "saved"));
    }
    let held = number_before(" samples, more", &folder.fail(&format!("{command} --spp 1"), 1));
    let log = folder.succeed(&format!("{command} --spp {}", held + 37));
    assert!(log.contains(&format!("Resuming from saved at {held} spp")), "{log}");
    folder.succeed(&format!("{LAMP} -o unbroken.exr --spp {}", held + 37));
    assert!(folder.exr("a.exr") == folder.exr("unbroken.exr"));
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 5, "a draft is left");
}

#[test]
fn more_samples_extend_a_finished_render_that_is_metered_and_adaptive() {
    let folder = Folder::new();
    let common = "render lamp.gltf --size 24x16 --noise-target 0.004 -o a.png";
    for spp in [5, 45, 150] {
        folder.succeed(&format!("{common} --spp {spp} --checkpoint saved"));
    }
    let extended = folder.png("a.png");
    let log = folder.succeed(&format!("{common} --spp 150"));
    assert!(log.contains("Metered") && log.contains("on average"), "{log}");
    assert!(extended == folder.png("a.png"));
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_by_cause_and_left_alone() {
    let folder = Folder::new();
    let common = "--size 8x8 --spp 4 --checkpoint saved";
    folder.succeed(&format!("render lamp.gltf {common}"));
    let good = folder.read("saved");
    let changed = |place: usize| {
        let mut bytes = good.clone();
        bytes[place] ^= 2;
        bytes
    };
    let refuse = |bytes: &[u8], arguments: &str, cause: &str| {
        folder.write("saved", bytes);
        let log = folder.fail(&format!("render {common} {arguments}"), 1);
        assert!(log.contains(cause) && folder.read("saved") == bytes, "{cause}: {log}");
    };
    refuse(&[], "lamp.gltf", "damaged");
    refuse(&good[..good.len() / 2], "lamp.gltf", "damaged");
    refuse(&changed(good.len() - 99), "lamp.gltf", "damaged");
    refuse(&changed(16), "lamp.gltf", "version 3");
    refuse(&good, "cornell", "another scene");
    refuse(&good, "lamp.gltf --seed 1", "--seed is not set there, and 1 here");
    refuse(&good, "lamp.gltf --size 8x9", "--size is 8x8 there");
    refuse(&good, "lamp.gltf --denoise", "guides");
    refuse(&good, "lamp.gltf -o a.exr", "the studio");

    for name in ["lamp.gltf", "data.bin"] {
        folder.write(&format!("moved/{name}"), folder.read(name));
    }
    folder.write("data.bin", [0; 68]);
    refuse(&good, "lamp.gltf", "data.bin has changed");
    let log = folder.succeed(&format!("render moved/lamp.gltf {common} --seed 0 --tonemap agx"));
    assert!(log.contains("Resuming"), "{log}");
}

#[cfg(unix)]
#[test]
fn a_checkpoint_that_cannot_be_saved_costs_neither_the_last_one_nor_the_picture() {
    let folder = Folder::new();
    let command = format!("{LAMP} -o a.exr --checkpoint disk/saved");
    fs::create_dir(folder.path("disk")).unwrap();
    let running = folder.start(&format!("{command} {ENDLESS}"), "disk/saved");
    fs::rename(folder.path("disk"), folder.path("away")).unwrap();
    let (_, log) = running.end_by("INT");
    assert!(log.contains("last good checkpoint is kept") && !log.contains("resumes"), "{log}");
    assert!(folder.exr("a.exr")["R"][0] > 0.0);
    assert!(alhazen::Checkpoint::open(&folder.path("away/saved")).unwrap().is_some());
}

#[cfg(unix)]
#[test]
fn a_signal_writes_what_there_is_and_says_so() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::new();
        let running =
            folder.start(&format!("{LAMP} -o a.exr --checkpoint saved {ENDLESS}"), "saved");
        let (status, log) = running.end_by(signal);
        assert!(status == Some(130) && log.contains("wrote what there is"), "{status:?}: {log}");
        let spp = number_before(" spp, and the same command resumes", &log);
        folder.succeed(&format!("{LAMP} -o exact.exr --spp {spp}"));
        assert!(folder.exr("a.exr") == folder.exr("exact.exr"));
    }
}

/// The files in `fixtures/` were written by release 0.1, and must never be made anew.
#[test]
fn a_checkpoint_and_shards_of_version_1_still_open() {
    let folder = Folder::new();
    folder.write("glow.toml", include_bytes!("fixtures/glow.toml"));
    folder.write("saved", include_bytes!("fixtures/version-1.checkpoint"));
    folder.write("parts/0.exr", include_bytes!("fixtures/version-1.shard-0.exr"));
    folder.write("parts/1.exr", include_bytes!("fixtures/version-1.shard-1.exr"));
    let log = folder.succeed("render glow.toml --spp 8 --checkpoint saved -o resumed.exr");
    assert!(log.contains("Resuming from saved at 4 spp"), "{log}");
    folder.succeed("merge parts -o merged.exr");
    for image in ["resumed.exr", "merged.exr"].map(|name| folder.exr(name)) {
        // The wall's radiance, with its blue amplified by the imager, and its distance.
        for (channel, expected) in [("R", 0.25), ("G", 0.5), ("B", 1.5), ("depth.Z", 2.0)] {
            let is_right = |value: &f32| (value - expected).abs() < 1e-3;
            assert!(image[channel].iter().all(is_right), "{channel}: {:?}", image[channel]);
        }
    }
}
