//! Inserting many rows with one statement, by showing them to SQLite as a virtual table.
//!
//! `INSERT ... SELECT` keeps its cursor at the table's end and binds nothing, which a statement for
//! each row, or a long list of `VALUES`, cannot do.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, c_int};
use std::ops::Range;
use std::rc::Rc;

use rusqlite::types::Null;
use rusqlite::vtab::{Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Result, ffi};

use crate::board::Grid;

const NAME: &CStr = c"new_rows";
const DECLARATION: &CStr =
    c"CREATE TABLE x (c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15, c16, c17)";

thread_local! {
    /// What the virtual table holds: the rows that this thread is flushing.
    static FLUSHING: RefCell<Rc<Buffer>> = RefCell::default();
}

enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(Range<u32>),
    Blob(Range<u32>),
}

/// Rows on their way into one table. Values are added column by column, row after row.
pub struct Rows {
    insert: String,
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
    /// No rows yet, for these columns of a table. `on_conflict` is `FAIL` or `IGNORE`, which unlike
    /// the default need no statement journal. After an error the whole transaction is dropped.
    pub fn new(on_conflict: &str, table: &str, columns: &str) -> Self {
        let width = columns.split(',').count();
        let values: Vec<_> = (1..=width).map(|column| format!("c{column}")).collect();
        let insert = format!(
            "INSERT OR {on_conflict} INTO {table} ({columns}) SELECT {} FROM new_rows",
            values.join(", ")
        );
        Self { insert, buffer: Buffer { width, ..Buffer::default() } }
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
        let width = self.buffer.width;
        debug_assert!(self.buffer.values.len().is_multiple_of(width));
        if self.buffer.values.is_empty() {
            return Ok(());
        }
        let mut insert = connection.prepare_cached(&self.insert)?;
        let nothing = FLUSHING.replace(Rc::new(std::mem::take(&mut self.buffer)));
        let inserted = insert.execute([]);
        self.buffer = Rc::into_inner(FLUSHING.replace(nothing)).unwrap_or_default();
        self.buffer.width = width;
        self.buffer.values.clear();
        self.buffer.texts.clear();
        self.buffer.blobs.clear();
        inserted.map(drop)
    }
}

/// Lets [`Rows::flush`] work on this connection.
pub fn register(connection: &Connection) -> Result<()> {
    const MODULE: Module<Table> = Module::eponymous_only_module();
    connection.create_module(NAME, &MODULE, None)
}

#[repr(C)]
struct Table(ffi::sqlite3_vtab);

// SAFETY: the table has no state of its own, and only its connection's thread touches the base.
unsafe impl Send for Table {}

// SAFETY: the type is `repr(C)` and starts with `sqlite3_vtab`, as the trait requires.
unsafe impl VTab for Table {
    type Aux = ();
    type Cursor<'a> = Cursor;

    fn connect(
        _: &mut VTabConnection,
        _: Option<&()>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        Ok((DECLARATION.into(), Self(ffi::sqlite3_vtab::default())))
    }

    fn best_index(&self, _: &mut IndexInfo) -> Result<bool> {
        Ok(true)
    }

    fn open(&self) -> Result<Cursor> {
        let buffer = FLUSHING.with_borrow(Rc::clone);
        Ok(Cursor { base: ffi::sqlite3_vtab_cursor::default(), buffer, row_start: 0 })
    }
}

#[repr(C)]
struct Cursor {
    base: ffi::sqlite3_vtab_cursor,
    buffer: Rc<Buffer>,
    row_start: usize,
}

// SAFETY: the type is `repr(C)` and starts with `sqlite3_vtab_cursor`, as the trait requires.
unsafe impl VTabCursor for Cursor {
    fn filter(&mut self, _: c_int, _: Option<&CStr>, _: &Filters<'_>) -> Result<()> {
        self.row_start = 0;
        Ok(())
    }

    fn next(&mut self) -> Result<()> {
        self.row_start += self.buffer.width;
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row_start >= self.buffer.values.len()
    }

    fn column(&self, context: &mut Context, column: c_int) -> Result<()> {
        let span = |range: &Range<u32>| range.start as usize..range.end as usize;
        match &self.buffer.values[self.row_start + column as usize] {
            Value::Null => context.set_result(Null),
            Value::Integer(number) => context.set_result(*number),
            Value::Real(number) => context.set_result(*number),
            Value::Text(range) => context.set_result(&self.buffer.texts[span(range)]),
            Value::Blob(range) => context.set_result(&self.buffer.blobs[span(range)]),
        }
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.row_start as i64)
    }
}
