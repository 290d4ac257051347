//! Named levels, in which effort and ER both rise from one to the next.

use std::fmt;
use std::ops::RangeInclusive;

use clap::builder::PossibleValue;

use crate::value::loose_choice;

/// A level that people would agree with: ranges of clues, effort and ER together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Preset {
    /// Many givens, and only hidden singles in a box.
    Beginner,
    /// Hidden singles.
    Easy,
    /// Any single, and patterns that lead straight to one.
    Medium,
    /// Intersections, pairs, triples and the X-wing.
    Hard,
    /// Larger fish, wings, uniqueness and the shortest chains.
    Expert,
    /// Forcing chains.
    Master,
}

impl Preset {
    /// Its name, such as `easy`.
    pub fn name(self) -> &'static str {
        ["beginner", "easy", "medium", "hard", "expert", "master"][self as usize]
    }

    /// Its clues, its effort and its ER.
    pub(super) fn ranges(self) -> [RangeInclusive<f64>; 3] {
        match self {
            Self::Beginner => [40.0..=45.0, 0.0..=6.4, 1.0..=1.2],
            Self::Easy => [33.0..=38.0, 6.6..=7.6, 1.5..=1.5],
            Self::Medium => [28.0..=33.0, 7.8..=8.7, 1.7..=2.5],
            Self::Hard => [26.0..=30.0, 8.8..=9.4, 2.6..=3.6],
            Self::Expert => [24.0..=29.0, 9.5..=10.1, 3.8..=6.6],
            Self::Master => [22.0..=28.0, 10.2..=f64::INFINITY, 7.0..=8.5],
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl clap::ValueEnum for Preset {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Beginner, Self::Easy, Self::Medium, Self::Hard, Self::Expert, Self::Master]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let [clues, effort, rating] = self.ranges().each_ref().map(span);
        Some(
            PossibleValue::new(self.name())
                .help(format!("{clues} clues, effort {effort}, ER {rating}")),
        )
    }
}

loose_choice!(Preset);

/// A range as it is typed.
pub(super) fn span(range: &RangeInclusive<f64>) -> String {
    match range.clone().into_inner() {
        (low, high) if low == high => low.to_string(),
        (low, f64::INFINITY) => format!("{low}.."),
        (0.0, high) => format!("..{high}"),
        (low, high) => format!("{low}..{high}"),
    }
}
