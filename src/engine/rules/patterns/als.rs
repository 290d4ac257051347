//! ALS-XZ: two almost locked sets that compete for a digit.
//!
//! A position has a hundred or so almost locked sets, too many to compare in pairs. Instead each set
//! gets a bit, and each candidate a mask of the sets that it would strip of its digit.

use arrayvec::ArrayVec;

use super::sets::{Als, each_als};
use crate::engine::board::bitset::Set;
use crate::engine::board::{Board, Candidates, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::AlsPair;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Sets, by their place in a batch of [`BATCH`].
type Sets = Set<usize, u128>;
const BATCH: usize = 128;

/// ALS-XZ. Two almost locked sets share a restricted digit x:
/// all its places in one see all those in the other, so one of the sets lacks it
/// and is locked. Any other shared digit z is therefore in one of them, and leaves every cell that
/// sees all its places in both.
///
/// With two restricted digits each set takes one, and both are locked. The restricted
/// digits leave the cells that see all their places in both sets, and each other digit of a set leaves
/// the cells outside both that see all its places in that set.
#[apply(hot)]
pub fn als_xz(board: &Board, sink: &mut Sink) -> Flow {
    let mut all = ArrayVec::<Als, { 27 * 512 }>::new();
    each_als(board, |set| all.push(set));
    for start in (0..all.len()).step_by(BATCH) {
        let mut stripped = [[Sets::EMPTY; 81]; 9];
        for (index, &set) in all[start..].iter().enumerate() {
            let bit = if index < BATCH { Sets::of(index) } else { Sets::EMPTY };
            for partner in partners(board, set, bit, &mut stripped) {
                report(board, all[start + partner], set, sink)?;
            }
        }
    }
    Flow::Continue(())
}

/// The sets entered so far that may make a pattern with `set`, which is then entered as `bit`.
/// `stripped` has, by digit and cell, the sets whose places for the digit all see the cell.
#[inline(always)]
fn partners(board: &Board, set: Als, bit: Sets, stripped: &mut [[Sets; 81]; 9]) -> Sets {
    let (mut found, mut linked, mut pinching) = (Sets::EMPTY, Sets::EMPTY, Sets::EMPTY);
    for digit in set.watched {
        let stripped = &mut stripped[digit.index()];
        let (mut links, mut watchers) = (Sets::from_bits(u128::MAX), board.places(digit));
        for position in set.spots(board, digit) {
            let cell = set.house.members()[position];
            links &= stripped[cell.index()];
            watchers &= cell.peers();
        }
        let mut pinches = Sets::EMPTY;
        for cell in watchers {
            pinches |= stripped[cell.index()];
            stripped[cell.index()] |= bit;
        }
        found |= (links & (linked | pinching)) | (pinches & linked);
        linked |= links;
        pinching |= pinches;
    }
    found
}

#[inline(always)]
fn report(board: &Board, first: Als, second: Als, sink: &mut Sink) -> Flow {
    let (cells, others) = (first.cells(), second.cells());
    let shared = first.digits() & second.digits();
    let is_restricted =
        |&digit: &Digit| (board.places(digit) & others).is_subset(first.watchers(board, digit));
    let restricted: Digits = shared.iter().filter(is_restricted).collect();
    let mut removals = Candidates::EMPTY;
    for digit in if restricted.has_several() { restricted } else { shared - restricted } {
        removals[digit] = first.watchers(board, digit) & second.watchers(board, digit);
    }
    if restricted.has_several() {
        for set in [first, second] {
            for digit in set.digits() - restricted {
                removals[digit] |= set.watchers(board, digit) - cells - others;
            }
        }
    }
    if removals.is_empty() {
        return Flow::Continue(());
    }
    let digits = first.digits() | second.digits();
    let reason = Reason::AlsPair(AlsPair { sets: [cells, others], digits, restricted });
    sink(Finding::remove(removals, reason))
}
