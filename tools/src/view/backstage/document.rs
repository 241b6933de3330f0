//! The open scene, with its settings and edits.

use std::collections::{BTreeSet, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use alhazen_gpu::Device;
use alhazen_render::Motion;
use alhazen_render::shading::Shaders;
use alhazen_scene::{
    Animation, EnvironmentSource, MeshInstance, Settings, Size, update, world_bounds,
};
use bevy_ecs::prelude::*;
use glam::UVec2;

use super::editing;
use super::inspection::Inspector;
use super::outline::Outline;
use super::watcher::resolved;
use crate::sampling::{CLEAN, has_default_limits};
use crate::scene::saving::Original;
use crate::staging::camera::Viewer;
use crate::view::controls::{Key, Target, Value};
use crate::view::messages::Opened;
use crate::view::sight::Sight;
use crate::{Error, Picture, Scene, darkroom, staging};

/// With no limit of its own, a picture that never gets clean stops here.
const MOST_SAMPLES: u32 = 4096;
/// A larger picture is not on the device as a whole.
const MOST_PIXELS: f64 = 3840.0 * 2160.0;

/// Where a scene comes from.
#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub flags: Settings,
}

pub(super) struct Document {
    pub source: Source,
    pub picture: Picture,
    pub outline: Outline,
    pub original: Original,
    /// What the files and the flags give.
    pub loaded: Settings,
    /// What the window has made of them.
    pub settings: Settings,
    pub viewport: UVec2,
    /// Each value that differs from the files', as it was there and as it is now.
    pub edits: HashMap<Target, (Value, Value)>,
    /// The [resolved] paths of all that it reads.
    pub files: BTreeSet<PathBuf>,
    /// All of the scene but its world, which is in the picture.
    shell: Scene,
    has_moved: bool,
}

impl Document {
    /// `settings` take the place of the scene's own.
    pub fn new(
        device: &Device,
        (source, original): (Source, Original),
        mut scene: Scene,
        settings: Settings,
        viewport: UVec2,
    ) -> Result<Self, Error> {
        let loaded = mem::replace(&mut scene.settings, still(&settings, viewport));
        scene.pose()?;
        let outline = Outline::of(&mut scene.world);
        let mut shell = Scene::new(World::new(), scene.settings.clone());
        (shell.cameras, shell.models) = (scene.cameras.clone(), scene.models.clone());
        let files = scene.files.iter().map(|file| resolved(file)).collect();
        let picture = Picture::live(device, scene)?;
        let (edits, has_moved) = Default::default();
        let mut document = Self {
            source,
            picture,
            outline,
            original,
            loaded,
            settings,
            viewport,
            edits,
            files,
            shell,
            has_moved,
        };
        document.pin_camera();
        document.note_environment();
        Ok(document)
    }

    /// The settings that the picture is taken under.
    pub fn staged(&self) -> &Settings {
        &self.shell.settings
    }

    /// The settings under which `render` gives this picture.
    pub fn exported(&self) -> Settings {
        Settings { size: self.settings.size.or(Some(Size(self.viewport))), ..self.settings.clone() }
    }

    /// Carries out the settings in the world, just as a render does.
    pub fn stage(&mut self) -> Result<(), Error> {
        let before = mem::replace(&mut self.shell.settings, still(&self.settings, self.viewport));
        let now = &self.shell.settings;
        let is_other_pose = (&before.time, &before.animation) != (&now.time, &now.animation);
        if is_other_pose && !self.shell.animations().is_empty() {
            self.expect_motion();
        }
        let device = self.picture.renderer().device().clone();
        mem::swap(&mut self.shell.world, self.picture.world_mut());
        let posed = if is_other_pose { self.shell.pose() } else { Ok(()) };
        let staged = posed.and_then(|()| staging::stage(&mut self.shell, &device));
        mem::swap(&mut self.shell.world, self.picture.world_mut());
        staged?;
        self.note_environment();
        Ok(())
    }

    /// Has the picture sample and meter under the staged settings.
    pub fn hand_over_settings(&mut self) -> Result<(), Error> {
        self.picture.adopt(self.shell.settings.clone())
    }

    /// Returns the entity that it has changed.
    pub fn edit(&mut self, target: Target, value: Value) -> Option<Entity> {
        let entity = self.outline.entity(target.address)?;
        let present = editing::read(self.picture.world(), entity, &target.key)?;
        if matches!(target.key, Key::Placement | Key::Visible) {
            self.expect_motion();
        }
        editing::write(self.picture.world_mut(), entity, &target.key, &value);
        update(self.picture.world_mut());
        let first = self.edits.remove(&target).map_or(present, |(first, _)| first);
        if first != value {
            self.edits.insert(target, (first, value));
        }
        Some(entity)
    }

    pub fn inspector(&self) -> Inspector<'_> {
        Inspector { world: self.picture.world(), outline: &self.outline }
    }

    /// Whether anything has moved since the last call.
    pub fn take_moved(&mut self) -> bool {
        mem::take(&mut self.has_moved)
    }

    pub fn describe(&mut self, number: u32) -> Opened {
        let bounds = world_bounds(self.picture.world_mut());
        let world = self.picture.world();
        let name = |entity| world.get::<Name>(entity).map(Name::to_string).unwrap_or_default();
        let duration = |entity| world.get::<Animation>(entity).map_or(0.0, Animation::duration);
        let animations = self.shell.animations().into_iter();
        Opened {
            number,
            path: self.source.path.clone(),
            settings: self.settings.clone(),
            own_settings: self.loaded.clone(),
            assignments: self.source.flags.set.clone(),
            cameras: self.shell.cameras.iter().copied().map(name).collect(),
            animations: animations.map(|entity| (name(entity), duration(entity))).collect(),
            has_clock: world.resource::<Shaders>().read_time(),
            variants: self.inspector().variants(),
            bounds,
        }
    }

    /// Whether a file is the scene file that was opened.
    pub fn is_own_file(&self, file: &Path) -> bool {
        self.original.scene_file().is_some_and(|own| resolved(own) == resolved(file))
    }

    /// A view that was framed to suit the scene must not jump when the scene is edited.
    fn pin_camera(&mut self) {
        let world = self.picture.world();
        let sight = Sight::of(world);
        if world.resource::<Viewer>().follows_scene
            && let Some((from, at)) = sight.viewpoint.look_from.zip(sight.viewpoint.look_at)
        {
            sight.describe(&mut self.settings, from, at);
        }
    }

    fn note_environment(&mut self) {
        if let Some(EnvironmentSource::File(map)) = &self.settings.env {
            self.files.insert(resolved(map));
        }
    }

    /// A still scene is one tree, which each move would rebuild. So the first move gives each mesh
    /// a tree of its own.
    fn expect_motion(&mut self) {
        self.has_moved = true;
        let world = self.picture.world_mut();
        if world.resource_mut::<Motion>().set_if_neq(Motion::Live) {
            let mut instances = world.query::<&mut MeshInstance>();
            instances.iter_mut(world).for_each(|mut instance| instance.set_changed());
        }
    }
}

/// The one picture that the window takes of these settings. It has all the time that it needs.
fn still(settings: &Settings, viewport: UVec2) -> Settings {
    let size = settings.size.map_or(viewport, |size| size.0).as_dvec2();
    let scale = (MOST_PIXELS / size.element_product()).sqrt().min(1.0);
    let frames = settings.frames.as_ref();
    let mut still = Settings {
        size: Some(Size((size * scale).as_uvec2().max(UVec2::ONE))),
        time: settings.time.or(frames.map(|frames| settings.time_of_frame(*frames.0.start()))),
        frames: None,
        turntable: None,
        ..settings.clone()
    };
    if has_default_limits(settings) {
        still.denoise = Some(darkroom::denoises_display(settings));
        (still.noise_target, still.spp) = (Some(CLEAN), Some(MOST_SAMPLES));
    }
    still
}
