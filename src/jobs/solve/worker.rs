//! From one stored puzzle to the record of its solve.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::stopwatch::Stopwatch;
use crate::adapters::store::{Ending, PendingPuzzle, Rated, Record, SolveRecord};
use crate::engine::board::Puzzle;
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::effort;
use crate::engine::solver::{RuleSet, Solver};

/// A solve guesses no more after this many steps. It holds them all in memory, failed branches included,
/// and with weak rules there is no end to those.
pub const MOST_STEPS: usize = 250_000;

/// A solver for stored puzzles.
pub fn solver(rules: &RuleSet) -> Solver {
    Solver::new(rules.clone()).with_most_steps(MOST_STEPS)
}

/// What became of one puzzle.
pub struct Attempt {
    pub record: SolveRecord,
    pub trouble: Option<Trouble>,
}

/// What a user should hear about a puzzle.
#[derive(Clone, Copy)]
pub enum Trouble {
    /// Why the outcome is `error`.
    Failed(&'static str),
    /// It reached [`MOST_STEPS`].
    TooLong,
}

/// One thread's solver.
pub struct Worker<'a> {
    rules: &'a RuleSet,
    record: Record,
    solver: Solver,
    stopwatch: Stopwatch,
}

impl<'a> Worker<'a> {
    pub fn new(rules: &'a RuleSet, record: Record) -> Self {
        Self { rules, record, solver: solver(rules), stopwatch: Stopwatch::start() }
    }

    /// Gives `None` if interrupted. A failure, even a panic, costs only this puzzle.
    pub fn solve(
        &mut self,
        PendingPuzzle { id, puzzle }: PendingPuzzle,
        timeout: Option<Duration>,
        limit: Limit,
    ) -> Option<Attempt> {
        self.stopwatch.restart();
        let attempt = catch_unwind(AssertUnwindSafe(|| {
            let puzzle = puzzle.ok_or("its stored grid cannot be read")?;
            self.attempt(id, &puzzle, timeout, limit)
        }));
        let attempt = attempt.unwrap_or_else(|_| {
            self.solver = solver(self.rules);
            Err("the solver failed")
        });
        attempt.unwrap_or_else(|cause| {
            let record = SolveRecord::unfinished(id, Ending::Error, self.stopwatch.elapsed());
            Some(Attempt { record, trouble: Some(Trouble::Failed(cause)) })
        })
    }

    fn attempt(
        &mut self,
        id: i64,
        puzzle: &Puzzle,
        timeout: Option<Duration>,
        limit: Limit,
    ) -> Result<Option<Attempt>, &'static str> {
        let stop = self.solver.solve_puzzle(puzzle, limit.within(timeout)).err();
        let time = if stop.is_some() { self.stopwatch.elapsed() } else { self.stopwatch.worked() };
        let costs = self.solver.take_costs(time);
        let solve = self.solver.last();
        let (allowed, trouble) = match stop {
            Some(Stop::Interrupted) => return Ok(None),
            Some(Stop::Timeout) => (timeout.unwrap_or(time), None),
            // No amount of time would help, so it is not tried again.
            Some(Stop::TooLong) => (Duration::MAX, Some(Trouble::TooLong)),
            None if !solve.board.is_solved() || *solve.board.grid() != puzzle.solution => {
                return Err("the solve does not reach the stored solution");
            }
            None => {
                let rules = self.rules;
                let mut record =
                    SolveRecord::finished(id, solve, rules.rules(), (time, costs), self.record);
                if rules.scale().is_some() {
                    let ratings = solve.ratings().ok_or("it got no rating")?;
                    record.rated = Some(Rated::new(ratings, effort(puzzle)));
                }
                return Ok(Some(Attempt { record, trouble: None }));
            }
        };
        let mut record = SolveRecord::unfinished(id, Ending::timeout(allowed), time);
        record.rating = solve.rating();
        Ok(Some(Attempt { record, trouble }))
    }
}
