//! The file format: recognising a database, and bringing it up to date.

use std::fmt::Display;
use std::path::Path;

use rusqlite::{Connection, ErrorCode};

use super::Store;
use super::error::foreign;
use super::values::identifier;
use crate::engine::rules::Rule;
use crate::error::{Error, Result};

/// "9fld" in the file's header.
pub const APPLICATION_ID: i64 = 0x3966_6c64;

/// Forward only. `user_version` counts those applied.
const MIGRATIONS: &[&str] = &[
    include_str!("../../../migrations/0001_initial.sql"),
    include_str!("../../../migrations/0002_reasons.sql"),
];
/// The format that this release writes.
pub const LATEST: i64 = MIGRATIONS.len() as i64;

/// Up to this size, reading every page on opening takes too little time to notice.
const CHECKED_WHOLE_BYTES: i64 = 8 << 20;

impl Store {
    /// Whether the file has the latest format, as it always has for a writer. In an older one the
    /// newer tables read as empty, and the newer views are missing.
    pub fn is_current(&self) -> bool {
        self.format == LATEST
    }

    /// Fails for an older file, saying that `what` needs the latest format, and to run `upgrade`.
    pub fn require_current(&self, what: impl Display) -> Result<()> {
        if self.is_current() {
            return Ok(());
        }
        Err(Error::Database(format!(
            "{what} needs database format {LATEST}, and {} has format {}: run `ninefold upgrade`",
            self.path().display(),
            self.format
        )))
    }

    /// Fails in the same way if `name` is a view that the file is too old to have.
    pub fn require_view(&self, name: &str) -> Result<()> {
        let mut views =
            due(self.format, "VIEW").filter_map(|definition| definition.split(' ').next());
        match views.find(|view| view.eq_ignore_ascii_case(name)) {
            Some(view) => self.require_current(view),
            None => Ok(()),
        }
    }
}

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

/// Gives a reader of an older file the tables that it lacks, empty and outside the file, so that the
/// store's SQL is the same for every format.
pub fn stand_in(connection: &Connection, format: i64) -> rusqlite::Result<()> {
    due(format, "TABLE")
        .try_for_each(|table| connection.execute_batch(&format!("CREATE TEMP TABLE {table}")))
}

/// The definitions, each from its name on, of the objects of one kind that came after `format`.
fn due(format: i64, kind: &str) -> impl Iterator<Item = &'static str> {
    let opening = format!("\nCREATE {kind} ");
    let statements = MIGRATIONS[format as usize..].iter().flat_map(|sql| sql.split(";\n"));
    statements.filter_map(move |statement| Some(statement.split_once(&opening)?.1))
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
