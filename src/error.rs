//! Why a job did not do what was asked.

use std::fmt::{self, Display};
use std::io;

use crate::spelling::{Spelling, field, first_field};

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job did not do what was asked. Each prints as a sentence that a user can act on.
///
/// In the text inside it, invisible marks set off the options and the suggested jobs, which are
/// [spelled](Error::spelled) when it is printed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The request makes no sense, whatever the data.
    Request(String),
    /// The request names a run, source, collection, puzzle or query that is not there.
    NotFound(String),
    /// A puzzle, or a file that was given, cannot be used.
    Input(String),
    /// The caller's SQL failed.
    Query(String),
    /// The database is missing, foreign, damaged, too old, too new or out of room.
    Database(String),
    /// The request is sound but was not met, for lack of time or of puzzles that fit.
    Unmet(String),
    /// A file could not be read or written. The message names it.
    Io(io::Error),
    /// The job was cancelled. The message says what was kept.
    Interrupted(String),
    /// A fault in ninefold itself.
    Internal(String),
}

impl Error {
    /// The field of the request that it is about, by its keyword, such as `per_page`.
    pub fn field(&self) -> Option<&str> {
        self.message().ok().and_then(first_field)
    }

    /// The sentence, with options and suggested jobs as a front end writes them.
    pub fn spelled(&self, spelling: &Spelling) -> String {
        self.message().map_or_else(|cause| spelling.spell(cause), |text| spelling.spell(text))
    }

    fn message(&self) -> Result<&str, &io::Error> {
        match self {
            Self::Request(message)
            | Self::NotFound(message)
            | Self::Input(message)
            | Self::Query(message)
            | Self::Database(message)
            | Self::Unmet(message)
            | Self::Interrupted(message)
            | Self::Internal(message) => Ok(message),
            Self::Io(cause) => Err(cause),
        }
    }

    /// The sentence for use inside another message, which is spelled later.
    pub(crate) fn unspelled(&self) -> String {
        self.message().map_or_else(ToString::to_string, str::to_owned)
    }

    /// A field's value makes no sense.
    pub(crate) fn in_field(name: &str, cause: impl Display) -> Self {
        Self::request(format_args!("{}: {cause}", field(name)))
    }

    pub(crate) fn request(message: impl Display) -> Self {
        Self::Request(message.to_string())
    }

    pub(crate) fn not_found(message: impl Display) -> Self {
        Self::NotFound(message.to_string())
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub(crate) fn query(message: impl Display) -> Self {
        Self::Query(message.to_string())
    }

    pub(crate) fn database(message: impl Display) -> Self {
        Self::Database(message.to_string())
    }

    pub(crate) fn unmet(message: impl Display) -> Self {
        Self::Unmet(message.to_string())
    }

    pub(crate) fn internal(message: impl Display) -> Self {
        Self::Internal(message.to_string())
    }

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

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(&Spelling::default()))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // A writer that is cancelled can say so only inside an `io::Error`.
        error.downcast().unwrap_or_else(Self::Io)
    }
}
