//! The text of a scene file, and messages that point into it.

use std::cell::RefCell;
use std::mem;
use std::path::{Path, PathBuf};

use alhazen_scene::InvalidSetting;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue, Deserializer};

/// The keys that hold a list of tables. One table stands for a list of one.
const LISTS: &[&str] = &["camera", "model", "material", "light", "volume", "imager"];
const LISTS_OF_A_MODEL: &[&str] = &["material", "node"];

/// A fault in a scene file, or in a file that it names.
#[derive(Debug, thiserror::Error)]
#[error("{}:{line}: {problem}", file.display())]
pub struct SceneFileError {
    /// The scene file.
    pub file: PathBuf,
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: String,
}

/// A parsed file, in which every value knows its place.
pub(super) struct Source<'a> {
    file: &'a Path,
    text: &'a str,
    root: Spanned<DeTable<'a>>,
    named_files: RefCell<Vec<PathBuf>>,
}

/// A key of the file. One that is absent points at the table that would hold it.
#[derive(Clone)]
pub(super) struct Place<'a> {
    source: &'a Source<'a>,
    table: Option<&'a DeTable<'a>>,
    list: &'a [Spanned<DeValue<'a>>],
    offset: usize,
}

impl<'a> Source<'a> {
    pub fn parse(file: &'a Path, text: &'a str) -> Result<Self, SceneFileError> {
        // As a failed export leaves it, or an editor half way through saving.
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            return Err(error_at(file, text, 0, "the file is empty".into()));
        }
        let mut root = DeTable::parse(text).map_err(|error| explain_syntax(file, text, &error))?;
        make_lists(root.get_mut(), LISTS);
        if let Some(DeValue::Array(models)) = root.get_mut().get_mut("model").map(Spanned::get_mut)
        {
            for model in models.iter_mut() {
                if let DeValue::Table(model) = model.get_mut() {
                    make_lists(model, LISTS_OF_A_MODEL);
                }
            }
        }
        Ok(Self { file, text, root, named_files: RefCell::default() })
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, SceneFileError> {
        T::deserialize(Deserializer::from(self.root.clone()))
            .map_err(|error| explain(self.file, self.text, &error))
    }

    /// The files that [`Place::existing_file`] has found.
    pub fn named_files(&self) -> Vec<PathBuf> {
        self.named_files.take()
    }

    pub fn root(&'a self) -> Place<'a> {
        Place { source: self, table: Some(self.root.get_ref()), list: &[], offset: 0 }
    }
}

impl<'a> Place<'a> {
    fn of(&self, value: &'a Spanned<DeValue<'a>>) -> Self {
        let list = value.get_ref().as_array().map_or(&[][..], |list| list);
        Self { table: value.get_ref().as_table(), list, offset: value.span().start, ..*self }
    }

    /// A key of this table, which may be spelled with hyphens.
    pub fn key(&self, key: &str) -> Self {
        let find = |key: &str| self.table?.get(key);
        match find(key).or_else(|| find(&key.replace('_', "-"))) {
            Some(value) => self.of(value),
            None => Self { table: None, list: &[], ..*self },
        }
    }

    /// Pairs what was read from this list with the place of each.
    pub fn entries<T>(self, read: &[T]) -> impl Iterator<Item = (Self, &T)> {
        self.list.iter().map(move |value| self.of(value)).zip(read)
    }

    pub fn error(&self, problem: impl ToString) -> SceneFileError {
        error_at(self.source.file, self.source.text, self.offset, problem.to_string())
    }

    /// Points at the key of this table that has the invalid value.
    pub fn invalid(&self, invalid: InvalidSetting) -> SceneFileError {
        self.key(invalid.name).error(invalid)
    }

    /// Refuses any of `keys` that this table has.
    pub fn refuse(&self, keys: &[&str], why: &str) -> Result<(), SceneFileError> {
        match keys.iter().find(|&&key| self.table.is_some_and(|table| table.contains_key(key))) {
            Some(key) => Err(self.key(key).error(format!("`{key}` {why}; remove it"))),
            None => Ok(()),
        }
    }

    pub fn resolve(&self, path: &Path) -> PathBuf {
        resolve(self.source.file, path)
    }

    /// Like [`Self::resolve`], for a file that must be there.
    pub fn existing_file(&self, path: &Path) -> Result<PathBuf, SceneFileError> {
        let file = self.resolve(path);
        if file.is_file() {
            self.source.named_files.borrow_mut().push(file.clone());
            return Ok(file);
        }
        let problem = format!("there is no file {file:?}; paths are relative to the scene file");
        Err(self.error(problem))
    }
}

fn make_lists(table: &mut DeTable, keys: &[&str]) {
    for (key, value) in table.iter_mut() {
        if keys.contains(&key.get_ref().as_ref()) && value.get_ref().is_table() {
            let single = mem::replace(value.get_mut(), DeValue::Boolean(false));
            let list: DeArray = [Spanned::new(value.span(), single)].into_iter().collect();
            *value.get_mut() = DeValue::Array(list);
        }
    }
}

/// A path of the scene `file`, from the current folder. Windows' separators work everywhere.
pub(super) fn resolve(file: &Path, path: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(path.to_string_lossy().replace('\\', "/"))
}

/// The choice that `word` is most likely a slip for, if any is near.
pub(super) fn nearest<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const NEAR: f64 = 0.72;
    let likeness = |choice: &str| match (word.to_lowercase(), choice.to_lowercase()) {
        // `color` for `base_color`, which Jaro-Winkler's weight on prefixes would miss.
        (word, choice) if choice.ends_with(&format!("_{word}")) => 0.9,
        (word, choice) => strsim::jaro_winkler(&word, &choice),
    };
    let rated = choices.into_iter().map(|choice| (likeness(choice), choice));
    let best = rated.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|&(likeness, _)| likeness >= NEAR).map(|(_, choice)| choice)
}

pub(super) fn error_at(file: &Path, text: &str, offset: usize, problem: String) -> SceneFileError {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    SceneFileError { file: file.into(), line, problem }
}

/// Text that was pasted from a page may have signs that only look like TOML's.
fn explain_syntax(file: &Path, text: &str, error: &toml::de::Error) -> SceneFileError {
    let mut fault = explain(file, text, error);
    let line = text.lines().nth(fault.line - 1).unwrap_or_default();
    let hint = line.chars().take_while(|&sign| sign != '#').find_map(|sign| match sign {
        '\u{a0}' => Some("; the line has a no-break space, so retype its spaces"),
        '“' | '”' | '‘' | '’' => Some("; the line has curly quotes, where TOML needs \""),
        _ => None,
    });
    fault.problem += hint.unwrap_or_default();
    fault
}

fn explain(file: &Path, text: &str, error: &toml::de::Error) -> SceneFileError {
    let message = error.message();
    // serde says: unknown field `word`, expected one of `this`, `that`.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let problem = match quoted.next() {
        Some(word) if message.starts_with("unknown ") => {
            let kind = if message.starts_with("unknown field") { "key" } else { "value" };
            match nearest(word, quoted) {
                Some(choice) => format!("unknown {kind} `{word}`; did you mean `{choice}`?"),
                None => message.replacen("field", "key", 1).replacen("variant", "value", 1),
            }
        }
        _ => message.into(),
    };
    error_at(file, text, error.span().map_or(0, |span| span.start), problem)
}
