//! Other programs' SQLite files, and telling ninefold's own from them.

use std::path::Path;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use super::rows::{Row, Tables, attempt, line_of, number, text_of};
use crate::adapters::input::bytes::with_suffix;
use crate::adapters::input::emit::{Emitter, Flow};
use crate::adapters::input::likeness;

const KIND: &str = "database";

/// After this many rows without a grid, the sink may stop the reader.
const TICK_ROWS: usize = 1 << 12;

/// The application id of a ninefold database.
pub const OUR_MARK: &[u8; 4] = b"9fld";

/// Why a ninefold database is not read.
pub const OURS: &str = "not text, but a database; name it with --db, or join it with `merge`";

/// Whose a database is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Ninefold,
    Other,
}

/// Whose database a file is, if it is one. SQLite looks, since it alone can close a file without
/// dropping the locks that another job of this process holds on it.
pub fn owner(path: &Path) -> Option<Owner> {
    let is_pages = |file: std::fs::Metadata| file.len() > 0 && file.len().is_multiple_of(512);
    path.metadata().is_ok_and(is_pages).then_some(())?;
    let connection = connect(path, "immutable=1").ok()?;
    // The header is read even while a writer has left the file shorter than it says.
    connection.pragma_update(None, "writable_schema", true).ok()?;
    let id: i32 = connection.pragma_query_value(None, "application_id", |row| row.get(0)).ok()?;
    Some(if id.to_be_bytes() == *OUR_MARK { Owner::Ninefold } else { Owner::Other })
}

/// Reads every table that has a grid, as a member named after it. The file is left as it is.
pub fn read(path: &Path, tables: Tables, out: &mut Emitter) -> Flow {
    let has_log = with_suffix(path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
    let connection =
        attempt(KIND, || connect(path, if has_log { "mode=ro" } else { "immutable=1" }))?;
    let names: Vec<String> = attempt(KIND, || {
        let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0";
        connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
    })?;
    names
        .iter()
        .try_for_each(|name| out.part(Some(name), |out| table(&connection, name, tables, out)))
}

fn table(connection: &Connection, name: &str, tables: Tables, out: &mut Emitter) -> Flow {
    let sql = format!("SELECT * FROM \"{}\"", name.replace('"', "\"\""));
    let mut select = attempt(KIND, || connection.prepare(&sql))?;
    let header: Row =
        attempt(KIND, || Ok::<_, String>(select.column_names().map(str::to_owned).collect()))?;
    let width = header.len();
    let values = |row: &rusqlite::Row| (0..width).map(|at| row.get_ref(at).map(text)).collect();
    let mut has_grid = false;
    for (count, row) in attempt(KIND, || select.query_map([], values))?.enumerate() {
        let row: Row = attempt(KIND, || row)?;
        has_grid =
            likeness::spans(&line_of(&row)).iter().any(|span| likeness::is_plain(&span.reading));
        if has_grid {
            break;
        } else if count.is_multiple_of(TICK_ROWS) {
            out.idle()?;
        }
    }
    if !has_grid {
        return Ok(());
    }
    let mut rows = attempt(KIND, || select.query_map([], values))?.map(|row| attempt(KIND, || row));
    tables.read(Some(header), &mut rows, out)
}

fn text(value: ValueRef) -> String {
    match value {
        ValueRef::Null => String::new(),
        ValueRef::Integer(value) => value.to_string(),
        ValueRef::Real(value) => number(value),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        ValueRef::Blob(bytes) => text_of(bytes),
    }
}

/// Opens a file to read it, through an escaped URI, so that no name has a special meaning.
fn connect(path: &Path, parameter: &str) -> rusqlite::Result<Connection> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let escape = |byte: &u8| format!("%{byte:02x}");
    let escaped: String = absolute.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?{parameter}"), flags)
}
