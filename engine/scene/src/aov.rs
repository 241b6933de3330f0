//! The passes that a render can keep beside its picture.

use serde::{Deserialize, Serialize};

/// A pass that an EXR holds beside the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aov {
    /// The base colour, seen through smooth mirrors and glass
    Albedo,
    /// The same surface's shading normal, in world space
    Normal,
    /// The metres along the ray to that surface; 0 where there is none
    Depth,
    /// The share of the pixel that the scene covers
    Alpha,
}
