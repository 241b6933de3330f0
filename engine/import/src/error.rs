//! Why a file could not be imported.

use std::path::PathBuf;

use crate::GltfFault;

/// Why a file could not be imported. The message names the file, the object in it and the cause.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// A glTF file is broken, or asks for what we do not do.
    #[error("{}: {fault}", file.display())]
    Gltf {
        /// As it was named.
        file: PathBuf,
        /// What is wrong, and where.
        fault: GltfFault,
    },
    /// An image file is missing or broken.
    #[error("cannot read {}: {cause}", file.display())]
    Image {
        /// As it was named.
        file: PathBuf,
        /// What is wrong.
        cause: String,
    },
}
