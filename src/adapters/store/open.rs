//! Opening and closing a database.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode};

use super::connect::{
    connect, connect_to_read, refuse_foreign, stop_at_cancellation, wait_for_locks,
};
use super::error::{inaccessible, missing};
use super::lock::{Wait, WriteLock, lock_folder};
use super::{bulk, format};
use crate::Context;
use crate::error::Result;

/// How long a closing writer waits for readers to leave.
const CLOSING_PATIENCE: Duration = Duration::from_millis(200);
/// Holds the ends of the tables, and the block of the index of fingerprints that an import adds to.
const CACHE_KIB: i64 = 24 << 10;

/// What a database is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing is created or changed, and a writer may be at work.
    Read,
    /// It must exist. Waits for any other writer to finish, and migrates an older file.
    Write,
    /// As `Write`, but makes the database if there is none.
    Create,
}

/// An open ninefold database. Its SQL stops when the job is cancelled, except inside a transaction.
pub struct Store {
    pub(super) connection: Connection,
    pub(super) context: Context,
    pub(super) format: i64,
    /// Raised while a transaction is open.
    pub(super) is_writing: Arc<AtomicBool>,
    path: PathBuf,
    /// Released only after the connection has closed.
    lock: Lock,
}

enum Lock {
    Reader { _folder: Option<File> },
    Writer { _lock: WriteLock },
}

impl Store {
    /// Opens a database for a job.
    pub fn open(path: &Path, access: Access, context: &Context) -> Result<Self> {
        if has_content(path)? {
            refuse_foreign(path, context)?;
        } else if access != Access::Create {
            return Err(missing(path));
        }
        let opened = match access {
            Access::Read => open_to_read(path, context),
            Access::Write | Access::Create => open_to_write(path, context),
        };
        // A cancelled wait for one of SQLite's locks shows as that lock's error.
        let (mut connection, format, lock) = opened.map_err(|error| {
            let error = context.check().err().unwrap_or(error);
            error.having_kept("Nothing was changed")
        })?;
        let is_writing = stop_at_cancellation(&mut connection, context)?;
        let (context, path) = (context.clone(), path.into());
        Ok(Self { connection, context, format, is_writing, path, lock })
    }

    /// A second connection, for another thread to read what this writer commits.
    pub fn reader(&self) -> Result<Self> {
        let mut connection = connect(&self.path, "mode=ro", &self.context)?;
        let is_writing = stop_at_cancellation(&mut connection, &self.context)?;
        let (context, path) = (self.context.clone(), self.path.clone());
        let lock = Lock::Reader { _folder: None };
        Ok(Self { connection, context, format: self.format, is_writing, path, lock })
    }

    /// How many more bytes the database can hold, if the system says.
    pub fn room(&self) -> Result<Option<u64>> {
        let unused = format::pragma(&self.connection, "freelist_count")?
            * format::pragma(&self.connection, "page_size")?;
        Ok(fs4::available_space(&self.path).ok().map(|free| free + unused as u64))
    }

    /// The bytes that the file has once the log is folded in.
    pub fn size(&self) -> Result<u64> {
        let pragma = |name| format::pragma(&self.connection, name);
        Ok((pragma("page_count")? * pragma("page_size")?).unsigned_abs())
    }

    /// The path that it was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn open_to_read(path: &Path, context: &Context) -> Result<(Connection, i64, Lock)> {
    let (connection, _folder) = connect_to_read(path, context)?;
    let format = format::check(&connection, path)?;
    format::stand_in(&connection, format)?;
    Ok((connection, format, Lock::Reader { _folder }))
}

fn open_to_write(path: &Path, context: &Context) -> Result<(Connection, i64, Lock)> {
    let _lock = WriteLock::acquire(path, context)?;
    let mut connection = connect(path, "mode=rwc", context)?;
    if matches!(format::pragma(&connection, "page_count"), Ok(0)) {
        format::migrate(&connection)?;
    }
    let found_format = format::check(&connection, path)?;
    // With the log on, a migration that is killed leaves no journal, which a reader could not roll back.
    start_logging(&mut connection, path, context)?;
    stop_at_cancellation(&mut connection, context)?;
    format::migrate(&connection)?;
    if found_format < format::LATEST {
        let (path, latest) = (path.display(), format::LATEST);
        context.notice(format!(
            "migrated {path} to format {latest}; `ninefold upgrade` adds the reasons of older solves"
        ));
    }
    connection.set_prepared_statement_cache_capacity(bulk::CACHED_STATEMENTS);
    connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
    // References are checked by `verify`, not on each of millions of inserts.
    connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF")?;
    Ok((connection, format::LATEST, Lock::Writer { _lock }))
}

/// Turns on the write-ahead log, which lets others read while this command writes.
fn start_logging(connection: &mut Connection, path: &Path, context: &Context) -> Result<()> {
    let mut wait = Wait::new(context, "a program that is reading", path);
    let mode: String = connection.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
    if mode == "wal" {
        return lock_folder(path, File::try_lock, wait).map(drop);
    }
    // The switch changes only header bytes. Made without a journal file, it cannot leave one behind.
    connection.pragma_update(None, "journal_mode", "MEMORY")?;
    // It needs a moment with no reader. SQLite's own way to wait for one shuts new readers out.
    connection.busy_timeout(Duration::ZERO)?;
    loop {
        match switch_to(connection, "wal") {
            Ok(true) => return wait_for_locks(connection, path, context),
            Ok(false) => {
                let cause = "its file system cannot keep SQLite's log; write to a local disk";
                return Err(inaccessible(path, cause));
            }
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                wait.pause()?;
            }
            Err(error) => return Err(error.into()),
        }
    }
}

/// Whether SQLite granted the journal mode. It answers before it commits, so all rows must be read.
fn switch_to(connection: &Connection, mode: &str) -> rusqlite::Result<bool> {
    let mut switch = connection.prepare(&format!("PRAGMA journal_mode = {mode}"))?;
    let granted: Vec<String> = switch.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    Ok(granted == [mode])
}

impl Drop for Store {
    /// Drops what was not committed, and leaves a single file that opens in a read-only folder.
    /// While a reader has it open, the log stays for the next writer to fold in.
    fn drop(&mut self) {
        if matches!(self.lock, Lock::Reader { .. }) {
            return;
        }
        self.is_writing.store(true, Ordering::Relaxed);
        let _ = self.connection.busy_timeout(Duration::ZERO);
        let _ = self.connection.execute_batch("ROLLBACK");
        let deadline = Instant::now() + CLOSING_PATIENCE;
        while switch_to(&self.connection, "memory").is_err() {
            if Instant::now() > deadline {
                let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
                return;
            }
            std::thread::sleep(CLOSING_PATIENCE / 40);
        }
    }
}

fn has_content(path: &Path) -> Result<bool> {
    match path.metadata() {
        Ok(file) if file.is_file() => Ok(file.len() > 0),
        Ok(_) => Err(inaccessible(path, "it is not a file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(inaccessible(path, error)),
    }
}
