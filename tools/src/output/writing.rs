//! Writes files without ever leaving half of one, or harming an input.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

/// The names of files that are still being written begin with this.
const DRAFT: &str = ".alhazen-";

/// Finds out before a render whether its outputs can be written.
#[derive(Debug, Default)]
pub struct OutputCheck {
    inputs: HashSet<PathBuf>,
    outputs: HashSet<PathBuf>,
    /// The folders that can be written to, with the drafts that lie in each.
    folders: HashMap<PathBuf, Vec<String>>,
}

impl OutputCheck {
    /// `inputs` are the files that must not be overwritten.
    pub fn new(inputs: &[PathBuf]) -> Self {
        let mut check = Self::default();
        check.protect(inputs);
        check
    }

    /// Adds to the files that must not be overwritten.
    pub fn protect(&mut self, inputs: &[PathBuf]) {
        self.inputs.extend(inputs.iter().filter_map(|file| file.canonicalize().ok()));
    }

    /// Accepts a file that is no input under any name.
    pub fn refuse_input(&self, file: &Path) -> Result<(), Error> {
        match file.canonicalize() {
            Ok(target) if self.inputs.contains(&target) => Err(Error::OutputIsInput(file.into())),
            _ => Ok(()),
        }
    }

    /// Accepts a file that can be written, and is neither an input nor an earlier output under any
    /// name. It leaves nothing on the disk, and removes what a killed run had written of this file.
    pub fn admit(&mut self, file: &Path) -> Result<(), Error> {
        let failed = |cause| Error::Write { file: file.into(), cause };
        let Destination::File(target) = Destination::of(file).map_err(failed)? else {
            return Ok(());
        };
        self.refuse_input(file)?;
        let folder = folder_of(&target);
        if !self.folders.contains_key(folder) {
            draft_of(&target).map_err(failed)?;
            self.folders.insert(folder.into(), drafts_in(folder));
        }
        for draft in self.folders[folder].iter().filter(|it| it.starts_with(&draft_prefix(&target)))
        {
            // It only wastes space, so another's that cannot be removed may stay.
            _ = fs::remove_file(folder.join(draft));
        }
        if self.outputs.insert(target) { Ok(()) } else { Err(Error::OutputTwice(file.into())) }
    }
}

/// Replaces a file at one stroke: if this fails or is interrupted, the earlier file is unharmed.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    stream_atomically(file, |writer| writer.write_all(bytes))
}

/// The same, for contents that are too large to be held twice.
pub(crate) fn stream_atomically(
    file: &Path,
    contents: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Error> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        contents(&mut writer).and_then(|()| writer.flush())
    };
    let write = || match Destination::of(file)? {
        Destination::Stream => fill(&File::options().append(true).open(file)?),
        Destination::File(target) => {
            let draft = draft_of(&target)?;
            if let Ok(earlier) = fs::metadata(&target) {
                draft.as_file().set_permissions(earlier.permissions())?;
            }
            fill(draft.as_file())?;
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
        .prefix(&draft_prefix(target))
        .make_in(folder_of(target), |path| File::create_new(path))
}

/// Tells whose draft it is, and is short however long that name is.
fn draft_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().as_encoded_bytes();
    format!("{DRAFT}{:.12}-", blake3::hash(name).to_hex().as_str())
}

fn drafts_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names.filter(|name| name.starts_with(DRAFT)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_half_way_leaves_the_earlier_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved");
        write_atomically(&file, b"good").unwrap();
        let outcome = stream_atomically(&file, |writer| {
            writer.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(matches!(outcome, Err(Error::Write { .. })));
        assert_eq!(fs::read(&file).unwrap(), b"good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_a_files_own_drafts_are_cleared_away() {
        let folder = tempfile::tempdir().unwrap();
        let [own, other] = ["a", "b"].map(|name| folder.path().join(name));
        let drafts = [&own, &other].map(|file| draft_of(file).unwrap().keep().unwrap().1);
        OutputCheck::default().admit(&own).unwrap();
        assert_eq!(drafts.map(|draft| draft.exists()), [false, true]);
    }
}
