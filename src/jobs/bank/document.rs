//! A TOML file whose keys and values know their lines.

use std::fmt::Display;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::Error;
use crate::engine::prose::{list, near_matches};
use crate::error::Result;
use crate::jobs::typed::Typed;

/// A table whose keys are all known.
pub struct Section<'a> {
    file: &'a Typed,
    start: usize,
    settings: Vec<Setting<'a>>,
}

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    file: &'a Typed,
    start: usize,
    pub key: &'a str,
    value: &'a DeValue<'a>,
}

/// The outermost table.
pub fn parse(file: &Typed) -> Result<DeTable<'_>> {
    Ok(DeTable::parse(&file.text).map_err(|error| file.toml_fault(&error))?.into_inner())
}

impl<'a> Section<'a> {
    /// A table that begins at `start`, and may have only the `known` keys.
    pub fn new(
        file: &'a Typed,
        table: &'a DeTable<'a>,
        start: usize,
        known: &[&str],
    ) -> Result<Self> {
        let settings = table.iter().map(|(key, value)| Setting {
            file,
            start: key.span().start,
            key: key.get_ref(),
            value: value.get_ref(),
        });
        let settings: Vec<_> = settings.collect();
        let unknown = settings.iter().filter(|setting| !known.contains(&setting.key));
        let Some(&Setting { start, key, .. }) = unknown.min_by_key(|setting| setting.start) else {
            return Ok(Self { file, start, settings });
        };
        let advice = match near_matches(key, known.iter().copied()).first() {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("this part of a plan may have {}", list(known, "and")),
        };
        Err(file.fault(start, format_args!("unknown key `{key}`; {advice}")))
    }

    /// The setting with this key.
    pub fn get(&self, key: &str) -> Option<Setting<'a>> {
        self.settings.iter().copied().find(|setting| setting.key == key)
    }

    /// As [`Section::get`], for a key that `owner` cannot do without.
    pub fn require(&self, key: &str, owner: &str) -> Result<Setting<'a>> {
        self.get(key).ok_or_else(|| self.fault(format_args!("{owner} needs `{key}`")))
    }

    /// Takes over the settings of `defaults` whose keys it lacks.
    pub fn inherit(&mut self, defaults: &Self) {
        self.settings.extend(&defaults.settings);
    }

    /// Where it begins, as `file:line`.
    pub fn place(&self) -> String {
        self.file.place(self.start)
    }

    /// An error at its first line.
    pub fn fault(&self, why: impl Display) -> Error {
        self.file.fault(self.start, why)
    }
}

impl<'a> Setting<'a> {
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

    /// The value as a request's keyword would have it.
    pub fn json(self) -> Result<Value> {
        match self.value {
            DeValue::Array(_) => self.items().into_iter().map(Self::json).collect(),
            _ => self.parse(str::parse::<String>).map(Value::String),
        }
    }

    /// The value, which is `true` or `false`.
    pub fn switch(self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.fault("expected true or false, without quotes"))
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(self) -> Vec<Self> {
        let Some(items) = self.value.as_array() else { return vec![self] };
        let setting = |item: &'a toml::Spanned<_>| Self {
            start: item.span().start,
            value: item.get_ref(),
            ..self
        };
        items.iter().map(setting).collect()
    }

    /// The value as a table, which is written under `header` and may have only the `known` keys.
    pub fn section(self, header: &str, known: &[&str]) -> Result<Section<'a>> {
        let table = self.value.as_table();
        let table =
            table.ok_or_else(|| self.fault(format_args!("expected the heading {header}")))?;
        Section::new(self.file, table, self.start, known)
    }

    /// An error at its line.
    pub fn fault(self, why: impl Display) -> Error {
        self.file.fault(self.start, format_args!("{}: {why}", self.key))
    }
}
