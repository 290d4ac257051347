//! The cells of a statement's current row, with one look-up for each.
//!
//! rusqlite asks SQLite for the width of the row, then for a cell's type, its content and its length,
//! and SQLite finds the cell anew for each. That was two fifths of the time of a plain query.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::{ptr, slice};

use rusqlite::{Connection, Result, Statement, ffi};

use crate::table::ValueRef;

/// Goes through the rows of a statement.
pub struct Cells<'s> {
    rows: rusqlite::Rows<'s>,
    /// The statement that `rows` borrows.
    handle: *mut ffi::sqlite3_stmt,
}

impl<'s> Cells<'s> {
    /// Starts a statement of `connection` that has a column.
    pub fn new(connection: &Connection, statement: &'s mut Statement<'_>) -> Result<Self> {
        // rusqlite hides the handle, but no other statement keeps a name at this address.
        let (name, mut handle) = (statement.column_name(0)?.as_ptr().cast(), ptr::null_mut());
        loop {
            // SAFETY: The connection is open, and only this thread can use it, so none of its
            // statements ends meanwhile.
            handle = unsafe { ffi::sqlite3_next_stmt(connection.handle(), handle) };
            assert!(!handle.is_null(), "the statement is the connection's");
            // SAFETY: As above. For a statement with no column, it gives null.
            if unsafe { ffi::sqlite3_column_name(handle, 0) } == name {
                return Ok(Self { rows: statement.raw_query(), handle });
            }
        }
    }

    /// Reads the next row into `values`, and says whether there was one.
    #[inline]
    pub fn next<'r>(&'r mut self, values: &mut [ValueRef<'r>]) -> Result<bool> {
        if self.rows.next()?.is_none() {
            return Ok(false);
        }
        for (index, value) in values.iter_mut().enumerate() {
            // SAFETY: The statement is on a row, and only this thread can use its connection. Each
            // cell is asked for what it is, so none is converted, and its bytes stay until the
            // statement moves, which takes the borrow that `values` holds.
            *value = unsafe {
                let cell = ffi::sqlite3_column_value(self.handle, index as c_int);
                let bytes = |start: *const u8| match ffi::sqlite3_value_bytes(cell) {
                    0 => &[],
                    length => {
                        assert!(!start.is_null(), "SQLite is out of memory");
                        slice::from_raw_parts(start, length as usize)
                    }
                };
                match ffi::sqlite3_value_type(cell) {
                    ffi::SQLITE_INTEGER => ValueRef::Integer(ffi::sqlite3_value_int64(cell)),
                    ffi::SQLITE_TEXT => ValueRef::Text(bytes(ffi::sqlite3_value_text(cell))),
                    ffi::SQLITE_FLOAT => ValueRef::Real(ffi::sqlite3_value_double(cell)),
                    ffi::SQLITE_BLOB => ValueRef::Blob(bytes(ffi::sqlite3_value_blob(cell).cast())),
                    _ => ValueRef::Null,
                }
            };
        }
        Ok(true)
    }
}
