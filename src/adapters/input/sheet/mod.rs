//! Sheets: rows of typed values, from CSV, Markdown tables, workbooks, Parquet, NumPy and SQLite.

mod columns;
pub mod csv;
mod drawn;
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

pub use self::spread::Spread;
use super::cells::Sign;
use super::emit::{Emitter, Flow};
use super::names::unnamed;
use super::resolver::Resolver;
use super::text::Text;
use super::value::{self, text_of};
use super::{lines, prose, single};

/// What a row is taken to unpack to at least, so that a great many empty ones count.
const LEAST_ROW: usize = 128;

/// A row of a sheet. Nothing in a cell is a null.
#[derive(Clone, Default)]
pub struct Row {
    pub line: u64,
    pub values: Vec<Value>,
    /// The row as it was written, or nothing if its file is not text.
    pub text: String,
    /// Whether the reader may have to wait for the next.
    pub is_pause: bool,
    /// In a workbook, the column of its first value and the range that the sheet uses, from 0. That has
    /// the empty cells with a border too.
    pub frame: Option<(u32, calamine::Dimensions)>,
}

/// A stream of rows.
pub type Rows<'a> = &'a mut dyn Iterator<Item = Flow<Row>>;

/// A table, or one sheet of a workbook.
pub struct Sheet<'a> {
    /// The names of the columns, where the file keeps them apart from its rows.
    pub names: Option<Vec<String>>,
    pub rows: Rows<'a>,
}

/// What is done with the texts and the sheets in a source.
pub trait Content {
    fn text(&self, text: &mut Text, out: &mut Emitter) -> Flow;
    fn sheet(&self, sheet: Sheet, out: &mut Emitter) -> Flow;
}

impl Row {
    fn new(line: u64, values: Vec<Value>) -> Self {
        Self { line, values, ..Self::default() }
    }

    /// The row as a header.
    pub fn names(&self) -> Vec<String> {
        self.values.iter().map(|value| text_of(value).trim().to_owned()).collect()
    }

    pub fn filled(&self) -> usize {
        self.values.iter().filter(|value| !value.is_null()).count()
    }

    /// The most cells, filled or empty, that stand side by side with a digit among them.
    pub fn cell_run(&self) -> usize {
        let is_word = |it: &str| Sign::of(it).is_none() && it.trim().parse::<u32>().is_err();
        let is_cell = |it: &Value| {
            !it.is_array() && !it.as_str().is_some_and(is_word) && value::sign(it).is_some()
        };
        let is_digit = |it: &Value| value::sign(it).and_then(Sign::marks).is_some();
        let runs =
            self.values.split(|value| !is_cell(value)).filter(|run| run.iter().any(is_digit));
        runs.map(<[_]>::len).max().unwrap_or(0)
    }

    /// The row with a value for each cell, if its only value is nine cells as text has them.
    fn unpacked(mut self) -> Self {
        let at = self.values.iter().position(Value::is_string).filter(|_| self.filled() == 1);
        let cells = at.map(|at| lines::cells_of(&text_of(&self.values[at]))).unwrap_or_default();
        if let Some(at) = at.filter(|_| cells.len() == 9 && !cells.iter().any(|it| it.is_long())) {
            self.values.splice(at.., cells.iter().map(|cell| cell.char().to_string().into()));
        }
        self
    }

    /// Roughly what it takes in memory.
    fn bytes(&self) -> usize {
        self.values.iter().map(|value| 16 + value.as_str().map_or(0, str::len)).sum()
    }

    /// The row as it was written, or else its values.
    pub fn shown(&self) -> String {
        let values = self.values.iter().filter(|it| !it.is_null()).map(text_of);
        if self.text.is_empty() { values.collect::<Vec<_>>().join(",") } else { self.text.clone() }
    }

    /// A comment's mark may also start a value, such as `#N/A` or `#7`.
    pub fn is_comment(&self) -> bool {
        let is_comment = |first: &str| {
            let is_value =
                (1..16).contains(&first.len()) && !first.contains([' ', '/']) || first == "#N/A";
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
    if !resolver.options.each_line {
        return find(Sheet { names, rows: &mut rows }, resolver).and(Ok(watch.check()?));
    }
    rows.try_for_each(|row: Flow<Row>| {
        let row = row?;
        for line in std::mem::replace(&mut next, row.line + 1)..row.line {
            single::each_row(Row::new(line, Vec::new()), &None, resolver)?;
        }
        single::each_row(row, &names, resolver)
    })
}

/// Finds the puzzles of the Markdown table that comes next.
pub fn read_markdown(text: &mut Text, resolver: &mut Resolver) -> Flow {
    let value = |it: &str| Value::from(Some(prose::undressed(it)).filter(|it| !it.is_empty()));
    let rows = std::iter::from_fn(|| {
        let (line, row) = (text.line(), text.peek(0)?.trim().to_owned());
        let values = row.strip_prefix('|')?.split_terminator('|').map(value).collect();
        text.skip_line().then(|| Row { text: row, ..Row::new(line, values) })
    });
    let mut rows = rows.filter(|row| !prose::is_table_rule(&row.text)).map(Ok);
    resolver.in_document();
    find(Sheet { names: None, rows: &mut rows }, resolver)
}

/// Decides once, from its first rows, whether a sheet is a table or has drawn grids, and reads it so.
pub fn find(Sheet { names, rows }: Sheet, resolver: &mut Resolver) -> Flow {
    let (mut head, mut drawn, rows) = (Vec::new(), 0, &mut rows.fuse());
    // A database's other tables may have any blocks of small numbers.
    let may_be_drawn = names.as_ref().is_none_or(|names| matches!(names.len(), 9..=11));
    while let Some(row) = rows.next().transpose()? {
        resolver.tally(row.bytes(), "row")?;
        head.push(row);
        let start = columns::start(&head, names.as_deref(), resolver.options);
        if let Some((first, header)) = start.filter(|it| drawn == 0 || !it.1.is_empty()) {
            let body = head.split_off(first);
            head.truncate(first.saturating_sub(usize::from(!header.is_empty())));
            drawn::read(&mut head.into_iter().map(Ok), resolver)?;
            return columns::read(header, names.is_some(), body, rows, resolver);
        }
        drawn +=
            usize::from(may_be_drawn && head[head.len() - 1].clone().unpacked().cell_run() >= 7);
        if drawn == 7 {
            break;
        }
    }
    head.retain(|_| may_be_drawn);
    drawn::read(&mut head.into_iter().map(Ok).chain(rows), resolver)
}

/// The names, with one by its place for each that is empty or repeated.
fn distinct(names: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let rename = |(at, name): (usize, String)| {
        let mut names = [name].into_iter().chain((0..).map(|more| unnamed(at) + &"_".repeat(more)));
        names.find(|name| !name.is_empty() && seen.insert(name.to_lowercase())).unwrap_or_default()
    };
    names.into_iter().enumerate().map(rename).collect()
}
