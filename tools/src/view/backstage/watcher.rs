//! Notices when a scene's files are saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// A file counts as saved once it has been left alone for so long. Exporters write in bursts.
const QUIET_FOR_TEXT: Duration = Duration::from_millis(40);
const QUIET_FOR_DATA: Duration = Duration::from_millis(300);

/// While a scene cannot be read, nobody knows its files. Then any of these beside it may be the cure.
const SCENE_ENDINGS: [&str; 5] = ["toml", "glsl", "gltf", "glb", "bin"];

/// The files that matter.
#[derive(Default)]
struct Interest {
    files: BTreeSet<PathBuf>,
    is_broken: bool,
}

/// It watches folders, since editors replace a file by renaming another.
pub(super) struct Watcher {
    /// `None` where the system has no watches to spare.
    system: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    interest: Arc<Mutex<Interest>>,
    changed: BTreeSet<PathBuf>,
    quiet_at: Option<Instant>,
}

impl Watcher {
    /// `on_change` is called on another thread, and should see to a call of [`Self::note`].
    pub fn new(on_change: impl Fn(PathBuf) + Send + 'static) -> Self {
        let interest = Arc::<Mutex<Interest>>::default();
        let shared = interest.clone();
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let paths = event.into_iter().filter(is_write).flat_map(|event| event.paths);
            let interest = shared.lock().unwrap_or_else(PoisonError::into_inner);
            paths.filter(|file| interest.covers(file)).for_each(&on_change);
        });
        let system = system.inspect_err(|error| tracing::warn!("cannot watch files: {error}")).ok();
        Self {
            system,
            interest,
            folders: BTreeSet::new(),
            changed: BTreeSet::new(),
            quiet_at: None,
        }
    }

    /// Watches these [resolved] files, and no others unless their scene `is_broken`.
    pub fn watch(&mut self, files: BTreeSet<PathBuf>, is_broken: bool) {
        let Some(system) = &mut self.system else { return };
        let folders = files.iter().filter_map(|file| file.parent());
        let folders: BTreeSet<_> =
            folders.filter(|folder| folder.is_dir()).map(Path::to_owned).collect();
        *self.interest.lock().unwrap_or_else(PoisonError::into_inner) =
            Interest { files, is_broken };
        for folder in self.folders.difference(&folders) {
            // A folder that was deleted has lost its watch already.
            _ = system.unwatch(folder);
        }
        for folder in &folders {
            if let Err(error) = system.watch(folder, RecursiveMode::NonRecursive) {
                tracing::warn!("cannot watch {} for changes: {error}", folder.display());
            }
        }
        self.folders = folders;
    }

    pub fn note(&mut self, file: PathBuf) {
        let is_text = file.extension().is_some_and(|ending| ending == "glsl" || ending == "toml");
        let quiet = if is_text { QUIET_FOR_TEXT } else { QUIET_FOR_DATA };
        self.quiet_at = self.quiet_at.max(Some(Instant::now() + quiet));
        self.changed.insert(file);
    }

    /// When [`Self::take_saved`] will have something.
    pub fn deadline(&self) -> Option<Instant> {
        self.quiet_at
    }

    pub fn take_saved(&mut self) -> BTreeSet<PathBuf> {
        match self.quiet_at.take_if(|quiet_at| *quiet_at <= Instant::now()) {
            Some(_) => std::mem::take(&mut self.changed),
            None => BTreeSet::new(),
        }
    }
}

impl Interest {
    fn covers(&self, file: &Path) -> bool {
        let has_ending = |ending| file.extension().is_some_and(|own| own == ending);
        self.files.contains(file) || self.is_broken && SCENE_ENDINGS.into_iter().any(has_ending)
    }
}

/// The path by which changes to a file are reported, whether or not it exists.
pub(super) fn resolved(file: &Path) -> PathBuf {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let by_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(by_folder).unwrap_or(absolute)
}

fn is_write(event: &Event) -> bool {
    match event.kind {
        EventKind::Modify(ModifyKind::Metadata(_)) => false,
        EventKind::Create(_) | EventKind::Modify(_) => true,
        kind => kind == EventKind::Access(AccessKind::Close(AccessMode::Write)),
    }
}
