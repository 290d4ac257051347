//! The input's other columns, beside the result.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use serde_json::{Map, Value};

use super::Rated;
use crate::Error;
use crate::error::Result;
use crate::spelling::field;

/// The most fields that one table may have.
const MOST_COLUMNS: usize = 1000;

/// What stood beside an item's puzzle.
pub fn fields_of(rated: &Rated) -> io::Result<Map<String, Value>> {
    Ok(rated.fields.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
}

/// A field's value as plain text.
pub fn text_of(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

/// CSV rows in a temporary file. Any row may bring a new field, so only after the last is the header known.
pub struct HeldRows {
    file: BufWriter<File>,
    names: Vec<String>,
    columns: HashMap<String, usize>,
}

impl HeldRows {
    /// No rows.
    pub fn new() -> Result<Self> {
        let file = BufWriter::new(tempfile::tempfile().map_err(unheld)?);
        Ok(Self { file, names: Vec::new(), columns: HashMap::new() })
    }

    /// The names of the fields, in the order in which they first came.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Keeps the start of a row, and the fields of its item.
    pub fn push(&mut self, start: &[u8], rated: &Rated) -> Result<()> {
        let mut values = Vec::new();
        for (name, value) in fields_of(rated)? {
            let column = *self.columns.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() - 1
            });
            values.push((column, text_of(&value).into_owned()));
        }
        if self.names.len() > MOST_COLUMNS {
            let place = rated.place();
            return Err(Error::Input(format!(
                "{place}: more than {MOST_COLUMNS} different fields are too many for CSV; try {}",
                field("format").is("jsonl")
            )));
        }
        let row = (String::from_utf8_lossy(start), values);
        serde_json::to_writer(&mut self.file, &row).map_err(|error| unheld(error.into()))?;
        writeln!(self.file).map_err(unheld)
    }

    /// Visits the start of each row, with a value for each of the names.
    pub fn each(self, mut visit: impl FnMut(&str, &[String]) -> Result<()>) -> Result<()> {
        let mut file = self.file.into_inner().map_err(|error| unheld(error.into_error()))?;
        file.rewind()?;
        for line in BufReader::new(file).lines() {
            let (start, known): (String, Vec<(usize, String)>) =
                serde_json::from_str(&line?).map_err(io::Error::from)?;
            let mut values = vec![String::new(); self.names.len()];
            known.into_iter().for_each(|(column, value)| values[column] = value);
            visit(&start, &values)?;
        }
        Ok(())
    }
}

fn unheld(cause: io::Error) -> Error {
    Error::io("cannot keep the rows in a temporary file", cause)
}
