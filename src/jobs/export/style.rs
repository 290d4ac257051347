//! The words and the text size of what is printed. `docs/export.md` gives the file's format.

use std::collections::HashMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::ExportOptions;
use crate::Context;
use crate::adapters::drawing::book::{TEXT_SIZES, Words};
use crate::adapters::output::Record;
use crate::engine::prose::list;
use crate::error::Result;
use crate::jobs::bank::Date;
use crate::jobs::typed::Typed;

/// A style file. The default is English.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Style {
    pub title: Option<String>,
    subtitle: String,
    author: String,
    copyright: String,
    contents: bool,
    #[serde(deserialize_with = "text_size")]
    pub text_size: Option<f32>,
    pub language: Option<String>,
    words: Vocabulary,
    /// What is printed for each level or tier.
    levels: HashMap<String, String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Vocabulary {
    #[serde(deserialize_with = "puzzle")]
    puzzle: String,
    solutions: String,
    #[serde(deserialize_with = "reference")]
    reference: String,
    contents: String,
    #[serde(deserialize_with = "date")]
    date: Option<String>,
    months: Option<[String; 12]>,
    weekdays: [String; 7],
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            puzzle: "Puzzle {label}".into(),
            solutions: "Solutions".into(),
            reference: "solution on page {page}".into(),
            contents: "Contents".into(),
            date: None,
            months: None,
            weekdays: [
                "Monday",
                "Tuesday",
                "Wednesday",
                "Thursday",
                "Friday",
                "Saturday",
                "Sunday",
            ]
            .map(String::from),
        }
    }
}

impl Style {
    /// The style that the options name. Their own title wins over the file's.
    pub fn of(options: &ExportOptions, context: &Context) -> Result<Self> {
        let style = match &options.style {
            None => Self::default(),
            Some(path) => {
                let file = Typed::read(path, context)?;
                toml::from_str(&file.text).map_err(|error| file.toml_fault(&error))?
            }
        };
        Ok(Self { title: options.title.clone().or(style.title), ..style })
    }

    /// The words that belong to no puzzle.
    pub fn words(&self) -> Words<'_> {
        Words {
            title: self.title.as_deref().unwrap_or("Sudoku"),
            subtitle: &self.subtitle,
            author: &self.author,
            copyright: &self.copyright,
            contents: self.contents.then_some(&self.words.contents),
            solutions: &self.words.solutions,
            reference: &self.words.reference,
        }
    }

    /// A puzzle's number, or its date as the style writes one.
    pub fn label(&self, record: &Record) -> String {
        let (Some(form), Ok(date)) = (&self.words.date, record.label.parse::<Date>()) else {
            return record.label.clone();
        };
        (form.replace("{day}", &date.day.to_string()))
            .replace("{month}", &self.month_name(date))
            .replace("{year}", &date.year.to_string())
            .replace("{weekday}", &self.words.weekdays[date.weekday()])
    }

    /// What stands above a puzzle.
    pub fn name(&self, record: &Record) -> String {
        match record.date() {
            Some(_) => self.label(record),
            None => self.words.puzzle.replace("{label}", &record.label),
        }
    }

    /// What stands below it. May be empty.
    pub fn level<'a>(&'a self, record: &'a Record) -> &'a str {
        let grade = record.grade().unwrap_or_default();
        self.levels.get(grade).map_or(grade, String::as_str)
    }

    /// The month of a dated puzzle, as the contents list it.
    pub fn month(&self, record: &Record) -> Option<String> {
        let date = record.label.parse::<Date>().ok()?;
        Some(match self.words.months {
            Some(_) => format!("{} {}", self.month_name(date), date.year),
            None => format!("{}-{:02}", date.year, date.month),
        })
    }

    fn month_name(&self, date: Date) -> String {
        let named = self.words.months.as_ref().map(|names| names[date.month as usize - 1].clone());
        named.unwrap_or_else(|| date.month.to_string())
    }
}

fn text_size<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    let (size, (least, most)) = (f32::deserialize(from)?, TEXT_SIZES.into_inner());
    let wrong = || D::Error::custom(format!("text_size is from {least} to {most} points"));
    TEXT_SIZES.contains(&size).then_some(Some(size)).ok_or_else(wrong)
}

fn puzzle<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    with_placeholders(from, &["{label}"])
}

fn reference<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    with_placeholders(from, &["{page}"])
}

fn date<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    with_placeholders(from, &["{day}", "{month}", "{year}", "{weekday}"]).map(Some)
}

/// Text that is empty, or has the first of the `known` placeholders and none that is unknown.
fn with_placeholders<'de, D: Deserializer<'de>>(
    from: D,
    known: &[&str],
) -> Result<String, D::Error> {
    let text = String::deserialize(from)?;
    if known.iter().fold(text.clone(), |rest, name| rest.replace(name, "")).contains(['{', '}']) {
        return Err(D::Error::custom(format!("only {} may stand in braces", list(known, "or"))));
    } else if !text.is_empty() && !text.contains(known[0]) {
        return Err(D::Error::custom(format!("the text needs {} in it", known[0])));
    }
    Ok(text)
}
