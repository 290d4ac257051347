//! Counting solutions.

mod bands;
mod completions;
mod matching;
mod search;
#[cfg(test)]
mod tests;

use super::{Board, Candidate, Grid};
pub use bands::{Bands, Progress};
pub use completions::{with_cells_filled, with_one_more};
use search::Found;

/// How many solutions there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solutions {
    /// None.
    None,
    /// Exactly this one.
    One(Grid),
    /// Two or more.
    Several,
}

/// Counts the solutions of a puzzle, up to two. Clashing givens have none.
pub fn solutions(puzzle: &Grid) -> Solutions {
    Found::search(&Bands::of_grid(puzzle), 2).into()
}

/// Counts the solutions that a position's candidates allow, up to two.
pub fn solutions_from(board: &Board) -> Solutions {
    Found::search(&Bands::of_board(board), 2).into()
}

/// Whether some solution of `grid` lacks `candidate`. This is the cheap way to learn whether a
/// puzzle needs a clue, since the known solution is never searched for.
pub fn is_solvable_without(grid: &Grid, candidate: Candidate) -> bool {
    let mut bands = Bands::of_grid(grid);
    bands.remove(candidate);
    !Found::search(&bands, 1).grids.is_empty()
}

/// A solution of `grid` other than `known`, if there is one.
pub fn another_solution(grid: &Grid, known: &Grid) -> Option<Grid> {
    Found::search(&Bands::of_grid(grid), 2).grids.into_iter().find(|solution| solution != known)
}

/// How many candidates singles and locked candidates leave in a solvable grid: 81 if they solve it.
pub fn open_candidates(grid: &Grid) -> usize {
    let mut bands = Bands::of_grid(grid);
    bands.propagate();
    bands.candidates().len()
}

/// Fills `grid` by random guesses. Gives up, rather than backtrack far, if they lead nowhere.
pub fn random_solution(grid: &Grid, random: &mut fastrand::Rng) -> Option<Grid> {
    let mut bands = Bands::of_grid(grid);
    let mut otherwise = None;
    loop {
        match bands.propagate() {
            Progress::Broken => bands = otherwise.take()?,
            Progress::Solved => return Some(bands.solution()),
            Progress::Stuck { open, .. } => {
                let cell = open.iter().nth(random.u8(..open.len() as u8).into())?;
                let marks = bands.marks(cell);
                let digit = marks.iter().nth(random.u8(..marks.len() as u8).into())?;
                otherwise.insert(bands).remove(Candidate::new(cell, digit));
                bands.place(Candidate::new(cell, digit));
            }
        }
    }
}

impl From<Found> for Solutions {
    fn from(found: Found) -> Self {
        match found.grids[..] {
            [] => Self::None,
            [solution] => Self::One(solution),
            _ => Self::Several,
        }
    }
}
