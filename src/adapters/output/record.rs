//! One puzzle of a bank, and the columns that it is written in.

use std::ops::Range;

use sha1::{Digest, Sha1};

use super::cell::free_name;
use crate::engine::board::{Grid, Puzzle};
use crate::engine::rating::{Rating, Ratings};
use crate::engine::rules::Rule;
use crate::table::{ColumnType, Value};

/// A puzzle and what is known about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// `puzzles.id`.
    pub id: i64,
    /// The givens and the solution.
    pub puzzle: Puzzle,
    /// ER, EP and ED, if it is rated. The tier follows from ER.
    pub ratings: Option<Ratings>,
    /// The effort score, if it is rated.
    pub effort: Option<f64>,
    /// `entries.fields` of its first entry: a JSON object.
    pub fields: Option<String>,
    /// Its place in its collection, or else among what is written, from 1.
    pub position: i64,
    /// Its level in its collection. Outside a collection, its tier.
    pub level: Option<String>,
    /// Its date, or else its position.
    pub label: String,
    /// The steps that lead to the solution, when asked for.
    pub path: Option<SolvePath>,
}

/// The stored steps outside failed branches.
#[derive(Clone, Debug, PartialEq)]
pub struct SolvePath {
    /// In order.
    pub steps: Vec<PathStep>,
    /// What they act on: a row, a column and a digit, each from 1.
    pub marks: Vec<[u8; 3]>,
}

/// A step of a [`SolvePath`].
#[derive(Clone, Debug, PartialEq)]
pub struct PathStep {
    /// Its rule.
    pub rule: Rule,
    /// Its rating, in a run of a scale.
    pub rating: Option<Rating>,
    /// Whether it places its marks, or removes them.
    pub places: bool,
    /// Its part of [`SolvePath::marks`].
    pub marks: Range<usize>,
}

/// A column of a table of puzzles, or a key of a JSON object.
#[derive(Clone, Copy)]
pub struct Column {
    /// What it is called.
    pub name: &'static str,
    /// What it holds, besides nulls.
    pub kind: ColumnType,
    /// A record's value.
    pub value: fn(&Record) -> Option<Value>,
}

/// The columns of a file: ours, and then perhaps some of the input's.
pub struct Columns {
    /// Ours.
    pub ours: Vec<Column>,
    /// For each of the input's: its key in [`Record::fields`], its name here, and its type.
    kept: Vec<(String, String, ColumnType)>,
}

impl Columns {
    /// Only ours.
    pub fn new(ours: &[Column]) -> Self {
        Self { ours: ours.into(), kept: Vec::new() }
    }

    /// Has a column for each of these fields, in place of the one for them all.
    pub fn keep(&mut self, fields: &[(String, ColumnType)]) {
        self.ours.retain(|column| column.name != FIELDS.name);
        let ours = self.ours.iter().map(|column| column.name).chain(["path"]);
        let is_field = |name: &str| fields.iter().any(|(key, _)| key == name);
        let kept = |(key, kind): &(String, _)| {
            (key.clone(), free_name(key, ours.clone(), is_field), *kind)
        };
        self.kept = fields.iter().map(kept).collect();
    }

    /// The name and the type of each.
    pub fn typed(&self) -> Vec<(&str, ColumnType)> {
        let ours = self.ours.iter().map(|column| (column.name, column.kind));
        ours.chain(self.kept.iter().map(|(_, name, kind)| (name.as_str(), *kind))).collect()
    }

    /// The name and a record's value for each of the input's columns.
    pub fn kept(&self, record: &Record) -> impl Iterator<Item = (&str, serde_json::Value)> {
        let fields = record.fields.as_deref().filter(|_| !self.kept.is_empty());
        let mut fields: serde_json::Map<_, _> =
            fields.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let mut take = move |key: &str| fields.get_mut(key).map(serde_json::Value::take);
        self.kept.iter().map(move |(key, name, _)| (name.as_str(), take(key).unwrap_or_default()))
    }

    /// A record's value in each column.
    pub fn values(&self, record: &Record) -> Vec<Value> {
        let ours = self.ours.iter().map(|column| (column.value)(record).unwrap_or(Value::Null));
        if self.kept.is_empty() {
            return ours.collect();
        }
        let kept = self.kept(record).map(|(_, value)| match value {
            serde_json::Value::Bool(word) => Value::Text(word.to_string()),
            other => Value::of_json(&other),
        });
        ours.chain(kept).collect()
    }
}

const ID: Column = integer("id", |record| Some(record.id.into()));
const PUZZLE: Column = text("puzzle", |record| Some(cells(record.puzzle.grid)));
const SOLUTION: Column = text("solution", |record| Some(cells(record.puzzle.solution)));
const CLUES: Column = integer("clues", |record| Some((record.puzzle.grid.clues() as i64).into()));
const ER: Column = real("er", |record| Some(f64::from(record.ratings?.er).into()));
const EP: Column = real("ep", |record| Some(f64::from(record.ratings?.ep).into()));
const ED: Column = real("ed", |record| Some(f64::from(record.ratings?.ed).into()));
const TIER: Column = text("tier", |record| Some(record.tier()?.into()));
const EFFORT: Column = real("effort", |record| Some(record.effort?.into()));
pub const FIELDS: Column =
    text("fields", |record| record.fields.as_deref().filter(|&all| all != "{}").map(Value::from));
const KEY: Column = text("key", |record| Some(Value::Text(key(&record.puzzle.grid))));
const POSITION: Column = integer("position", |record| Some(record.position.into()));
const LEVEL: Column = text("level", |record| Some(record.level.as_deref()?.into()));
const LABEL: Column = text("label", |record| Some(record.label.as_str().into()));

impl Column {
    /// Those of CSV, JSONL and Parquet.
    pub const STORED: &[Self] = &[ID, PUZZLE, SOLUTION, CLUES, ER, EP, ED, TIER, EFFORT, FIELDS];
    /// What a collection adds to them.
    pub const MEMBER: &[Self] = &[KEY, POSITION, LEVEL, LABEL];
    /// Those of JSON and SQLite, for an app.
    pub const APP: &[Self] = &[KEY, POSITION, LEVEL, LABEL, PUZZLE, SOLUTION, CLUES, ER, EFFORT];
}

fn cells(grid: Grid) -> Value {
    Value::Text(String::from_utf8(grid.to_ascii().into()).expect("a grid prints as ASCII"))
}

const fn integer(name: &'static str, value: fn(&Record) -> Option<Value>) -> Column {
    Column { name, kind: ColumnType::Integer, value }
}

const fn real(name: &'static str, value: fn(&Record) -> Option<Value>) -> Column {
    Column { name, kind: ColumnType::Real, value }
}

const fn text(name: &'static str, value: fn(&Record) -> Option<Value>) -> Column {
    Column { name, kind: ColumnType::Text, value }
}

impl Record {
    /// The name of its tier, if it is rated.
    pub fn tier(&self) -> Option<&'static str> {
        Some(self.ratings?.er.tier().name())
    }

    /// How hard a reader is told that it is.
    pub fn grade(&self) -> Option<&str> {
        self.level.as_deref().or(self.tier())
    }

    /// Its label, if that is more than its number.
    pub fn date(&self) -> Option<&str> {
        Some(self.label.as_str()).filter(|label| label.parse::<i64>().is_err())
    }
}

/// A puzzle's name in every database: the first 12 digits of its SHA-1, as Sudoku Exchange has it.
pub fn key(grid: &Grid) -> String {
    hex::encode(&Sha1::digest(with_zeros(grid))[..6])
}

/// The 81 digits, with `0` for a blank.
pub fn with_zeros(grid: &Grid) -> String {
    String::from_utf8(grid.values().map(|value| b'0' + value).into()).expect("digits are ASCII")
}
