//! Rows as CSV or JSON.

use std::io::{self, Write};

use super::{Listing, RowFormat};
use crate::adapters::output::cell::{json_text, push_csv, push_json};
use crate::table::ValueRef;

/// More than the output's own buffer, which then copies nothing. The system takes a third less time than
/// for a quarter of this.
const HELD_BYTES: usize = 1 << 18;

/// Writes a line for each row.
pub struct Lines<'a> {
    out: &'a mut dyn Write,
    format: RowFormat,
    /// For JSON, what stands before each value.
    keys: Vec<String>,
    has_rows: bool,
    held: Vec<u8>,
}

impl<'a> Lines<'a> {
    /// Starts a result whose columns have these names.
    pub fn new(format: RowFormat, names: &[String], out: &'a mut dyn Write) -> Self {
        let key = |(index, name): (usize, &String)| {
            format!("{}{}:", if index == 0 { '{' } else { ',' }, json_text(name))
        };
        let (keys, mut held) = (names.iter().enumerate().map(key).collect(), Vec::new());
        if format == RowFormat::Csv {
            push_csv_row(names.iter().map(|name| name.as_str().into()), &mut held);
        }
        Self { out, format, keys, has_rows: false, held }
    }

    fn release(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.held);
        self.held.clear();
        written
    }
}

/// Appends a line of CSV.
#[inline]
pub fn push_csv_row<'v>(values: impl Iterator<Item = ValueRef<'v>>, out: &mut Vec<u8>) {
    let start = out.len();
    for value in values {
        push_csv(value, out);
        out.push(b',');
    }
    out.pop();
    // An empty line would be no row.
    if out.len() == start {
        out.extend_from_slice(b"\"\"");
    }
    out.push(b'\n');
}

impl Listing for Lines<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        let held = &mut self.held;
        if self.format == RowFormat::Csv {
            push_csv_row(values.iter().copied(), held);
        } else {
            if self.format == RowFormat::Json {
                held.extend_from_slice(if self.has_rows { b",\n" } else { b"[\n" });
            }
            for (key, &value) in self.keys.iter().zip(values) {
                held.extend_from_slice(key.as_bytes());
                push_json(value, held);
            }
            held.push(b'}');
            held.extend((self.format == RowFormat::Jsonl).then_some(b'\n'));
        }
        self.has_rows = true;
        if held.len() < HELD_BYTES { Ok(()) } else { self.release() }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if self.format == RowFormat::Json {
            self.held.extend_from_slice(if self.has_rows { b"\n]\n" } else { b"[]\n" });
        }
        self.release()
    }
}

impl Drop for Lines<'_> {
    /// The rows before a failure still reach a stream.
    fn drop(&mut self) {
        let _ = self.release();
    }
}
