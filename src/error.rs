//! Why a job did not do what was asked.

use std::fmt::Display;
use std::io;

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job did not do what was asked. Each prints as a sentence that a user can act on.
///
/// ```
/// use ninefold::Error;
///
/// fn is_worth_retrying(error: &Error) -> bool {
///     matches!(error, Error::Io(_) | Error::Interrupted(_))
/// }
/// assert!(!is_worth_retrying(&Error::Request("a count must be above 0".into())));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request makes no sense, whatever the data.
    #[error("{0}")]
    Request(String),
    /// The request names a run, source, collection, puzzle or query that is not there.
    #[error("{0}")]
    NotFound(String),
    /// A puzzle, or a file that was given, cannot be used.
    #[error("{0}")]
    Input(String),
    /// The caller's SQL failed.
    #[error("{0}")]
    Query(String),
    /// The database is missing, foreign, damaged, too old, too new or out of room.
    #[error("{0}")]
    Database(String),
    /// The request is sound but was not met, for lack of time or of puzzles that fit.
    #[error("{0}")]
    Unmet(String),
    /// A file could not be read or written. The message names it.
    #[error("{0}")]
    Io(io::Error),
    /// The job was cancelled. The message says what was kept.
    #[error("{0}")]
    Interrupted(String),
    /// A fault in ninefold itself.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    /// A system error with what was being done, such as `cannot write a.csv`. It keeps its kind.
    pub(crate) fn io(doing: impl Display, cause: io::Error) -> Self {
        Self::Io(io::Error::new(cause.kind(), format!("{doing}: {cause}")))
    }

    /// An interruption, before it is known what was kept.
    pub(crate) fn interrupted() -> Self {
        Self::Interrupted("interrupted".into())
    }

    /// Adds to an interruption the sentence that says what was kept. Other errors pass unchanged.
    pub(crate) fn having_kept(self, kept: impl Display) -> Self {
        match self {
            Self::Interrupted(_) => Self::Interrupted(format!("interrupted. {kept}")),
            other => other,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // A writer that is cancelled can say so only inside an `io::Error`.
        error.downcast().unwrap_or_else(Self::Io)
    }
}
