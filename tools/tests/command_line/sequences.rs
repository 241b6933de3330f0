//! Sequences that are interrupted, changed or shared out, and the turntable.

use std::fs;

use crate::Folder;

const SLIDE: &str = "render lamp.gltf --size 24x16 --frames 0..3 --fps 3 --shutter 0.5";

#[test]
fn a_sequence_goes_on_at_its_missing_frames_and_never_keeps_stale_ones() {
    let folder = Folder::new();
    let command = format!("{SLIDE} --spp 4 -o #.png -o #.jpg");
    let rendered = |line: &str| folder.succeed(line).matches("Rendered").count();
    assert_eq!(rendered(&command), 4);
    let unbroken = ["1.png", "3.png"].map(|name| folder.read(name));
    fs::remove_file(folder.path("1.png")).unwrap();
    folder.write("3.jpg", "not ours");
    assert_eq!(rendered(&command), 2);
    assert!(["1.png", "3.png"].map(|name| folder.read(name)) == unbroken);
    assert_eq!(rendered(&command), 0);
    assert_eq!(rendered(&format!("{command} --overwrite --task 0/4")), 1);

    let log = folder.succeed(&format!("{command} --tonemap agx"));
    assert_eq!(log.matches("will be replaced").count(), 4, "{log}");
    folder.write("lamp.gltf", crate::LAMP_SCENE.replace("0.8, 0.2", "0.2, 0.8"));
    assert_eq!(rendered(&format!("{command} --tonemap agx")), 4);
}

#[test]
fn tasks_give_the_frames_of_one_machine() {
    let folder = Folder::new();
    folder.succeed(&format!("{SLIDE} --spp 4 -o one#.png"));
    for task in 0..3 {
        folder.succeed(&format!("{SLIDE} --spp 4 -o task#.png --task {task}/3"));
    }
    for frame in 0..4 {
        assert!(folder.png(&format!("one{frame}.png")) == folder.png(&format!("task{frame}.png")));
    }
}

#[test]
fn a_sequence_resumes_the_frame_that_its_checkpoint_holds() {
    let folder = Folder::new();
    folder.succeed(&format!("{SLIDE} --spp 9 -o one#.exr"));
    for (checkpoint, resumed) in [("shared", 1), ("each#", 4)] {
        let command = format!("{SLIDE} -o #.exr --checkpoint {checkpoint}");
        folder.succeed(&format!("{command} --spp 3"));
        let log = folder.succeed(&format!("{command} --spp 9"));
        assert_eq!(log.matches("at 3 spp").count(), resumed, "{log}");
        for frame in 0..4 {
            assert!(folder.exr(&format!("one{frame}.exr")) == folder.exr(&format!("{frame}.exr")));
        }
    }
}

#[test]
fn a_long_model_stays_in_view_all_the_way_round() {
    let folder = Folder::new();
    let plank = "model = [{ shape = 'box', scale = [0.2, 0.3, 4], translation = [50, 0, 0] }]";
    folder.write("plank.toml", plank);
    folder.succeed("render plank.toml --turntable 8 --size 48x48 --spp 1 --transparent -o #.png");
    let widths = (0..8).map(|frame| {
        let image = folder.png(&format!("{frame}.png"));
        let covered = || image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        assert!(covered().all(|(x, y, _)| x % 47 != 0 && y % 47 != 0), "frame {frame} is cut off");
        let columns = || covered().map(|(x, ..)| x);
        columns().max().unwrap() - columns().min().unwrap()
    });
    let widths: Vec<_> = widths.collect();
    assert!(widths.iter().max() > Some(&36) && widths.iter().min() < Some(&18), "{widths:?}");
    assert!(!folder.path("8.png").exists());
}
