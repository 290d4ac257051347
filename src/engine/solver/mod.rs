//! Rule sets, the find-then-apply loop, guessing and the trace.

mod engine;
mod finder;
pub mod rule_set;
#[cfg(test)]
mod tests;
mod trace;

pub use engine::{Solver, take_effect};
pub use finder::{Finder, Found};
pub use rule_set::{RuleSet, RuleSetError};
pub use trace::{Outcome, Solve, Step};

use self::finder::uniqueness;
use crate::engine::board::Board;
use crate::engine::ladder::Detail;
use crate::engine::limit::{Limit, Stop};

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
