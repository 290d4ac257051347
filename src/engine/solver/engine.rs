//! The find-then-apply loop, with guessing as the last resort.

use std::iter::once_with;
use std::time::Duration;

use super::finder::{Finder, uniqueness};
use super::{Outcome, RuleSet, Solve, Step};
use crate::engine::board::{Board, Candidate, Candidates, Grid, Puzzle};
use crate::engine::costs::Cost;
use crate::engine::hot::{apply, hot};
use crate::engine::ladder::{Detail, Rating, Uniqueness};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::{Effect, Finding, Inference, Reason, Rule};

/// Solves one puzzle after another with the same rules, reusing its buffers.
pub struct Solver {
    rules: RuleSet,
    finder: Finder,
    most_steps: usize,
    solve: Solve,
}

impl Solver {
    /// A solver for these rules.
    pub fn new(rules: RuleSet) -> Self {
        let solve =
            Solve { outcome: Outcome::Deduced, steps: Vec::new(), board: Board::new(&Grid::EMPTY) };
        Self { rules, finder: Finder::new(Detail::Effects), most_steps: usize::MAX, solve }
    }

    /// Makes the chains of a scale carry their links, which costs time and only explanations need.
    pub fn with_proofs(self) -> Self {
        Self { finder: Finder::new(Detail::Proofs), ..self }
    }

    /// Gives up rather than guess again after this many steps. Weak rules can guess until memory runs out.
    pub fn with_most_steps(self, most_steps: usize) -> Self {
        Self { most_steps, ..self }
    }

    /// Solves any position. The steps taken before a stop stay in [`Solver::last`].
    pub fn solve(&mut self, board: &Board, limit: Limit) -> Result<&Solve, Stop> {
        self.run(board.clone(), uniqueness(board, &self.rules), limit)
    }

    /// As [`Solver::solve`], without counting the solutions: a puzzle has one.
    pub fn solve_puzzle(&mut self, puzzle: &Puzzle, limit: Limit) -> Result<&Solve, Stop> {
        self.run(Board::new(&puzzle.grid), Uniqueness::Assured, limit)
    }

    fn run(&mut self, board: Board, uniqueness: Uniqueness, limit: Limit) -> Result<&Solve, Stop> {
        self.solve.steps.clear();
        self.solve.outcome = Outcome::Deduced;
        self.solve.board = self.branch(board, 0, uniqueness, limit)?;
        if self.solve.board.is_broken() {
            self.solve.outcome = Outcome::Inconsistent;
        }
        Ok(&self.solve)
    }

    /// The latest solve, finished or not.
    pub fn last(&self) -> &Solve {
        &self.solve
    }

    /// The latest solve, to keep.
    pub fn into_last(self) -> Solve {
        self.solve
    }

    /// What each rule has cost since the last call, which was `time` of work ago.
    pub fn take_costs(&mut self, time: Duration) -> Vec<(Rule, Cost)> {
        self.finder.costs.take(time)
    }

    /// Works on until the board is full or broken, and returns it.
    fn branch(
        &mut self,
        mut board: Board,
        depth: u8,
        uniqueness: Uniqueness,
        limit: Limit,
    ) -> Result<Board, Stop> {
        while !board.is_broken() && !board.is_solved() {
            // Reading the clock takes as long as a step. Slow searches check for themselves.
            if self.solve.steps.len() % 16 == 15 {
                limit.check()?;
            }
            let steps = &mut self.solve.steps;
            // Unlike `push`, this finds the room first, and so need not copy the step.
            let take = |inference, rating| {
                steps.extend(once_with(|| Step { inference, depth, on_path: true, rating }));
            };
            if self.finder.next(&self.rules, &board, uniqueness, limit, take)? {
                take_effect(&steps[steps.len() - 1].inference.effect, &mut board);
                continue;
            }
            if self.solve.steps.len() > self.most_steps {
                return Err(Stop::TooLong);
            }
            let guess = choose_guess(&board);
            let first_step = self.solve.steps.len();
            let mut attempt = board.clone();
            self.solve.outcome = Outcome::Guessed;
            self.record(
                &mut attempt,
                Finding::place(guess, Reason::Guess(guess)).by(Rule::GUESS),
                depth + 1,
            );
            let end = self.branch(attempt, depth + 1, uniqueness, limit)?;
            if end.is_solved() {
                return Ok(end);
            }
            self.solve.steps[first_step..].iter_mut().for_each(|step| step.on_path = false);
            let removal = Finding::remove(Candidates::from_iter([guess]), Reason::Backtrack(guess));
            self.record(&mut board, removal.by(Rule::BACKTRACK), depth);
        }
        Ok(board)
    }

    /// Takes a guess or a backtrack.
    fn record(&mut self, board: &mut Board, inference: Inference, depth: u8) {
        let rating = self.rules.scale().map(|_| Rating::STUCK);
        take_effect(&inference.effect, board);
        self.solve.steps.push(Step { inference, depth, on_path: true, rating });
    }
}

/// [`Effect::apply`], compiled for the processor.
#[apply(hot)]
pub fn take_effect(effect: &Effect, board: &mut Board) {
    effect.apply(board);
}

/// The lowest digit of the first cell with the fewest candidates.
fn choose_guess(board: &Board) -> Candidate {
    let cell = board.empty().iter().min_by_key(|&cell| board.marks(cell).len());
    let guess = cell.and_then(|cell| Some(Candidate::new(cell, board.marks(cell).first()?)));
    guess.expect("a board that is neither solved nor broken has a candidate in every empty cell")
}
