//! Rows as CSV.

use std::io::{self, Write};

use super::Listing;
use crate::adapters::output::csv_text;
use crate::table::{ValueRef, as_text};

/// Nearly every cell is a number or a key, which needs no quotes. The `csv` crate would take a fifth
/// of a query's work to find that out.
pub struct Csv<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    /// The bits of the last real, and its text. Ratings repeat, and are dear to print.
    real: (u64, String),
}

impl<'a> Csv<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, line: Vec::new(), real: (0, "0.0".into()) }
    }
}

/// Whether a text is ASCII that needs no quotes, and that cannot start a formula.
fn is_plain(text: &[u8]) -> bool {
    let is_safe =
        |all, &byte| all & (b' '..=b'~').contains(&byte) & (byte != b',') & (byte != b'"');
    text.first().is_none_or(|&first| first.is_ascii_alphanumeric() || first == b'.')
        && text.iter().fold(true, is_safe)
}

impl Listing for Csv<'_> {
    fn row(&mut self, values: &[ValueRef<'_>]) -> io::Result<()> {
        let Self { out, line, real } = self;
        line.clear();
        for &value in values {
            match value {
                ValueRef::Null => {}
                ValueRef::Integer(digit @ 0..=9) => line.push(b'0' + digit as u8),
                ValueRef::Integer(number) => {
                    line.extend(itoa::Buffer::new().format(number).as_bytes())
                }
                ValueRef::Real(number) if number.is_finite() => {
                    if number.to_bits() != real.0 {
                        *real = (number.to_bits(), as_text(value).into());
                    }
                    line.extend(real.1.as_bytes());
                }
                ValueRef::Text(text) if is_plain(text) => line.extend(text),
                _ => match csv_text(&as_text(value)) {
                    text if text.contains([',', '"', '\r', '\n']) => {
                        write!(line, "\"{}\"", text.replace('"', "\"\""))?;
                    }
                    text => line.extend(text.as_bytes()),
                },
            }
            line.push(b',');
        }
        line.pop();
        // An empty line would be no row.
        line.extend(if line.is_empty() { &b"\"\"\n"[..] } else { b"\n" });
        out.write_all(line)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
