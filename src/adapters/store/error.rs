//! What can go wrong with a database, in words that a user can act on.

use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;

/// Why a database cannot be opened, read or written.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// There is no file, or an empty one.
    #[error("no database at {}; `ninefold import` or `ninefold analyze` makes one", .0.display())]
    Missing(PathBuf),
    /// The file belongs to another program.
    #[error("{} is not a ninefold database; choose another with --db", .0.display())]
    Foreign(PathBuf),
    /// The format is one that this release does not know.
    #[error(
        "{} was written by a newer release of ninefold (format {found}; this one reads up to {known})",
        path.display()
    )]
    Newer {
        /// The database.
        path: PathBuf,
        /// Its format.
        found: i64,
        /// The latest format of this release.
        known: i64,
    },
    /// The file is not as ninefold left it.
    #[error("{} is damaged: {detail}", path.display())]
    Damaged {
        /// The database.
        path: PathBuf,
        /// What was noticed.
        detail: String,
    },
    /// The file or its folder cannot be used.
    #[error("cannot open {}: {cause}", path.display())]
    Access {
        /// The database.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A run's name is taken.
    #[error(
        "the run {name:?} exists with other rules ({stored}), not {wanted}; a name stands for one list of rules"
    )]
    OtherRules {
        /// The run's name.
        name: String,
        /// The keys that it has.
        stored: String,
        /// The keys that were asked for.
        wanted: String,
    },
    /// A row holds something that this release never writes.
    #[error("{0}")]
    Unreadable(String),
    /// SQLite failed.
    #[error("{}", describe(.0))]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

fn describe(error: &rusqlite::Error) -> String {
    const KEPT: &str = "What was stored is sound: make room, then run the command again";
    match error.sqlite_error_code() {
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
    }
}
