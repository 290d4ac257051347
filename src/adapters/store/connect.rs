//! Connections to SQLite that stop, and stop waiting, when their job is cancelled.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::error::{foreign, inaccessible};
use super::header::{APPLICATION_ID, pragma};
use super::lock::{Wait, lock_folder, sibling};
use crate::Context;
use crate::error::Result;

/// In steps of SQLite's virtual machine.
const STEPS_BETWEEN_CHECKS: i32 = 1000;

/// An absolute, escaped URI, so that no file name has a special meaning to SQLite.
pub fn uri(path: &Path, parameters: &str) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(|cause| inaccessible(path, cause))?;
    let escape = |&byte: &u8| format!("%{byte:02x}");
    let escaped: String = absolute.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    Ok(format!("file:{escaped}?{parameters}"))
}

/// Opens a file with these parameters of SQLite's URIs.
pub fn connect(path: &Path, parameters: &str, context: &Context) -> Result<Connection> {
    let opened = Connection::open_with_flags(uri(path, parameters)?, OpenFlags::default());
    let mut connection = opened.map_err(|_| match File::open(path) {
        Err(cause) => inaccessible(path, cause),
        Ok(_) => inaccessible(path, "SQLite cannot open it"),
    })?;
    wait_for_locks(&mut connection, path, context)?;
    super::workbench::add_functions(&connection)?;
    Ok(connection)
}

/// Makes statements wait for as long as another program holds a lock.
pub fn wait_for_locks(connection: &mut Connection, path: &Path, context: &Context) -> Result<()> {
    let mut wait = Wait::new(context, "a program that has locked", path);
    Ok(connection.busy_handler(Some(move |_| wait.pause().is_ok()))?)
}

/// Makes statements fail with an interruption once the job is cancelled, except while the flag that it
/// gives is raised: stopping a write would roll back all the finished work of its transaction.
pub fn stop_at_cancellation(
    connection: &mut Connection,
    context: &Context,
) -> Result<Arc<AtomicBool>> {
    let is_writing = Arc::new(AtomicBool::new(false));
    let (flag, context) = (is_writing.clone(), context.clone());
    let must_stop = move || context.is_cancelled() && !flag.load(Ordering::Relaxed);
    connection.progress_handler(STEPS_BETWEEN_CHECKS, Some(must_stop))?;
    Ok(is_writing)
}

/// A connection that only reads, with the lock on its folder if it needs one.
pub fn connect_to_read(path: &Path, context: &Context) -> Result<(Connection, Option<File>)> {
    if let Some(connection) = connect_shared(path, context)? {
        return Ok((connection, None));
    }
    let wait = Wait::new(context, "a program that has locked the folder of", path);
    let folder = lock_folder(path, File::try_lock_shared, wait)?;
    // A writer that came before the lock has made the missing files by now.
    Ok(match connect_shared(path, context)? {
        Some(connection) => (connection, None),
        None => (connect_unshared(path, context)?, folder),
    })
}

/// Gives `None` for a database that was left in WAL mode, in a folder where the files that coordinate
/// readers with a writer are missing and cannot be made.
fn connect_shared(path: &Path, context: &Context) -> Result<Option<Connection>> {
    let connection = connect(path, "mode=ro", context)?;
    let is_refused = pragma(&connection, "page_count").is_err_and(|error| cannot_share(&error));
    Ok((!is_refused).then_some(connection))
}

fn cannot_share(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly))
}

/// Reads without those files. That is sound only while nobody writes, which the folder's lock sees to.
fn connect_unshared(path: &Path, context: &Context) -> Result<Connection> {
    let connection = connect(path, unshared(path), context)?;
    // This keeps the log's index in memory.
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(connection)
}

fn unshared(path: &Path) -> &'static str {
    match sibling(path, "-wal").exists() {
        false => "mode=ro&immutable=1",
        true if cfg!(windows) => "mode=ro&vfs=win32-none",
        true => "mode=ro&vfs=unix-none",
    }
}

/// A database that another connection can read by a name, until this is dropped.
pub struct Attachment<'c> {
    connection: &'c Connection,
    name: &'static str,
}

impl<'c> Attachment<'c> {
    /// Attaches a file that is also open through [`connect_to_read`], which holds any lock it needs.
    pub fn new(connection: &'c Connection, path: &Path, name: &'static str) -> Result<Self> {
        let attach = |uri: String| connection.execute(&format!("ATTACH ? AS {name}"), [uri]);
        match attach(uri(path, "mode=ro")?) {
            Err(error) if cannot_share(&error) => {
                // Only the default can give a mode to a database before it is attached.
                let mode = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA main.locking_mode = NORMAL";
                connection.execute_batch(mode)?;
                attach(uri(path, unshared(path))?)?
            }
            attached => attached?,
        };
        Ok(Self { connection, name })
    }
}

impl Drop for Attachment<'_> {
    fn drop(&mut self) {
        let detach = format!("DETACH {}; PRAGMA locking_mode = NORMAL", self.name);
        let _ = self.connection.execute_batch(&detach);
    }
}

/// Looks at the header alone, since a normal opening may add files beside another program's
/// database, or roll its journal back. Whatever else is wrong shows later, under a lock.
pub fn refuse_foreign(path: &Path, context: &Context) -> Result<()> {
    let connection = connect(path, "mode=ro&immutable=1", context)?;
    let is_foreign = match pragma(&connection, "application_id") {
        Ok(id) => id != APPLICATION_ID,
        Err(error) => error.sqlite_error_code() == Some(ErrorCode::NotADatabase),
    };
    if is_foreign { Err(foreign(path)) } else { Ok(()) }
}
