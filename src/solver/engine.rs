//! The find-then-apply loop, with guessing as the last resort.

use super::{Outcome, RuleSet, Solve, Step};
use crate::board::{Board, Candidate, Candidates, Cells, Digits, Grid, Solutions, solutions};
use crate::costs::Costs;
use crate::limit::{Limit, Stop};
use crate::rules::{Finding, Inference, Reason, Rule};

/// Solves one puzzle after another with the same rules, reusing its buffers.
pub struct Solver {
    rules: RuleSet,
    solve: Solve,
    costs: Costs,
}

impl Solver {
    /// A solver for these rules.
    pub fn new(rules: RuleSet) -> Self {
        let solve =
            Solve { outcome: Outcome::Deduced, steps: Vec::new(), board: Board::new(&Grid::EMPTY) };
        Self { rules, solve, costs: Costs::default() }
    }

    /// Makes the chains of `se` carry their links, which costs time and only explanations need.
    pub fn with_proofs(self) -> Self {
        self // SCAFFOLD
    }

    /// Solves a position. `solution` is the only solution of its filled cells, where that is known.
    /// The steps taken before a stop stay in [`Solver::last`].
    pub fn solve(
        &mut self,
        board: &Board,
        solution: Option<&Grid>,
        limit: Limit,
    ) -> Result<&Solve, Stop> {
        self.solve.steps.clear();
        self.solve.outcome = Outcome::Deduced;
        self.costs.begin_solve();
        let unique = solution.is_some() || allows_uniqueness(board, &self.rules);
        self.solve.board = self.branch(board.clone(), 0, unique, limit)?;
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

    /// What each rule has cost since the last call.
    pub fn take_costs(&mut self) -> Costs {
        self.costs.take()
    }

    /// Works on until the board is full or broken, and returns it.
    fn branch(
        &mut self,
        mut board: Board,
        depth: u8,
        unique: bool,
        limit: Limit,
    ) -> Result<Board, Stop> {
        while !board.is_broken() && !board.is_solved() {
            if self.solve.steps.len().is_multiple_of(16) {
                limit.check()?;
            }
            let mut usable =
                self.rules.rules().iter().filter(|rule| unique || !rule.entry().assumes_unique);
            if let Some(inference) =
                usable.find_map(|&rule| self.costs.measure(rule, || rule.find(&board)))
            {
                self.record(&mut board, inference, depth);
                continue;
            }
            let guess = choose_guess(&board);
            let reason = Reason {
                digits: Digits::of(guess.digit),
                cells: Cells::of(guess.cell),
                ..Reason::default()
            };
            let first_step = self.solve.steps.len();
            let mut attempt = board.clone();
            self.solve.outcome = Outcome::Guessed;
            self.record(
                &mut attempt,
                Finding::place(guess, reason.clone()).by(Rule::GUESS),
                depth + 1,
            );
            let end = self.branch(attempt, depth + 1, unique, limit)?;
            if end.is_solved() {
                return Ok(end);
            }
            self.solve.steps[first_step..].iter_mut().for_each(|step| step.on_path = false);
            let removal = Candidates::of_digit(guess.digit, Cells::of(guess.cell));
            self.record(&mut board, Finding::remove(removal, reason).by(Rule::BACKTRACK), depth);
        }
        Ok(board)
    }

    #[inline]
    fn record(&mut self, board: &mut Board, inference: Inference, depth: u8) {
        inference.effect.apply(board);
        self.solve.steps.push(Step { inference, depth, on_path: true, rating: None });
    }
}

/// Whether the set's uniqueness rules, if it has any, are sound here. Their argument swaps digits in a
/// solution whatever the pencil marks say, so it is the filled cells that must have only one.
pub(crate) fn allows_uniqueness(board: &Board, rules: &RuleSet) -> bool {
    rules.rules().iter().any(|rule| rule.entry().assumes_unique)
        && solutions(board.grid()) != Solutions::Several
}

/// The lowest digit of the first cell with the fewest candidates.
fn choose_guess(board: &Board) -> Candidate {
    let cell = board.empty().iter().min_by_key(|&cell| board.marks(cell).len());
    let guess = cell.and_then(|cell| Some(Candidate::new(cell, board.marks(cell).first()?)));
    guess.expect("a board that is neither solved nor broken has a candidate in every empty cell")
}
