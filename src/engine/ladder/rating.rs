//! The rating of a step.

use std::fmt;

/// A value on a [`Scale`](super::Scale). It prints with one decimal, as `7.2`.
///
/// ```
/// let puzzle = ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.";
/// let er = ninefold::rate(&puzzle.parse()?)?.er;
/// assert_eq!((er.tenths(), f64::from(er)), (76, 7.6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rating(pub(crate) u8);

impl Rating {
    /// What Sudoku Explainer gives a position in which none of its techniques applies.
    pub(crate) const STUCK: Self = Self(200);

    /// The rating nearest to a decimal.
    pub(crate) fn nearest(decimal: f64) -> Self {
        Self((decimal * 10.0).round() as u8)
    }

    /// The rating in tenths: 72 for 7.2.
    pub const fn tenths(self) -> u8 {
        self.0
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        Self::from(rating.0) / 10.0
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}
