//! Keyword arguments, which have the names and the values of the command's flags.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::engine::rules::Rule;
use crate::engine::solver::rule_set::Named;
use crate::error::{Error, Result};
pub use crate::value::choice;
use crate::value::range;

/// The keyword arguments of one call, parsed from a JSON object. Each is taken once, and null is absent.
#[derive(Debug)]
pub struct Options(Map<String, Value>);

impl FromStr for Options {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self> {
        let unreadable = |error| Error::Request(format!("an argument cannot be read: {error}"));
        let mut options: Map<_, _> = serde_json::from_str(json).map_err(unreadable)?;
        options.retain(|_, value| !value.is_null());
        Ok(Self(options))
    }
}

impl Options {
    /// Makes a request, and fails if that leaves an argument over.
    pub(super) fn make<T>(mut self, make: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let request = make(&mut self)?;
        match self.0.keys().next() {
            Some(name) => Err(Error::Request(format!("this call takes no argument `{name}`"))),
            None => Ok(request),
        }
    }

    /// A request, from all the arguments that are left.
    pub(super) fn rest<T: clap::Args + serde::de::DeserializeOwned>(&mut self) -> Result<T> {
        crate::from_keywords(std::mem::take(&mut self.0))
    }

    /// A value that parses from its text.
    pub(super) fn one<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        self.one_by(name, str::parse)
    }

    /// As [`Options::one`], for a value that must be given.
    pub(super) fn required<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<T> {
        self.one(name)?.ok_or_else(|| Error::Request(format!("`{name}` is missing")))
    }

    /// False unless given.
    pub(super) fn flag(&mut self, name: &str) -> Result<bool> {
        Ok(self.one(name)?.unwrap_or(false))
    }

    /// A count above 0.
    pub(super) fn count(&mut self, name: &str) -> Result<Option<usize>> {
        Ok(self.one(name)?.map(std::num::NonZeroUsize::get))
    }

    /// One of the words that the flag takes.
    pub(super) fn choice<T: clap::ValueEnum>(&mut self, name: &str) -> Result<Option<T>> {
        self.one_by(name, choice)
    }

    /// A value or a list of them.
    pub(super) fn many<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Vec<T>> {
        self.many_by(name, str::parse)
    }

    /// Words, as a list or with commas between them.
    pub(super) fn words<T, E: Display>(
        &mut self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>> {
        let each = |text: &str| text.split(',').map(|word| parse(word.trim())).collect();
        Ok(self.many_by::<Vec<T>, E>(name, each)?.into_iter().flatten().collect())
    }

    /// For each name, the rules that it stands for.
    pub(super) fn rules(&mut self, name: &str) -> Result<Vec<Vec<Rule>>> {
        self.many_by(name, |word| Named::look_up(word).map(|named| named.rules().to_vec()))
    }

    /// A number, text such as `3..4.5`, or a pair in which null is an open end.
    pub(super) fn range(&mut self, name: &str) -> Result<Option<RangeInclusive<f64>>> {
        if let Some(value @ Value::Array(_)) = self.0.get_mut(name) {
            let ends: Vec<_> = value.as_array().into_iter().flatten().map(text).collect();
            *value = ends.join("..").into();
        }
        self.one_by(name, range)
    }

    /// The seconds of `timeout`.
    pub(super) fn timeout(&mut self) -> Result<Option<Duration>> {
        self.one_by("timeout", crate::value::seconds)
    }

    fn one_by<T, E: Display>(
        &mut self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let mut values = self.many_by(name, parse)?;
        match values.len() {
            0 | 1 => Ok(values.pop()),
            _ => Err(Error::Request(format!("{name}: expected one value"))),
        }
    }

    fn many_by<T, E: Display>(
        &mut self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>> {
        let values = match self.0.remove(name) {
            Some(Value::Array(values)) => values,
            other => other.into_iter().collect(),
        };
        let wrong = |cause: E| Error::Request(format!("{name}: {cause}"));
        values.iter().map(|value| parse(&text(value)).map_err(wrong)).collect()
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
