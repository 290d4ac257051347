//! Rows of text with a delimiter: CSV, TSV and their like.

use std::collections::VecDeque;

use csv::{ReaderBuilder, StringRecord};
use serde_json::Value;

use super::Row;
use crate::adapters::input::emit::{Flow, Halt};
use crate::adapters::input::limits::{LINE, LONG_LINE};
use crate::adapters::input::prose;
use crate::adapters::input::text::Text;

/// What may divide the columns.
pub const DELIMITERS: [u8; 4] = *b"\t,;|";

/// One parser for a whole file. It is given whole rows, so that a stray quote costs only its own.
pub struct Csv {
    delimiter: u8,
    /// It is costly to set up, and a row with no quote needs none.
    parser: Option<csv::Reader<VecDeque<u8>>>,
    record: StringRecord,
}

impl Csv {
    fn new(delimiter: u8) -> Self {
        Self { delimiter, parser: None, record: StringRecord::new() }
    }

    /// The rows of a text, without a spreadsheet's note of the delimiter or the markup of a document.
    pub fn rows(text: &mut Text, delimiter: u8) -> impl Iterator<Item = Flow<Row>> {
        let mut csv = Self::new(delimiter);
        let is_note = |it: &str| {
            it.starts_with("sep=") && it.len() == 5
                || prose::is_fence(it)
                || it.contains("--") && prose::is_table_rule(it)
        };
        let rows = std::iter::from_fn(move || csv.next(text).transpose());
        rows.filter(move |row| !row.as_ref().is_ok_and(|row| is_note(&row.text)))
    }

    /// The one row in `text`.
    pub fn row_of(text: &str, delimiter: u8) -> Option<Row> {
        Self::new(delimiter).next(&mut Text::of(text, 1)).ok()?
    }

    /// Takes the next row. One over the limit has no values.
    fn next(&mut self, text: &mut Text) -> Flow<Option<Row>> {
        let line = text.line();
        let Some((row, lines)) = peek(text, 0, self.delimiter) else {
            return Ok(text.check().map(|()| None)?);
        };
        if !(0..lines.unwrap_or(1)).all(|_| text.skip_line()) {
            return Err(Halt::at(line, LONG_LINE));
        }
        let values = match lines {
            _ if row.len() > LINE => Vec::new(),
            Some(_) if row.contains('"') => {
                let parser = self.parser.get_or_insert_with(|| {
                    let mut builder = ReaderBuilder::new();
                    builder.delimiter(self.delimiter).has_headers(false).flexible(true);
                    builder.from_reader(VecDeque::new())
                });
                parser.get_mut().extend(row.as_bytes().iter().chain(b"\n"));
                parser.read_record(&mut self.record).map_err(|error| Halt::at(line, error))?;
                self.record.iter().map(value).collect()
            }
            _ => row.split(char::from(self.delimiter)).map(value).collect(),
        };
        Ok(Some(Row { text: row, is_pause: text.may_wait(), ..Row::new(line, values) }))
    }
}

/// The delimiter that cuts the most of the first rows alike.
pub fn commonest_delimiter(text: &mut Text) -> u8 {
    let mut alike = |delimiter| {
        let (mut offset, mut counts) = (0, Vec::new());
        while let Some((row, _)) = peek(text, offset, delimiter).filter(|_| counts.len() < 8) {
            offset += row.len() + 1;
            let unquoted = row.split('"').step_by(2).flat_map(str::bytes);
            counts.push(unquoted.filter(|&byte| byte == delimiter).count());
        }
        let usual = counts.iter().filter(|&&count| count > 0);
        usual.map(|count| (counts.iter().filter(|&other| other == count).count(), *count)).max()
    };
    DELIMITERS.into_iter().rev().max_by_key(|&delimiter| alike(delimiter)).unwrap_or(b',')
}

fn value(field: &str) -> Value {
    if field.trim().is_empty() { Value::Null } else { field.into() }
}

/// The row that starts `offset` bytes ahead, and how many lines it has. Where its quotes do not close
/// properly they are plain text: the row is then one line, and the count is `None`.
pub fn peek(text: &mut Text, mut offset: usize, delimiter: u8) -> Option<(String, Option<usize>)> {
    let first = text.peek(offset)?;
    offset += first.len() + 1;
    let mut row = prose::unmarked(&first).to_owned();
    let (length, mut lines) = (row.len(), 1);
    let mut is_open = ends_open(row.as_bytes(), delimiter, false);
    while is_open == Some(true) {
        let Some(line) = text.peek(offset).filter(|line| row.len() + line.len() < LINE) else {
            break;
        };
        is_open = ends_open(line.as_bytes(), delimiter, true);
        row.extend(["\n", &line]);
        (offset, lines) = (offset + line.len() + 1, lines + 1);
    }
    if is_open != Some(false) {
        row.truncate(length);
    }
    Some((row, (is_open == Some(false)).then_some(lines)))
}

/// Whether a line ends within quotes. `None` if a quote closes in the middle of a field.
fn ends_open(line: &[u8], delimiter: u8, mut is_open: bool) -> Option<bool> {
    let mut quotes = memchr::memchr_iter(b'"', line).peekable();
    while let Some(at) = quotes.next() {
        if !is_open {
            is_open = at == 0 || line[at - 1] == delimiter;
        } else if quotes.next_if_eq(&(at + 1)).is_none() {
            let next = line[at + 1..].iter().find(|&&byte| byte != b' ');
            is_open = next.is_none_or(|&byte| byte == delimiter).then_some(false)?;
        }
    }
    Some(is_open)
}
