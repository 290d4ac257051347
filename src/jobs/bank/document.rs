//! A TOML file whose keys and values know their lines.

use std::fmt::Display;

use toml::de::{DeTable, DeValue};

use crate::Error;
use crate::engine::prose::{list, near_matches};
use crate::error::Result;

/// A file's name and text.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// A table whose keys are all known.
pub struct Section<'a> {
    document: Document<'a>,
    start: usize,
    entries: Vec<Entry<'a>>,
}

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    document: Document<'a>,
    start: usize,
    key: &'a str,
    value: &'a DeValue<'a>,
}

impl<'a> Document<'a> {
    /// The outermost table.
    pub fn parse(self) -> Result<DeTable<'a>> {
        let table = DeTable::parse(self.text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.line(start) - 1).unwrap_or_default();
            let is_bare_range = line.contains("..") && !line.contains(['"', '\'']);
            let advice =
                if is_bare_range { "; a range needs quotes, as in \"36..40\"" } else { "" };
            self.fault(start, format_args!("{}{advice}", error.message()))
        })?;
        Ok(table.into_inner())
    }

    /// A table that begins at `start`, and may have only the `known` keys.
    pub fn section(
        self,
        table: &'a DeTable<'a>,
        start: usize,
        known: &[&str],
    ) -> Result<Section<'a>> {
        let entries = table.iter().map(|(key, value)| Entry {
            document: self,
            start: key.span().start,
            key: key.get_ref(),
            value: value.get_ref(),
        });
        let entries: Vec<_> = entries.collect();
        let unknown = entries.iter().filter(|entry| !known.contains(&entry.key));
        let Some(&Entry { start, key, .. }) = unknown.min_by_key(|entry| entry.start) else {
            return Ok(Section { document: self, start, entries });
        };
        let advice = match near_matches(key, known.iter().copied()).first() {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("this part of a plan may have {}", list(known, "and")),
        };
        Err(self.fault(start, format_args!("unknown key `{key}`; {advice}")))
    }

    fn line(self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn place(self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }

    fn fault(self, offset: usize, why: impl Display) -> Error {
        Error::Input(format!("{}: {why}", self.place(offset)))
    }
}

impl<'a> Section<'a> {
    /// The entry with this key.
    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries.iter().copied().find(|entry| entry.key == key)
    }

    /// As [`Section::get`], for a key that `owner` cannot do without.
    pub fn require(&self, key: &str, owner: &str) -> Result<Entry<'a>> {
        self.get(key).ok_or_else(|| self.fault(format_args!("{owner} needs `{key}`")))
    }

    /// Takes over the entries of `defaults` whose keys it lacks.
    pub fn inherit(&mut self, defaults: &Self) {
        self.entries.extend(&defaults.entries);
    }

    /// Where it begins, as `file:line`.
    pub fn place(&self) -> String {
        self.document.place(self.start)
    }

    /// An error at its first line.
    pub fn fault(&self, why: impl Display) -> Error {
        self.document.fault(self.start, why)
    }
}

impl<'a> Entry<'a> {
    /// The value as `parse` reads it. Numbers and dates may stand with quotes or without.
    pub fn parse<T, E: Display>(self, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
        let text = match self.value {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Datetime(date) => date.to_string(),
            other => {
                let found = other.type_str();
                return Err(self.fault(format_args!("expected text or a number, found {found}")));
            }
        };
        parse(&text).map_err(|why| self.fault(why))
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(self) -> Vec<Self> {
        let Some(items) = self.value.as_array() else { return vec![self] };
        let entry = |item: &'a toml::Spanned<_>| Self {
            start: item.span().start,
            value: item.get_ref(),
            ..self
        };
        items.iter().map(entry).collect()
    }

    /// The value as a table, which is written under `header` and may have only the `known` keys.
    pub fn section(self, header: &str, known: &[&str]) -> Result<Section<'a>> {
        let table = self.value.as_table();
        let table =
            table.ok_or_else(|| self.fault(format_args!("expected the heading {header}")))?;
        self.document.section(table, self.start, known)
    }

    /// An error at its line.
    pub fn fault(self, why: impl Display) -> Error {
        self.document.fault(self.start, format_args!("{}: {why}", self.key))
    }
}
