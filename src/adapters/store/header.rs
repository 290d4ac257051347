//! Recognising a database, and refusing one that cannot be used.

use std::path::Path;

use rusqlite::{Connection, ErrorCode};

use super::error::foreign;
use super::migration::LATEST;
use super::values::identifier;
use crate::error::{Error, Result};

/// "9fld" in the file's header.
pub const APPLICATION_ID: i64 = 0x3966_6c64;

/// Up to this size, reading every page on opening takes too little time to notice.
const CHECKED_WHOLE_BYTES: i64 = 8 << 20;

/// The value of a pragma that is one number.
pub fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

/// Gives the format. Refuses a database that is another program's, newer or damaged. Changes nothing.
pub fn check(connection: &Connection, path: &Path) -> Result<i64> {
    let shown = path.display();
    let damaged = |detail: &str| Error::Database(format!("{shown} is damaged: {detail}"));
    let failed = |cause: rusqlite::Error| match cause.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(&cause.to_string()),
        _ => cause.into(),
    };
    if pragma(connection, "application_id").map_err(failed)? != APPLICATION_ID {
        return Err(foreign(path));
    }
    match pragma(connection, "user_version").map_err(failed)? {
        format @ 1..=LATEST => {
            let damage = find_damage(connection).map_err(failed)?;
            damage.map_or(Ok(format), |detail| Err(damaged(&detail)))
        }
        ..=0 => Err(damaged("its format number is missing")),
        found => Err(Error::Database(format!(
            "{shown} was written by a newer release of ninefold \
             (format {found}; this one reads up to {LATEST})"
        ))),
    }
}

/// Checks a small file whole, and of a large one the way to each table's first row.
fn find_damage(connection: &Connection) -> rusqlite::Result<Option<String>> {
    if pragma(connection, "page_count")? * pragma(connection, "page_size")? <= CHECKED_WHOLE_BYTES {
        let verdict: String =
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        return Ok(verdict.lines().last().filter(|&line| line != "ok").map(str::to_owned));
    }
    let mut tables = connection.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    for table in tables.query_map([], |row| row.get::<_, String>(0))? {
        let first_row = format!("SELECT * FROM {} LIMIT 1", identifier(&table?));
        connection.prepare(&first_row)?.exists([])?;
    }
    Ok(None)
}
