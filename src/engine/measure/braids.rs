//! Braids: trials that reach their contradiction with few singles.
//!
//! A braid of length n assumes a candidate and places at most n - 1 further singles, freely chosen.

use super::singles::{Marks, Position};
use super::trial::{Trial, assume, depth_up_to, exhaust};
use crate::engine::board::{Candidate, Puzzle};
use crate::engine::hot::{apply, hot};
use crate::engine::limit::{Limit, Stop};

/// The least length for which singles and braids solve the puzzle. `None` above depth 1.
pub fn b(puzzle: &Puzzle, limit: Limit) -> Result<Option<u32>, Stop> {
    if depth_up_to(puzzle, 1, limit)?.is_none() {
        return Ok(None);
    }
    least_length(puzzle, |position, candidate, length| braid(position, candidate, length, limit))
        .map(Some)
}

/// The least length for which trials that use singles and braids solve the puzzle. `None` at any depth
/// but 2.
pub fn bxb(puzzle: &Puzzle, limit: Limit) -> Result<Option<u32>, Stop> {
    if depth_up_to(puzzle, 2, limit)? != Some(2) {
        return Ok(None);
    }
    let attempt = |position: &Position, candidate, length| {
        // What stands against braids of any length is found far sooner.
        if let stands @ Trial::Stands(_) = assume(position, candidate, 1, limit)? {
            return Ok(stands);
        }
        let mut assumed = position.with(candidate);
        if assumed.settle().is_err() {
            return Ok(Trial::Refuted);
        }
        let inner = |position: &Position, candidate| braid(position, candidate, length, limit);
        let is_refuted = exhaust(&mut assumed, Marks::default(), inner)?;
        Ok(if is_refuted { Trial::Refuted } else { Trial::Stands(assumed.placed()) })
    };
    least_length(puzzle, attempt).map(Some)
}

/// Raises the length, keeping earlier removals, until `attempt` solves the puzzle.
fn least_length(
    puzzle: &Puzzle,
    attempt: impl Fn(&Position, Candidate, u32) -> Result<Trial, Stop>,
) -> Result<u32, Stop> {
    let (mut position, solution) =
        (Position::expanded(&puzzle.grid), Marks::of_grid(&puzzle.solution));
    let mut length = 0;
    while !position.open().is_empty() {
        length += 1;
        exhaust(&mut position, solution, |position, candidate| {
            attempt(position, candidate, length)
        })?;
    }
    Ok(length)
}

/// Looks for a braid of at most this length that refutes the candidate.
fn braid(
    position: &Position,
    candidate: Candidate,
    length: u32,
    limit: Limit,
) -> Result<Trial, Stop> {
    let is_refuted = can_break(&position.with(candidate), Marks::default(), length - 1, limit)?;
    Ok(if is_refuted { Trial::Refuted } else { Trial::Stands(Marks::of(candidate)) })
}

/// Whether at most `spare` singles, none of them `declined`, lead to a contradiction.
///
/// It searches sets of singles, not orders: once the sets with one single have failed, it is declined.
#[apply(hot)]
fn can_break(position: &Position, declined: Marks, spare: u32, limit: Limit) -> Result<bool, Stop> {
    /// With fewer singles to spare, a search is too short to be worth a look at the clock.
    const LONG_SEARCH: u32 = 4;
    let Ok(singles) = position.singles() else { return Ok(true) };
    if spare >= LONG_SEARCH {
        limit.check()?;
    }
    let mut declined = declined;
    for single in (singles - declined).iter() {
        if !rounds_break(*position, singles, declined, spare) {
            break;
        }
        if can_break(&position.with(single), declined, spare - 1, limit)? {
            return Ok(true);
        }
        declined = declined | Marks::of(single);
    }
    Ok(false)
}

/// Whether `rounds` of placing all singles at once, but for the `declined`, lead to a contradiction. If
/// not, neither does any choice of that many singles.
#[inline(always)]
fn rounds_break(mut position: Position, mut singles: Marks, declined: Marks, rounds: u32) -> bool {
    for _ in 0..rounds {
        let allowed = singles - declined;
        if allowed.is_empty() {
            return false;
        }
        position.place_all(allowed);
        let Ok(next) = position.singles() else { return true };
        singles = next;
    }
    false
}
