//! Rule sets, the find-then-apply loop, guessing and the trace.

mod engine;
pub mod rule_set;
mod trace;

pub use engine::Solver;
pub(crate) use engine::allows_uniqueness;
pub use rule_set::{RuleSet, RuleSetError};
pub use trace::{Outcome, Solve, Step};

use crate::board::Board;
use crate::rating::Rating;
use crate::rules::Inference;

/// The next inference of any set, with its links if it is a chain and its rating if the set is `se`.
pub(crate) fn next_rated(board: &Board, rules: &RuleSet) -> Option<(Inference, Option<Rating>)> {
    let unique = allows_uniqueness(board, rules); // SCAFFOLD: se
    let mut usable = rules.rules().iter().filter(|rule| unique || !rule.entry().assumes_unique);
    usable.find_map(|rule| rule.find(board)).map(|inference| (inference, None))
}

/// Every instance of each rule of `se`, with its rating.
pub(crate) fn all_se(_board: &Board) -> Vec<(Inference, Rating)> {
    Vec::new() // SCAFFOLD
}
