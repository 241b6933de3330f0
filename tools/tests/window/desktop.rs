//! An X server of the test's own, with `alhazen view` on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(240);

/// A process that does not outlive a failed test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    app: Option<Process>,
    _server: Process,
    display: String,
    window: String,
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -screen 0 1280x720x24 -nocursor -noreset -nolisten tcp".split(' '));
        server.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("`tools/setup test` installs Xvfb"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        Self { app: None, _server: server, display, window: String::new(), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves a file as editors do, by renaming another.
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path("draft"), text).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    pub fn alhazen<S: AsRef<std::ffi::OsStr>>(
        &self,
        words: impl IntoIterator<Item = S>,
    ) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_alhazen"));
        command.args(words).current_dir(self.folder.path());
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The picture of a `render` command, given without its output.
    pub fn render<S: AsRef<std::ffi::OsStr>>(
        &self,
        words: impl IntoIterator<Item = S>,
    ) -> RgbImage {
        let output = self.alhazen(words).args(["-o", "reference.png"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        read_image(&self.path("reference.png"))
    }

    /// Starts the window under validation at a scale, and gives it the keyboard.
    pub fn open(&mut self, line: &str, scale: u32) {
        let mut app = self.alhazen(line.split(' '));
        app.arg("--validate").env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        self.app =
            Some(Process(app.stderr(File::create(self.path("log")).unwrap()).spawn().unwrap()));
        self.wait("the window", |this| {
            !this.xdotool("search --onlyvisible --name alhazen").is_empty()
        });
        self.window = self.xdotool("search --onlyvisible --name alhazen");
        self.xdotool("windowfocus --sync WINDOW");
    }

    /// Returns what it prints. `WINDOW` stands for the window.
    pub fn xdotool(&self, line: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(line.replace("WINDOW", &self.window).split(' ')).env("DISPLAY", &self.display);
        let output = xdotool.output().expect("`tools/setup test` installs xdotool");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn title(&self) -> String {
        self.xdotool("getwindowname WINDOW")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }

    /// Xvfb keeps its screen in a file, in the format of `xwd`.
    pub fn screen(&self) -> RgbImage {
        let bytes = fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(bytes.as_chunks().0[index]);
        let (start, width, height, stride) =
            (field(0) + 12 * field(19), field(4), field(5), field(12));
        RgbImage::from_fn(width, height, |x, y| {
            let at = (start + y * stride + 4 * x) as usize;
            Rgb([bytes[at + 2], bytes[at + 1], bytes[at]])
        })
    }

    /// Where the screen shows exactly these pixels.
    pub fn find(&self, picture: &RgbImage) -> Option<(u32, u32)> {
        let screen = self.screen();
        let rows = 0..=screen.height() - picture.height();
        let mut places =
            rows.flat_map(|y| (0..=screen.width() - picture.width()).map(move |x| (x, y)));
        places.find(|(left, top)| {
            picture
                .enumerate_pixels()
                .all(|(x, y, pixel)| screen.get_pixel(left + x, top + y) == pixel)
        })
    }

    /// Fails as soon as the window has closed without the condition being met.
    #[track_caller]
    pub fn wait(&mut self, what: &str, is_met: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        loop {
            let has_ended = self.app.as_mut().unwrap().0.try_wait().unwrap().is_some();
            if is_met(self) {
                return;
            }
            if has_ended || start.elapsed() > PATIENCE {
                let shot = Path::new(env!("CARGO_TARGET_TMPDIR")).join("window-failure.png");
                self.screen().save(&shot).unwrap();
                panic!("gave up waiting for {what}; see {}\n{}", shot.display(), self.log());
            }
            thread::sleep(Duration::from_millis(100));
        }
    }

    /// Presses the button on a field, as slowly as the window needs: it lights up at each step.
    #[track_caller]
    pub fn grab(&mut self, (x, y): (u32, u32)) {
        for step in [format!("mousemove {x} {y}"), "mousedown 1".into()] {
            let before = self.screen().get_pixel(x, y)[0];
            self.xdotool(&step);
            self.wait(&step, |this| this.screen().get_pixel(x, y)[0] > before);
        }
    }

    /// Does something, and waits for a line in the log that follows from it.
    #[track_caller]
    pub fn expect_log(&mut self, text: &str, cause: impl FnOnce(&mut Self)) {
        let before = self.log().len();
        cause(self);
        self.wait(text, |this| this.log()[before..].contains(text));
    }

    /// The exit status is 0 only if the validation layer had nothing to say.
    #[track_caller]
    pub fn expect_clean_exit(&mut self) {
        self.wait("the window to close", |this| this.xdotool("search --name alhazen").is_empty());
        let status = self.app.as_mut().unwrap().0.wait().unwrap();
        assert!(status.success(), "{status}\n{}", self.log());
    }
}

pub fn read_image(file: &Path) -> RgbImage {
    image::open(file).unwrap().into_rgb8()
}
