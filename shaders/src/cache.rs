//! Compiled SPIR-V on disk. Whatever goes wrong here only costs a compile.
//!
//! An entry is a checksum, the paths of the kernel's includes (one a line), a zero byte and the
//! SPIR-V. The checksum also covers the includes' text, so an entry that is stale fails like one
//! that is damaged.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::{env, fs, io};

/// Editing a shader live leaves an entry for each save; past this many, the oldest go.
const MAX_ENTRIES: usize = 1024;

/// A folder of compiled kernels.
pub(crate) struct Cache(PathBuf);

impl Cache {
    /// In `ALHAZEN_CACHE_DIR`, or else in the user's cache folder.
    pub(crate) fn of_user() -> Option<Self> {
        let chosen = env::var_os("ALHAZEN_CACHE_DIR").filter(|dir| !dir.is_empty());
        let root =
            chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("alhazen")))?;
        Some(Self(root.join("spirv")))
    }

    /// The entry, if it is whole and `read` still gives the includes that it was compiled from.
    pub(crate) fn load(
        &self,
        key: blake3::Hash,
        read: impl Fn(&str) -> Option<String>,
    ) -> Option<Vec<u32>> {
        let entry = fs::read(self.path(key)).ok()?;
        let (stored_checksum, rest) = entry.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        let (paths, rest) = rest.split_at(rest.iter().position(|&byte| byte == 0)?);
        let spirv = &rest[1..];
        let paths = str::from_utf8(paths).ok()?.lines();
        let includes = paths.map(|path| Some((path.into(), read(path)?))).collect::<Option<_>>()?;
        (checksum(key, &includes, spirv) == *stored_checksum)
            .then(|| bytemuck::pod_collect_to_vec(spirv))
    }

    pub(crate) fn store(
        &self,
        key: blake3::Hash,
        includes: &BTreeMap<String, String>,
        spirv: &[u32],
    ) {
        let spirv = bytemuck::cast_slice(spirv);
        let paths: String = includes.keys().map(|path| format!("{path}\n")).collect();
        let entry =
            [checksum(key, includes, spirv).as_slice(), paths.as_bytes(), &[0], spirv].concat();
        if let Err(error) = self.write_atomically(key, &entry).and_then(|()| self.prune()) {
            tracing::debug!("cannot cache shaders in {}: {error}", self.0.display());
        }
    }

    fn path(&self, key: blake3::Hash) -> PathBuf {
        self.0.join(format!("{key}.kernel"))
    }

    fn write_atomically(&self, key: blake3::Hash, entry: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(entry)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    fn prune(&self) -> io::Result<()> {
        let files = fs::read_dir(&self.0)?.flatten().map(|file| file.path());
        let mut entries: Vec<_> =
            files.filter(|path| path.extension().is_some_and(|end| end == "kernel")).collect();
        if entries.len() > MAX_ENTRIES {
            entries
                .sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
            entries[..MAX_ENTRIES / 2].iter().try_for_each(fs::remove_file)?;
        }
        Ok(())
    }
}

fn checksum(key: blake3::Hash, includes: &BTreeMap<String, String>, spirv: &[u8]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new_keyed(key.as_bytes());
    for (path, text) in includes {
        hasher.update(path.as_bytes()).update(&[0]).update(text.as_bytes()).update(&[0]);
    }
    hasher.update(spirv).finalize()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::KernelSource;
    use crate::compile::spirv_through;

    #[test]
    fn an_entry_lasts_until_an_include_changes_or_it_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache(folder.path().into());
        let key = blake3::hash(b"kernel");
        let reading = |text: &'static str| move |_: &str| Some(text.to_owned());
        cache.store(key, &[("a.glsl".into(), "old".into())].into(), &[1, 0, 3]);
        assert_eq!(cache.load(key, reading("old")), Some(vec![1, 0, 3]));
        assert_eq!(cache.load(key, reading("new")), None);

        let entry = fs::read(cache.path(key)).unwrap();
        for kept in 0..entry.len() {
            fs::write(cache.path(key), &entry[..kept]).unwrap();
            assert_eq!(cache.load(key, reading("old")), None, "cut to {kept} bytes");
        }
    }

    #[test]
    fn a_folder_that_cannot_be_made_is_harmless() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cache = Cache(file.path().join("below-a-file"));
        let source = KernelSource::text("empty", "void main() {}");
        assert_eq!(spirv_through(Some(&cache), &source), spirv_through(None, &source));
    }
}
