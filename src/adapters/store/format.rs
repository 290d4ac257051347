//! The file format: recognising a database, and bringing it up to date.

use std::path::Path;

use rusqlite::{Connection, ErrorCode};

use super::StoreError;
use super::values::identifier;
use crate::engine::rules::Rule;

/// "9fld" in the file's header.
pub const APPLICATION_ID: i64 = 0x3966_6c64;

/// Forward only. `user_version` counts those applied.
const MIGRATIONS: &[&str] = &[include_str!("../../../migrations/0001_initial.sql")];
const LATEST: i64 = MIGRATIONS.len() as i64;

/// Up to this size, reading every page on opening takes too little time to notice.
const CHECKED_WHOLE_BYTES: i64 = 8 << 20;

/// The value of a pragma that is one number.
pub fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

/// Refuses a database that is another program's, newer or damaged. Changes nothing.
pub fn check(connection: &Connection, path: &Path) -> Result<(), StoreError> {
    let damaged = |detail: String| StoreError::Damaged { path: path.into(), detail };
    let inspect = || {
        if pragma(connection, "application_id")? != APPLICATION_ID {
            return Err(StoreError::Foreign(path.into()));
        }
        match pragma(connection, "user_version")? {
            1..=LATEST => find_damage(connection)?.map_or(Ok(()), |detail| Err(damaged(detail))),
            ..=0 => Err(damaged("its format number is missing".into())),
            found => Err(StoreError::Newer { path: path.into(), found, known: LATEST }),
        }
    };
    inspect().map_err(|error| match &error {
        StoreError::Sqlite(cause) => match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                damaged(cause.to_string())
            }
            _ => error,
        },
        _ => error,
    })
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

/// Applies the migrations that are due and brings the list of rules up to date, all or nothing.
pub fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    if pragma(connection, "page_count")? == 0 {
        // Incremental vacuuming lets a deleted run give its space back without copying the file.
        // It must be chosen before anything is written, hence the deferred transaction.
        connection
            .execute_batch("PRAGMA page_size = 16384; BEGIN; PRAGMA auto_vacuum = INCREMENTAL")?;
    } else {
        connection.execute_batch("BEGIN IMMEDIATE")?;
    }
    let applied = pragma(connection, "user_version")?;
    for (version, migration) in (1..).zip(MIGRATIONS).filter(|&(version, _)| version > applied) {
        connection.execute_batch(migration)?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", version)?;
    }
    store_catalogue(connection)?;
    connection.execute_batch("COMMIT")
}

fn store_catalogue(connection: &Connection) -> rusqlite::Result<()> {
    let mut upsert = connection.prepare(
        "INSERT INTO rule_rows (key, name, family, aliases, description) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT (key) DO UPDATE SET name = ?2, family = ?3, aliases = ?4, description = ?5
         WHERE (name, family, aliases, description) <> (?2, ?3, ?4, ?5)",
    )?;
    for entry in Rule::all().map(Rule::entry) {
        let aliases = serde_json::Value::from(entry.aliases).to_string();
        upsert.execute((entry.key, entry.name, entry.family, aliases, entry.description))?;
    }
    Ok(())
}
