//! Bringing a database up to date. Only this module knows of older formats.

mod guests;
mod reasons;

use std::path::Path;

use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::functions::FunctionFlags;
use rusqlite::{Batch, Connection};
use serde_json::{Map, Value};
use tempfile::TempDir;

use self::guests::Guests;
use super::connect::{connect, stop_at_cancellation};
use super::header::{APPLICATION_ID, pragma};
use super::values::count;
use crate::Context;
use crate::adapters::fields;
use crate::engine::prose::byte_size;
use crate::engine::rules::Rule;
use crate::error::{Error, Result};
use crate::spelling::command;

/// Forward only. `user_version` counts those applied.
const MIGRATIONS: &[&str] = &[
    include_str!("../../../../migrations/0001_initial.sql"),
    include_str!("../../../../migrations/0002_reasons.sql"),
    include_str!("../../../../migrations/0003_one_format.sql"),
];
/// The format that this release writes.
pub const LATEST: i64 = MIGRATIONS.len() as i64;

/// The name of a migrated copy in its folder.
pub const COPY: &str = "copy.db";

/// Gives an empty file the latest format, all or nothing.
pub fn create(connection: &Connection) -> rusqlite::Result<()> {
    // Incremental vacuuming lets a deleted run give its space back without copying the file.
    // It must be chosen before anything is written, hence the deferred transaction.
    connection
        .execute_batch("PRAGMA page_size = 16384; BEGIN; PRAGMA auto_vacuum = INCREMENTAL")?;
    apply(connection, &[&lasting_statements()], || ())?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    store_catalogue(connection)?;
    connection.execute_batch("COMMIT")
}

/// What an empty file needs of the migrations: the last definition of each object, the numbers of
/// `counter` and the statistics. The rest only moves rows, and takes longer than a small job.
fn lasting_statements() -> String {
    let (all, mut lasting) = (MIGRATIONS.concat().replace('\r', ""), Vec::new());
    for statement in all.split_inclusive(";\n") {
        let code = statement.lines().filter(|line| !line.starts_with("--"));
        match code.flat_map(str::split_whitespace).take(3).collect::<Vec<_>>()[..] {
            [_, _, name] if name.starts_with("temp.") => {}
            [verb @ ("CREATE" | "DROP"), "TABLE" | "VIEW" | "INDEX", name] => {
                let name = name.trim_end_matches(';');
                lasting.retain(|&(earlier, _)| earlier != Some(name));
                lasting.extend((verb == "CREATE").then_some((Some(name), statement)));
            }
            ["WITH", "RECURSIVE", "numbers"] | ["ANALYZE", ..] | [_, _, "sqlite_stat1"] => {
                lasting.push((None, statement));
            }
            _ => {}
        }
    }
    lasting.into_iter().map(|(_, statement)| statement).collect()
}

/// Migrates a database of an older `format`, in a transaction that the caller ends.
pub fn migrate(connection: &Connection, format: i64, context: &Context) -> Result<()> {
    let (applied, due) = MIGRATIONS.split_at(format as usize);
    connection.execute_batch("BEGIN IMMEDIATE")?;
    let guests = Guests::make_way(connection, applied, due, context)?;
    {
        let statements = due.iter().map(|sql| sql.matches(";\n").count() as u64).sum::<u64>();
        let stage = context.stage("migrating", Some(statements + 1));
        apply(connection, due, || stage.advance(1))?;
        store_catalogue(connection)?;
        store_numbers(connection)?;
        stage.advance(1);
    }
    reasons::add(connection, context)?;
    guests.restore(connection, context)
}

/// Refuses to migrate the file at `path` unless its disk has room for the new tables and their log.
pub fn require_room(connection: &Connection, format: i64, path: &Path) -> Result<()> {
    let unused = pragma(connection, "freelist_count")? * pragma(connection, "page_size")?;
    let needed = (2 * rewritten_bytes(connection, format)?).saturating_sub(unused.unsigned_abs());
    match fs4::available_space(path) {
        Ok(free) if free < needed => Err(Error::database(format_args!(
            "migrating {} to format {LATEST} needs about {} of disk, and {} is free. Nothing was \
             changed",
            path.display(),
            byte_size(needed),
            byte_size(free)
        ))),
        _ => Ok(()),
    }
}

/// Makes a folder that holds a migrated [`COPY`] of the database at `path`.
pub fn migrated_copy(
    original: &Connection,
    format: i64,
    path: &Path,
    context: &Context,
) -> Result<TempDir> {
    let (shown, upgrade) = (path.display(), command("upgrade").on(path));
    context.notice(format!(
        "{shown} has format {format}, so a migrated copy is read; {upgrade} would spare that"
    ));
    let folder = TempDir::with_prefix("ninefold-")
        .map_err(|cause| Error::io(format_args!("cannot make a copy of {shown}"), cause))?;
    let size = pragma(original, "page_count")? * pragma(original, "page_size")?;
    let needed = size.unsigned_abs() + rewritten_bytes(original, format)?;
    if let Some(free) = fs4::available_space(folder.path()).ok().filter(|&free| free < needed) {
        return Err(Error::database(format_args!(
            "a migrated copy of {shown} needs about {}, and {} has {} free: run {upgrade}, or \
             choose another folder with TMPDIR",
            byte_size(needed),
            std::env::temp_dir().display(),
            byte_size(free)
        )));
    }
    let file = folder.path().join(COPY);
    {
        let _stage = context.stage("copying", None);
        original.execute("VACUUM INTO ?", [file.to_string_lossy()])?;
    }
    let mut copy = connect(&file, "mode=rw", context)?;
    stop_at_cancellation(&mut copy, context)?;
    copy.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF",
    )?;
    migrate(&copy, format, context)?;
    copy.execute_batch("COMMIT")?;
    Ok(folder)
}

/// About how many bytes a migration writes. From format 1, that includes the steps and their reasons.
fn rewritten_bytes(connection: &Connection, format: i64) -> rusqlite::Result<u64> {
    let select = "SELECT coalesce(sum(pgsize * iif(s.name = 'step_rows', 2, 1)), 0)
        FROM sqlite_schema AS s CROSS JOIN dbstat ON dbstat.name = s.name AND aggregate = 1
        WHERE s.name IN ('entries', 'rejects', 'solve_rows', 'use_rows', 'rating_rows',
          'scale_rating_rows', iif(? = 1, 'step_rows', ''))";
    connection.query_row(select, [format], |row| count(row, 0))
}

/// Runs the last migrations, and calls `advance` after each statement.
fn apply(connection: &Connection, due: &[&str], advance: impl Fn()) -> rusqlite::Result<()> {
    for migration in due {
        let mut statements = Batch::new(connection, migration);
        while let Some(mut statement) = statements.next()? {
            statement.execute([])?;
            advance();
        }
    }
    connection.pragma_update(None, "user_version", LATEST)
}

/// Up to format 2, every field was text.
fn store_numbers(connection: &Connection) -> rusqlite::Result<()> {
    connection.create_scalar_function("with_numbers", 1, FunctionFlags::SQLITE_UTF8, |call| {
        let stored = call.get::<String>(0)?;
        let Ok(mut fields) = serde_json::from_str::<Map<_, _>>(&stored) else { return Ok(stored) };
        for field in fields.values_mut() {
            if let Value::String(text) = field {
                *field = fields::value(text);
            }
        }
        Ok(Value::Object(fields).to_string())
    })?;
    let update = "UPDATE entries SET fields = with_numbers(fields) WHERE fields GLOB '*[0-9]\"*'";
    connection.execute(update, [])?;
    connection.remove_function("with_numbers", 1)
}

/// Brings the list of rules up to date.
pub fn store_catalogue(connection: &Connection) -> rusqlite::Result<()> {
    let mut upsert = connection.prepare(
        "INSERT INTO rule_rows (key, name, family, aliases, description) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT (key) DO UPDATE SET name = ?2, family = ?3, aliases = ?4, description = ?5
         WHERE (name, family, aliases, description) <> (?2, ?3, ?4, ?5)",
    )?;
    for entry in Rule::all().map(Rule::entry) {
        let aliases = Value::from(entry.aliases).to_string();
        upsert.execute((entry.key, entry.name, entry.family, aliases, entry.description))?;
    }
    Ok(())
}
