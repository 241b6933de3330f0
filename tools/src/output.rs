//! Writes files without ever leaving half of one, or harming an input.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

/// Finds out before a render whether its outputs can be written.
#[derive(Debug)]
pub struct OutputCheck {
    inputs: HashSet<PathBuf>,
    outputs: HashSet<PathBuf>,
    writable_folders: HashSet<PathBuf>,
}

impl OutputCheck {
    /// `inputs` are the files that must not be overwritten.
    pub fn new(inputs: &[PathBuf]) -> Self {
        let inputs = inputs.iter().filter_map(|file| file.canonicalize().ok()).collect();
        Self { inputs, outputs: HashSet::new(), writable_folders: HashSet::new() }
    }

    /// Accepts a file that can be written, and is neither an input nor an earlier output under any
    /// name. It leaves nothing on the disk.
    pub fn admit(&mut self, file: &Path) -> Result<(), Error> {
        let failed = |cause| Error::Write { file: file.into(), cause };
        let Destination::File(target) = Destination::of(file).map_err(failed)? else {
            return Ok(());
        };
        if self.inputs.contains(&target) {
            return Err(Error::OutputIsInput(file.into()));
        }
        if !self.writable_folders.contains(folder_of(&target)) {
            draft_of(&target).map_err(failed)?;
            self.writable_folders.insert(folder_of(&target).into());
        }
        if self.outputs.insert(target) { Ok(()) } else { Err(Error::OutputTwice(file.into())) }
    }
}

/// Replaces a file at one stroke: if this fails or is interrupted, the earlier file is unharmed.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || match Destination::of(file)? {
        Destination::Stream => File::options().append(true).open(file)?.write_all(bytes),
        Destination::File(target) => {
            let mut draft = draft_of(&target)?;
            if let Ok(earlier) = fs::metadata(&target) {
                draft.as_file().set_permissions(earlier.permissions())?;
            }
            draft.write_all(bytes)?;
            draft.as_file().sync_data()?;
            draft.persist(target).map(drop).map_err(|failure| failure.error)
        }
    };
    write().map_err(|cause| Error::Write { file: file.into(), cause })
}

enum Destination {
    /// A regular file, which may not exist yet, by the path that has no links in it.
    File(PathBuf),
    /// A pipe or a terminal, which is written to and never replaced.
    Stream,
}

impl Destination {
    fn of(file: &Path) -> io::Result<Self> {
        // `file_name` looks past a closing separator, which would turn `out/` into a file.
        let path = file.as_os_str().as_encoded_bytes();
        if !file.file_name().is_some_and(|name| path.ends_with(name.as_encoded_bytes())) {
            return Err(io::Error::other("it names a folder; add the name of a file"));
        }
        match fs::metadata(file) {
            Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
            Ok(found) if !found.is_file() => Ok(Self::Stream),
            Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
            Ok(_) => file.canonicalize().map(Self::File),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) => match (folder_of(file).canonicalize(), file.file_name()) {
                (Ok(folder), Some(name)) => Ok(Self::File(folder.join(name))),
                _ => Err(io::Error::other("its folder does not exist")),
            },
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Made like any other file, where a temporary one would be private to its owner.
fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".alhazen")
        .make_in(folder_of(target), |path| File::create_new(path))
}
