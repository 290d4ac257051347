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

/// Goes through an absolute, escaped URI, so that no file name has a special meaning to SQLite.
pub fn connect(path: &Path, parameters: &str, context: &Context) -> Result<Connection> {
    let absolute = std::path::absolute(path).map_err(|cause| inaccessible(path, cause))?;
    let escape = |&byte: &u8| format!("%{byte:02x}");
    let escaped: String = absolute.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    let uri = format!("file:{escaped}?{parameters}");
    let opened = Connection::open_with_flags(uri, OpenFlags::default());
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
    let code = pragma(&connection, "page_count").err().and_then(|error| error.sqlite_error_code());
    Ok((!matches!(code, Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly))).then_some(connection))
}

/// Reads without those files. That is sound only while nobody writes, which the folder's lock sees to.
fn connect_unshared(path: &Path, context: &Context) -> Result<Connection> {
    if !sibling(path, "-wal").exists() {
        return connect(path, "mode=ro&immutable=1", context);
    }
    let no_locks = if cfg!(windows) { "mode=ro&vfs=win32-none" } else { "mode=ro&vfs=unix-none" };
    let connection = connect(path, no_locks, context)?;
    // This keeps the log's index in memory.
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(connection)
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
