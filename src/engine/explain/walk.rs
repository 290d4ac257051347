//! What there is to explain: one inference, or a whole solve with the position before each step.

use std::time::Duration;

use super::Symbols;
use super::case::Case;
use super::proof::proof_lines;
use super::sentence::sentence;
use crate::engine::board::{Board, Contradiction, Solutions, solutions_from};
use crate::engine::limit::Limit;
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::Rating;
use crate::engine::rules::{Flow, Inference, Rule};
use crate::engine::solver::{self, Outcome, RuleSet, Solve, Solver, Step};

/// More steps than this explain nothing.
const MOST_STEPS: usize = 50_000;

/// An inference in the position where it applies.
pub struct Hint {
    /// The position before it.
    pub board: Board,
    /// What is inferred.
    pub inference: Inference,
    /// Its rating, with the set `se` only.
    pub rating: Option<Rating>,
    /// For a backtrack, how the branch failed.
    pub fault: Option<Contradiction>,
}

impl Hint {
    /// The inference that a solve would make next, short of a guess.
    pub fn next(board: &Board, rules: &RuleSet) -> Option<Self> {
        let (inference, rating) = solver::next_rated(board, rules)?;
        Some(Self { board: board.clone(), inference, rating, fault: None })
    }

    /// Every instance of each rule, in the order of the rules.
    pub fn all(board: &Board, rules: &RuleSet) -> Vec<Self> {
        let hint =
            |inference, rating| Self { board: board.clone(), inference, rating, fault: None };
        if rules.is_se() {
            let found = solver::all_se(board).into_iter();
            return found.map(|(inference, rating)| hint(inference, Some(rating))).collect();
        }
        let is_unique = solver::allows_uniqueness(board, rules);
        let mut hints = Vec::new();
        for &rule in rules.rules().iter().filter(|rule| is_unique || !rule.entry().assumes_unique) {
            if let Some(search) = rule.entry().search {
                let _ = search(board, &mut |finding| {
                    hints.push(hint(finding.by(rule), None));
                    Flow::Continue(())
                });
            }
        }
        hints
    }

    /// The argument and its effect.
    pub fn sentence(&self, symbols: Symbols) -> String {
        sentence(Case::new(&self.board, &self.inference, symbols), self.fault)
    }

    /// The links of chains that are too tangled for the sentence, a line each.
    pub fn proof(&self, symbols: Symbols) -> Vec<String> {
        proof_lines(&self.board, &self.inference, symbols)
    }
}

/// One solve from start to end.
pub struct Walk {
    /// The position at the start.
    pub start: Board,
    pub symbols: Symbols,
    pub rules: RuleSet,
    pub solutions: Solutions,
    pub solve: Solve,
}

impl Walk {
    /// Solves a position that was written in `symbols`.
    pub fn new(
        start: Board,
        symbols: Symbols,
        rules: RuleSet,
        timeout: Option<Duration>,
    ) -> Result<Self, String> {
        let solutions = solutions_from(&start);
        let mut solver = Solver::new(rules.clone()).with_proofs().with_most_steps(MOST_STEPS);
        let is_done = solver.solve(&start, Limit::after(timeout)).is_ok();
        if solver.last().steps.len() > MOST_STEPS {
            return Err(too_long(solutions));
        } else if !is_done {
            return Err("the solve did not finish within --timeout".into());
        }
        Ok(Self { start, symbols, rules, solutions, solve: solver.into_last() })
    }

    /// Each step, with the position that it was made in.
    pub fn steps(&self) -> impl Iterator<Item = (&Step, Hint)> {
        let (mut board, mut before_guesses) = (self.start.clone(), Vec::new());
        self.solve.steps.iter().map(move |step| {
            let mut fault = None;
            if step.inference.rule == Rule::GUESS {
                before_guesses.push(board.clone());
            } else if step.inference.rule == Rule::BACKTRACK {
                fault = board.contradiction();
                board = before_guesses.pop().expect("every backtrack follows its guess");
            }
            let inference = step.inference.clone();
            let hint = Hint { board: board.clone(), inference, rating: step.rating, fault };
            step.inference.effect.apply(&mut board);
            (step, hint)
        })
    }

    /// How the solve ended, in a sentence or two.
    pub fn verdict(&self, symbols: Symbols) -> String {
        if self.solve.outcome == Outcome::Inconsistent {
            let fault = self.solve.board.contradiction().map(|fault| symbols.contradiction(fault));
            let fault = fault.unwrap_or_else(|| "every option fails".into());
            return format!("Contradiction: {fault}. The puzzle has no solution.");
        }
        let steps = counted(self.solve.steps.len() as u64, "step");
        if self.solutions == Solutions::Several {
            return format!("The puzzle has several solutions. This is one, reached in {steps}.");
        }
        let guesses = self.solve.steps.iter().filter(|step| step.inference.rule == Rule::GUESS);
        let guesses = match guesses.count() {
            0 => "no guess".to_owned(),
            1 => "1 guess".to_owned(),
            count => format!("{count} guesses"),
        };
        let rated = self.solve.ratings().map(|ratings| format!(" ER/EP/ED is {ratings}."));
        format!("Solved in {steps} with {guesses}.{}", rated.unwrap_or_default())
    }
}

fn too_long(solutions: Solutions) -> String {
    let count = match solutions {
        Solutions::None => "no solution",
        Solutions::One(_) => "one solution",
        Solutions::Several => "several solutions",
    };
    let most = grouped(MOST_STEPS as u64);
    format!("the puzzle has {count}, but these rules take over {most} steps on it; try --rules se")
}
