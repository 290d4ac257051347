//! What can go wrong with a database, in words that a user can act on.

use std::fmt::Display;
use std::path::Path;

use rusqlite::ErrorCode;

use crate::Error;
use crate::spelling::{command, field};

#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        const KEPT: &str = "What was stored is sound: make room, then run the command again";
        Self::Database(match error.sqlite_error_code() {
            Some(ErrorCode::OperationInterrupted) => return Self::interrupted(),
            Some(ErrorCode::DiskFull) => format!("the disk is full. {KEPT}"),
            Some(ErrorCode::SystemIoFailure) => {
                format!("{error}: the disk may be full, or the file at its size limit. {KEPT}")
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                format!("the database is damaged: {error}")
            }
            Some(ErrorCode::DatabaseBusy) => {
                "the database is locked by another program; try again when that has finished".into()
            }
            Some(ErrorCode::ReadOnly) => "the database or its folder is read-only".into(),
            _ => format!("database: {error}"),
        })
    }
}

/// There is no file, or an empty one.
pub fn missing(path: &Path) -> Error {
    let path = path.display();
    let (import, analyze) = (command("import"), command("analyze"));
    Error::database(format_args!("no database at {path}; {import} or {analyze} makes one"))
}

/// The file belongs to another program.
pub fn foreign(path: &Path) -> Error {
    let path = path.display();
    Error::database(format_args!(
        "{path} is not a ninefold database; choose another with {}",
        field("db")
    ))
}

/// The file or its folder cannot be used.
pub fn inaccessible(path: &Path, cause: impl Display) -> Error {
    Error::Database(format!("cannot open {}: {cause}", path.display()))
}

/// A row holds something that this release never writes.
pub fn unreadable(cause: impl Into<String>) -> Error {
    Error::Database(cause.into())
}
