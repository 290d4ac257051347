//! Trial and error: removing each candidate that, once assumed, leads to a contradiction.
//!
//! A removal stays possible when others are made, so the order of the trials does not matter.

use super::singles::{Broken, Marks, Position};
use crate::engine::board::{Candidate, Puzzle};
use crate::engine::hot::{apply, hot};
use crate::engine::limit::{Limit, Stop};

/// What became of one trial.
pub enum Trial {
    /// The assumption is false.
    Refuted,
    /// It stands, and so would any of these candidates, which follow from it.
    Stands(Marks),
}

/// Removes what `attempt` refutes and places singles, until neither applies. Candidates that are `spared`
/// are never tried. Says whether that led to a contradiction.
#[inline(always)]
pub fn exhaust(
    position: &mut Position,
    spared: Marks,
    mut attempt: impl FnMut(&Position, Candidate) -> Result<Trial, Stop>,
) -> Result<bool, Stop> {
    // What has stood since the last removal.
    let mut standing = spared;
    loop {
        let untried = position.open() - standing;
        if untried.is_empty() {
            return Ok(false);
        }
        for candidate in untried.iter() {
            if standing.contains(candidate) || !position.is_open(candidate) {
                continue;
            }
            match attempt(position, candidate)? {
                Trial::Stands(implied) => standing = standing | implied,
                Trial::Refuted => {
                    position.remove(candidate);
                    if position.settle().is_err() {
                        return Ok(true);
                    }
                    standing = spared;
                }
            }
        }
    }
}

/// Assumes a candidate, and follows it with T&E(`depth`).
#[inline(always)]
pub fn assume(
    position: &Position,
    candidate: Candidate,
    depth: u32,
    limit: Limit,
) -> Result<Trial, Stop> {
    let mut assumed = position.with(candidate);
    if assumed.settle().is_err() {
        return Ok(Trial::Refuted);
    }
    // Shallow trials come first, since they do most of the work for little.
    for depth in 1..=depth {
        if try_all(&mut assumed, Marks::default(), depth, limit)? {
            return Ok(Trial::Refuted);
        }
    }
    Ok(Trial::Stands(assumed.placed()))
}

/// Applies T&E(`depth`), for a depth of 1 or more. Says whether that led to a contradiction.
#[apply(hot)]
pub fn try_all(
    position: &mut Position,
    spared: Marks,
    depth: u32,
    limit: Limit,
) -> Result<bool, Stop> {
    limit.check()?;
    exhaust(
        position,
        spared,
        #[inline(always)]
        |position, candidate| assume(position, candidate, depth - 1, limit),
    )
}

/// The least n, up to `deepest`, for which T&E(n) solves the puzzle.
pub fn depth_up_to(puzzle: &Puzzle, deepest: u32, limit: Limit) -> Result<Option<u32>, Stop> {
    let (mut position, solution) =
        (Position::expanded(&puzzle.grid), Marks::of_grid(&puzzle.solution));
    let mut depth = 0;
    while !position.open().is_empty() {
        if depth == deepest {
            return Ok(None);
        }
        depth += 1;
        try_all(&mut position, solution, depth, limit)?;
    }
    Ok(Some(depth))
}

/// The least n for which T&E(n) solves the puzzle.
pub fn depth(puzzle: &Puzzle, limit: Limit) -> Result<u32, Stop> {
    Ok(depth_up_to(puzzle, 81, limit)?.expect("a trial for each cell solves anything"))
}

/// The fewest right digits to add so that singles solve the puzzle.
pub fn backdoor(puzzle: &Puzzle, limit: Limit) -> Result<u32, Stop> {
    let position = Position::expanded(&puzzle.grid);
    let missing: Vec<_> = (Marks::of_grid(&puzzle.solution) - position.placed()).iter().collect();
    let mut size = 0;
    while !opens(&position, &missing, size, limit)? {
        size += 1;
    }
    Ok(size)
}

/// Whether singles solve the position once `size` of the `keys` are added.
fn opens(position: &Position, keys: &[Candidate], size: u32, limit: Limit) -> Result<bool, Stop> {
    if size == 0 {
        return Ok(position.open().is_empty());
    }
    limit.check()?;
    for (index, &key) in keys.iter().enumerate().filter(|&(_, &key)| position.is_open(key)) {
        let mut next = position.with(key);
        next.settle().unwrap_or_else(|Broken| unreachable!("the digit is the solution's"));
        if opens(&next, &keys[index + 1..], size - 1, limit)? {
            return Ok(true);
        }
    }
    Ok(false)
}
