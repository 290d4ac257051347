//! Solving the stored puzzles: one thread reads them, workers solve, and the writer stores.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::stopwatch::Stopwatch;
use super::{Feeder, Order, Pipeline, keeping_work};
use crate::Context;
use crate::adapters::store::{
    Ambition, Ending, Pending, PendingPuzzle, Rated, Run, SolveRecord, SolveWriter, Store,
};
use crate::cli::terminal::{progress, say};
use crate::engine::board::Puzzle;
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::effort;
use crate::engine::solver::{RuleSet, Solver};

/// Solves are stored as they finish, so that none waits for a slow one, or is lost with it.
const PIPELINE: Pipeline = Pipeline { order: Order::Finished, window: 4096 };

/// How many puzzles one query fetches. Short queries let the writer's log be reused.
const PAGE: u32 = 1024;

/// How many failed puzzles are named.
const SHOWN_FAILURES: u64 = 20;

/// A run, and what is asked of it this time.
#[derive(Clone, Debug)]
pub struct Job {
    /// The run.
    pub run: Run,
    /// Its rules.
    pub rules: RuleSet,
    /// What to keep, and how long to try.
    pub ambition: Ambition,
}

/// What a job did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Solved {
    /// How many puzzles it worked on.
    pub attempts: u64,
    /// On how many of them the solver failed.
    pub failures: u64,
    /// How long it took.
    pub time: Duration,
}

impl Job {
    /// How many puzzles the run has left. Counting reads all its solves, so it is done once.
    pub fn left(&self, store: &Store) -> anyhow::Result<u64> {
        Ok(store.pending(&self.run, self.ambition)?.count()?)
    }

    /// Solves the `left` puzzles. After an interrupt, the finished solves are kept.
    pub fn run(&self, store: &Store, left: u64, context: &Context) -> anyhow::Result<Solved> {
        let started = Instant::now();
        let mut solved = Solved::default();
        if left == 0 {
            return Ok(solved);
        }
        let pending = store.pending(&self.run, self.ambition)?;
        let bar = progress(&self.run.name, Some(left));
        let mut writer = SolveWriter::new(store, &self.run)?;
        let ended = PIPELINE.run(
            context,
            move |feeder| feed(&pending, feeder),
            || Worker::new(self),
            |worker, puzzle, limit| worker.solve(puzzle, self.ambition.timeout, limit),
            |attempts| {
                let mut attempts: Vec<_> = attempts.into_iter().flatten().collect();
                attempts.sort_unstable_by_key(|attempt| attempt.record.puzzle_id);
                for Attempt { record, failure } in &attempts {
                    writer.add(record)?;
                    solved.failures += u64::from(failure.is_some());
                    if let Some(cause) = failure.filter(|_| solved.failures <= SHOWN_FAILURES) {
                        bar.suspend(|| say(format!("puzzle {}: {cause}", record.puzzle_id)));
                    }
                }
                solved.attempts += attempts.len() as u64;
                bar.set_position(solved.attempts);
                writer.save_if_due()?;
                Ok(ControlFlow::Continue(()))
            },
        );
        keeping_work(ended, || Ok(writer.commit()?))?;
        Ok(Solved { time: started.elapsed(), ..solved })
    }
}

fn feed(pending: &Pending, feeder: &mut Feeder<PendingPuzzle>) -> anyhow::Result<()> {
    let mut page = pending.after(0, PAGE)?;
    while let Some(last) = page.last().map(|puzzle| puzzle.id) {
        if page.into_iter().try_for_each(|puzzle| feeder.feed(puzzle)).is_break() {
            break;
        }
        page = pending.after(last, PAGE)?;
    }
    Ok(())
}

/// What became of one puzzle.
pub(super) struct Attempt {
    pub record: SolveRecord,
    /// Why the outcome is `error`.
    failure: Option<&'static str>,
}

/// One thread's solver.
pub(super) struct Worker<'a> {
    job: &'a Job,
    solver: Solver,
}

/// Why there is no record.
enum Unsolved {
    Interrupted,
    Failed(&'static str),
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self { job, solver: Solver::new(job.rules.clone()) }
    }

    /// Gives `None` if interrupted. A failure, even a panic, costs only this puzzle.
    pub fn solve(
        &mut self,
        pending: PendingPuzzle,
        timeout: Option<Duration>,
        limit: Limit,
    ) -> Option<Attempt> {
        let PendingPuzzle { id, puzzle } = pending;
        let started = Stopwatch::start();
        let attempt = catch_unwind(AssertUnwindSafe(|| {
            let puzzle = puzzle.ok_or(Unsolved::Failed("its stored grid cannot be read"))?;
            self.record(id, &puzzle, timeout, limit, started)
        }));
        let failure = match attempt {
            Ok(Ok(record)) => return Some(Attempt { record, failure: None }),
            Ok(Err(Unsolved::Interrupted)) => return None,
            Ok(Err(Unsolved::Failed(cause))) => cause,
            Err(_) => {
                *self = Self::new(self.job);
                "the solver failed"
            }
        };
        let record = SolveRecord::unfinished(id, Ending::Error, started.elapsed());
        Some(Attempt { record, failure: Some(failure) })
    }

    fn record(
        &mut self,
        id: i64,
        puzzle: &Puzzle,
        timeout: Option<Duration>,
        limit: Limit,
        started: Stopwatch,
    ) -> Result<SolveRecord, Unsolved> {
        let stop = self.solver.solve_puzzle(puzzle, limit.within(timeout)).err();
        let time = if stop.is_some() { started.elapsed() } else { started.worked() };
        let costs = self.solver.take_costs();
        let solve = self.solver.last();
        match stop {
            Some(Stop::Interrupted) => Err(Unsolved::Interrupted),
            Some(Stop::Timeout | Stop::TooLong) => {
                let ending = Ending::timeout(timeout.unwrap_or(time));
                let mut record = SolveRecord::unfinished(id, ending, time);
                record.rating = solve.rating();
                Ok(record)
            }
            None if !solve.board.is_solved() || *solve.board.grid() != puzzle.solution => {
                Err(Unsolved::Failed("the solve does not reach the stored solution"))
            }
            None => {
                let Job { rules, ambition, .. } = self.job;
                let mut record = SolveRecord::finished(
                    id,
                    solve,
                    rules.rules(),
                    (time, &costs),
                    ambition.record,
                );
                if rules.is_se() {
                    let ratings = solve.ratings().ok_or(Unsolved::Failed("it got no rating"))?;
                    record.rated = Some(Rated::new(ratings, effort(puzzle)));
                }
                Ok(record)
            }
        }
    }
}
