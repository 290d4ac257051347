//! A file as a plain table, whatever its values mean.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::{Number, Value};
use struson::reader::JsonReader;

use super::csv::{self, Csv};
use super::{Content, Row, Rows, Sheet, distinct};
use crate::Context;
use crate::adapters::fields;
use crate::adapters::input::emit::{Emitter, Flow, Halt};
use crate::adapters::input::item::Item;
use crate::adapters::input::likeness;
use crate::adapters::input::limits::{LINE, LONG_LINE};
use crate::adapters::input::source::Source;
use crate::adapters::input::text::{Text, Tokens};
use crate::adapters::input::tree::json::{self, Parser};
use crate::error::{Error, Result};

/// Hands `take` the values of each row of a CSV, JSON, JSONL or Parquet file, or of a workbook's first sheet that
/// has any, and gives the names of the columns. A later row may have more. `-` is standard input.
pub fn read_table(
    path: &Path,
    context: &Context,
    mut take: impl FnMut(&[Value]) -> Result<()>,
) -> Result<Vec<String>> {
    if path != Path::new("-") {
        path.metadata().map_err(|error| Error::io(path.display(), error))?;
    }
    let (source, mut failure, mut fault) = (Source::at(path), None, None);
    let mut take = |row: &[Value]| {
        failure = context.check().and_then(|()| take(row)).err();
        if failure.is_some() { Err(Halt::Stopped) } else { Ok(()) }
    };
    let table = RefCell::new(Table { names: Vec::new(), take: &mut take });
    let _ = source.read_as(&table, &mut |Item { place, content }| {
        fault = content.err().map(|fault| (place.label(source.name()), fault.message));
        ControlFlow::Break(())
    });
    let names = table.into_inner().names;
    match (failure, fault) {
        (Some(error), _) => Err(error),
        (_, Some((place, cause))) if !cause.contains(Emitter::NOTHING) => {
            Err(Error::input(format!("{place}: {}", cause.trim_end_matches(Halt::REST))))
        }
        _ if names.is_empty() => Err(Error::input(format!("{}: no table found", source.name()))),
        _ => Ok(names),
    }
}

/// The number in a text such as `7,2`.
fn decimal(text: &str) -> Option<Number> {
    (text.contains(',') && text.len() < 25).then_some(())?;
    Number::from_f64(text.replace(',', ".").parse().ok()?)
}

struct Table<'a> {
    names: Vec<String>,
    take: &'a mut dyn FnMut(&[Value]) -> Flow,
}

/// Either ends the reading after one table.
impl Content for RefCell<Table<'_>> {
    fn text(&self, text: &mut Text, _: &mut Emitter) -> Flow {
        let is_filled = |line: &str| !line.trim().is_empty() && !line.starts_with("sep=");
        while text.peek(0).is_some_and(|line| !is_filled(&line)) {
            text.skip_line();
        }
        if matches!(text.next_mark(), Some(b'{' | b'[')) {
            return self.borrow_mut().json(text).and(Err(Halt::Stopped));
        }
        let delimiter = csv::commonest_delimiter(text);
        let mut rows = Csv::rows(text, delimiter);
        self.borrow_mut().rows(&mut rows, delimiter == b';').and(Err(Halt::Stopped))
    }

    fn sheet(&self, Sheet { names, rows }: Sheet, _: &mut Emitter) -> Flow {
        let mut table = self.borrow_mut();
        table.names = distinct(names.unwrap_or_default());
        table.rows(rows, false).and(Err(Halt::Stopped))
    }
}

impl Table<'_> {
    /// Where semicolons divide the columns, a number `has_comma` for its point.
    fn rows(&mut self, rows: Rows, has_comma: bool) -> Flow {
        let has_names = !self.names.is_empty();
        let is_kept = |row: &Row| has_names || row.filled() > 0 || row.text.len() > LINE;
        let mut rows = rows.filter(|row| row.as_ref().map_or(true, is_kept));
        let mut first: Vec<_> = rows.by_ref().take(8).collect::<Flow<_>>()?;
        if !has_names && !first.is_empty() {
            // A title is one value above the header.
            let titles = first.iter().position(|row| row.filled() > 1).unwrap_or(0);
            let has_grid = |row: &Row| row.names().iter().any(|text| likeness::has_puzzle(text));
            first.drain(..first[..titles].iter().take_while(|row| !has_grid(row)).count());
            let name =
                |text: String| if likeness::has_puzzle(&text) { "puzzle" } else { "" }.into();
            self.names = distinct(match has_grid(&first[0]) {
                true => first[0].names().into_iter().map(name).collect(),
                false => first.remove(0).names(),
            });
        }
        first.into_iter().map(Ok).chain(rows).try_for_each(|row| {
            let Row { line, mut values, text, .. } = row?;
            if text.len() > LINE {
                return Err(Halt::at(line, LONG_LINE));
            }
            let number =
                |text: &str| fields::number(text).or_else(|| decimal(text).filter(|_| has_comma));
            for value in values.iter_mut().filter(|_| !text.is_empty()) {
                if let Some(number) = value.as_str().map(str::trim).and_then(number) {
                    *value = number.into();
                }
            }
            self.row(values)
        })
    }

    fn json(&mut self, text: &mut Text) -> Flow {
        let (first, is_array) = (text.line(), text.next_mark() == Some(b'['));
        let mut json = json::parser(Tokens::new(text, u64::MAX));
        let line =
            |json: &Parser| first + json.current_position(false).line_pos.map_or(0, |at| at.line);
        if is_array {
            json.begin_array().map_err(|error| Halt::at(first, error))?;
        }
        let mut is_first = !is_array;
        loop {
            json.reader_mut().next_token();
            let has_next = std::mem::take(&mut is_first)
                || json.has_next().map_err(|error| Halt::at(line(&json), error))?;
            if !has_next {
                return Ok(());
            }
            let (line, mut values) = (line(&json), vec![Value::Null; self.names.len()]);
            let Value::Object(record) =
                json::whole(&mut json).map_err(|cause| Halt::at(line, cause))?
            else {
                return Err(Halt::at(line, "a row of a table must be a JSON object"));
            };
            for (name, value) in record {
                match self.names.iter().position(|known| known.eq_ignore_ascii_case(&name)) {
                    Some(at) => values[at] = value,
                    None if self.names.len() == 2000 => {
                        return Err(Halt::at(line, "more keys than the limit of 2,000"));
                    }
                    None => {
                        self.names.push(name);
                        values.push(value);
                    }
                }
            }
            self.row(values)?;
        }
    }

    fn row(&mut self, mut values: Vec<Value>) -> Flow {
        let width = values.iter().rposition(|value| !value.is_null()).map_or(0, |last| last + 1);
        if width > self.names.len() {
            self.names.resize(width, String::new());
            self.names = distinct(std::mem::take(&mut self.names));
        }
        values.resize(self.names.len(), Value::Null);
        (self.take)(&values)
    }
}
