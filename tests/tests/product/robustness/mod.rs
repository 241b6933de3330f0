//! Files as people keep them: saved, saved again, and loaded all day.

mod as_people_save;
mod folder;
#[cfg(target_os = "linux")]
mod reloading;
mod saving;
