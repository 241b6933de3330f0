//! Files as people keep them: saved, saved again, and loaded all day.

mod folder;
mod saving;
