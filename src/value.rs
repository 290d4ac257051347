//! The values of requests, which read the same from a flag, a keyword and a plan.
//!
//! A field that is not a plain number, text or switch has `#[serde(deserialize_with = "loose")]`.
//! Its flag takes [`range`], [`seconds`] or [`rules`] as `value_parser`, if its type has no parser.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serializer};
use serde_json::{Map, Value};

use crate::engine::board::symmetry::Symmetry;
use crate::engine::prose::{list, near_matches};
use crate::engine::rating::{Scale, Tier};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::engine::solver::rule_set::Named;
use crate::error::Error;
use crate::spelling::field;

/// A rule, or the rules that share a name.
pub type Rules = Vec<Rule>;

/// Makes a request from its fields by name, as JSON or TOML gives them.
///
/// A name is that of the flag, with `_` for `-`. Null stands for the default. An unknown name or a
/// wrong value is an [`Error::Request`], and [`Error::field`] says which.
pub fn from_keywords<T: clap::Args + DeserializeOwned>(
    mut keywords: Map<String, Value>,
) -> Result<T, Error> {
    keywords.retain(|_, value| !value.is_null());
    // serde cannot tell an unknown name, nor whose value is wrong, once structs are flattened.
    let known = keywords_of::<T>();
    if let Some(name) = keywords.keys().find(|name| !known.contains(name)) {
        let near = near_matches(name, known.iter().map(String::as_str));
        let advice = near.first().map(|near| format!("; did you mean {}?", field(near)));
        let advice = advice.unwrap_or_default();
        return Err(Error::request(format!("there is no option {}{advice}", field(name))));
    }
    T::deserialize(&keywords).map_err(|error| {
        let fails_alone = |(name, value): (&String, &Value)| {
            let alone = Map::from_iter([(name.clone(), value.clone())]);
            let cause = T::deserialize(&alone).err()?.to_string();
            (!cause.starts_with("missing field")).then(|| Error::in_field(name, cause))
        };
        keywords.iter().find_map(fails_alone).unwrap_or_else(|| Error::request(error))
    })
}

/// The names that a request's fields go by.
pub fn keywords_of<T: clap::Args>() -> Vec<String> {
    let command = T::augment_args(clap::Command::new(""));
    let name =
        |flag: &clap::Arg| flag.get_long().unwrap_or(flag.get_id().as_str()).replace('-', "_");
    command.get_arguments().map(name).collect()
}

/// What can be given as a flag's text, or as the number or list that a program would write.
pub trait Loose: Sized {
    /// Reads one.
    fn read(value: &Value) -> Result<Self, String>;

    /// Reads one item of a list, which may stand for several.
    fn read_item(value: &Value) -> Result<Vec<Self>, String> {
        Ok(vec![Self::read(value)?])
    }
}

/// For `#[serde(deserialize_with)]`.
pub fn loose<'de, D: Deserializer<'de>, T: Loose>(deserializer: D) -> Result<T, D::Error> {
    T::read(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// For `#[serde(serialize_with)]`.
pub fn as_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}

/// Makes types with `clap::ValueEnum` [`Loose`]. A list of them may have commas.
macro_rules! loose_choice {
    ($($choice:ty),+) => {$(
        impl $crate::value::Loose for $choice {
            fn read(value: &serde_json::Value) -> Result<Self, String> {
                $crate::value::parse_with(value, $crate::value::choice)
            }

            fn read_item(value: &serde_json::Value) -> Result<Vec<Self>, String> {
                $crate::value::parse_with(value, |text| {
                    text.split(',').map($crate::value::choice).collect()
                })
            }
        }
    )+};
}

/// Makes types with `FromStr` [`Loose`].
macro_rules! loose_text {
    ($($parsed:ty),+) => {$(
        impl $crate::value::Loose for $parsed {
            fn read(value: &serde_json::Value) -> Result<Self, String> {
                $crate::value::parse_with(value, str::parse)
            }
        }
    )+};
}

pub(crate) use {loose_choice, loose_text};

loose_choice!(Scale, Symmetry, Tier);
loose_text!(String, PathBuf);

/// Parses a single value from the text that a flag would have.
pub fn parse_with<T, E: Display>(
    value: &Value,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, String> {
    match value {
        Value::String(text) => parse(text).map_err(|why| why.to_string()),
        Value::Number(_) => parse(&value.to_string()).map_err(|why| why.to_string()),
        Value::Array(items) if items.len() == 1 => parse_with(&items[0], parse),
        Value::Array(_) => Err("expected one value".into()),
        _ => Err(format!("expected a text or a number, not {value}")),
    }
}

impl<T: Loose> Loose for Option<T> {
    fn read(value: &Value) -> Result<Self, String> {
        (!value.is_null()).then(|| T::read(value)).transpose()
    }
}

/// One value, or a list of them.
impl<T: Loose> Loose for Vec<T> {
    fn read(value: &Value) -> Result<Self, String> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let items = items.iter().map(T::read_item).collect::<Result<Vec<_>, _>>()?;
        Ok(items.into_iter().flatten().collect())
    }
}

impl Loose for Rule {
    fn read(value: &Value) -> Result<Self, String> {
        match Self::read_item(value)?[..] {
            [rule] => Ok(rule),
            _ => Err(format!("{value} stands for several rules")),
        }
    }

    fn read_item(value: &Value) -> Result<Rules, String> {
        parse_with(value, rules)
    }
}

impl Loose for RuleSet {
    fn read(value: &Value) -> Result<Self, String> {
        Vec::<String>::read(value)?.join(",").parse::<Self>().map_err(|why| why.to_string())
    }
}

impl Loose for Duration {
    fn read(value: &Value) -> Result<Self, String> {
        parse_with(value, seconds)
    }
}

/// Also a pair, in which null is an open end.
impl Loose for RangeInclusive<f64> {
    fn read(value: &Value) -> Result<Self, String> {
        let end = |end| Option::<String>::read(end).map(Option::unwrap_or_default);
        match value.as_array().map(Vec::as_slice) {
            Some([low, high]) => range(&format!("{}..{}", end(low)?, end(high)?)),
            _ => parse_with(value, range),
        }
    }
}

/// The choice that a word names, in any letter case.
pub fn choice<T: ValueEnum>(word: &str) -> Result<T, String> {
    T::from_str(word.trim(), true).map_err(|_| {
        let known = T::value_variants().iter().filter_map(T::to_possible_value);
        let names = known.map(|value| value.get_name().to_owned());
        format!("expected {}, not `{word}`", list(names, "or"))
    })
}

/// Parses the key, name or alias of a rule, or the name of a family or a set, or several with commas.
pub fn rules(text: &str) -> Result<Rules, String> {
    let named =
        text.split(',').map(|word| Named::look_up(word.trim()).map_err(|why| why.to_string()));
    let named = named.collect::<Result<Vec<_>, _>>()?;
    Ok(named.iter().flat_map(Named::rules).copied().collect())
}

/// A set of rules less those that the field `without` lists.
pub fn rules_without(rules: &RuleSet, without: &[String]) -> Result<RuleSet, Error> {
    if without.is_empty() {
        return Ok(rules.clone());
    }
    rules.clone().without(&without.join(",")).map_err(|why| Error::in_field("without", why))
}

/// Parses a positive number of seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let positive = text.parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    positive
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "expected a number of seconds above 0".into())
}

/// Parses `LOW..HIGH`, either end of which may be left out, or a single value. Both ends count.
/// `LOW-HIGH` and `LOW..=HIGH` mean the same.
pub fn range(text: &str) -> Result<RangeInclusive<f64>, String> {
    let split = ["..=", "..", "-"].into_iter().find_map(|separator| text.split_once(separator));
    let (low, high) = split.unwrap_or((text, text));
    let end = |text: &str, open: f64| match text.trim() {
        "" => Some(open),
        // `3...5` could be read in two ways.
        text if text.starts_with('.') => None,
        text => text.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0),
    };
    match (end(low, 0.0), end(high, f64::INFINITY)) {
        (Some(low), Some(high)) if low > high => Err(format!("{low} is above {high}")),
        (Some(low), Some(high)) if text.contains(|c: char| c.is_ascii_digit()) => Ok(low..=high),
        _ => Err("expected a number, or a range such as 3..4.5, 7.. or ..2.3".into()),
    }
}

impl ValueEnum for Scale {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Tier {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Easy => "ER below 1.5",
            Self::Medium => "ER from 1.5 and below 2.5",
            Self::Hard => "ER from 2.5 and below 5.0",
            Self::Diabolical => "ER from 5.0",
        }))
    }
}

impl ValueEnum for Symmetry {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, aliases) = self.names().split_first()?;
        Some(PossibleValue::new(name).aliases(aliases).help(match self {
            Self::None => "No symmetry",
            Self::Rotate180 => "A half turn, as most newspapers print",
            Self::Rotate90 => "A quarter turn",
            Self::Mirror => "Left and right are mirror images",
            Self::Flip => "Top and bottom are mirror images",
            Self::Diagonal => "A reflection in the diagonal from the top left",
            Self::Antidiagonal => "A reflection in the diagonal from the top right",
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::range;

    #[test]
    fn ranges_include_their_ends_and_may_be_open() {
        for text in ["3..4.5", "3.0-4.5", "3..=4.5", " 3 .. 4.5"] {
            assert_eq!(range(text), Ok(3.0..=4.5));
        }
        assert_eq!(range("7.2"), Ok(7.2..=7.2));
        assert_eq!(range("7.."), Ok(7.0..=f64::INFINITY));
        assert_eq!(range("..2.3"), Ok(0.0..=2.3));
        for text in ["", "..", "hard", "5..3", "0...5", "1..2..3", "nan", "1..inf", "-1..2"] {
            assert!(range(text).is_err(), "{text}");
        }
    }
}
