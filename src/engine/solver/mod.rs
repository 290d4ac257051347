//! Rule sets, the find-then-apply loop, guessing and the trace.

mod engine;
mod finder;
pub mod rule_set;
#[cfg(test)]
mod tests;
mod trace;

pub use engine::Solver;
pub use finder::{Finder, Found};
pub use rule_set::{RuleSet, RuleSetError};
pub use trace::{Outcome, Solve, Step};

use self::finder::uniqueness;
use crate::engine::board::Board;
use crate::engine::ladder::{Detail, Rating, Uniqueness};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::Inference;

/// Whether the set has rules that assume one solution, and they are sound on this position.
pub fn allows_uniqueness(board: &Board, rules: &RuleSet) -> bool {
    uniqueness(board, rules) == Uniqueness::Assured
}

/// The next inference of any set, with its links if it is a chain. A position that is full or shows a
/// contradiction has none.
pub fn find_next(board: &Board, rules: &RuleSet, limit: Limit) -> Result<Option<Found>, Stop> {
    let mut next = None;
    if !board.is_broken() && !board.is_solved() {
        let take = |inference, rating| next = Some((inference, rating));
        Finder::new(Detail::Proofs).next(rules, board, uniqueness(board, rules), limit, take)?;
    }
    Ok(next)
}

/// As [`find_next`], every instance of each rule.
pub fn find_all(board: &Board, rules: &RuleSet, limit: Limit) -> Result<Vec<Found>, Stop> {
    if board.is_broken() || board.is_solved() {
        return Ok(Vec::new());
    }
    Finder::new(Detail::Proofs).all(rules, board, uniqueness(board, rules), limit)
}

/// [`find_next`] with no limit.
pub fn next_rated(board: &Board, rules: &RuleSet) -> Option<Found> {
    find_next(board, rules, Limit::default()).expect("there is no limit to reach")
}

/// Every instance of each rule of `se`, with its rating.
pub fn all_se(board: &Board) -> Vec<(Inference, Rating)> {
    let found = find_all(board, &crate::Scale::Se.into(), Limit::default());
    found
        .into_iter()
        .flatten()
        .filter_map(|(inference, rating)| Some((inference, rating?)))
        .collect()
}
