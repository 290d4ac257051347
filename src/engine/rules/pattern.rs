//! What every reason comes down to: digits, cells and houses.

use crate::engine::board::{Cell, Cells, Digits, House, HouseKind, Houses};

/// The outline of a reason, as the accessors, JSON and the database give it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    /// The digits that it is about.
    pub digits: Digits,
    /// Those of them with a part of their own: the one a wing removes, the extras of a rectangle.
    pub special_digits: Digits,
    /// The cells that make it up.
    pub cells: Cells,
    /// Those of them with a part of their own: a pivot, fins, the ends of a chain, a second set.
    pub special_cells: Cells,
    /// The houses that it lies in.
    pub base: Houses,
    /// The other houses that it acts on.
    pub cover: Houses,
    /// Which form it has, for a rule with several.
    pub variant: Option<Variant>,
    /// The links of a chain or net, inner chains apart.
    pub length: Option<u16>,
}

/// The part that a cell plays in a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellRole {
    /// It is an ordinary member.
    Pattern,
    /// It is one of [`Pattern::special_cells`].
    Special,
}

/// The part that a house plays in a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HouseRole {
    /// The pattern lies in it.
    Base,
    /// The pattern acts on it.
    Cover,
}

/// One of the forms of a rule. Only its name is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// A single in this kind of house.
    In(HouseKind),
    /// A numbered type of a uniqueness rule, from 1 to 6.
    Type(u8),
    /// A franken fish with fins.
    Finned,
    /// A finned fish that would be no fish without its fins.
    Sashimi,
    /// A candidate sees both colors.
    Trap,
    /// One color contradicts itself.
    Wrap,
    /// Two sets share one restricted digit.
    SinglyLinked,
    /// Two sets share two.
    DoublyLinked,
    /// A chain closes on itself, and each of its links acts.
    Loop,
    /// An assumption makes a candidate both true and false.
    Contradiction,
    /// A candidate leads to the conclusion whether it is true or false.
    Double,
    /// Each candidate of a cell leads to the conclusion.
    Cell,
    /// Each place of a digit in a house leads to the conclusion.
    Region,
}

impl Pattern {
    /// The cells in reading order.
    pub fn cells_with_roles(&self) -> impl Iterator<Item = (Cell, CellRole)> + use<> {
        let special = self.special_cells;
        self.cells.iter().map(move |cell| {
            (cell, if special.contains(cell) { CellRole::Special } else { CellRole::Pattern })
        })
    }

    /// The boxes, then the columns, then the rows.
    pub fn houses_with_roles(&self) -> impl Iterator<Item = (House, HouseRole)> + use<> {
        let base = self.base;
        (self.base | self.cover).iter().map(move |house| {
            (house, if base.contains(house) { HouseRole::Base } else { HouseRole::Cover })
        })
    }

    /// The pattern of some digits in some cells, and nothing else.
    #[inline(always)]
    pub fn of(digits: Digits, cells: Cells) -> Self {
        Self { digits, cells, ..Self::default() }
    }
}

impl CellRole {
    /// The name in JSON and SQL.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pattern => "pattern",
            Self::Special => "special",
        }
    }
}

impl HouseRole {
    /// The name in JSON and SQL.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Cover => "cover",
        }
    }
}

impl Variant {
    /// The variant with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        let houses = [HouseKind::Box, HouseKind::Column, HouseKind::Row].map(Self::In);
        let others = [
            Self::Finned,
            Self::Sashimi,
            Self::Trap,
            Self::Wrap,
            Self::SinglyLinked,
            Self::DoublyLinked,
            Self::Loop,
            Self::Contradiction,
            Self::Double,
            Self::Cell,
            Self::Region,
        ];
        let mut all = houses.into_iter().chain((1..=6).map(Self::Type)).chain(others);
        all.find(|variant| variant.name() == name)
    }

    /// The name in JSON and SQL.
    pub fn name(self) -> &'static str {
        const TYPES: [&str; 6] = ["type 1", "type 2", "type 3", "type 4", "type 5", "type 6"];
        match self {
            Self::In(HouseKind::Box) => "box",
            Self::In(HouseKind::Column) => "column",
            Self::In(HouseKind::Row) => "row",
            Self::Type(number) => TYPES[usize::from(number) - 1],
            Self::Finned => "finned",
            Self::Sashimi => "sashimi",
            Self::Trap => "trap",
            Self::Wrap => "wrap",
            Self::SinglyLinked => "singly linked",
            Self::DoublyLinked => "doubly linked",
            Self::Loop => "loop",
            Self::Contradiction => "contradiction",
            Self::Double => "double",
            Self::Cell => "cell",
            Self::Region => "region",
        }
    }
}
