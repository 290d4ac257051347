//! One writing command at a time. SQLite's own lock lasts for a transaction, but two commands that
//! took turns would solve the same puzzles.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::cli::terminal::say;
use crate::engine::prose::printable;

/// A lock on the file `DATABASE-lock`. The system releases it however the process ends.
pub struct WriteLock {
    path: PathBuf,
    _file: File,
}

impl WriteLock {
    /// Takes the lock. If another command has it, says so and waits.
    pub fn acquire(database: &Path) -> io::Result<Self> {
        let mut path = database.canonicalize().unwrap_or_else(|_| database.into()).into_os_string();
        path.push("-lock");
        let path = PathBuf::from(path);
        let mut notice = Some(format!(
            "waiting for another ninefold command that is writing to {}",
            printable(&database.to_string_lossy())
        ));
        loop {
            // One left by another user's killed command can be locked without the right to write.
            let made = File::options().write(true).create(true).truncate(false).open(&path);
            let file = made.or_else(|error| File::open(&path).map_err(|_| error))?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    notice.take().into_iter().for_each(say);
                    file.lock()?;
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
            if is_still_at(&file, &path) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        if cfg!(unix) {
            let _ = std::fs::remove_file(&self.path);
        }
    }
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
