//! Solving the stored puzzles.

mod room;
mod stopwatch;
mod task;
mod worker;

use std::time::{Duration, Instant};

use clap::builder::PossibleValue;

use room::check_room;
use task::Task;

use super::Database;
use super::selection::Selection;
use crate::Context;
use crate::adapters::store::{Access, Ambition, Progress, Record, Run, Store};
use crate::engine::rating::Scale;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::value::{as_seconds, loose, loose_choice, rules_without, seconds};

/// Which puzzles to solve, and how. The default solves all with `classic`, and stores every step.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolveRequest {
    /// Sets and rules to try, in order, separated by commas
    #[arg(long, value_name = "SET", default_value = "classic")]
    #[serde(deserialize_with = "loose")]
    pub rules: RuleSet,
    /// Rules to leave out, separated by commas
    #[arg(long, value_name = "KEY,...")]
    #[serde(deserialize_with = "loose")]
    pub without: Vec<String>,
    /// The run's name. By default it is the rules as given
    #[arg(long, value_name = "RUN")]
    #[serde(deserialize_with = "loose")]
    pub name: Option<String>,
    /// Which steps to store
    #[arg(long, value_enum, value_name = "WHAT", default_value_t)]
    #[serde(deserialize_with = "loose")]
    pub record: Record,
    /// Give up on a puzzle after this many seconds, such as 10 or 0.5
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// Solve again what the run has solved. Each solve stands until its successor is ready
    #[arg(long)]
    pub redo: bool,
    /// The puzzles. A run that has only been given selections does not count the others as left.
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
}

impl clap::ValueEnum for Record {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::All, Self::None]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::All => PossibleValue::new("all").help("Every step"),
            Self::None => {
                PossibleValue::new("none").help("Only the counts, in `solves` and `rule_uses`")
            }
        })
    }
}

loose_choice!(Record);

impl Database {
    /// Solves the puzzles that the run has not solved yet, so an interrupted run goes on where it
    /// stopped. A puzzle on which the solver fails is told to the observer, and the rest goes on.
    pub fn solve(&self, request: &SolveRequest, context: &Context) -> Result<SolveSummary> {
        let (scale, rules) =
            (request.selection.asked_scale().unwrap_or_default(), request.rule_set()?);
        if request.selection.is_everything()
            && scale != Scale::default()
            && rules.scale() != Some(scale)
        {
            return Err(Error::request(format!(
                "{} says only how puzzles are selected; to rate on {scale}, use {}",
                field("scale"),
                field("rules").is(scale)
            )));
        }
        if request.name.as_deref() == Some("") {
            return Err(Error::in_field("name", "a run's name cannot be empty"));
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
    /// The rules, less those to leave out.
    pub fn rule_set(&self) -> Result<RuleSet> {
        rules_without(&self.rules, &self.without)
    }

    /// Finds or makes the run, and notes which puzzles it is to work on.
    pub(super) fn task(&self, store: &Store, context: &Context) -> Result<Task> {
        let filter = self.selection.resolve_among(&[], store, context)?;
        if !self.selection.is_everything() && store.match_count(&filter)? == 0 {
            return Err(Error::unmet("no puzzle meets the selection"));
        }
        let rules = self.rule_set()?;
        let name = self.name.as_deref().unwrap_or(rules.name());
        let run = store.open_run(&Run::new(name, &rules))?;
        Ok(Task {
            extent: store.choose(&run, &filter)?,
            run,
            rules,
            ambition: Ambition { record: self.record, timeout: self.timeout },
            redo: self.redo,
        })
    }
}

/// What became of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct SolveSummary {
    /// The run's name.
    pub run: String,
    /// The puzzles that were worked on this time.
    pub attempted: Progress,
    /// All the run's solves, earlier ones included.
    pub total: Progress,
    /// How long the solving took.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub time: Duration,
}

/// Does the tasks in turn, unless together they would fill the disk, and hands over each one's summary.
pub fn work_through(
    store: &Store,
    tasks: &[Task],
    context: &Context,
    mut finished: impl FnMut(SolveSummary),
) -> Result<()> {
    let counted = tasks.iter().map(|task| Ok((task, task.pending(store)?.count()?)));
    let counted = counted.collect::<Result<Vec<_>>>()?;
    // A solve that is only redone takes the room of the one before it.
    check_room(store, &counted)?;
    for (task, mut left) in counted {
        if task.redo {
            store.mark_stale(&task.run, task.extent)?;
            left = task.pending(store)?.count()?;
        }
        let started = Instant::now();
        let attempted =
            if left == 0 { Progress::default() } else { task.solve(store, left, context)? };
        let (run, time) = (task.run.name.clone(), started.elapsed());
        finished(SolveSummary { run, attempted, total: store.progress(&task.run)?, time });
    }
    Ok(())
}
