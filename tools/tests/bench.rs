//! `alhazen bench`, run as a user runs it. No outcome here depends on the machine's speed.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Results in the first format, which must stay readable.
const FORMAT_1: &str = include_str!("fixtures/bench-1.json");
const QUICK: &str = "--size 64x36 --seconds 0.1";
const BALL: &str = "[[model]]\nshape = 'sphere'\nmaterial = { base_color = [0.8, 0.1, 0.1] }";

struct Folder(TempDir);

struct Outcome {
    status: i32,
    results: String,
    messages: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("old.json", FORMAT_1);
        folder.write("ball.toml", BALL);
        folder
    }

    fn write(&self, name: &str, text: impl ToString) {
        fs::write(self.0.path().join(name), text.to_string()).unwrap();
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.0.path().join(name)).unwrap()).unwrap()
    }

    fn bench(&self, line: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_alhazen"));
        let output =
            command.arg("bench").args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let [results, messages] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { status: output.status.code().unwrap(), results, messages }
    }

    /// Rewrites results as if their first scene had run at this speed.
    fn set_speed(&self, name: &str, median: f64, spread: f64) {
        let mut results = self.json(name);
        results["scenes"][0]["samples_per_second"] = json!({ "median": median, "spread": spread });
        self.write(name, results);
    }
}

#[test]
fn a_scene_of_the_suite_is_timed_checked_and_scored() {
    let folder = Folder::new();
    let outcome =
        folder.bench(&format!("bench-shaders {QUICK} --traversal compute --json new.json"));
    assert_eq!(outcome.status, 0, "{}", outcome.messages);
    let results = folder.json("new.json");
    let scene = &results["scenes"][0];
    assert_eq!([&results["format"], &results["size"]], [&json!(1), &json!([64, 36])]);
    assert_eq!([&results["traversal"], &scene["picture"]], ["compute", "right"]);
    let rate = |of: &str| scene[format!("{of}_per_second")]["median"].as_f64().unwrap();
    assert!(
        rate("camera_rays") > rate("samples") && rate("bounce_rays") * rate("shadow_rays") > 0.0
    );
    assert!(
        (1e3 * results["score"]["median"].as_f64().unwrap() / rate("samples") - 1.0).abs() < 1e-9
    );
    for figure in ["load_seconds", "bvh_seconds", "device_bytes", "busy"] {
        assert!(scene[figure].as_f64().unwrap() > 0.0, "{figure}");
    }
    for shown in [results["driver"].as_str().unwrap(), "trace_bounces", "Score: "] {
        assert!(outcome.results.contains(shown), "{}", outcome.results);
    }
}

#[test]
fn a_scene_without_a_reference_is_held_to_the_baseline_and_may_not_be_black() {
    let folder = Folder::new();
    let run = |flags: &str| {
        let outcome = folder.bench(&format!("ball.toml {QUICK} {flags} --json new.json"));
        (outcome, folder.json("new.json"))
    };
    let (_, first) = run("--seed 1");
    assert_eq!(first["scenes"][0]["picture"], "plausible");
    folder.write("old.json", first);
    folder.set_speed("old.json", 1.0, 0.0);
    let (outcome, same) = run("--baseline old.json");
    assert_eq!((outcome.status, &same["scenes"][0]["picture"]), (0, &json!("unchanged")));

    folder.set_speed("old.json", 1e15, 0.0);
    let (outcome, _) = run("--baseline old.json");
    assert!(
        outcome.status == 1 && outcome.messages.contains("measured again"),
        "{}",
        outcome.messages
    );

    folder.write("ball.toml", BALL.replace("0.8", "0.6"));
    for (flags, fault) in
        [("--baseline old.json", "against the baseline's"), ("--env none", "black")]
    {
        let (outcome, wrong) = run(flags);
        assert!(outcome.status == 1 && outcome.messages.contains(fault), "{}", outcome.messages);
        assert!(wrong["score"].is_null() && outcome.results.contains("No score"));
    }
}

#[test]
fn only_a_loss_beyond_the_noise_fails() {
    let folder = Folder::new();
    folder.write("new.json", FORMAT_1);
    folder.set_speed("old.json", 1000.0, 0.01);
    for (median, spread, status, change, verdict) in [
        (930.0, 0.01, 0, "-7.0%", "within noise"),
        (800.0, 0.01, 1, "-20.0%", "SLOWER"),
        (800.0, 0.2, 0, "-20.0%", "within noise"),
        (1500.0, 0.01, 0, "+50.0%", "faster"),
    ] {
        folder.set_speed("new.json", median, spread);
        let outcome = folder.bench("--from new.json --baseline old.json");
        let is_the_row = |line: &str| line.contains(change) && line.ends_with(verdict);
        assert!(
            outcome.status == status && outcome.results.lines().any(is_the_row),
            "{}",
            outcome.results
        );
    }
}

#[test]
fn bad_requests_are_refused_before_anything_is_measured() {
    let folder = Folder::new();
    folder.write("future.json", json!({ "format": 2 }));
    folder.write("cut.json", &FORMAT_1[..FORMAT_1.len() / 2]);
    for (line, status, message) in [
        ("--baseline future.json", 1, "has format 2"),
        ("--baseline cut.json", 1, "is not what `alhazen bench --json` writes"),
        ("--baseline absent.json", 1, "cannot read absent.json"),
        ("--baseline old.json --json old.json", 1, "would replace the baseline"),
        ("ball.toml --baseline old.json", 1, "none of these scenes"),
        ("ball.toml --json ball.toml", 1, "a file that the scene reads"),
        ("ball.toml absent.glb", 1, "absent.glb is neither"),
        ("--size 16x16", 1, "cannot be checked"),
        ("--device no-such-device", 1, "no-such-device"),
        ("--denoise", 2, "--denoise has no bearing"),
        ("--seconds 0", 2, "--seconds must be above 0"),
        ("ball.toml --from old.json", 2, "cannot be used with"),
    ] {
        let outcome = folder.bench(line);
        let is_refused = outcome.status == status && outcome.messages.contains(message);
        assert!(is_refused && !outcome.messages.contains("[1/"), "{line}: {}", outcome.messages);
    }
}
