//! Inserting many rows with one statement, which is several times as fast as a statement for each.
//!
//! Feeding SQLite from a virtual table is no faster than these long lists of `VALUES`.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut, Range};

use rusqlite::types::{Assign, Null};
use rusqlite::{Connection, Result, Statement, ToSql, ffi};

use crate::engine::board::Grid;

/// About how many values the longest statement takes. A longer one is no faster, and slow to prepare.
const VALUES_AT_ONCE: usize = 1024;

/// Room for the statements of every table that a writer fills, and for its others.
pub const CACHED_STATEMENTS: usize = 128;

/// What a value's number stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Integer,
    /// A `seq`, which becomes an id once the solve's `step_base` is known.
    Step,
    Null,
    /// Its bits.
    Real,
    /// The next so many bytes of the texts.
    Text,
    /// The next so many of the bytes.
    Blob,
}

/// Values that are ready to bind. They are added column by column, row after row, on any thread.
#[derive(Clone, Default)]
pub struct Values {
    /// Apart from the numbers, so that both are copied in bulk.
    types: Vec<Type>,
    numbers: Vec<i64>,
    texts: String,
    bytes: Vec<u8>,
}

/// A place between two of some [`Values`]. The default is their start.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    values: usize,
    texts: usize,
    bytes: usize,
}

/// [`Values`] on their way into one table.
pub struct Rows {
    /// The statement up to the end of its list of columns.
    opening: String,
    /// The values of one row.
    row: String,
    width: usize,
    /// For a few numbers of rows, the statement once it is needed. They cover any number, and can stay
    /// prepared.
    inserts: [(usize, OnceCell<String>); 3],
    waiting: Values,
}

impl Rows {
    /// No rows yet, for these columns of a table. `on_conflict` is `FAIL`, `IGNORE` or `REPLACE`.
    /// Unlike the default, the first two need no statement journal, unless a column is the rowid. That
    /// journal gets a copy of each page that a statement changes. After an error the whole transaction is dropped.
    pub fn new(on_conflict: &str, table: &str, columns: &str) -> Self {
        let width = columns.split(',').count();
        let most = (VALUES_AT_ONCE / width).next_power_of_two();
        Self {
            opening: format!("INSERT OR {on_conflict} INTO {table} ({columns}"),
            row: vec!["?"; width].join(","),
            width,
            inserts: [most, most.isqrt(), 1].map(|rows| (rows, OnceCell::new())),
            waiting: Values::default(),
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
        self.waiting.types.len() / self.width
    }

    /// How much text is waiting.
    pub fn text_bytes(&self) -> usize {
        self.waiting.texts.len()
    }

    /// Inserts the rows and forgets them.
    pub fn flush(&mut self, connection: &Connection) -> Result<()> {
        let inserted = self.insert(connection, &self.inserts);
        self.waiting.clear();
        inserted.map(drop)
    }

    /// Inserts as many rows as fill the longest statement, which is the quickest. The rest wait.
    pub fn flush_most(&mut self, connection: &Connection) -> Result<()> {
        let Mark { values, texts, bytes } = self.insert(connection, &self.inserts[..1])?;
        self.waiting.types.drain(..values);
        self.waiting.numbers.drain(..values);
        self.waiting.texts.drain(..texts);
        self.waiting.bytes.drain(..bytes);
        Ok(())
    }

    /// Says how far it got.
    fn insert(
        &self,
        connection: &Connection,
        inserts: &[(usize, OnceCell<String>)],
    ) -> Result<Mark> {
        let mut done = Mark::default();
        for (rows, sql) in inserts {
            let count = rows * self.width;
            let times = (self.waiting.types.len() - done.values) / count;
            if times == 0 {
                continue;
            }
            let sql = sql.get_or_init(|| {
                format!("{}) VALUES ({})", self.opening, vec![&*self.row; *rows].join("),("))
            });
            let mut insert = connection.prepare_cached(sql)?;
            for _ in 0..times {
                self.waiting.bind(&mut done, count, &mut insert)?;
                insert.raw_execute()?;
            }
        }
        Ok(done)
    }
}

impl Deref for Rows {
    type Target = Values;

    fn deref(&self) -> &Values {
        &self.waiting
    }
}

impl DerefMut for Rows {
    fn deref_mut(&mut self) -> &mut Values {
        &mut self.waiting
    }
}

impl Values {
    /// Adds the id of a solve's step, which [`Values::append`] works out. Step 0 gives `step_base`.
    pub fn step(&mut self, seq: u32) -> &mut Self {
        self.push(Type::Step, seq.into())
    }

    /// Adds a whole number.
    #[inline]
    pub fn integer(&mut self, number: impl Into<i64>) -> &mut Self {
        self.push(Type::Integer, number.into())
    }

    /// Adds a decimal.
    pub fn real(&mut self, number: f64) -> &mut Self {
        self.push(Type::Real, number.to_bits() as i64)
    }

    /// Adds a text.
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.texts.push_str(text);
        self.push(Type::Text, text.len() as i64)
    }

    /// Adds rows of a whole number and a text. The `texts` stand end to end, and each row has its length.
    pub fn numbered_texts(&mut self, texts: &str, rows: impl Iterator<Item = (i64, u16)>) {
        self.texts.push_str(texts);
        for (number, length) in rows {
            self.types.extend([Type::Integer, Type::Text]);
            self.numbers.extend([number, length.into()]);
        }
    }

    /// Adds a text made of characters.
    pub fn chars(&mut self, text: impl Iterator<Item = char>) -> &mut Self {
        let start = self.texts.len();
        self.texts.extend(text);
        self.push(Type::Text, (self.texts.len() - start) as i64)
    }

    /// Adds a grid as it prints.
    pub fn grid(&mut self, grid: &Grid) -> &mut Self {
        self.text(std::str::from_utf8(&grid.to_ascii()).expect("a grid prints as ASCII"))
    }

    /// Adds bytes.
    pub fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self.push(Type::Blob, bytes.len() as i64)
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
            None => self.push(Type::Null, 0),
        }
    }

    #[inline]
    fn push(&mut self, of: Type, number: i64) -> &mut Self {
        self.types.push(of);
        self.numbers.push(number);
        self
    }

    /// The place after the last value.
    pub fn mark(&self) -> Mark {
        Mark { values: self.types.len(), texts: self.texts.len(), bytes: self.bytes.len() }
    }

    /// Adds a part of `other`, which is about a solve whose steps follow the row `step_base`.
    pub fn append(&mut self, other: &Self, Range { start, end }: Range<Mark>, step_base: i64) {
        let (types, numbers) = other.part(start.values..end.values);
        let placed =
            |(&of, &number): (&Type, &i64)| number + if of == Type::Step { step_base } else { 0 };
        self.types.extend_from_slice(types);
        self.numbers.extend(types.iter().zip(numbers).map(placed));
        self.texts.push_str(&other.texts[start.texts..end.texts]);
        self.bytes.extend_from_slice(&other.bytes[start.bytes..end.bytes]);
    }

    /// How many there is room for.
    pub fn capacity(&self) -> usize {
        self.types.capacity()
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.types.clear();
        self.numbers.clear();
        self.texts.clear();
        self.bytes.clear();
    }

    fn part(&self, values: Range<usize>) -> (&[Type], &[i64]) {
        (&self.types[values.clone()], &self.numbers[values])
    }

    /// Binds the `count` values after `done`, and moves it past them. `insert` may run only while they stand.
    fn bind(&self, done: &mut Mark, count: usize, insert: &mut Statement) -> Result<()> {
        let (types, numbers) = self.part(advance(&mut done.values, count));
        for (index, (&of, &number)) in types.iter().zip(numbers).enumerate() {
            match of {
                Type::Integer | Type::Step => insert.raw_bind_parameter(index + 1, number)?,
                Type::Text => {
                    let text = &self.texts[advance(&mut done.texts, number as usize)];
                    insert.raw_bind_parameter(index + 1, Lent(text))?
                }
                _ => self.bind_other(done, (of, number), index + 1, insert)?,
            }
        }
        Ok(())
    }

    /// Kept out of the loop, where few are of these types.
    #[inline(never)]
    fn bind_other(
        &self,
        done: &mut Mark,
        (of, number): (Type, i64),
        place: usize,
        insert: &mut Statement,
    ) -> Result<()> {
        let next = |at| advance(at, number as usize);
        match of {
            Type::Real => insert.raw_bind_parameter(place, f64::from_bits(number as u64)),
            Type::Blob => insert.raw_bind_parameter(place, &self.bytes[next(&mut done.bytes)]),
            _ => insert.raw_bind_parameter(place, Null),
        }
    }
}

/// A text that SQLite reads where it stands. Otherwise it allocates a copy of each.
struct Lent<'v>(&'v str);

impl ToSql for Lent<'_> {
    #[allow(unsafe_code)]
    #[inline]
    fn to_sql(&self, to: Assign) -> Result<()> {
        // SAFETY: Only `Rows::insert` has these bound. It borrows the texts for longer than it holds the
        // statement, whose bindings are cleared when it returns to the cache.
        unsafe { to.assign_text(self.0, ffi::SQLITE_STATIC()) }
    }
}

/// Moves `at` on by `length`, and gives what it passed.
fn advance(at: &mut usize, length: usize) -> Range<usize> {
    std::mem::replace(at, *at + length)..*at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_stand_end_to_end_are_stored_apart() {
        let connection = Connection::open_in_memory().unwrap();
        connection.execute_batch("CREATE TABLE texts (number, text TEXT)").unwrap();
        let all: Vec<_> = (0..600).map(|at| (at, at.to_string().repeat(at as usize % 9))).collect();
        let mut rows = Rows::new("FAIL", "texts", "number, text");
        let texts: String = all.iter().map(|(_, text)| &**text).collect();
        rows.numbered_texts(&texts, all.iter().map(|(at, text)| (*at, text.len() as u16)));
        rows.flush(&connection).unwrap();
        let mut select = connection.prepare("SELECT * FROM texts ORDER BY rowid").unwrap();
        let stored: Result<Vec<(i64, String)>> =
            select.query_map([], |row| row.try_into()).unwrap().collect();
        assert_eq!(stored.unwrap(), all);
    }

    #[test]
    fn numbers_of_any_size_keep_their_rows_through_partial_flushes() {
        let connection = Connection::open_in_memory().unwrap();
        connection.execute_batch("CREATE TABLE numbers (whole, text, real)").unwrap();
        let near = |bits: u32| [-1, 0, 1].map(|off| (1_i64 << bits).wrapping_add(off));
        let numbers =
            (0..64).flat_map(near).flat_map(|number| [number, !number]).cycle().take(1500);
        let all: Vec<_> = numbers.map(|it| (it, it.to_string(), it as f64)).collect();
        let mut rows = Rows::new("FAIL", "numbers", "whole, text, real");
        for (whole, text, real) in &all {
            rows.integer(*whole).text(text).real(*real);
            if rows.len() >= 600 {
                rows.flush_most(&connection).unwrap();
            }
        }
        rows.flush(&connection).unwrap();
        let mut select = connection.prepare("SELECT * FROM numbers ORDER BY rowid").unwrap();
        let stored: Result<Vec<(i64, String, f64)>> =
            select.query_map([], |row| row.try_into()).unwrap().collect();
        assert_eq!(stored.unwrap(), all);
    }
}
