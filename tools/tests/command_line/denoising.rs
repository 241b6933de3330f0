//! The two denoisers, and when sampling ends.

use serde_json::Value;

use crate::Folder;

#[test]
fn eight_samples_through_oidn_beat_128_plain_ones() {
    let folder = Folder::new();
    let common = "render cornell --size 256x256";
    let log = folder.succeed(&format!("{common} --spp 8 --denoise -o clean.png"));
    assert!(log.contains("Denoised with Open Image"), "run tools/setup, with micromamba: {log}");
    folder.succeed(&format!("{common} --spp 128 -o plain.png"));
    // Its own noise is independent of both, and so adds the same to each squared error.
    folder.succeed(&format!("{common} --spp 64 --seed 1 -o reference.png"));
    let reference = folder.png("reference.png");
    let [clean, plain] = ["clean.png", "plain.png"].map(|name| {
        let image = folder.png(name);
        image
            .iter()
            .zip(reference.iter())
            .map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2))
            .sum::<u64>()
    });
    assert!(clean < plain, "squared errors of {clean} and {plain}");
}

#[test]
fn without_oidn_the_builtin_denoiser_runs_and_is_named() {
    let folder = Folder::new();
    let common = "render cornell --size 16x16 --spp 2";
    folder.succeed(&format!("{common} -o plain.png"));
    for (library, warns) in [("none", false), ("data.bin", true)] {
        let mut command = folder.command(&format!("{common} --denoise -o clean.png"));
        let log = String::from_utf8(command.env("ALHAZEN_OIDN", library).output().unwrap().stderr)
            .unwrap();
        assert!(log.contains("Denoised with the built-in"), "{log}");
        assert_eq!(log.contains("cannot be used"), warns, "{log}");
        assert!(folder.png("clean.png") != folder.png("plain.png"));
    }
}

#[test]
fn a_denoiser_leaves_the_backdrop_as_it_is() {
    let folder = Folder::new();
    let common = "render lamp.gltf --size 64x16 --spp 2 --env sky";
    folder.succeed(&format!("{common} -o plain.exr"));
    folder.succeed(&format!("{common} -o clean.exr --denoise"));
    let [plain, clean] =
        ["plain.exr", "clean.exr"].map(|name| folder.exr(name).remove("B").unwrap());
    assert!(
        plain != clean && plain.chunks(64).zip(clean.chunks(64)).all(|(a, b)| a[..9] == b[..9])
    );
}

#[test]
fn a_denoiser_smooths_the_grounds_shadow_on_the_backdrop() {
    let folder = Folder::new();
    folder.write("ball.toml", "model = [{ shape = 'sphere' }]");
    let common = "render ball.toml --size 96x48 --spp 4 --ground --env 1 --look-from=0,6,12";
    let [plain, clean] = ["", " --denoise"].map(|flags| {
        folder.succeed(&format!("{common} -o a.exr{flags}"));
        let green = folder.exr("a.exr").remove("G").unwrap();
        let beside_the_ball = green.chunks(96).flat_map(|row| row[..38].windows(2));
        beside_the_ball.map(|pair| (pair[0] - pair[1]).powi(2)).sum::<f32>()
    });
    assert!(clean < plain / 4.0, "a roughness of {plain} became {clean}");
}

#[test]
fn a_time_limit_counts_the_time_before_a_resume() {
    let folder = Folder::new();
    let spp_after = |seconds: &str| {
        folder.succeed(&format!(
            "render cornell --size 16x16 --time-limit {seconds} --checkpoint c --report r"
        ));
        let report: Value = serde_json::from_slice(&folder.read("r")).unwrap();
        assert_eq!(report["stopped_by"], "time-limit");
        report["spp"].as_u64().unwrap()
    };
    assert_eq!([spp_after("1e-9"), spp_after("1e-9")], [1, 1]);
}
