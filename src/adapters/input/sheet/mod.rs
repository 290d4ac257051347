//! Sheets: rows of typed values, from CSV, workbooks, Parquet, NumPy and SQLite.

mod csv;
mod library;
pub mod numpy;
pub mod parquet;
pub mod sqlite;
mod table;
pub mod workbook;

use std::collections::HashSet;

pub use library::expects_panic;
use serde_json::Value;
pub use table::{TableRow, read_table};

use super::emit::{Emitter, Flow};
use super::record::unnamed;
use super::text::Text;

/// A row of a sheet. Nothing in a cell is a null.
pub struct Row {
    pub line: u64,
    pub values: Vec<Value>,
    /// The row as it was written, or nothing if its file is not text.
    pub text: String,
}

/// A stream of rows.
pub struct Sheet<'a> {
    /// The names of the columns, where the file keeps them apart from its rows.
    pub names: Option<Vec<String>>,
    pub rows: &'a mut dyn Iterator<Item = Flow<Row>>,
}

/// Takes the one sheet of a file.
pub type Take<'a> = &'a mut dyn FnMut(Sheet) -> Flow;

/// What is done with the texts and the sheets in a source.
pub trait Content {
    fn text(&self, text: &mut Text, out: &mut Emitter) -> Flow;
    fn sheet(&self, sheet: Sheet, out: &mut Emitter) -> Flow;
}

impl Row {
    fn new(line: u64, values: Vec<Value>) -> Self {
        Self { line, values, text: String::new() }
    }

    /// The row as a header.
    fn names(&self) -> Vec<String> {
        self.values.iter().map(|value| text_of(value).trim().to_owned()).collect()
    }
}

/// A value as it is shown.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The names, with one by its place for each that is empty or repeated.
fn distinct(names: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let rename = |(at, mut name): (usize, String)| {
        for attempt in 0.. {
            if !name.is_empty() && seen.insert(name.to_lowercase()) {
                break;
            }
            name = unnamed(at) + &"_".repeat(attempt);
        }
        name
    };
    names.into_iter().enumerate().map(rename).collect()
}

impl Content for super::ReadOptions {
    fn text(&self, text: &mut Text, out: &mut Emitter) -> Flow {
        let read = if self.each_line { super::single::each_line } else { super::layout::read };
        read(text, self, out)
    }

    fn sheet(&self, Sheet { names, rows }: Sheet, out: &mut Emitter) -> Flow {
        let line_of = |row: Vec<String>| {
            let field = |value: String| format!("\"{}\"", value.replace('"', "\"\""));
            let is_plain = |value: &String| value.chars().all(|c| c.is_alphanumeric() || c == '.');
            let fields = row.into_iter().map(|it| if is_plain(&it) { it } else { field(it) });
            fields.collect::<Vec<_>>().join(",").replace(['\r', '\n'], " ") + "\n"
        };
        let is_named = names.is_some();
        let header = names.filter(|_| !self.each_line).map(line_of);
        let (mut line, mut text) = (u64::from(header.is_none()), header.unwrap_or_default());
        let first = line;
        line = 1;
        for row in rows {
            let row = row?;
            text += &"\n".repeat((row.line - line) as usize);
            (line, text) = (row.line + 1, text + &line_of(row.names()));
        }
        if is_named && !super::likeness::has_puzzle(&text) {
            return Ok(());
        }
        self.text(&mut Text::of(&text, first), out)
    }
}
