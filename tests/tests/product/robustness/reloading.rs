//! Loading a scene all day costs no more memory than loading it once.

use std::process::Command;
use std::{env, fs, thread};

use alhazen::{Device, Picture, Scene, Settings, Size};
use alhazen_import::load_scene_file;
use alhazen_scene::{ActiveCamera, Material, Mesh, Name, ParentFromObject};
use alhazen_tests::device_options;
use bevy_ecs::prelude::*;

use super::folder::Folder;

const SCENE: &str = "
camera.look_from = [0, 0, 6]
environment.source = 'sky.hdr'
model = [{ file = 'car.gltf' }, { file = 'car.gltf', translation = [0, 1, 0] }]
light = { type = 'area', position = [0, 3, 0] }
";
const RELOADS: usize = 500;
/// What the allocator may still take, in bytes, after the first rounds.
const SETTLING: u64 = 2 << 20;
/// The same where lavapipe compiles kernels in each round: its heap grows by 6 MB and then stays.
const SETTLING_WITH_COMPILES: u64 = 8 << 20;
/// Entities come back in another order, which changes the size of a tree by a node or two.
const REORDERING: u64 = 256;

/// Reloads into one renderer, which keeps its kernels, so that this takes seconds.
#[test]
fn five_hundred_reloads_leak_nothing() {
    alone(|device, folder| {
        let mut picture = open(device, folder);
        assert_steady(device, RELOADS, SETTLING, || {
            let world = picture.renderer().world_mut();
            type Loaded = Or<(With<ParentFromObject>, With<Name>, With<Mesh>, With<Material>)>;
            let camera = world.resource::<ActiveCamera>().0;
            let old: Vec<_> = world.query_filtered::<Entity, Loaded>().iter(world).collect();
            for entity in old.into_iter().filter(|&entity| entity != camera) {
                world.try_despawn(entity).ok();
            }
            load_scene_file(world, &folder.path("scene.toml"), SCENE, &Default::default()).unwrap();
            assert_eq!(picture.sample(|_| {}).unwrap().samples, 1);
        });
    });
}

/// The driver compiles each renderer's kernels anew, so `ALHAZEN_RELOADS=500` takes minutes.
#[test]
fn a_renderer_for_each_reload_leaks_nothing() {
    let rounds = env::var("ALHAZEN_RELOADS").map_or(8, |rounds| rounds.parse().unwrap());
    alone(|device, folder| {
        assert_steady(device, rounds, SETTLING_WITH_COMPILES, || drop(open(device, folder)));
        assert_eq!(device.memory_in_use(), 0);
    });
}

fn open(device: &Device, folder: &Folder) -> Picture {
    let settings = Settings { size: Some(Size::new(4, 4)), spp: Some(1), ..Settings::default() };
    let scene = Scene::load(folder.write("scene.toml", SCENE), settings).unwrap();
    let mut picture = Picture::new(device, scene).unwrap();
    picture.sample(|_| {}).unwrap();
    picture
}

/// Compares the least memory in use in the second quarter of the rounds with that in the last.
fn assert_steady(device: &Device, rounds: usize, settling: u64, mut reload: impl FnMut()) {
    let mut least_over_a_quarter = || {
        let used = (0..rounds / 4).map(|_| {
            reload();
            [device.memory_in_use(), resident_bytes()]
        });
        used.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap()
    };
    let quarters = [(); 4].map(|()| least_over_a_quarter());
    eprintln!("bytes on the device and resident, by quarter: {quarters:?}");
    let [_, [device_before, host_before], _, [device_after, host_after]] = quarters;
    assert!(device_after <= device_before + REORDERING && host_after <= host_before + settling);
}

fn resident_bytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    1024 * line.trim_end_matches("kB").trim().parse::<u64>().unwrap()
}

/// Runs the calling test again in a process of its own, where all memory is its own.
fn alone(test: impl FnOnce(&Device, &Folder)) {
    const IS_ALONE: &str = "ALHAZEN_TEST_IS_ALONE";
    if env::var_os(IS_ALONE).is_some() {
        return test(&Device::open(&device_options()).unwrap(), &Folder::new());
    }
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["--exact", "--nocapture", thread::current().name().unwrap()]).env(IS_ALONE, "1");
    // With one arena for each thread, glibc takes hundreds of rounds to settle.
    let output = again.env("MALLOC_ARENA_MAX", "1").output().unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"));
}
