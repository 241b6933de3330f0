//! The files that a render writes: their formats, what they hold, and how they get to the disk.

pub(crate) mod image_file;
pub(crate) mod passes;
pub(crate) mod stamp;
pub(crate) mod writing;
