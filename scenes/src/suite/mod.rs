//! The scenes of `alhazen bench`. Each loads one part of the renderer. A change to any of them
//! outdates the benchmark's reference signatures, and users' earlier results.

mod foliage;
mod glass;
mod instances;
mod interior;
mod lights;

use crate::BuiltinScene;

macro_rules! scene {
    ($name:literal, $spawn_props:expr) => {
        BuiltinScene {
            name: concat!("bench-", $name),
            toml: include_str!(concat!("../../toml/suite/", $name, ".toml")),
            spawn_props: $spawn_props,
        }
    };
}

/// The benchmark's scenes, in the order in which it runs them.
pub const SUITE: &[BuiltinScene] = &[
    scene!("interior", Some(interior::spawn_props)),
    scene!("instances", Some(instances::spawn_props)),
    scene!("lights", Some(lights::spawn_props)),
    scene!("glass", Some(glass::spawn_props)),
    scene!("foliage", Some(foliage::spawn_props)),
    scene!("volumes", None),
    scene!("shaders", None),
];
