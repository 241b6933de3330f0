//! The interactive window.
//!
//! Two threads share the work, and speak only in `messages`. The caller's runs the `window` and
//! its `ui`, on a Vulkan device of their own. The other, `backstage`, owns the world and the
//! renderer. So input is answered whatever is being loaded, compiled or traced.

mod backstage;
mod controls;
mod messages;
mod overrides;
mod sight;
mod ui;
mod window;

use std::panic;
use std::path::{Path, PathBuf};

use alhazen_gpu::{DeviceOptions, GpuError};
use alhazen_scene::Settings;
use winit::error::{EventLoopError, OsError};
use winit::event_loop::EventLoop;

/// What the window starts with.
#[derive(Clone, Debug)]
pub struct ViewOptions {
    /// A glTF file, a `.toml` scene file or a built-in scene.
    pub scene: PathBuf,
    /// As for a render of that scene.
    pub settings: Settings,
    /// The device that renders. If it validates, so does the one that draws the window.
    pub device: DeviceOptions,
}

/// Why there is no window, or no longer one. A bad scene is shown in the window instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant means")]
pub enum ViewError {
    #[error(
        "there is no display to open a window on; `alhazen render` writes a picture without one \
         ({})", cause(.0)
    )]
    NoDisplay(EventLoopError),
    #[error("the window system failed: {}", cause(.0))]
    EventLoop(EventLoopError),
    #[error("cannot open a window: {}", cause(.0))]
    Window(#[from] OsError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Shows a scene until its window is closed. Call it once, from the main thread.
pub fn open(options: ViewOptions) -> Result<(), ViewError> {
    let events = EventLoop::new().map_err(ViewError::NoDisplay)?;
    let proxy = events.create_proxy();
    let validate = options.device.validate;
    // The proxy fails only once the loop has ended, when there is nobody left to wake.
    let (line, thread) = backstage::start(options, move || _ = proxy.send_event(()));
    let shown = window::run(events, ui::Interface::new(line), validate);
    // The window is gone by now, while a file that is being saved is finished.
    let rendered = thread.join().unwrap_or_else(|bug| panic::resume_unwind(bug));
    shown.and(rendered.map_err(ViewError::from))
}

/// winit starts its messages with a place in its own source.
fn cause(error: &impl ToString) -> String {
    let text = error.to_string();
    let detail = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    detail.map_or(text.as_str(), |(_, detail)| detail).into()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}
