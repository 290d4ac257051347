//! Other programs' SQLite files, and telling ninefold's own from them.

use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde_json::Value;

use super::library::{attempt, of_bytes};
use super::{Content, Row, Sheet};
use crate::adapters::input::bytes::{in_temporary_folder, with_suffix};
use crate::adapters::input::emit::{Emitter, Flow};

const KIND: &str = "database";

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

/// The write-ahead log or the journal that lies beside a database, and the ending of its name.
pub fn log_of(path: &Path) -> Option<(PathBuf, &'static str)> {
    let logs = ["-wal", "-journal"].map(|ending| (with_suffix(path, ending), ending));
    logs.into_iter().find(|(log, _)| log.metadata().is_ok_and(|log| log.is_file() && log.len() > 0))
}

/// Reads every table, as a member named after it. The file is left as it is.
pub fn read(path: &Path, content: &dyn Content, out: &mut Emitter) -> Flow {
    let (path, folder) = (path.canonicalize()?, std::cell::OnceCell::new());
    let connection = match log_of(&path) {
        None => attempt(KIND, || connect(&path, "immutable=1"))?,
        Some((log, "-wal")) => {
            out.watch.packed(log.metadata()?.len());
            attempt(KIND, || connect(&path, "mode=ro"))?
        }
        // What was not committed is undone on a copy.
        Some((journal, ending)) => {
            let made = out.watch.system(tempfile::tempdir().map_err(in_temporary_folder))?;
            let copy = folder.get_or_init(|| made).path().join("copy");
            for (from, to) in [(journal, with_suffix(&copy, ending)), (path, copy.clone())] {
                out.watch.spool(fs::File::open(from)?, || fs::File::create(to))?;
            }
            attempt(KIND, || Connection::open(copy))?
        }
    };
    let names: Vec<String> = attempt(KIND, || {
        let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0";
        connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
    })?;
    names
        .iter()
        .try_for_each(|name| out.part(Some(name), |out| table(&connection, name, content, out)))
}

fn table(connection: &Connection, name: &str, content: &dyn Content, out: &mut Emitter) -> Flow {
    let sql = format!("SELECT * FROM \"{}\"", name.replace('"', "\"\""));
    let mut select = attempt(KIND, || connection.prepare(&sql))?;
    let names: Vec<_> =
        attempt(KIND, || Ok::<_, String>(select.column_names().map(str::to_owned).collect()))?;
    let width = names.len();
    let values = |row: &rusqlite::Row| (0..width).map(|at| row.get_ref(at).map(value)).collect();
    let rows = attempt(KIND, || select.query_map([], values))?.zip(1..);
    let mut rows = rows.map(|(values, line)| Ok(Row::new(line, attempt(KIND, || values)?)));
    content.sheet(Sheet { names: Some(names), rows: &mut rows }, out)
}

fn value(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into(),
        ValueRef::Blob(bytes) => of_bytes(bytes),
    }
}

/// Opens a file to read it, through an escaped URI, so that no name has a special meaning.
fn connect(path: &Path, parameter: &str) -> rusqlite::Result<Connection> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let escaped = percent_encode(absolute.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?{parameter}"), flags)
}
