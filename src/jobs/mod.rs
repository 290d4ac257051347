//! The jobs: each takes a plain request and a [`Context`](crate::Context), and gives a summary or an [`Error`].

pub mod analyze;
pub mod bank;
pub mod check;
pub mod collections;
pub mod explain;
pub mod export;
pub mod generate;
pub mod hint;
mod import;
pub mod measure;
mod merge;
pub mod pick;
mod pipeline;
pub mod query;
pub mod rate;
pub mod report;
pub mod rules;
pub mod runs;
pub mod selection;
mod shard;
pub mod solve;
pub mod sources;
mod typed;
pub mod upgrade;
pub mod verify;
pub mod walkthrough;

use std::path::{Path, PathBuf};

pub use import::{Import, ImportRequest, ImportSummary, sources as input_sources};
pub use pipeline::{Feeder, Order, Pipeline};
pub use shard::Shard;

pub use crate::adapters::store::{MergeSummary, Progress, Record, SourceSummary};
use crate::error::{Error, Result};

/// What a job that can be resumed says when it is cancelled.
const KEPT: &str = "What was finished is kept: run the command again to go on";

/// A database file. It holds nothing open: each job opens the file, and closes it when done.
///
#[doc = crate::example::with_database!()]
/// assert_eq!(database.query("SELECT * FROM puzzles", &[], &context)?.iter().len(), 2);
/// assert!(database.path().ends_with("puzzles.db"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Database {
    path: PathBuf,
}

impl Database {
    /// The database at `path`. The first job that adds puzzles makes it, if need be.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Commits work that ended well or was interrupted, and passes on how it ended. After any other
/// failure the open transaction may hold half of something.
fn keeping_work(ended: Result<()>, commit: impl FnOnce() -> Result<()>) -> Result<()> {
    if matches!(ended, Ok(()) | Err(Error::Interrupted(_))) {
        commit()?;
    }
    ended.map_err(|error| error.having_kept(KEPT))
}
