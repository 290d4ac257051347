//! Bringing a database of an older format up to date.

use std::ops::ControlFlow;

use super::solve::solver;
use super::{Database, KEPT, Order, Pipeline, keeping_work};
use crate::adapters::store::{Access, Run, SolveRecord, SolveWriter, Store};
use crate::engine::board::Puzzle;
use crate::engine::limit::{Limit, Stop};
use crate::engine::solver::{RuleSet, Solver};
use crate::error::{Error, Result};
use crate::{Context, Event};

const PIPELINE: Pipeline = Pipeline { order: Order::Finished, window: 2048 };

/// What an upgrade did.
///
/// ```
/// fn is_complete(summary: &ninefold::UpgradeSummary) -> bool {
///     summary.differing == 0
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UpgradeSummary {
    /// The solves that got their reasons.
    pub upgraded: u64,
    /// Those that stay as they were, because solving again does not take their stored steps.
    pub differing: u64,
}

/// A solve with its reasons, or why it gets none.
type Upgraded = Result<SolveRecord, String>;

impl Database {
    /// Migrates the file, and adds reasons to the stored steps that lack them. It solves their puzzles
    /// again, and takes the reasons only where the steps are the same. No other stored value changes.
    ///
    #[doc = crate::example::with_database!()]
    /// assert_eq!(database.upgrade(&context)?.upgraded, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn upgrade(&self, context: &Context) -> Result<UpgradeSummary> {
        let store = Store::open(self.path(), Access::Write, context)?;
        let mut summary = UpgradeSummary::default();
        let mut upgrade = || {
            for run in store.runs()? {
                add_reasons(&store, &run, &mut summary, context)?;
            }
            if summary.differing == 0 { store.drop_bare_kinds() } else { Ok(()) }
        };
        upgrade().map_err(|error| error.having_kept(KEPT))?;
        Ok(summary)
    }
}

fn add_reasons(
    store: &Store,
    run: &Run,
    summary: &mut UpgradeSummary,
    context: &Context,
) -> Result<()> {
    if !store.lacks_reasons(run)? {
        return Ok(());
    }
    let rules = RuleSet::from_keys(&run.rules)
        .map_err(|cause| Error::Database(format!("run {}: {cause}", run.name)))?;
    let stage = context.stage(&run.name, Some(store.bare_count(run)?));
    let (reader, of_reader) = (store.reader()?, run.clone());
    let mut writer = SolveWriter::new(store, run)?;
    let ended = PIPELINE.run(
        context,
        move |feeder| {
            reader.each_bare_solve(&of_reader, |id, solve| {
                let bytes = solve.as_ref().map_or(0, |(_, record)| record.stored_size());
                feeder.feed_bulky((id, solve), bytes as usize)
            })
        },
        || solver(&rules),
        |solver, (id, solve), limit| match solve {
            Ok((puzzle, record)) => Some((id, solve_again(solver, &puzzle, record, limit)?)),
            Err(cause) => Some((id, Err(cause.to_string()))),
        },
        |solves| {
            for (id, upgraded) in solves.iter().flatten() {
                match upgraded {
                    Ok(record) => summary.upgraded += u64::from(writer.add(record)?),
                    Err(message) => {
                        let place = &format!("run {}, puzzle {id}", run.name);
                        context.tell(Event::Warning { place, message });
                        summary.differing += 1;
                    }
                }
            }
            stage.advance(solves.len() as u64);
            writer.save_if_due()?;
            Ok(ControlFlow::Continue(()))
        },
    );
    keeping_work(ended, || writer.commit())
}

/// Gives `None` if interrupted.
fn solve_again(
    solver: &mut Solver,
    puzzle: &Puzzle,
    record: SolveRecord,
    limit: Limit,
) -> Option<Upgraded> {
    let upgraded = match solver.solve_puzzle(puzzle, limit) {
        Ok(solve) => record.with_reasons_of(solve).ok_or("solving it again takes other steps"),
        Err(Stop::Interrupted) => return None,
        Err(_) => Err("it has more steps than a solve may take now"),
    };
    Some(upgraded.map_err(str::to_owned))
}
