//! The work of one run: one thread reads the puzzles, workers solve, and the writer stores.

use std::ops::ControlFlow;

use super::worker::{Attempt, MOST_STEPS, Trouble, Worker};
use crate::adapters::store::{
    Ambition, BatchWriter, Extent, Pending, PendingPuzzle, Progress, Run, SolveWriter, Store,
};
use crate::engine::prose::grouped;
use crate::engine::solver::RuleSet;
use crate::error::Result;
use crate::jobs::{Feeder, Order, Pipeline, keeping_work};
use crate::{Context, Event};

/// Solves are stored as they finish, so that none waits for a slow one, or is lost with it.
const PIPELINE: Pipeline = Pipeline { order: Order::Finished, window: 4096 };

/// How many puzzles one query fetches. Short queries let the writer's log be reused.
const PAGE: u32 = 1024;

/// A run, and what is asked of it this time.
#[derive(Clone, Debug)]
pub struct Task {
    pub(super) run: Run,
    pub(super) rules: RuleSet,
    pub(super) extent: Extent,
    pub(super) ambition: Ambition,
    pub(super) redo: bool,
}

impl Task {
    pub(super) fn worker(&self) -> Worker<'_> {
        Worker::new(&self.rules, self.ambition.record)
    }

    pub(super) fn pending(&self, store: &Store) -> Result<Pending> {
        store.pending(&self.run, self.extent, self.ambition)
    }

    /// Solves the `left` puzzles. After an interrupt, the finished solves are kept.
    pub(super) fn solve(&self, store: &Store, left: u64, context: &Context) -> Result<Progress> {
        let mut attempted = Progress::default();
        let pending = self.pending(store)?;
        let stage = context.stage(&self.run.name, Some(left));
        let mut writer = SolveWriter::new(store, &self.run)?;
        let encoder = writer.encoder();
        // Freeing the stored solves would take a twelfth of the writer's time, so the workers reuse them.
        let (discard, spent) = crossbeam_channel::unbounded();
        let ended = PIPELINE.run(
            context,
            move |feeder| feed(&pending, feeder),
            || (self.worker(), encoder.clone()),
            |(worker, encoder), puzzle, limit| {
                let Attempt { record, trouble } =
                    worker.solve(puzzle, self.ambition.timeout, limit)?;
                Some((encoder.encode(record, spent.try_recv().ok()), trouble))
            },
            |attempts| {
                let mut sorted: Vec<_> = attempts.iter().flatten().collect();
                sorted.sort_unstable_by_key(|(solve, _)| solve.puzzle_id);
                for (solve, trouble) in &sorted {
                    writer.renew(solve)?;
                    attempted.add(&solve.progress);
                    trouble.iter().for_each(|&trouble| tell(solve.puzzle_id, trouble, context));
                }
                stage.advance(sorted.len() as u64);
                attempts.into_iter().flatten().for_each(|(solve, _)| _ = discard.send(solve));
                writer.save_if_due()?;
                Ok(ControlFlow::Continue(()))
            },
        );
        keeping_work(ended, || writer.commit())?;
        Ok(attempted)
    }
}

fn feed(pending: &Pending, feeder: &mut Feeder<PendingPuzzle>) -> Result<()> {
    let mut page = pending.after(0, PAGE)?;
    while let Some(last) = page.last().map(|puzzle| puzzle.id) {
        if page.into_iter().try_for_each(|puzzle| feeder.feed(puzzle)).is_break() {
            break;
        }
        page = pending.after(last, PAGE)?;
    }
    Ok(())
}

fn tell(puzzle_id: i64, trouble: Trouble, context: &Context) {
    let place = &format!("puzzle {puzzle_id}");
    match trouble {
        Trouble::Failed(message) => context.tell(Event::Fault { place, reason: "error", message }),
        Trouble::TooLong => {
            let message = &format!(
                "these rules need more than {} steps, so it counts as timed out",
                grouped(MOST_STEPS as u64)
            );
            context.tell(Event::Warning { place, message });
        }
    }
}
