//! Rule sets, the find-then-apply loop, guessing and the trace.

mod engine;
mod finder;
pub mod rule_set;
#[cfg(test)]
mod tests;
mod trace;

pub use engine::Solver;
pub use rule_set::{RuleSet, RuleSetError};
pub use trace::{Outcome, Solve, Step};

use self::finder::{Finder, uniqueness};
use crate::engine::board::Board;
use crate::engine::limit::Limit;
use crate::engine::rating::Rating;
use crate::engine::rating::se::{Detail, Procedure, Rated, Uniqueness};
use crate::engine::rules::Inference;

/// Whether the set has rules that assume one solution, and they are sound on this position.
pub fn allows_uniqueness(board: &Board, rules: &RuleSet) -> bool {
    uniqueness(board, rules) == Uniqueness::Assured
}

/// The next inference of any set, with its links if it is a chain and its rating if the set is `se`.
/// A position that is full or shows a contradiction has none.
pub fn next_rated(board: &Board, rules: &RuleSet) -> Option<(Inference, Option<Rating>)> {
    if board.is_broken() || board.is_solved() {
        return None;
    }
    let mut next = None;
    let take = |inference, rating| next = Some((inference, rating));
    let searched = Finder::new(Detail::Proofs).next(
        rules,
        board,
        uniqueness(board, rules),
        Limit::default(),
        take,
    );
    searched.expect("there is no limit to reach");
    next
}

/// Every instance of each rule of `se`, with its rating. See [`Procedure::all`].
pub fn all_se(board: &Board) -> Vec<Rated> {
    if board.is_broken() || board.is_solved() {
        return Vec::new();
    }
    let uniqueness = uniqueness(board, &"se".parse().expect("se is a set"));
    Procedure::new(Detail::Proofs)
        .all(board, uniqueness, Limit::default())
        .expect("there is no limit to reach")
}
