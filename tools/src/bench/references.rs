//! The signatures that the suite's pictures must agree with.

use std::collections::BTreeMap;
use std::path::Path;

use alhazen_scenes::SUITE;

use super::{BenchError, SIZE_ON_CPU, Signature, measure};
use crate::{Device, Picture, Settings, Size};

/// Leaves a reference with a quarter of the noise of the least picture that is checked.
const PATHS: u32 = 16 * Signature::ENOUGH_PATHS;
/// Not the default seed, so that a picture shares no noise with its reference.
const SEED: u64 = 965;

/// The stored signature of one of the suite's scenes.
pub fn reference(scene: &str) -> Option<Signature> {
    let mut stored: BTreeMap<&str, Signature> =
        serde_json::from_str(include_str!("references.json"))
            .expect("`render_references` wrote them");
    stored.remove(scene)
}

/// Renders the suite, and returns the text for `references.json`.
pub fn render_references(device: &Device) -> Result<String, BenchError> {
    let settings =
        Settings { size: Some(Size(SIZE_ON_CPU)), seed: Some(SEED), ..Settings::default() };
    let mut references = BTreeMap::new();
    for scene in SUITE.iter().map(|scene| scene.name) {
        let mut picture = Picture::new(device, measure::load(Path::new(scene), settings.clone())?)?;
        let signature = Signature::render(&mut picture, PATHS)?
            .map_err(|fault| BenchError::BadReference { scene, fault })?;
        match reference(scene).map(|stored| signature.difference_from(&stored)) {
            None => tracing::info!("{scene} is new"),
            Some(None) => tracing::info!("{scene} is as it was"),
            Some(Some(how)) => tracing::warn!("{scene} has changed: {how}"),
        }
        references.insert(scene, signature);
    }
    Ok(serde_json::to_string_pretty(&references).expect("all keys are strings") + "\n")
}
