//! Properties of a puzzle that depend on no rule set, and what it needs of one.

mod braids;
mod minimal;
mod needs;
mod singles;
#[cfg(test)]
mod tests;
mod trial;

use std::fmt;
use std::str::FromStr;

use self::minimal::is_minimal;
pub use self::needs::Needs;
use self::singles::Position;
use crate::engine::board::canonical::automorphisms;
use crate::engine::board::{Grid, Puzzle, canonical};
use crate::engine::limit::{Limit, Stop};
use crate::engine::prose::{list, near_matches};

/// A property of a puzzle. It parses from its name, with hyphens or underscores, and prints with hyphens.
///
/// ```
/// assert_eq!("te-depth".parse(), Ok(ninefold::Measure::TeDepth));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Measure {
    /// How deeply trials must nest to solve it.
    TeDepth,
    /// Berthier's braid rating, up to depth 1.
    B,
    /// The braid length that trials need, at depth 2.
    Bxb,
    /// The fewest right digits to add so that singles solve it.
    Backdoor,
    /// Whether no given can go.
    Minimal,
    /// How many transformations map it to itself.
    Automorphisms,
    /// The grid when singles stall.
    Expanded,
    /// The minlex form of that grid.
    ExpandedClass,
    /// The minlex form of the solution.
    SolutionClass,
    /// The minlex form of the puzzle. A database has it in `puzzles`, not in `measures`.
    Canonical,
}

/// The value of a [`Measure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measured {
    /// The measure does not apply at this puzzle's depth.
    Undefined,
    /// A count, or 1 and 0 for yes and no.
    Number(u32),
    /// A grid.
    Grid(Grid),
}

impl Measure {
    /// The stored measures, in the order of the columns of `measures`.
    pub(crate) const ALL: [Self; 9] = [
        Self::TeDepth,
        Self::B,
        Self::Bxb,
        Self::Backdoor,
        Self::Minimal,
        Self::Automorphisms,
        Self::Expanded,
        Self::ExpandedClass,
        Self::SolutionClass,
    ];

    /// Its name in SQL, CSV and JSON.
    pub(crate) fn column(self) -> &'static str {
        match self {
            Self::TeDepth => "te_depth",
            Self::B => "b",
            Self::Bxb => "bxb",
            Self::Backdoor => "backdoor",
            Self::Minimal => "minimal",
            Self::Automorphisms => "automorphisms",
            Self::Expanded => "expanded",
            Self::ExpandedClass => "expanded_class",
            Self::SolutionClass => "solution_class",
            Self::Canonical => "canonical",
        }
    }

    /// Whether it is computed without being named.
    pub(crate) fn is_cheap(self) -> bool {
        !matches!(self, Self::B | Self::Bxb | Self::Backdoor)
    }

    /// Whether its value is a grid, and no number.
    pub(crate) fn is_grid(self) -> bool {
        matches!(self, Self::Expanded | Self::ExpandedClass | Self::SolutionClass | Self::Canonical)
    }

    /// Its value for a puzzle.
    pub(crate) fn of(self, puzzle: &Puzzle, limit: Limit) -> Result<Measured, Stop> {
        let number = |value: Option<u32>| value.map_or(Measured::Undefined, Measured::Number);
        let expanded = || Position::expanded(&puzzle.grid).grid();
        Ok(match self {
            Self::TeDepth => Measured::Number(trial::depth(puzzle, limit)?),
            Self::B => number(braids::b(puzzle, limit)?),
            Self::Bxb => number(braids::bxb(puzzle, limit)?),
            Self::Backdoor => Measured::Number(trial::backdoor(puzzle, limit)?),
            Self::Minimal => Measured::Number(is_minimal(puzzle).into()),
            Self::Automorphisms => Measured::Number(automorphisms(puzzle)),
            Self::Expanded => Measured::Grid(expanded()),
            Self::ExpandedClass => Measured::Grid(canonical(&expanded())),
            Self::SolutionClass => Measured::Grid(canonical(&puzzle.solution)),
            Self::Canonical => Measured::Grid(canonical(&puzzle.grid)),
        })
    }
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let column = name.trim().replace('-', "_");
        let found = Self::ALL
            .into_iter()
            .chain([Self::Canonical])
            .find(|known| known.column().eq_ignore_ascii_case(&column));
        found.ok_or_else(|| match near_matches(&column, Self::ALL.map(Self::column)).first() {
            Some(near) => {
                format!("there is no measure `{name}`; did you mean {}?", near.replace('_', "-"))
            }
            None => format!("there is no measure `{name}`; there are {}", list(Self::ALL, "and")),
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.column().replace('_', "-"))
    }
}

/// Nothing for a value that is not defined.
impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Undefined => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Grid(grid) => grid.fmt(f),
        }
    }
}
