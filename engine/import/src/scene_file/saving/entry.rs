//! Changes one table of a TOML document, however it is written, and keeps its comments.

use std::mem;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

/// How a new table is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Under a `[[header]]` of its own.
    Headed,
    /// Between braces.
    Inline,
}

pub(super) struct Entry<'a>(&'a mut dyn TableLike);

impl<'a> Entry<'a> {
    pub fn root(document: &'a mut DocumentMut) -> Self {
        Self(document.as_table_mut())
    }

    pub fn reborrow(&mut self) -> Entry<'_> {
        Entry(self.0)
    }

    pub fn keys(&self) -> Vec<String> {
        self.0.iter().map(|(key, _)| key.into()).collect()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(&self.spelling(key))
    }

    /// `None` also for a value of another type.
    pub fn read<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.0.get(&self.spelling(key))?.as_value()?.clone().into_deserializer())
            .ok()
    }

    /// Sets the key, or with `None` removes it. A value that is right already keeps its spelling.
    pub fn put(&mut self, key: &str, value: Option<&toml::Value>) {
        let key = self.spelling(key);
        let Some(mut value) = value.map(plain) else { return self.remove(&key) };
        let is_right = |old: toml::Value| plain(&old).to_string() == value.to_string();
        if self.read(&key).is_some_and(is_right) {
            return;
        }
        match self.0.get_mut(&key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => self.insert(&key, value.into()),
        }
    }

    /// How many tables the key holds: one, or a list of them.
    pub fn count(&self, list: &str) -> usize {
        match self.0.get(list) {
            Some(Item::ArrayOfTables(tables)) => tables.len(),
            Some(Item::Value(Value::Array(tables))) => tables.len(),
            other => other.is_some().into(),
        }
    }

    pub fn into_element(self, list: &str, index: usize) -> Option<Self> {
        match self.0.get_mut(list)? {
            Item::ArrayOfTables(tables) => Some(Self(tables.get_mut(index)?)),
            Item::Value(Value::Array(all)) => {
                Some(Self(all.get_mut(index)?.as_inline_table_mut()?))
            }
            single => single.as_table_like_mut().filter(|_| index == 0).map(Self),
        }
    }

    /// The one table under the key, which is made inline if there is none.
    pub fn sole_table(&mut self, key: &str) -> Entry<'_> {
        if !self.has(key) {
            self.insert(key, InlineTable::new().into());
        }
        self.reborrow().into_element(key, 0).expect("a file that loads has a table here")
    }

    /// Like [`Self::sole_table`], with a `[header]`.
    pub fn section(&mut self, key: &str) -> Entry<'_> {
        if !self.has(key) {
            self.insert(key, Table::new().into());
        }
        self.sole_table(key)
    }

    /// Adds an empty table to those under the key. `layout` counts where it is the first.
    pub fn append(&mut self, list: &str, layout: Layout) {
        let Some(item) = self.0.get_mut(list) else {
            return match layout {
                Layout::Headed => {
                    self.insert(list, ArrayOfTables::from_iter([Table::new()]).into())
                }
                Layout::Inline => self.insert(list, InlineTable::new().into()),
            };
        };
        *item = match mem::take(item) {
            Item::ArrayOfTables(mut tables) => {
                tables.push(Table::new());
                tables.into()
            }
            Item::Table(first) if !first.is_dotted() && !first.is_implicit() => {
                ArrayOfTables::from_iter([first, Table::new()]).into()
            }
            inline => one_more_line(inline.into_value().expect("it is a table or a list")).into(),
        };
    }

    /// Keys of settings may be spelled with hyphens.
    fn spelling(&self, key: &str) -> String {
        let hyphened = key.replace('_', "-");
        if self.0.contains_key(&hyphened) { hyphened } else { key.into() }
    }

    fn insert(&mut self, key: &str, item: Item) {
        close_up(self.0);
        self.0.insert(key, item);
    }

    /// The comments above and beside the key go to a neighbour.
    fn remove(&mut self, key: &str) {
        let Some((name, item)) = self.0.get_key_value(key) else { return };
        let remarks =
            [name.leaf_decor().prefix(), item.as_value().and_then(|v| v.decor().suffix())];
        let lines = remarks.into_iter().flatten().flat_map(|raw| raw.as_str()).flat_map(str::lines);
        let comments = lines.map(str::trim).filter(|line| line.starts_with('#'));
        let comments: String = comments.map(|comment| format!("{comment}\n")).collect();
        let place = self.0.iter().take_while(|&(other, _)| other != key).count();
        self.0.remove(key);
        let values = self.0.iter_mut().enumerate().filter(|(_, (_, item))| item.is_value());
        if let Some((_, (mut heir, _))) =
            values.min_by_key(|&(at, _)| (at < place, at.abs_diff(place)))
            && !comments.is_empty()
        {
            let decor = heir.leaf_decor_mut();
            let own = decor.prefix().and_then(|raw| raw.as_str()).unwrap_or_default();
            decor.set_prefix(comments + own);
        }
    }
}

/// Takes out the space before a closing brace, which would end up before a new comma.
fn close_up(table: &mut dyn TableLike) {
    match table.iter_mut().last().and_then(|(_, item)| item.as_value_mut()) {
        Some(Value::InlineTable(inner)) if inner.is_dotted() => close_up(inner),
        Some(last) if last.decor().suffix().is_some_and(|end| end.as_str() == Some(" ")) => {
            last.decor_mut().set_suffix("");
        }
        _ => {}
    }
}

/// A list of inline tables, or one such table, with an empty one added on a line of its own.
fn one_more_line(value: Value) -> Array {
    const NEW_LINE: &str = "\n    ";
    let mut list = match value {
        Value::Array(list) => list,
        mut single => {
            let mut list = Array::new();
            *list.decor_mut() = mem::take(single.decor_mut());
            single.as_inline_table_mut().into_iter().for_each(|table| table.set_dotted(false));
            list.push_formatted(single.decorated(NEW_LINE, ""));
            list.set_trailing("\n");
            list.set_trailing_comma(true);
            list
        }
    };
    list.push_formatted(Value::from(InlineTable::new()).decorated(NEW_LINE, ""));
    list
}

/// As a person would write it: whole numbers have no point.
fn plain(value: &toml::Value) -> Value {
    /// Up to here, f64 holds every integer.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    match *value {
        toml::Value::Float(whole) if whole.fract() == 0.0 && whole.abs() < EXACT => {
            (whole as i64).into()
        }
        toml::Value::Float(number) => number.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Boolean(on) => on.into(),
        toml::Value::String(ref text) => text.into(),
        toml::Value::Array(ref items) => items.iter().map(plain).collect(),
        toml::Value::Table(_) | toml::Value::Datetime(_) => value.to_string().into(),
    }
}
