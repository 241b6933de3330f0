//! All that the window and the render thread tell each other.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use alhazen_gpu::Timing;
use alhazen_scene::{Assignment, Bounds, Settings};
use glam::{DVec3, UVec2, Vec2, Vec3};

use super::controls::{Address, Control, Section, Target, Value};
use super::sight::Sight;

/// From the window.
pub(super) enum Request {
    Open(PathBuf),
    /// The pixels that the window has for the picture.
    Resize(UVec2),
    Configure(Box<Settings>),
    Edit(Target, Value),
    Select(Option<Selection>),
    /// At a point of the picture, from (0, 0) to (1, 1).
    Pick(Vec2, Purpose),
    /// Fit a thing, or everything, into the picture.
    Frame(Option<Address>),
    SavePicture(PathBuf),
    SaveScene(PathBuf),
    /// Whether kernels are timed.
    Profile(bool),
}

/// Why a point of the picture was clicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Select,
    Focus,
    Pivot,
}

/// From the render thread.
pub(super) enum Report {
    Opened(Box<Opened>),
    /// Settings that could not be carried out have given way to these.
    Reverted(Box<Settings>),
    Outline(Arc<[Row]>),
    Inspected(Option<Inspection>),
    /// The corners of a box around the selection, in world space.
    Highlight(Option<Box<[DVec3; 8]>>),
    /// The point of a surface that was clicked, for another purpose than to select it.
    Picked(DVec3, Purpose),
    Framed {
        from: DVec3,
        at: DVec3,
    },
    Frame(Frame),
    Statistics(Statistics),
    /// Slow work has begun, or with `None` has ended.
    Busy(Option<Task>),
    /// Something has gone wrong, or with `None` has been put right.
    Problem(Topic, Option<String>),
    Note(String),
    /// Where the scene has been written, and whether with every edit. `None` if it could not be.
    SceneSaved(Option<(PathBuf, bool)>),
    /// The render thread is gone.
    Ended,
}

/// A scene that has been opened, or read again.
pub(super) struct Opened {
    /// Counts the scenes that have been opened. A request about an earlier one is dropped.
    pub number: u32,
    pub path: PathBuf,
    pub settings: Settings,
    /// The settings as they were loaded.
    pub own_settings: Settings,
    /// Those of `--set` that were flags.
    pub assignments: Option<Vec<Assignment>>,
    pub cameras: Vec<String>,
    /// Each with its duration in seconds.
    pub animations: Vec<(String, f64)>,
    /// Whether a shader reads the time.
    pub has_clock: bool,
    /// One for each model that has material variants.
    pub variants: Vec<Control>,
    pub bounds: Option<Bounds>,
}

/// A line of the outliner. A row's descendants follow it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Row {
    pub address: Address,
    pub name: Arc<str>,
    pub sort: Sort,
    pub depth: usize,
    /// The index after its last descendant.
    pub end: usize,
    pub is_shown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sort {
    /// It stands for no entity.
    Heading,
    Group,
    Mesh,
    Light,
    Camera,
    Volume,
    /// With its linear base colour.
    Material(Vec3),
    Imager,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Selection {
    pub address: Address,
    /// Which of a mesh's materials is inspected with it; by default the first.
    pub material: Option<Address>,
}

/// All that can be changed about the selection.
pub(super) struct Inspection {
    pub selection: Selection,
    pub name: Arc<str>,
    /// What it is, in a few words.
    pub summary: String,
    pub sections: Vec<Section>,
    /// The materials that it wears, and the sections of the chosen one.
    pub materials: Vec<(Address, Arc<str>)>,
    pub material_sections: Vec<Section>,
}

pub(super) struct Frame {
    pub size: UVec2,
    /// Opaque 8-bit sRGB.
    pub pixels: Vec<[u8; 4]>,
    pub view: FrameView,
}

/// How a [`Frame`] was taken.
#[derive(Clone, Copy)]
pub(super) struct FrameView {
    /// The size of the picture that a draft stands for.
    pub full_size: UVec2,
    pub sight: Sight,
    /// In stops, whether it was set or metered.
    pub exposure: f32,
    /// Of the environment, which metering may have raised.
    pub env_intensity: f32,
    /// In degrees, whether it was set or follows the camera.
    pub env_rotation: f32,
}

#[derive(Clone, Default)]
pub(super) struct Statistics {
    pub device: String,
    pub size: UVec2,
    /// The mean in a pixel; `None` for a draft.
    pub samples: Option<f64>,
    /// The estimated share of the sampling that is done. At 1 the device is idle.
    pub done: f64,
    /// Since the picture last changed.
    pub tracing: Duration,
    pub rays_per_second: f64,
    pub memory: u64,
    pub geometry_memory: u64,
    /// Since the picture last changed, longest first.
    pub kernels: Vec<Timing>,
}

pub(super) struct Task {
    pub name: String,
    /// The share of its steps that are behind it.
    pub done: f32,
}

/// A problem stays on show until the next word on its topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Loading,
    Shader,
    Settings,
    Rendering,
    Picking,
    Saving,
}
