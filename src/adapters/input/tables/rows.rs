//! Rows of values as the text of a table.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::adapters::input::bytes::Watch;
use crate::adapters::input::emit::{Emitter, Flow, Halt};
use crate::adapters::input::options::ReadOptions;
use crate::adapters::input::text::{Pace, Text};
use crate::adapters::input::{layout, single};

/// The values of a row, as text.
pub type Row = Vec<String>;

/// What tables are read with.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub options: &'a ReadOptions,
    pub watch: &'a Watch,
}

impl Tables<'_> {
    /// Reads a table. Its first row after the `header` is line 1.
    pub fn read(
        self,
        header: Option<Row>,
        rows: &mut dyn Iterator<Item = io::Result<Row>>,
        out: &mut Emitter,
    ) -> Flow {
        let header = header.filter(|_| !self.options.each_line);
        let first_line = u64::from(header.is_none());
        let lines = Lines {
            rows: header.map(Ok).into_iter().chain(rows),
            lines: Cursor::default(),
            watch: self.watch,
        };
        let read = if self.options.each_line { single::each_line } else { layout::read };
        read(
            &mut Text::new(Box::new(lines), Pace::Steady).starting_at(first_line),
            self.options,
            out,
        )
    }
}

thread_local! {
    static IS_ATTEMPTING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would become the fault of a damaged file.
pub fn expects_panic() -> bool {
    IS_ATTEMPTING.get()
}

/// Calls a library on a file that may be damaged, where it may fail or even panic.
pub fn attempt<T, E: Display>(kind: &str, call: impl FnOnce() -> Result<T, E>) -> io::Result<T> {
    let was_attempting = IS_ATTEMPTING.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(call));
    IS_ATTEMPTING.set(was_attempting);
    match outcome {
        Ok(result) => {
            result.map_err(|error| io::Error::other(format!("cannot read the {kind}: {error}")))
        }
        Err(_) => Err(io::Error::other(format!("cannot read the {kind}: it is damaged"))),
    }
}

/// The fault of a file that is of a known kind, but holds what is not read.
pub fn refusal<T>(message: impl ToString) -> Flow<T> {
    Err(Halt::file(message))
}

/// The text in some bytes, which may also be cells as small numbers. Other data has none.
pub fn text_of(bytes: &[u8]) -> String {
    if bytes.len() > 9 && bytes.iter().all(|&byte| byte <= 9) {
        return bytes.iter().map(|&byte| char::from(b'0' + byte)).collect();
    }
    let is_text = |text: &&str| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
    std::str::from_utf8(bytes).ok().filter(is_text).unwrap_or_default().to_owned()
}

/// A number as a spreadsheet shows it, so that a puzzle that became one is not taken for its digits.
pub fn number(value: f64) -> String {
    match value {
        _ if value.is_nan() => String::new(),
        1e21.. => format!("{value:E}"),
        _ => value.to_string(),
    }
}

struct Lines<'w, I> {
    rows: I,
    lines: Cursor<Vec<u8>>,
    watch: &'w Watch,
}

impl<I: Iterator<Item = io::Result<Row>>> Read for Lines<'_, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.lines.position() == self.lines.get_ref().len() as u64 {
            let Some(row) = self.rows.next() else { return Ok(0) };
            self.watch.check()?;
            self.lines = Cursor::new((line_of(&row?) + "\n").into_bytes());
        }
        self.lines.read(buffer)
    }
}

/// A row as one line of CSV.
pub fn line_of(row: &[String]) -> String {
    let field = |value: &String| {
        let value = value.replace(['\r', '\n'], " ");
        // A first field must not pass for JSON, XML or a comment.
        let is_plain =
            !value.contains([',', '"']) && !value.starts_with(['[', '{', '<', '#', '/', ';', '%']);
        if is_plain { value } else { format!("\"{}\"", value.replace('"', "\"\"")) }
    };
    row.iter().map(field).collect::<Vec<_>>().join(",")
}
