//! Intersections, subsets, fish and small wings.

use crate::engine::board::{Cell, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::{Pattern, Variant};

/// A digit whose places in one house all lie in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intersection {
    /// The locked digit.
    pub digit: Digit,
    /// Its places in `base`.
    pub cells: Cells,
    /// The house that needs it there.
    pub base: House,
    /// The house that loses it elsewhere.
    pub cover: House,
}

/// Digits that some cells use up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subset {
    /// The digits.
    pub digits: Digits,
    /// The cells.
    pub cells: Cells,
    /// The house, or the box and the line, in which that counts.
    pub houses: Houses,
}

/// A digit whose places in some houses lie in as many others, but for any fins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fish {
    /// The digit.
    pub digit: Digit,
    /// Its places in `base`, less the fins.
    pub cells: Cells,
    /// Its places in `base` that spoil the fish.
    pub fins: Cells,
    /// The houses that need it.
    pub base: Houses,
    /// The houses that supply it.
    pub cover: Houses,
}

/// A cell that sees two cells with two candidates, and leaves a digit in one of the three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wing {
    /// The cell in the middle.
    pub pivot: Cell,
    /// The two that it sees.
    pub pincers: Cells,
    /// The candidates of all three.
    pub digits: Digits,
    /// The digit that the pincers share.
    pub z: Digit,
}

impl Intersection {
    /// The projection.
    pub fn pattern(&self) -> Pattern {
        let (base, cover) = (Houses::of(self.base), Houses::of(self.cover));
        Pattern { base, cover, ..Pattern::of(Digits::of(self.digit), self.cells) }
    }
}

impl Subset {
    /// The projection.
    pub fn pattern(&self) -> Pattern {
        Pattern { base: self.houses, ..Pattern::of(self.digits, self.cells) }
    }
}

impl Fish {
    /// Whether it has fins, and a base house with only one place besides them.
    pub fn is_sashimi(&self) -> bool {
        let is_thin = |house: House| !(self.cells & house.cells()).has_several();
        !self.fins.is_empty() && self.base.iter().any(is_thin)
    }

    /// The projection. The fins are special.
    pub fn pattern(&self) -> Pattern {
        Pattern {
            special_cells: self.fins,
            base: self.base,
            cover: self.cover,
            variant: self.is_sashimi().then_some(Variant::Sashimi),
            ..Pattern::of(Digits::of(self.digit), self.cells | self.fins)
        }
    }
}

impl Wing {
    /// The projection. The pivot is special.
    pub fn pattern(&self) -> Pattern {
        Pattern {
            special_cells: Cells::of(self.pivot),
            special_digits: Digits::of(self.z),
            ..Pattern::of(self.digits, self.pincers.with(self.pivot))
        }
    }
}
