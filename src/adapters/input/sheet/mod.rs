//! Sheets: rows of typed values, from CSV, Markdown tables, workbooks, Parquet, NumPy and SQLite.

mod cell_rows;
pub mod csv;
mod finder;
mod library;
pub mod numpy;
pub mod parquet;
mod spread;
pub mod sqlite;
mod table;
pub mod workbook;

use std::collections::HashSet;

pub use library::expects_panic;
use serde_json::Value;
pub use table::read_table;

use self::csv::Csv;
use self::finder::Finder;
use self::spread::Spread;
use super::cells::Sign;
use super::emit::{Emitter, Flow};
use super::names::{self, unnamed};
use super::options::ReadOptions;
use super::resolver::Resolver;
use super::text::Text;
use super::value::{self, text_of};
use super::{likeness, prose, single};

/// What a row is taken to unpack to at least, so that a great many empty ones count.
const LEAST_ROW: usize = 128;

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

    fn filled(&self) -> usize {
        self.values.iter().filter(|value| !value.is_null()).count()
    }

    /// The most cells, filled or empty, that stand side by side.
    fn cell_run(&self) -> usize {
        let is_cell =
            |value: &Value| value.as_str().map_or(!value.is_array(), |it| Sign::of(it).is_some());
        self.values.split(|value| !is_cell(value)).map(<[_]>::len).max().unwrap_or(0)
    }

    /// Roughly what it takes in memory.
    fn bytes(&self) -> usize {
        self.values.iter().map(|value| 16 + value.as_str().map_or(0, str::len)).sum()
    }

    /// The row as it was written, or else its values.
    pub fn shown(&self) -> String {
        let values =
            || self.values.iter().filter(|it| !it.is_null()).map(text_of).collect::<Vec<_>>();
        if self.text.is_empty() { values().join(",") } else { self.text.clone() }
    }

    /// A comment's mark may also start a value, such as `#N/A` or `#7`.
    fn is_comment(&self) -> bool {
        let is_comment = |first: &str| {
            let is_value =
                (2..16).contains(&first.len()) && !first.contains([' ', '/']) || first == "#N/A";
            prose::is_comment(first) && (!is_value || self.values.len() == 1)
        };
        let first = self.values.first().and_then(Value::as_str);
        let is_remark = self.text.starts_with("; ") && self.filled() == 1 && self.text.len() > 12;
        prose::is_comment(&self.text) && (is_remark || first.is_some_and(is_comment))
    }
}

/// Finds the puzzles of a sheet that a library reads.
pub fn read(Sheet { names, rows }: Sheet, resolver: &mut Resolver) -> Flow {
    let (watch, mut next) = (resolver.out.watch, 1);
    let mut rows = rows.map(|row| {
        let row = row?;
        if row.line.is_multiple_of(64) {
            watch.check()?;
        }
        Ok(watch.expand(row.bytes().max(LEAST_ROW)).map(|()| row)?)
    });
    if resolver.options.each_line {
        return rows.try_for_each(|row: Flow<Row>| {
            let row = row?;
            let mut empty = (std::mem::replace(&mut next, row.line + 1)..row.line)
                .map(|line| Row::new(line, Vec::new()));
            empty.try_for_each(|row| single::each_row(row, &None, resolver))?;
            single::each_row(row, &names, resolver)
        });
    }
    let mut finder = Finder::new(names, resolver);
    let read = rows.try_for_each(|row: Flow<Row>| finder.row(row?));
    finder.finish_after(read).and(Ok(watch.check()?))
}

/// Finds the puzzles of a row that stands by itself.
pub fn read_row(row: Row, names: Option<Vec<String>>, resolver: &mut Resolver) -> Flow {
    let mut finder = Finder::new(names, resolver);
    let read = finder.row(row);
    finder.finish_after(read)
}

/// Finds the puzzles of a text with this delimiter.
pub fn read_csv(text: &mut Text, delimiter: u8, resolver: &mut Resolver) -> Flow {
    let (mut csv, mut finder) = (Csv::new(delimiter), Finder::new(None, resolver));
    let mut read = || loop {
        if text.may_wait() {
            finder.idle()?;
        }
        match csv.next(text)? {
            // This tells a spreadsheet the delimiter.
            Some(row) if row.text.starts_with("sep=") && row.text.len() == 5 => {}
            Some(row) if prose::is_fence(&row.text) => {}
            Some(row) => finder.row(row)?,
            None => return Ok(()),
        }
    };
    let read = read();
    finder.finish_after(read)
}

/// Finds the puzzles of the Markdown table that comes next.
pub fn read_markdown(text: &mut Text, resolver: &mut Resolver) -> Flow {
    let value = |field: &str| {
        let field = field.trim().trim_start_matches("**").trim_end_matches("**").trim_matches('`');
        if field.is_empty() { Value::Null } else { field.into() }
    };
    let mut finder = Finder::new(None, resolver);
    while let Some(row) = text.peek(0).filter(|row| row.trim_start().starts_with('|')) {
        let (row, line) = (row.trim().to_owned(), text.line());
        text.skip_line();
        if !prose::is_table_rule(&row) {
            let values =
                row[1..].strip_suffix('|').unwrap_or(&row[1..]).split('|').map(value).collect();
            finder.row(Row { line, values, text: row })?;
        }
    }
    finder.finish_after(Ok(()))
}

/// How strongly a row of text, below the line `above`, shows a sheet with this delimiter. A row that
/// looks like source code, `is_code`, needs a header.
pub fn claim(
    row: &str,
    above: &str,
    delimiter: u8,
    is_code: bool,
    options: &ReadOptions,
) -> Option<(bool, usize)> {
    let row = Csv::row_of(row, delimiter)?;
    let header = Csv::row_of(above, delimiter).map(|row| row.names()).unwrap_or_default();
    let is_shaped =
        header.len() >= 2 && header.len().abs_diff(row.values.len()) <= 1 && !above.contains('(');
    let is_asked =
        |name: &String| options.aside(name).is_some() || options.column.as_ref() == Some(name);
    let is_named =
        header.len() >= 2 && header.iter().any(|name| names::is_puzzle(name) || is_asked(name));
    let is_whole =
        row.values.iter().filter_map(Value::as_str).any(|it| likeness::whole_value(it).is_some());
    let has_grid = || row.values.iter().any(|value| !value::grids("", value).is_empty());
    let run = row.cell_run();
    let has_digit = row.text.contains(|c: char| c.is_ascii_digit());
    let is_cells = has_digit
        && (run >= 9
            || run >= 3
                && (header.iter().any(|it| names::role(it) == names::Role::Row)
                    || run == row.values.len() && delimiter != b'\t'));
    let is_headed = (is_named || is_shaped && (is_whole || row.text.contains('"'))) && has_grid();
    // In `PUZZLE # easy, 25 clues` the comma divides nothing.
    let is_headed = is_headed && (is_whole || !row.text.contains(" #"));
    let is_bare = is_whole && row.filled() >= 2 || is_cells || Spread::is_like(&row);
    let is_code =
        is_code && !is_named && !(is_shaped && row.text.contains('"') && !above.contains('"'));
    (!row.is_comment() && !is_code && (is_headed || is_bare))
        .then_some((is_headed, row.values.len()))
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
