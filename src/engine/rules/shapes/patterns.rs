//! Empty rectangles, colors, and sets that act on each other.

use super::basic::Subset;
use crate::engine::board::{Cell, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::{Pattern, Variant};

/// A digit whose places in a box form a cross, with a strong link that starts on one arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EmptyRectangle {
    /// The digit.
    pub digit: Digit,
    /// Its places in the box.
    pub cells: Cells,
    /// Where the arms meet.
    pub centre: Cell,
    /// The line of the strong link.
    pub line: House,
    /// The end of the link that is on an arm.
    pub near: Cell,
    /// The other end.
    pub far: Cell,
}

/// The two ways to fill a cluster of strong links on one digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cluster {
    /// The digit.
    pub digit: Digit,
    /// The cells that hold it either way.
    pub colors: [Cells; 2],
    /// The houses of the links.
    pub houses: Houses,
}

/// Two locked sets that share the cells where a line and a box cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SueDeCoq {
    /// The cells in the line, and the digits that they use up there.
    pub line: Subset,
    /// The same for the box.
    pub block: Subset,
}

/// Two almost locked sets that compete for a digit or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AlsPair {
    /// The sets.
    pub sets: [Cells; 2],
    /// The candidates of both.
    pub digits: Digits,
    /// The digits that only one of the sets can hold.
    pub restricted: Digits,
}

/// Cells that cannot take digits which would empty a cell that sees them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aligned {
    /// The two or three cells.
    pub cells: Cells,
    /// Their candidates.
    pub digits: Digits,
    /// The cells that they could empty.
    pub excluders: Cells,
}

impl EmptyRectangle {
    /// The row and the column of the cross.
    pub fn arms(&self) -> Houses {
        self.centre.houses() - Houses::BOXES
    }

    /// The projection. The ends of the link are special.
    pub fn pattern(&self) -> Pattern {
        let link = Cells::of(self.near).with(self.far);
        Pattern {
            special_cells: link,
            base: Houses::of(self.centre.block()).with(self.line),
            cover: self.arms(),
            ..Pattern::of(Digits::of(self.digit), self.cells | link)
        }
    }
}

impl Cluster {
    /// The projection. The second color is special.
    pub fn pattern(&self, variant: Variant) -> Pattern {
        Pattern {
            special_cells: self.colors[1],
            base: self.houses,
            variant: Some(variant),
            ..Pattern::of(Digits::of(self.digit), self.colors[0] | self.colors[1])
        }
    }
}

impl SueDeCoq {
    /// The projection. The cells in the box's set are special.
    pub fn pattern(&self) -> Pattern {
        let Self { line, block } = self;
        Pattern {
            special_cells: block.cells,
            special_digits: block.digits,
            base: line.houses | block.houses,
            ..Pattern::of(line.digits | block.digits, line.cells | block.cells)
        }
    }
}

impl AlsPair {
    /// The projection. The second set is special.
    pub fn pattern(&self) -> Pattern {
        let is_double = self.restricted.has_several();
        Pattern {
            special_cells: self.sets[1],
            special_digits: self.restricted,
            variant: Some(if is_double { Variant::DoublyLinked } else { Variant::SinglyLinked }),
            ..Pattern::of(self.digits, self.sets[0] | self.sets[1])
        }
    }
}

impl Aligned {
    /// The projection. The excluders are special.
    pub fn pattern(&self) -> Pattern {
        let all = self.cells | self.excluders;
        Pattern { special_cells: self.excluders, ..Pattern::of(self.digits, all) }
    }
}
