//! Opening and closing a database.

use std::cell::Cell;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode};
use tempfile::TempDir;

use super::bulk;
use super::connect::{
    connect, connect_to_read, refuse_foreign, stop_at_cancellation, wait_for_locks,
};
use super::error::{inaccessible, missing};
use super::header::{self, pragma};
use super::lock::{Wait, WriteLock, lock_folder};
use super::migration::{self, LATEST};
use crate::Context;
use crate::error::Result;

/// How long a closing writer waits for readers to leave.
const CLOSING_PATIENCE: Duration = Duration::from_millis(200);
/// How long a program's job waits for a reader that keeps it from starting, and from folding its log in.
const STARTING_PATIENCE: Duration = Duration::from_secs(30);
const FOLDING_PATIENCE: Duration = Duration::from_secs(2);
/// Holds the ends of the tables, and the block of the index of fingerprints that an import adds to.
const CACHE_KIB: i64 = 24 << 10;

/// What a database is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing is created or changed, and a writer may be at work. Of an older file, a migrated copy
    /// is read.
    Read,
    /// It must exist. Waits for any other writer to finish, and migrates an older file. The migration
    /// is committed with the first work, so a command that fails before that changes nothing.
    Write,
    /// As `Write`, but makes the database if there is none.
    Create,
}

/// An open ninefold database, always of the latest format. Its SQL stops when the job is cancelled,
/// except inside a transaction.
pub struct Store {
    pub(super) connection: Connection,
    pub(super) context: Context,
    /// Raised while a transaction is open.
    pub(super) is_writing: Arc<AtomicBool>,
    /// While a migration is not committed, SQLite's count of changes after it.
    pub(super) migration: Cell<Option<u64>>,
    path: PathBuf,
    /// The folder of the migrated copy that is read in the file's place.
    copy: Option<Arc<TempDir>>,
    /// Released only after the connection has closed.
    lock: Lock,
}

enum Lock {
    Reader {
        _folder: Option<File>,
    },
    /// `keeps_log` leaves the file in WAL mode, which the program that calls the job may have chosen.
    Writer {
        _lock: WriteLock,
        keeps_log: bool,
    },
}

/// Opens further connections that read what a [`Store`] reads, on any thread.
#[derive(Clone)]
pub struct Opener {
    context: Context,
    path: PathBuf,
    copy: Option<Arc<TempDir>>,
}

impl Opener {
    /// One more.
    pub fn open(&self) -> Result<Store> {
        let Self { context, path, copy } = self.clone();
        let (mut connection, _folder) = connect_to_read(&file(&path, &copy), &context)?;
        let is_writing = stop_at_cancellation(&mut connection, &context)?;
        let (lock, migration) = (Lock::Reader { _folder }, Cell::default());
        Ok(Store { connection, context, is_writing, migration, path, copy, lock })
    }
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
            Access::Read => Self::open_to_read(path, context),
            Access::Write | Access::Create => Self::open_to_write(path, context),
        };
        // A cancelled wait for one of SQLite's locks shows as that lock's error.
        opened.map_err(|error| {
            context.check().err().unwrap_or(error).having_kept("Nothing was changed")
        })
    }

    fn open_to_read(path: &Path, context: &Context) -> Result<Self> {
        let opener = Opener { context: context.clone(), path: path.into(), copy: None };
        let store = opener.open()?;
        match header::check(&store.connection, path)? {
            LATEST => Ok(store),
            format => {
                let copy = migration::migrated_copy(&store.connection, format, path, context)?;
                Opener { copy: Some(Arc::new(copy)), ..opener }.open()
            }
        }
    }

    fn open_to_write(path: &Path, context: &Context) -> Result<Self> {
        let _lock = WriteLock::acquire(path, context)?;
        let mut connection = connect(path, "mode=rwc", context)?;
        // References are checked by `verify`, not on each of millions of inserts.
        connection.pragma_update(None, "foreign_keys", false)?;
        if matches!(pragma(&connection, "page_count"), Ok(0)) {
            migration::create(&connection)?;
        }
        let format = header::check(&connection, path)?;
        if format < LATEST {
            migration::require_room(&connection, format, path)?;
        }
        let keeps_log = !context.is_command() && is_logging(&connection)?;
        // With the log on, a migration that is killed leaves no journal, which a reader could not roll back.
        start_logging(&mut connection, path, context)?;
        let is_writing = stop_at_cancellation(&mut connection, context)?;
        connection.set_prepared_statement_cache_capacity(bulk::CACHED_STATEMENTS);
        connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        // What is deleted is overwritten, where its page is written anyway.
        connection.pragma_update(None, "secure_delete", "FAST")?;
        let store = Self {
            connection,
            context: context.clone(),
            is_writing,
            migration: Cell::default(),
            path: path.into(),
            copy: None,
            lock: Lock::Writer { _lock, keeps_log },
        };
        if format < LATEST {
            migration::migrate(&store.connection, format, context)?;
            store.migration.set(Some(store.connection.total_changes()));
        } else {
            let transaction = store.begin()?;
            migration::store_catalogue(&store.connection)?;
            transaction.commit()?;
        }
        Ok(store)
    }

    /// A second connection, for another thread to read what this one reads or commits.
    pub fn reader(&self) -> Result<Self> {
        self.opener()?.open()
    }

    /// What opens such connections later.
    pub fn opener(&self) -> Result<Opener> {
        self.commit_migration()?;
        Ok(Opener {
            context: self.context.clone(),
            path: self.path.clone(),
            copy: self.copy.clone(),
        })
    }

    /// How many more bytes the database can hold, if the system says.
    pub fn room(&self) -> Result<Option<u64>> {
        let pragma = |name| pragma(&self.connection, name);
        let unused = pragma("freelist_count")? * pragma("page_size")?;
        Ok(fs4::available_space(&self.path).ok().map(|free| free + unused as u64))
    }

    /// The bytes that the file has once the log is folded in.
    pub fn size(&self) -> Result<u64> {
        let pragma = |name| pragma(&self.connection, name);
        Ok((pragma("page_count")? * pragma("page_size")?).unsigned_abs())
    }

    /// The path that it was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that it reads.
    pub(super) fn file(&self) -> PathBuf {
        file(&self.path, &self.copy)
    }

    /// Waits until the file itself holds all that the log does. A reader of an earlier state holds
    /// that up, and a copy of the file alone would then lack the work.
    fn fold_log_in(&self) -> Result<()> {
        let mut wait = Wait::for_reader(&self.context, &self.path, FOLDING_PATIENCE);
        loop {
            let checkpoint = "PRAGMA main.wal_checkpoint(PASSIVE)";
            let (is_busy, logged, folded): (bool, i64, i64) =
                self.connection.query_row(checkpoint, [], |row| row.try_into())?;
            if !is_busy && logged == folded {
                return Ok(());
            }
            wait.pause()?;
        }
    }
}

fn file(path: &Path, copy: &Option<Arc<TempDir>>) -> PathBuf {
    copy.as_ref().map_or_else(|| path.into(), |copy| copy.path().join(migration::COPY))
}

fn is_logging(connection: &Connection) -> rusqlite::Result<bool> {
    connection.pragma_query_value(None, "journal_mode", |row| Ok(row.get::<_, String>(0)? == "wal"))
}

/// Turns on the write-ahead log, which lets others read while this command writes.
fn start_logging(connection: &mut Connection, path: &Path, context: &Context) -> Result<()> {
    let mut wait = Wait::for_reader(context, path, STARTING_PATIENCE);
    if is_logging(connection)? {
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
    let mut switch = connection.prepare(&format!("PRAGMA main.journal_mode = {mode}"))?;
    let granted: Vec<String> = switch.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    Ok(granted == [mode])
}

impl Drop for Store {
    /// Drops what was not committed, and leaves a single file that opens in a read-only folder.
    /// While a reader has it open the log stays, but with nothing that the file lacks.
    fn drop(&mut self) {
        if matches!(self.lock, Lock::Reader { .. }) {
            return;
        }
        let _ = self.keep_lone_statements();
        self.is_writing.store(true, Ordering::Relaxed);
        let _ = self.connection.busy_timeout(Duration::ZERO);
        let _ = self.connection.execute_batch("ROLLBACK");
        if let Err(cause) = self.fold_log_in() {
            let path = self.path.display();
            self.context
                .notice(format!("keep {path}-wal with {path}, which lacks its rows: {cause}"));
        }
        if matches!(self.lock, Lock::Writer { keeps_log: true, .. }) {
            return;
        }
        let deadline = Instant::now() + CLOSING_PATIENCE;
        while switch_to(&self.connection, "memory").is_err() && Instant::now() < deadline {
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
