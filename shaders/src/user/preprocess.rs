//! Expands a shader's macros and includes, so that no other shader can see them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::source::Library;
use crate::{ShaderError, compile};

/// A shader's files, by the names that messages give them.
pub(super) struct Files {
    pub(super) main: String,
    files: BTreeMap<String, File>,
}

struct File {
    text: String,
    /// Where its own includes are.
    folder: Option<PathBuf>,
    /// The canonical path of an included file.
    path: Option<PathBuf>,
}

/// GLSL without macros, includes or comments, in which `#line` tells where each line came from.
pub(super) fn expand(
    name: &str,
    text: &str,
    folder: Option<&Path>,
) -> Result<(String, Files), ShaderError> {
    let main = quotable(name);
    let macros = Library::text("std/macros.glsl").unwrap_or_default();
    let whole = format!("#version 460\n{macros}\n#line 1\n{}", tidy(text));
    let file =
        File { text: without_bom(text).into(), folder: folder.map(Path::to_path_buf), path: None };
    let files = RefCell::new(Files { files: [(main.clone(), file)].into(), main: main.clone() });
    let expanded = compile::run(
        &|path, includer| files.borrow_mut().include(path, includer),
        |compiler, options| compiler.preprocess(&whole, &main, "main", Some(options)),
    );
    let files = files.into_inner();
    match expanded {
        Ok(expanded) => Ok((expanded.as_text(), files)),
        Err(log) => Err(files.error(&log)),
    }
}

impl Files {
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(|file| file.text.as_str())
    }

    /// Quotes the user's own lines under the messages of a log.
    pub(super) fn error(&self, log: &str) -> ShaderError {
        compile::explain(log, |name| self.text(name).map(str::to_owned))
    }

    pub(super) fn on_disk(self) -> Vec<PathBuf> {
        self.files.into_values().filter_map(|file| file.path).collect()
    }

    /// The name and text of the file that `includer` asks for.
    fn include(&mut self, wanted: &str, includer: &str) -> Result<(String, String), String> {
        let folder = self.files.get(includer).and_then(|file| file.folder.as_ref());
        let path =
            folder.ok_or("a shader that is not in a folder cannot include files")?.join(wanted);
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        let canonical = fs::canonicalize(&path).map_err(unreadable)?;
        if !canonical.is_file() {
            return Err(format!("{} is not a file", path.display()));
        }
        let earlier = self.files.iter().find(|(_, file)| file.path.as_ref() == Some(&canonical));
        if let Some((name, file)) = earlier {
            let once =
                file.text.lines().any(|line| directive(line).starts_with(&["pragma", "once"]));
            return Ok((name.clone(), if once { String::new() } else { tidy(&file.text) }));
        }
        let text =
            without_bom(&String::from_utf8_lossy(&fs::read(&path).map_err(unreadable)?)).to_owned();
        let name = quotable(&Path::new(includer).with_file_name(wanted).to_string_lossy());
        let tidied = tidy(&text);
        let file =
            File { text, folder: path.parent().map(Path::to_path_buf), path: Some(canonical) };
        self.files.insert(name.clone(), file);
        Ok((name, tidied))
    }
}

/// A name that can stand in a `#line` directive.
fn quotable(name: &str) -> String {
    name.replace('\\', "/").replace(|c: char| c == '"' || c.is_control(), "?")
}

fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// The words of a preprocessor line; nothing for any other.
fn directive(line: &str) -> Vec<&str> {
    line.trim_start().strip_prefix('#').unwrap_or_default().split_whitespace().collect()
}

/// Plain line ends, no control characters, and no `#version`, which is ours to choose.
fn tidy(text: &str) -> String {
    let lines = without_bom(text).lines().map(|line| match directive(line).first() {
        Some(&"version") => "\n".into(),
        _ => line.replace(char::is_control, " ") + "\n",
    });
    lines.collect()
}
