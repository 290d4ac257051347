//! Listing and deleting runs.

use super::Database;
use crate::Context;
use crate::adapters::store::{Access, Progress, Run, Store};
use crate::error::Result;

/// How far a run has come.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// Its name.
    pub name: String,
    /// Its solves.
    #[serde(flatten)]
    pub progress: Progress,
    /// The puzzles that it covers and has not finished. Timeouts and errors are among them.
    pub left: u64,
    /// When it began, in UTC, as ISO 8601.
    pub started_at: String,
}

impl Database {
    /// Every run, oldest first.
    ///
    #[doc = crate::example::with_database!()]
    /// database.solve(&ninefold::SolveRequest::default(), &context)?;
    /// assert_eq!(database.runs(&context)?[1].name, "classic");
    /// database.delete_run("se", &context)?;
    /// assert_eq!(database.runs(&context)?.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn runs(&self, context: &Context) -> Result<Vec<RunSummary>> {
        let store = Store::open(self.path(), Access::Read, context)?;
        let puzzles = store.puzzle_count()?;
        let summary = |run: Run| {
            let progress = store.progress(&run)?;
            let covered = store.chosen_count(&run)?.unwrap_or(puzzles);
            let left = covered.saturating_sub(progress.finished());
            Ok(RunSummary { name: run.name, progress, left, started_at: run.started_at })
        };
        store.runs()?.into_iter().map(summary).collect()
    }

    /// Deletes a run with its solves, steps, reasons and needs. Gives the bytes by which the file shrank.
    pub fn delete_run(&self, name: &str, context: &Context) -> Result<u64> {
        let delete = |store: &Store| {
            let run = store.run(name)?;
            let stage = context.stage("deleting", Some(store.progress(&run)?.attempts()));
            store.delete_run(&run, &stage)
        };
        self.delete("run", context, delete).map(|((), freed)| freed)
    }

    /// Deletes a run or a source, as `what` says, and then shrinks the file. Also gives by how much.
    pub(super) fn delete<T>(
        &self,
        what: &str,
        context: &Context,
        delete: impl FnOnce(&Store) -> Result<T>,
    ) -> Result<(T, u64)> {
        let store = Store::open(self.path(), Access::Write, context)?;
        let before = store.size()?;
        let deleted = delete(&store).map_err(|error| {
            error.having_kept(format!("Part of the {what} is left: run the command again to go on"))
        })?;
        store.shrink().map_err(|error| {
            error.having_kept(format!("The {what} is deleted, and later rows will take its room"))
        })?;
        Ok((deleted, before.saturating_sub(store.size()?)))
    }
}
