//! Reads glTF and scene files into an alhazen world.

mod error;
mod gltf;
mod images;

pub use error::ImportError;
pub use gltf::{GltfFault, GltfOptions, Model, load_gltf};
pub use images::{ImageError, decode_image};
