//! Samples on disk, to be continued or added up, and what tells whether they belong together.

pub(crate) mod checkpoint;
pub(crate) mod recipe;
pub(crate) mod shard;
pub(crate) mod share;
