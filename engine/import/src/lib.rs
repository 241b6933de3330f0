//! Reads glTF and scene files into an alhazen world.
