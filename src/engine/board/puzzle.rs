//! A grid that is known to have exactly one solution.

use super::{Digit, Grid, House, Solutions, solutions};

/// A grid with exactly one solution, and that solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The givens.
    pub grid: Grid,
    /// The only way to fill the rest.
    pub solution: Grid,
}

/// Why a grid is not a proper puzzle.
///
/// ```
/// let blank = ".".repeat(81).parse()?;
/// assert_eq!(ninefold::rate(&blank), Err(ninefold::PuzzleError::MultipleSolutions));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// A digit is given twice in a house.
    #[error("{0} twice in {1}")]
    Conflict(Digit, House),
    /// The givens do not clash, yet cannot be completed.
    #[error("no solution")]
    NoSolution,
    /// The givens can be completed in more than one way.
    #[error("more than one solution")]
    MultipleSolutions,
    /// No cell is empty.
    #[error("already solved, nothing to rate")]
    Solved,
}

impl Puzzle {
    /// Checks that `grid` has an empty cell and exactly one solution.
    pub fn new(grid: Grid) -> Result<Self, PuzzleError> {
        match solutions(&grid) {
            Solutions::One(solution) if solution == grid => Err(PuzzleError::Solved),
            Solutions::One(solution) => Ok(Self { grid, solution }),
            Solutions::Several => Err(PuzzleError::MultipleSolutions),
            Solutions::None => Err(PuzzleError::unsolvable(&grid)),
        }
    }
}

impl PuzzleError {
    /// The error for a grid that is known to have no solution.
    pub(crate) fn unsolvable(grid: &Grid) -> Self {
        grid.conflict().map_or(Self::NoSolution, |(digit, house)| Self::Conflict(digit, house))
    }

    /// The name stored in `rejects.reason`.
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Conflict(..) => "conflict",
            Self::NoSolution => "no-solution",
            Self::MultipleSolutions => "multiple-solutions",
            Self::Solved => "solved",
        }
    }
}
