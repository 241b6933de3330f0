//! One picture's samples, shared out among machines and added up again.

mod file;
mod imagers;
mod merge;

use alhazen_scene::{InvalidSetting, Settings};
use serde::{Deserialize, Serialize};

pub(crate) use self::file::save;
pub(crate) use self::imagers::CarriedImagers;
pub use self::merge::{Merged, Shards};
use crate::darkroom::exposure::{OwnLights, Stops};
use crate::{Mismatch, Share};

/// All that a merge needs to finish the picture without its scene.
#[derive(Deserialize, Serialize)]
pub(crate) struct Finishing {
    /// The scene's, for the names of files.
    pub name: String,
    pub settings: Settings,
    pub lights: OwnLights,
    /// Unless the merged picture is to be metered.
    pub fixed_look: Option<Stops>,
    pub imagers: CarriedImagers,
    pub id_names: Vec<(String, String)>,
}

/// Why a file cannot be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field means")]
pub enum ShardFault {
    #[error("it is not a shard; `alhazen render --shard I/N` makes those")]
    NotAShard,
    #[error(
        "its format is version {0}, and this alhazen reads version {known}; use a newer alhazen",
        known = file::VERSION
    )]
    Version(u32),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it is a shard of another render than {first}; {mismatch}")]
    Foreign { first: String, mismatch: Mismatch },
    #[error("shard {shard} is given twice: {first} is the same one")]
    Doubled { shard: Share, first: String },
    #[error("it was interrupted at {held} of its {wanted} samples; render that shard again")]
    Unfinished { held: u32, wanted: u32 },
}

/// Makes sure that the settings fix which samples a shard takes.
pub fn check_settings(settings: &Settings, shard: Share) -> Result<(), InvalidSetting> {
    let refuse = |name, problem: &str| Err(InvalidSetting { name, problem: problem.into() });
    let uneven = "cannot be used with shards, which each take a fixed share of the samples";
    match *settings {
        Settings { noise_target: Some(_), .. } => refuse("noise_target", uneven),
        Settings { time_limit: Some(_), .. } => refuse("time_limit", uneven),
        Settings { spp: None, .. } => refuse("spp", "is needed: it is what the shards share out"),
        Settings { spp, .. } => {
            let enough = |&spp: &u32| spp >= shard.count();
            let expected = format!("at least one for each of {} shards", shard.count());
            InvalidSetting::unless("spp", spp, enough, &expected)
        }
    }
}
