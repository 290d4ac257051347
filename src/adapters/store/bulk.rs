//! Inserting many rows with one statement, which is several times as fast as a statement for each.
//!
//! Feeding SQLite from a virtual table is no faster than these long lists of `VALUES`.

use std::cell::OnceCell;
use std::ops::Range;

use rusqlite::types::Null;
use rusqlite::{Connection, Result, Statement};

use crate::engine::board::Grid;

/// How many rows a statement takes. A few fixed sizes cover any number, and can stay prepared.
const STATEMENT_ROWS: [usize; 5] = [256, 64, 16, 4, 1];

/// Room for the statements of every table that a writer fills, and for its others.
pub const CACHED_STATEMENTS: usize = 128;

enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(Range<u32>),
    Blob(Range<u32>),
}

/// Rows on their way into one table. Values are added column by column, row after row.
pub struct Rows {
    /// The statement up to the end of its list of columns.
    opening: String,
    /// The values of one row.
    row: String,
    /// For each of [`STATEMENT_ROWS`], once it is needed.
    inserts: [OnceCell<String>; STATEMENT_ROWS.len()],
    buffer: Buffer,
}

#[derive(Default)]
struct Buffer {
    width: usize,
    values: Vec<Value>,
    texts: String,
    blobs: Vec<u8>,
}

impl Rows {
    /// No rows yet, for these columns of a table. `on_conflict` is `FAIL`, `IGNORE` or `REPLACE`.
    /// Unlike the default, the first two need no statement journal. After an error the whole transaction is dropped.
    pub fn new(on_conflict: &str, table: &str, columns: &str) -> Self {
        let width = columns.split(',').count();
        Self {
            opening: format!("INSERT OR {on_conflict} INTO {table} ({columns}"),
            row: vec!["?"; width].join(","),
            inserts: Default::default(),
            buffer: Buffer { width, ..Buffer::default() },
        }
    }

    /// With one more column, which has this SQL literal in every row.
    pub fn with_constant(self, column: &str, literal: &str) -> Self {
        let (opening, row) =
            (format!("{},{column}", self.opening), format!("{},{literal}", self.row));
        Self { opening, row, ..self }
    }

    /// How many rows are waiting.
    pub fn len(&self) -> usize {
        self.buffer.values.len() / self.buffer.width
    }

    /// How much text is waiting.
    pub fn text_bytes(&self) -> usize {
        self.buffer.texts.len()
    }

    /// Adds a whole number.
    #[inline]
    pub fn integer(&mut self, number: impl Into<i64>) -> &mut Self {
        self.push(Value::Integer(number.into()))
    }

    /// Adds a decimal.
    pub fn real(&mut self, number: f64) -> &mut Self {
        self.push(Value::Real(number))
    }

    /// Adds a text.
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        let start = self.buffer.texts.len() as u32;
        self.buffer.texts.push_str(text);
        self.push(Value::Text(start..self.buffer.texts.len() as u32))
    }

    /// Adds a text of the digits 1 to 9, for a `TEXT` column. A short one goes as a number, which the
    /// column turns back into text, since SQLite allocates for each text that it is given.
    #[inline]
    pub fn digits(&mut self, digits: &str) -> &mut Self {
        if let &[a @ b'1'..=b'9', b @ b'1'..=b'9', c @ b'1'..=b'9'] = digits.as_bytes() {
            let [a, b, c] = [a, b, c].map(|digit| i64::from(digit - b'0'));
            return self.integer(100 * a + 10 * b + c);
        }
        let is_short = (1..=18).contains(&digits.len());
        if !is_short || !digits.bytes().all(|byte| matches!(byte, b'1'..=b'9')) {
            return self.text(digits);
        }
        self.integer(digits.bytes().fold(0, |number, byte| 10 * number + i64::from(byte - b'0')))
    }

    /// Adds a text made of characters.
    pub fn chars(&mut self, text: impl Iterator<Item = char>) -> &mut Self {
        let start = self.buffer.texts.len() as u32;
        self.buffer.texts.extend(text);
        self.push(Value::Text(start..self.buffer.texts.len() as u32))
    }

    /// Adds a grid as it prints.
    pub fn grid(&mut self, grid: &Grid) -> &mut Self {
        self.text(std::str::from_utf8(&grid.to_ascii()).expect("a grid prints as ASCII"))
    }

    /// Adds bytes.
    pub fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        let start = self.buffer.blobs.len() as u32;
        self.buffer.blobs.extend_from_slice(bytes);
        self.push(Value::Blob(start..self.buffer.blobs.len() as u32))
    }

    /// Adds a value with `add`, or null.
    #[inline]
    pub fn or_null<T>(
        &mut self,
        value: Option<T>,
        add: impl FnOnce(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        match value {
            Some(value) => add(self, value),
            None => self.push(Value::Null),
        }
    }

    #[inline]
    fn push(&mut self, value: Value) -> &mut Self {
        self.buffer.values.push(value);
        self
    }

    /// Inserts the rows and forgets them.
    pub fn flush(&mut self, connection: &Connection) -> Result<()> {
        let inserted = self.insert(connection);
        self.buffer.values.clear();
        self.buffer.texts.clear();
        self.buffer.blobs.clear();
        inserted
    }

    fn insert(&self, connection: &Connection) -> Result<()> {
        let mut waiting = &self.buffer.values[..];
        for (rows, sql) in STATEMENT_ROWS.into_iter().zip(&self.inserts) {
            let batches = waiting.chunks_exact(rows * self.buffer.width);
            waiting = batches.remainder();
            if batches.len() == 0 {
                continue;
            }
            let sql = sql.get_or_init(|| {
                format!("{}) VALUES ({})", self.opening, vec![&*self.row; rows].join("),("))
            });
            let mut insert = connection.prepare_cached(sql)?;
            for batch in batches {
                self.buffer.bind(batch, &mut insert)?;
                insert.raw_execute()?;
            }
        }
        debug_assert!(waiting.is_empty(), "a row is incomplete");
        Ok(())
    }
}

impl Buffer {
    fn bind(&self, values: &[Value], insert: &mut Statement) -> Result<()> {
        let span = |range: &Range<u32>| range.start as usize..range.end as usize;
        (1..).zip(values).try_for_each(|(place, value)| match value {
            Value::Null => insert.raw_bind_parameter(place, Null),
            Value::Integer(number) => insert.raw_bind_parameter(place, number),
            Value::Real(number) => insert.raw_bind_parameter(place, number),
            Value::Text(range) => insert.raw_bind_parameter(place, &self.texts[span(range)]),
            Value::Blob(range) => insert.raw_bind_parameter(place, &self.blobs[span(range)]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_of_any_length_are_stored_as_the_same_text() {
        let connection = Connection::open_in_memory().unwrap();
        connection.execute_batch("CREATE TABLE texts (text TEXT)").unwrap();
        let nines = (0..=21).map(|length| "9".repeat(length));
        let texts: Vec<_> = nines.chain(["012", "1x3"].map(String::from)).collect();
        let mut rows = Rows::new("FAIL", "texts", "text");
        texts.iter().for_each(|text| _ = rows.digits(text));
        rows.flush(&connection).unwrap();
        let mut select = connection.prepare("SELECT text FROM texts ORDER BY rowid").unwrap();
        let stored: Result<Vec<String>> = select.query_map([], |row| row.get(0)).unwrap().collect();
        assert_eq!(stored.unwrap(), texts);
    }
}
