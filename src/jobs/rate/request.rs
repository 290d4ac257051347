//! What to rate, and what to give of each puzzle.

use std::path::PathBuf;
use std::time::Duration;

use crate::adapters::input::ReadOptions;
use crate::adapters::output::{Rated, RatedLayout, Verdict};
use crate::engine::measure::{Measure, Measured};
use crate::engine::rating::{Rating, Scale};
use crate::error::Result;
use crate::jobs::Shard;
use crate::value::{Loose, choice, loose, parse_with, seconds};
use crate::{ColumnType, Context, Error, Value};

/// What is to be found out about each puzzle.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RateRequest {
    /// The scale to rate on
    #[arg(long, ignore_case = true, default_value_t)]
    #[serde(deserialize_with = "loose")]
    pub scale: Scale,
    /// What pencil marks count for
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "keep")]
    #[serde(deserialize_with = "loose")]
    pub marks: PencilMarks,
    /// Also give the effort score: how hard the puzzle feels
    #[arg(long)]
    pub effort: bool,
    /// Also give these measures: canonical, or any that `ninefold measure --help` lists
    #[arg(long = "measure", value_name = "NAME,...", value_delimiter = ',')]
    #[serde(rename = "measure", deserialize_with = "loose")]
    pub measures: Vec<Measure>,
    /// Give up on a puzzle's rating, and on each of its measures, after this many seconds
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
}

/// What pencil marks count for in a rating. Effort and measures are those of the filled cells.
#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PencilMarks {
    /// They are rated as they stand
    #[default]
    Keep,
    /// A cell with one candidate is a given, and any other is blank
    Ignore,
}

impl Loose for PencilMarks {
    fn read(value: &serde_json::Value) -> Result<Self, String> {
        match value.as_bool() {
            Some(is_kept) => Ok(if is_kept { Self::Keep } else { Self::Ignore }),
            None => parse_with(value, choice),
        }
    }
}

impl RateRequest {
    /// The name and the type of each value that [`rate_many`](super::rate_many) gives for a puzzle.
    pub fn columns(&self) -> Vec<(String, Option<ColumnType>)> {
        use ColumnType::{Integer, Real, Text};
        let kind = |measure: &Measure| if measure.is_grid() { Text } else { Integer };
        let first = [("puzzle", Text), ("er", Real), ("ep", Real), ("ed", Real), ("tier", Text)];
        let effort = self.effort.then_some(("effort", Real));
        let measures = self.measures.iter().map(|measure| (measure.column(), kind(measure)));
        let all = first.into_iter().chain(effort).chain(measures).chain([("error", Text)]);
        all.map(|(name, kind)| (name.into(), Some(kind))).collect()
    }

    pub(super) fn row(&self, rated: &Rated, context: &Context) -> Vec<Value> {
        let or_null = |value: Option<Value>| value.unwrap_or(Value::Null);
        let ratings = if let Verdict::Rated(all) = rated.verdict { Some(all) } else { None };
        let number = |rating: Option<Rating>| or_null(rating.map(|it| Value::Real(it.into())));
        let mut row = Vec::with_capacity(7 + self.measures.len());
        row.push(or_null(rated.puzzle().map(Value::Text)));
        row.extend(
            [ratings.map(|r| r.er), ratings.map(|r| r.ep), ratings.map(|r| r.ed)].map(number),
        );
        row.push(or_null(ratings.map(|ratings| ratings.er.tier().name().into())));
        row.extend(self.effort.then(|| or_null(rated.effort.map(Value::Real))));
        row.extend(self.measures.iter().map(|&measure| match rated.measured(measure) {
            Some(Measured::Number(number)) => Value::Integer(number.into()),
            Some(Measured::Grid(grid)) => Value::Text(grid.to_string()),
            Some(Measured::Undefined) | None => Value::Null,
        }));
        row.push(or_null(rated.error().map(|error| Value::Text(context.spell(error)))));
        row
    }

    /// Whether it asks for anything that only givens have.
    pub(super) fn is_beyond_rating(&self) -> bool {
        self.effort || !self.measures.is_empty()
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_repeated =
            |&(place, measure): &(usize, &Measure)| self.measures[..place].contains(measure);
        match self.measures.iter().enumerate().find(is_repeated) {
            Some((_, measure)) => {
                Err(Error::in_field("measure", format!("{measure} is named twice")))
            }
            None => Ok(()),
        }
    }
}

/// The files to rate, and how to print their ratings.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RateFilesRequest {
    /// Files, folders or archives in any format that `import` reads. By default, standard input
    #[arg(value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub paths: Vec<PathBuf>,
    /// What to find out.
    #[command(flatten)]
    #[serde(flatten)]
    pub rating: RateRequest,
    /// csv, jsonl, or a template: %g puzzle, %r ER, %p EP, %d ED, %n ordinal, %e seconds taken,
    /// %t tier, %f effort. By default, "%g ED=%r/%p/%d"
    #[arg(long, value_name = "csv|jsonl|TEMPLATE")]
    pub format: Option<String>,
    /// Also print the input's other columns
    #[arg(long)]
    pub keep_fields: bool,
    /// Rate only share I of N, such as 2/8. Ordinals stay those of the whole input
    #[arg(long, value_name = "I/N")]
    #[serde(deserialize_with = "loose")]
    pub(crate) shard: Option<Shard>,
    /// Give one result for every line: none is a title or a comment, and a template prints faults too
    #[arg(long, help_heading = "Reading")]
    pub each_line: bool,
    /// What settles what a file leaves open.
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: ReadOptions,
}

impl RateFilesRequest {
    pub(super) fn layout(&self) -> Result<RatedLayout> {
        let format = self.format.as_deref().unwrap_or("%g ED=%r/%p/%d").parse();
        Ok(RatedLayout {
            format: format.map_err(|why| Error::in_field("format", why))?,
            keeps_fields: self.keep_fields,
            prints_faults: self.each_line,
        })
    }
}
