//! alhazen's built-in scenes and environments. All are generated here, so that an installed binary
//! needs no files.

mod environments;
mod forms;
mod patterns;
mod props;
mod showcase;
mod suite;
mod surfaces;

use bevy_ecs::world::World;
pub use environments::{sky, studio};
pub use suite::SUITE;

/// A scene that is known by name: an embedded scene file, and whatever such a file cannot describe.
#[derive(Clone, Copy, Debug)]
pub struct BuiltinScene {
    /// What users call it.
    pub name: &'static str,
    /// The text of its scene file.
    pub toml: &'static str,
    /// Spawns generated meshes and images. It runs before the scene file is read, whose
    /// `[[material]]` entries can therefore change the materials that it names.
    pub spawn_props: Option<fn(&mut World)>,
}

/// The still life that is rendered when no scene is named.
pub const SHOWCASE: BuiltinScene = BuiltinScene {
    name: "showcase",
    toml: include_str!("../toml/showcase.toml"),
    spawn_props: Some(showcase::spawn_props),
};

/// The built-in scenes that are made to be looked at. Those of the [`SUITE`] are known by name too.
pub const BUILTIN_SCENES: &[BuiltinScene] = &[
    SHOWCASE,
    BuiltinScene { name: "cornell", toml: include_str!("../toml/cornell.toml"), spawn_props: None },
    BuiltinScene { name: "clouds", toml: include_str!("../toml/clouds.toml"), spawn_props: None },
    BuiltinScene { name: "gallery", toml: include_str!("../toml/gallery.toml"), spawn_props: None },
];

impl BuiltinScene {
    /// The scene of this name.
    pub fn named(name: &str) -> Option<Self> {
        BUILTIN_SCENES.iter().chain(SUITE).copied().find(|scene| scene.name == name)
    }
}
