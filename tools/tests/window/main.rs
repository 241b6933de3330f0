//! The window, worked as a user works it: under Xvfb, with xdotool.

#![cfg(all(feature = "window", target_os = "linux"))]

mod desktop;

use desktop::{Desktop, read_image};

const SCENE: &str = r#"
[camera]
look_from = [0, 1, 5]
look_at = [0, 0, 0]

[render]
size = "96x72"
spp = 4
max_bounces = 3

[[model]]
name = "Ball"
shape = "sphere"
material = { shader = "paint.glsl" }

[[model]]
shape = "box"
translation = [2, 0, 0]
scale = 0.4
"#;

const PAINT: &str = "param float blend = 0.0; // [0, 1] From red to the other colour
void surface(State s, inout Surface m) {
    m.base_color = mix(color(1.0, 0.0, 0.0), OTHER, blend);
}";

/// Places in a window of 1280x720: the ball's row in the outliner, and its `blend` in the inspector.
const BALL_ROW: (u32, u32) = (180, 76);
const BLEND: (u32, u32) = (1110, 330);

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

fn paint(other: &str) -> String {
    PAINT.replace("OTHER", other)
}

/// Whether one channel of a pixel on the screen is well above the others.
fn is_tinted(desktop: &Desktop, (x, y): (u32, u32), channel: usize) -> bool {
    let levels = desktop.screen().get_pixel(x, y).0.map(i32::from);
    (0..3).all(|other| other == channel || levels[channel] > levels[other] + 15)
}

/// The darkened menu bar shows that a dialog covers the window.
fn is_asking(desktop: &Desktop) -> bool {
    desktop.screen().get_pixel(500, 8)[0] < 28
}

#[test]
fn a_day_at_the_window() {
    let mut desktop = Desktop::new();
    desktop.write("ball.toml", SCENE);
    desktop.write("paint.glsl", &paint("color(0.0, 1.0, 0.0)"));
    let first = desktop.render(["render", "ball.toml"]);

    desktop.open("ball.toml", 1);
    desktop.wait("the picture that `render` gives", |it| it.find(&first).is_some());
    let (left, top) = desktop.find(&first).unwrap();
    let ball @ (x, y) = (left + 48, top + 36);

    desktop.expect_log("Converged", |it| {
        it.xdotool(&format!("mousemove {x} {y} mousedown 1"));
        it.wait("an orbit", |it| {
            it.xdotool("mousemove_relative 9 1").is_empty() && it.find(&first).is_none()
        });
        it.xdotool("mouseup 1");
    });
    assert_eq!(desktop.title(), "ball.toml - alhazen", "moving the camera is no edit");

    desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    desktop.wait("the ball to be selected", |it| is_tinted(it, BALL_ROW, RED));
    desktop.grab(BLEND);
    desktop.wait("an edit", |it| {
        it.xdotool("mousemove_relative 15 0").is_empty() && is_tinted(it, ball, GREEN)
    });
    desktop.xdotool("mouseup 1");
    desktop.wait("the mark of an edit", |it| it.title() == "ball.toml* - alhazen");
    desktop.xdotool("key ctrl+z");
    desktop.wait("the undo", |it| is_tinted(it, ball, RED) && it.title() == "ball.toml - alhazen");
    desktop.xdotool("key ctrl+shift+z");
    desktop.wait("the redo", |it| is_tinted(it, ball, GREEN));

    desktop.expect_log("paint.glsl:3:", |it| it.write("paint.glsl", &paint("misspelt")));
    let shows_error = |it: &Desktop| {
        let screen = it.screen();
        (560..690).any(|y| (250..400).any(|x| screen.get_pixel(x, y)[RED] > 200))
    };
    desktop.wait("the error's card", shows_error);
    assert!(is_tinted(&desktop, ball, GREEN), "the last good picture stays");
    desktop.write("paint.glsl", &paint("color(0.0, 0.0, 1.0)"));
    desktop.wait("the mended shader", |it| is_tinted(it, ball, BLUE) && !shows_error(it));

    desktop.expect_log("ball.toml:", |it| it.write("ball.toml", &format!("{SCENE}sacle = 1")));
    assert!(is_tinted(&desktop, ball, BLUE), "a bad file leaves the scene as it was");
    desktop.expect_log("Reloaded ball.toml", |it| {
        it.write("ball.toml", &SCENE.replace("spp = 4", "spp = 5"))
    });
    desktop.wait("the new samples", |it| it.log().contains("96x72 at 5 spp"));
    assert!(is_tinted(&desktop, ball, BLUE), "a reload keeps the edits");

    desktop.xdotool("key Escape windowsize WINDOW 1000 600");
    desktop.wait("the picture to follow a resize", |it| is_tinted(it, (x - 140, y - 60), BLUE));

    desktop.xdotool("key ctrl+e");
    desktop.wait("the file dialog", is_asking);
    desktop.expect_log("ball.render.png", |it| _ = it.xdotool("key Return"));
    let saved = read_image(&desktop.path("ball.render.png"));
    desktop.wait("the picture that was saved", |it| it.find(&saved).is_some());

    desktop.xdotool("key ctrl+q");
    desktop.wait("the question about unsaved edits", is_asking);
    desktop.xdotool("key Escape");
    desktop.wait("the question to go", |it| !is_asking(it));
    desktop.xdotool("key ctrl+q");
    desktop.wait("the question again", is_asking);
    desktop.xdotool("key Return");
    desktop.expect_clean_exit();
    assert!(saved != first && desktop.render(["render", "ball.toml"]) == saved);
}

/// The default picture fills the viewport, is metered, is sampled until it is clean, and is denoised.
#[test]
fn at_twice_the_scale_the_copied_command_gives_what_is_shown() {
    let mut desktop = Desktop::new();
    let lamp = "[[light]]\ntype = 'point'\nposition = [1, 3, 3]\nintensity = 5000";
    desktop.write("lit.toml", &format!("[[model]]\nshape = 'sphere'\n{lamp}"));
    desktop.open("view lit.toml --max-bounces 1 --noise-target 0.05", 2);
    desktop.xdotool("windowsize WINDOW 1280 720");
    desktop.wait("a picture of the viewport's size", |it| it.log().contains("Converged: 260x"));
    desktop.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW");
    desktop.expect_log("alhazen render", |it| _ = it.xdotool("key ctrl+c"));
    let log = desktop.log();
    let command = log.lines().find_map(|line| line.strip_prefix("alhazen ")).unwrap();
    let rendered = desktop.render(shlex::split(command).unwrap());
    desktop.wait("the command's picture", |it| it.find(&rendered).is_some());
    desktop.xdotool("key ctrl+q");
    desktop.expect_clean_exit();
}

#[test]
fn with_no_display_it_points_to_render() {
    let mut view = std::process::Command::new(env!("CARGO_BIN_EXE_alhazen"));
    let output = view.arg("view").env_clear().output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("no display") && message.contains("alhazen render"), "{message}");
}
