//! Solving the stored puzzles.

mod room;
mod stopwatch;
mod task;
mod worker;

use std::time::Duration;

pub use task::{SolveSummary, Task, work_through};
pub use worker::solver;

use super::Database;
use super::selection::Selection;
use crate::Context;
use crate::adapters::store::{Access, Ambition, Record, Run, Store};
use crate::engine::rating::Scale;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};

/// Which puzzles to solve, and how. The default solves all with `classic`, and stores every step.
///
/// ```
/// let mut request = ninefold::SolveRequest::default();
/// request.rules = "classic,xy-wing".parse()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The rules.
    pub rules: RuleSet,
    /// The run's name, if not that of the rules.
    pub name: Option<String>,
    /// The puzzles. A run that has only been given selections does not count the others as left.
    pub selection: Selection,
    /// What to keep of each solve.
    pub record: Record,
    /// When to give up on a puzzle.
    pub timeout: Option<Duration>,
    /// Whether to solve again what the run has solved. Each solve stands until its successor is ready.
    pub redo: bool,
}

impl Default for SolveRequest {
    fn default() -> Self {
        Self {
            rules: "classic".parse().expect("classic is a set"),
            name: None,
            selection: Selection::default(),
            record: Record::All,
            timeout: None,
            redo: false,
        }
    }
}

impl Database {
    /// Solves the puzzles that the run has not solved yet, so an interrupted run goes on where it
    /// stopped. A puzzle on which the solver fails is told to the observer, and the rest goes on.
    ///
    #[doc = crate::example::with_database!()]
    /// let summary = database.solve(&ninefold::SolveRequest::default(), &context)?;
    /// assert_eq!((summary.total.deduced, summary.total.guessed), (1, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&self, request: &SolveRequest, context: &Context) -> Result<SolveSummary> {
        let (scale, rules) = (request.selection.scale, &request.rules);
        if request.selection.is_everything()
            && scale != Scale::default()
            && rules.scale() != Some(scale)
        {
            return Err(Error::Request(format!(
                "--scale says only how puzzles are selected; to rate on {scale}, use --rules {scale}"
            )));
        }
        if request.name.as_deref() == Some("") {
            return Err(Error::Request("a run's name cannot be empty".into()));
        }
        let store = Store::open(self.path(), Access::Write, context)?;
        let mut solved = SolveSummary::default();
        (request.task(&store, context))
            .and_then(|task| work_through(&store, &[task], context, |summary| solved = summary))
            .map_err(|error| error.having_kept(super::KEPT))?;
        Ok(solved)
    }
}

impl SolveRequest {
    /// Finds or makes the run, and notes which puzzles it is to work on.
    pub(super) fn task(&self, store: &Store, context: &Context) -> Result<Task> {
        let filter = self.selection.resolve(store, context)?;
        if !self.selection.is_everything() && store.match_count(&filter)? == 0 {
            return Err(Error::Unmet("no puzzle meets the selection".into()));
        }
        let name = self.name.as_deref().unwrap_or(self.rules.name());
        let run = store.open_run(&Run::new(name, &self.rules))?;
        Ok(Task {
            extent: store.choose(&run, &filter)?,
            run,
            rules: self.rules.clone(),
            ambition: Ambition { record: self.record, timeout: self.timeout },
            redo: self.redo,
        })
    }
}
