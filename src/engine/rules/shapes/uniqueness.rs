//! Patterns that would allow a second solution, and what keeps them from it.

use crate::engine::board::{Cell, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::{Pattern, Variant};

/// A rectangle or a longer loop, whose cells cannot all take a digit of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeadlyLoop {
    /// The two digits that could be swapped.
    pub pair: Digits,
    /// The cells.
    pub cells: Cells,
    /// Those with further candidates.
    pub roof: Cells,
    /// The further candidates.
    pub extras: Digits,
    /// What follows from one of those being true.
    pub escape: Escape,
}

/// A position that is a bivalue universal grave but for some extra candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grave {
    /// The cells of the extras.
    pub roof: Cells,
    /// Their digits.
    pub extras: Digits,
    /// What follows from one of them being true.
    pub escape: Escape,
}

/// How a removal follows from one of the extra candidates being true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// Type 1: they are all in one cell.
    OneCell,
    /// Type 2: they are all one digit.
    OneDigit,
    /// Type 3: with `cells`, they use up `digits` in `houses`.
    NakedSubset { digits: Digits, cells: Cells, houses: Houses },
    /// Type 3: `digits` then fit only in `cells` and in one cell of the roof.
    HiddenSubset { digits: Digits, cells: Cells, house: House },
    /// Type 4: the roof must also hold `digit` for `house`.
    Locked { digit: Digit, house: House },
    /// Type 5: they are all one digit, and two of them lie on a diagonal.
    Diagonal,
    /// Type 6: the roof is a diagonal, and `lines` have `digit` only in the rectangle.
    XWing { digit: Digit, lines: Houses },
}

/// A rectangle that is partly filled, with no given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AvoidableRectangle {
    /// The two digits that could be swapped.
    pub pair: Digits,
    /// The two or three corners that are filled.
    pub filled: Cells,
    /// The others.
    pub open: Cells,
    /// With two open corners, the one further candidate of both.
    pub extra: Option<Digit>,
}

/// A rectangle whose lines through one corner have a digit nowhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HiddenRectangle {
    /// The two digits that could be swapped.
    pub pair: Digits,
    /// The four cells.
    pub corners: Cells,
    /// The corner across from one that holds only the pair.
    pub opposite: Cell,
    /// The digit that its row and column have only in the rectangle.
    pub x: Digit,
}

impl Escape {
    /// The number of its type.
    pub fn number(self) -> u8 {
        match self {
            Self::OneCell => 1,
            Self::OneDigit => 2,
            Self::NakedSubset { .. } | Self::HiddenSubset { .. } => 3,
            Self::Locked { .. } => 4,
            Self::Diagonal => 5,
            Self::XWing { .. } => 6,
        }
    }

    /// The digits and the further cells of a subset.
    pub fn subset(self) -> Option<(Digits, Cells)> {
        match self {
            Self::NakedSubset { digits, cells, .. } | Self::HiddenSubset { digits, cells, .. } => {
                Some((digits, cells))
            }
            _ => None,
        }
    }

    /// The houses that it acts in.
    pub fn houses(self) -> Houses {
        match self {
            Self::OneCell | Self::OneDigit | Self::Diagonal => Houses::EMPTY,
            Self::NakedSubset { houses, .. } | Self::XWing { lines: houses, .. } => houses,
            Self::HiddenSubset { house, .. } | Self::Locked { house, .. } => Houses::of(house),
        }
    }

    fn pattern(self, roof: Cells, extras: Digits, (digits, cells): (Digits, Cells)) -> Pattern {
        Pattern {
            special_cells: roof,
            special_digits: extras,
            base: self.houses(),
            variant: Some(Variant::Type(self.number())),
            ..Pattern::of(digits | extras, cells | roof)
        }
    }
}

impl DeadlyLoop {
    /// The projection. The roof is special. The further cells of a subset are not part of it.
    pub fn pattern(&self) -> Pattern {
        self.escape.pattern(self.roof, self.extras, (self.pair, self.cells))
    }
}

impl Grave {
    /// The projection. The roof is special, and the other cells are those of a subset.
    pub fn pattern(&self) -> Pattern {
        let rest = match self.escape {
            Escape::Locked { digit, .. } => (Digits::of(digit), Cells::EMPTY),
            escape => escape.subset().unwrap_or_default(),
        };
        self.escape.pattern(self.roof, self.extras, rest)
    }
}

impl AvoidableRectangle {
    /// The projection. The open corners are special.
    pub fn pattern(&self) -> Pattern {
        let escape = if self.extra.is_some() { Escape::OneDigit } else { Escape::OneCell };
        escape.pattern(self.open, self.extra.into_iter().collect(), (self.pair, self.filled))
    }
}

impl HiddenRectangle {
    /// The row and the column of the opposite corner.
    pub fn lines(&self) -> Houses {
        self.opposite.houses() - Houses::BOXES
    }

    /// The projection. The opposite corner is special.
    pub fn pattern(&self) -> Pattern {
        Pattern {
            special_cells: Cells::of(self.opposite),
            special_digits: Digits::of(self.x),
            base: self.lines(),
            ..Pattern::of(self.pair, self.corners)
        }
    }
}
