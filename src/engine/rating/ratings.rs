//! The three ratings of a puzzle, and the tiers cut from the first.

use std::fmt;

use crate::engine::ladder::Rating;
use crate::engine::solver::Solve;

/// The three Sudoku Explainer ratings of a puzzle. They print as `ER/EP/ED`.
///
/// ```
/// let puzzle = ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";
/// let ratings = ninefold::rate(&puzzle.parse()?)?;
/// assert!(ratings.ed <= ratings.ep && ratings.ep < ratings.er);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ratings {
    /// The highest rating of any step.
    pub er: Rating,
    /// The highest rating up to the first step that places a digit.
    pub ep: Rating,
    /// The rating of the first step.
    pub ed: Rating,
}

/// The tiers of the Sudoku Exchange bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tier {
    /// ER below 1.5
    Easy,
    /// ER from 1.5 and below 2.5
    Medium,
    /// ER from 2.5 and below 5.0
    Hard,
    /// ER from 5.0
    Diabolical,
}

impl Rating {
    /// The tier of a puzzle with this ER.
    pub const fn tier(self) -> Tier {
        match self.0 {
            ..15 => Tier::Easy,
            15..25 => Tier::Medium,
            25..50 => Tier::Hard,
            50.. => Tier::Diabolical,
        }
    }
}

impl Solve {
    /// ER, EP and ED of a finished solve on a scale.
    pub(crate) fn ratings(&self) -> Option<Ratings> {
        let first_placement =
            self.steps.iter().position(|step| step.inference.placement().is_some())?;
        let ep = self.steps[..=first_placement].iter().filter_map(|step| step.rating).max()?;
        Some(Ratings { er: self.rating()?, ep, ed: self.steps[0].rating? })
    }
}

impl Tier {
    /// Every tier, easiest first.
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Diabolical];

    /// The name in `ratings.tier`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Diabolical => "diabolical",
        }
    }
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.er, self.ep, self.ed)
    }
}
