//! SQLite files: telling ninefold's from those of other programs.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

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

/// Opens a file to read it, through an escaped URI, so that no name has a special meaning.
fn connect(path: &Path, parameter: &str) -> rusqlite::Result<Connection> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let escape = |byte: &u8| format!("%{byte:02x}");
    let escaped: String = absolute.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?{parameter}"), flags)
}
