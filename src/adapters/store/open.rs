//! Opening and closing a database.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::lock::WriteLock;
use super::{StoreError, bulk, format};

/// How long to wait for a lock that another program holds.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a closing writer waits for readers to leave.
const CLOSING_PATIENCE: Duration = Duration::from_millis(200);
/// Holds a transaction's pages, which are then written only once, and the index of fingerprints.
const CACHE_KIB: i64 = 48 << 10;

/// An open ninefold database.
pub struct Store {
    pub(super) connection: Connection,
    path: PathBuf,
    /// Held by a writer, and released only after the connection has closed.
    lock: Option<WriteLock>,
}

impl Store {
    /// Opens a database to read it. Nothing is created or changed, and a writer may be at work.
    pub fn read(path: &Path) -> Result<Self, StoreError> {
        if !has_content(path)? {
            return Err(StoreError::Missing(path.into()));
        }
        refuse_foreign(path)?;
        let mut connection = connect(path, "mode=ro")?;
        let pages = format::pragma(&connection, "page_count");
        if pages.as_ref().is_err_and(lacks_a_log) {
            connection = connect_unshared(path)?;
        }
        format::check(&connection, path)?;
        Ok(Self { connection, path: path.into(), lock: None })
    }

    /// Opens a database that exists, to change it. Waits for any other writer to finish.
    pub fn write(path: &Path) -> Result<Self, StoreError> {
        if !has_content(path)? {
            return Err(StoreError::Missing(path.into()));
        }
        Self::create(path)
    }

    /// As [`Store::write`], but makes the database if there is none.
    pub fn create(path: &Path) -> Result<Self, StoreError> {
        if has_content(path)? {
            refuse_foreign(path)?;
        }
        let lock = WriteLock::acquire(path).map_err(|cause| access(path, cause))?;
        let connection = connect(path, "mode=rwc")?;
        if !matches!(format::pragma(&connection, "page_count"), Ok(0)) {
            format::check(&connection, path)?;
        }
        format::migrate(&connection)?;
        let store = Self { connection, path: path.into(), lock: Some(lock) };
        store.start_logging()?;
        Ok(store)
    }

    /// A second connection, for another thread to read what this one commits.
    pub(super) fn reader(&self) -> Result<Connection, StoreError> {
        connect(&self.path, "mode=ro")
    }

    /// How many more bytes the database can hold, if the system says.
    pub fn room(&self) -> Result<Option<u64>, StoreError> {
        let unused = format::pragma(&self.connection, "freelist_count")?
            * format::pragma(&self.connection, "page_size")?;
        Ok(fs4::available_space(&self.path).ok().map(|free| free + unused as u64))
    }

    /// The path that it was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Turns on the write-ahead log, which lets others read while this command writes.
    fn start_logging(&self) -> rusqlite::Result<()> {
        let mode: String =
            self.connection.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
        if mode != "wal" {
            // The switch changes only header bytes. Made without a journal file, it cannot leave
            // one behind after a kill, which a reader would not be allowed to roll back.
            self.connection.pragma_update(None, "journal_mode", "MEMORY")?;
            self.connection.pragma_update(None, "journal_mode", "WAL")?;
        }
        self.connection.set_prepared_statement_cache_capacity(bulk::CACHED_STATEMENTS);
        self.connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
        // References are checked by `verify`, not on each of millions of inserts.
        self.connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF")
    }
}

impl Drop for Store {
    /// Drops what was not committed, and leaves a single file that opens in a read-only folder.
    /// While a reader has it open, the log stays for the next writer to fold in.
    fn drop(&mut self) {
        if self.lock.is_none() {
            return;
        }
        let _ = self.connection.execute_batch("ROLLBACK");
        let deadline = Instant::now() + CLOSING_PATIENCE;
        while self.connection.pragma_update(None, "journal_mode", "MEMORY").is_err() {
            if Instant::now() > deadline {
                let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
                return;
            }
            std::thread::sleep(CLOSING_PATIENCE / 40);
        }
    }
}

fn access(path: &Path, cause: io::Error) -> StoreError {
    StoreError::Access { path: path.into(), cause }
}

fn has_content(path: &Path) -> Result<bool, StoreError> {
    match path.metadata() {
        Ok(file) if file.is_file() => Ok(file.len() > 0),
        Ok(_) => Err(access(path, io::Error::other("it is not a file"))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(access(path, error)),
    }
}

/// Looks at the header alone, since a normal opening may add files beside another program's
/// database, or roll its journal back. Whatever else is wrong shows later, under a lock.
fn refuse_foreign(path: &Path) -> Result<(), StoreError> {
    let is_foreign = match format::pragma(&connect(path, "mode=ro&immutable=1")?, "application_id")
    {
        Ok(id) => id != format::APPLICATION_ID,
        Err(error) => error.sqlite_error_code() == Some(ErrorCode::NotADatabase),
    };
    if is_foreign { Err(StoreError::Foreign(path.into())) } else { Ok(()) }
}

fn lacks_a_log(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly))
}

/// Reads a database that was left in WAL mode, in a folder where the files that coordinate readers
/// with a writer are missing and cannot be made. Since they are missing, nobody is writing.
fn connect_unshared(path: &Path) -> Result<Connection, StoreError> {
    if !sibling(path, "-wal").exists() {
        return connect(path, "mode=ro&immutable=1");
    }
    let no_locks = if cfg!(windows) { "mode=ro&vfs=win32-none" } else { "mode=ro&vfs=unix-none" };
    let connection = connect(path, no_locks)?;
    // This keeps the log's index in memory.
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(connection)
}

fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Goes through an absolute, escaped URI, so that no file name has a special meaning to SQLite.
fn connect(path: &Path, parameter: &str) -> Result<Connection, StoreError> {
    let absolute = std::path::absolute(path).map_err(|cause| access(path, cause))?;
    let escape = |&byte: &u8| format!("%{byte:02x}");
    let escaped: String = absolute.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    let uri = format!("file:{escaped}?{parameter}");
    let connection = Connection::open_with_flags(uri, OpenFlags::default()).map_err(|_| {
        let cause = std::fs::File::open(path).err();
        access(path, cause.unwrap_or_else(|| io::Error::other("SQLite cannot open it")))
    })?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}
