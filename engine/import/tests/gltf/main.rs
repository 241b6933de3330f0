//! glTF import, from documents written here and from the sample models.

mod animation;
mod files;
mod fixture;
mod geometry;
mod materials;
mod mutation;
mod samples;
