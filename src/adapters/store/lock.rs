//! Waiting for others. Only one command writes at a time: SQLite's own lock lasts for a transaction,
//! but two commands that took turns would solve the same puzzles.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::error::inaccessible;
use crate::Context;
use crate::error::{Error, Result};

/// What is added to a database's name for a copy that is to become it. Only the lock's holder makes one.
pub const COPY: &str = "-merging";

const PAUSE: Duration = Duration::from_millis(10);
/// Shorter waits than this many pauses are not worth a word.
const QUIET_PAUSES: u32 = 20;

/// A wait that is announced if it lasts, and that ends when the job is cancelled.
pub struct Wait {
    context: Context,
    notice: String,
    pauses: u32,
    /// When to give up, if ever.
    deadline: Option<Instant>,
}

impl Wait {
    /// A wait for someone, such as `a program that is reading`, at work on `database`.
    pub fn new(context: &Context, someone: &str, database: &Path) -> Self {
        let notice = format!("waiting for {someone} {}", database.display());
        Self { context: context.clone(), notice, pauses: 0, deadline: None }
    }

    /// A wait for a reader. That may be the very program that called the job, with a cursor left open,
    /// so only the command waits for longer than `patience`.
    pub fn for_reader(context: &Context, database: &Path, patience: Duration) -> Self {
        let deadline = (!context.is_command()).then(|| Instant::now() + patience);
        Self { deadline, ..Self::new(context, "a program that is reading", database) }
    }

    /// Lets a moment pass before the next try.
    pub fn pause(&mut self) -> Result<()> {
        self.context.check()?;
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Error::database(format!(
                "gave up {}; is a cursor left open?",
                self.notice
            )));
        }
        self.pauses = self.pauses.saturating_add(1);
        if self.pauses == QUIET_PAUSES {
            self.context.notice(&self.notice);
        }
        std::thread::sleep(PAUSE);
        Ok(())
    }
}

/// A lock on the file `DATABASE-lock`. The system releases it however the process ends.
pub struct WriteLock {
    path: PathBuf,
    file: Option<File>,
}

impl WriteLock {
    /// Takes the lock, and clears away what a killed holder left. If another command has it, says so
    /// and waits.
    pub fn acquire(database: &Path, context: &Context) -> Result<Self> {
        let path = sibling(database, "-lock");
        let mut wait = Wait::new(context, "another ninefold command that is writing to", database);
        loop {
            // One left by another user's killed command can be locked without the right to write.
            let made = options().write(true).create(true).truncate(false).open(&path);
            let file = made.or_else(|error| options().read(true).open(&path).map_err(|_| error));
            let file = file.map_err(|cause| inaccessible(database, cause))?;
            match file.try_lock() {
                Ok(()) if is_still_at(&file, &path) => {
                    remove_copy(database);
                    return Ok(Self { path, file: Some(file) });
                }
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => wait.pause()?,
                Err(TryLockError::Error(cause)) => return Err(inaccessible(database, cause)),
            }
        }
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // Windows deletes it only once nobody has it open. Elsewhere it must go while it is locked.
        drop(self.file.take_if(|_| cfg!(windows)));
        let _ = std::fs::remove_file(&self.path);
    }
}

/// Deletes the unfinished [`COPY`] of a database and its journal, if they are there.
pub fn remove_copy(database: &Path) {
    for end in ["", "-journal"] {
        let _ = std::fs::remove_file(sibling(database, &format!("{COPY}{end}")));
    }
}

#[cfg(windows)]
fn options() -> OpenOptions {
    use std::os::windows::fs::OpenOptionsExt;
    /// Others may read and write the file, but not delete it.
    const NO_DELETING: u32 = 3;
    File::options().share_mode(NO_DELETING).clone()
}

#[cfg(not(windows))]
fn options() -> OpenOptions {
    File::options()
}

/// Locks the database's folder with `try_lock`, where the system can. A reader that may not write there
/// has no other way to show itself to a writer.
pub fn lock_folder(
    database: &Path,
    try_lock: fn(&File) -> Result<(), TryLockError>,
    mut wait: Wait,
) -> Result<Option<File>> {
    let folder = sibling(database, "").parent().and_then(|folder| File::open(folder).ok());
    while matches!(folder.as_ref().map(try_lock), Some(Err(TryLockError::WouldBlock))) {
        wait.pause()?;
    }
    Ok(folder)
}

/// A file beside the database. As SQLite does, it follows links to find where that is.
pub fn sibling(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.canonicalize().unwrap_or_else(|_| database.into()).into_os_string();
    name.push(suffix);
    name.into()
}

/// The last holder deletes the file, and a lock on a deleted file shuts nobody out.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_still_at(_file: &File, _path: &Path) -> bool {
    true
}
