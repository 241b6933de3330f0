//! What a picture is made from, so that work is only ever continued or combined with its like.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use alhazen_scene::{EnvironmentSource, RenderSettings, Settings};
use alhazen_scenes::BuiltinScene;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::sampling::noise_target;
use crate::{Error, Scene, Share};

/// These say how many samples are taken or what is made of them, and leave each one as it is.
const AFTER_SAMPLING: [&str; 5] = ["--spp", "--time-limit", "--denoise", "--tonemap", "--exposure"];

/// A scene by the content of all that it reads, and its settings. It does not change when the
/// files are copied elsewhere, nor when a default is spelled out.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Recipe {
    inputs: Vec<Input>,
    /// As text, which a number survives exactly and a later release can always read.
    settings: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
struct Input {
    /// For messages only.
    name: String,
    blake3: String,
}

/// Which samples of a recipe a checkpoint or a shard holds.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Source {
    pub recipe: Recipe,
    pub frame: Option<u32>,
    pub shard: Option<Share>,
    /// The samples that the shards share out.
    pub shared_spp: Option<u32>,
    /// The tenths of a stop by which the studio was raised for a display.
    pub fill: u32,
}

/// Why the samples of two recipes do not mix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field means")]
pub enum Mismatch {
    #[error("it belongs to another scene, {scene}")]
    Scene { scene: String },
    #[error("it belongs to another scene, or to another version of it: {file} has changed")]
    File { file: String },
    #[error("it was made with other settings: {setting} is {there} there, and {here} here")]
    Setting { setting: String, there: String, here: String },
}

impl Recipe {
    /// Reads the files of a scene that was loaded from `path`.
    pub fn of(path: &Path, scene: &Scene) -> Result<Self, Error> {
        let builtin = path.to_str().filter(|_| !path.is_file()).and_then(BuiltinScene::named);
        let builtin = builtin.map(|BuiltinScene { name, toml, .. }| Input {
            name: name.into(),
            blake3: blake3::hash(toml.as_bytes()).to_string(),
        });
        let files = scene.sources.par_iter().map(Input::of);
        let files: Vec<_> = files.collect::<Result<_, _>>()?;
        Ok(Self {
            inputs: builtin.into_iter().chain(files).collect(),
            settings: spell_out(&scene.settings),
        })
    }

    /// Makes sure that samples made `there`, by another recipe, could have been made by this one.
    pub fn check(&self, there: &Self) -> Result<(), Mismatch> {
        if !self.contents().eq(there.contents()) {
            return Err(self.other_scene(there));
        }
        let names: BTreeSet<_> = self.settings.keys().chain(there.settings.keys()).collect();
        let mut names = names.into_iter().filter(|name| !AFTER_SAMPLING.contains(&name.as_str()));
        names.try_for_each(|name| {
            let [here, there] = [self, there].map(|recipe| recipe.settings.get(name));
            Mismatch::unless_same(name, there, here)
        })
    }

    /// A hash of the scene, of every flag but those to `leave_out`, and of `more`.
    pub fn digest(&self, leave_out: &[&str], more: &str) -> String {
        let mut settings = self.settings.clone();
        settings.retain(|name, _| !leave_out.contains(&name.as_str()));
        let whole = serde_json::json!([self.contents().collect::<Vec<_>>(), settings, more]);
        blake3::hash(whole.to_string().as_bytes()).to_string()
    }

    fn contents(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| input.blake3.as_str())
    }

    fn other_scene(&self, there: &Self) -> Mismatch {
        let mut pairs = self.inputs.iter().zip(&there.inputs);
        match pairs.find(|(own, other)| own.blake3 != other.blake3) {
            Some((own, other)) if own.name == other.name => {
                Mismatch::File { file: own.name.clone() }
            }
            _ => {
                let names: Vec<_> = there.inputs.iter().take(3).map(|it| &*it.name).collect();
                Mismatch::Scene { scene: format!("made from {}", names.join(", ")) }
            }
        }
    }
}

impl Source {
    /// Makes sure that the samples `there` are the very ones meant here.
    pub fn check(&self, there: &Self) -> Result<(), Mismatch> {
        self.recipe.check(&there.recipe)?;
        Mismatch::unless_same("the frame", there.frame, self.frame)?;
        Mismatch::unless_same("--shard", there.shard, self.shard)?;
        Mismatch::unless_same("--spp", there.shared_spp, self.shared_spp)?;
        let [there, here] =
            [there, self].map(|it| Some(format!("{} stops", it.fill as f32 / 10.0)));
        Mismatch::unless_same(
            "the studio's raise, which an EXR or --exposure turns off,",
            there,
            here,
        )
    }
}

impl Mismatch {
    /// Accepts two values of a setting that are the same.
    fn unless_same<T: PartialEq + ToString>(
        setting: &str,
        there: Option<T>,
        here: Option<T>,
    ) -> Result<(), Self> {
        if there == here {
            return Ok(());
        }
        let show = |value: Option<T>| value.map_or("not set".into(), |value| value.to_string());
        Err(Self::Setting { setting: setting.into(), there: show(there), here: show(here) })
    }
}

impl Input {
    fn of(file: &PathBuf) -> Result<Self, Error> {
        let hash = || Ok(blake3::Hasher::new().update_reader(File::open(file)?)?.finalize());
        let hash = hash().map_err(|cause| Error::Read { file: file.clone(), cause })?;
        let name = file.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, blake3: hash.to_string() })
    }
}

/// The settings that differ from their defaults, by the names of their flags. Files count by their
/// content and not their place, and what only bears on speed is left out.
fn spell_out(settings: &Settings) -> BTreeMap<String, String> {
    let RenderSettings { seed, max_bounces, filter, integrator, .. } = RenderSettings::default();
    let defaults = Settings {
        seed: Some(seed),
        max_bounces: Some(max_bounces),
        filter: Some(filter),
        integrator: Some(integrator),
        env: Some(EnvironmentSource::Studio),
        transparent: Some(false),
        ground: Some(false),
        shutter: Some(0.0),
        ..Settings::default()
    };
    let env = settings.env.clone().map(|env| match env {
        EnvironmentSource::File(_) => EnvironmentSource::File("./FILE".into()),
        other => other,
    });
    let noise_target = noise_target(settings);
    let own = Settings { env, noise_target, asset_root: None, traversal: None, ..settings.clone() };

    let (defaults, mut values) = (defaults.to_flags(), BTreeMap::<String, Vec<String>>::new());
    for flag in own.to_flags().iter().filter(|flag| !defaults.contains(flag)) {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        values.entry(name.into()).or_default().push(value.into());
    }
    values.into_iter().map(|(name, values)| (name, values.join(" "))).collect()
}
