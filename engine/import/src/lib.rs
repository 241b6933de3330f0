//! Reads glTF and scene files into an alhazen world, and writes edits back into scene files.

mod environment_map;
mod error;
mod gltf;
mod images;
mod scene_file;

pub use environment_map::{EnvironmentError, load_environment_map};
pub use error::ImportError;
pub use gltf::{GltfFault, GltfOptions, Model, load_gltf};
pub use images::{ImageError, ImageFile, decode_image, load_image};
pub use scene_file::{Edits, Record, SceneFile, SceneFileError, SceneFileOptions, load_scene_file};
