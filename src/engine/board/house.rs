//! Boxes, columns and rows, and the nine positions within each.

use std::fmt;

use super::bitset::{Member, Set};
use super::{Cell, Cells};

/// A box, a column or a row. It prints as `box 5`, `column 1` or `row 9`.
///
/// ```
/// let board: ninefold::Board = format!("12345678{:73}", "").parse()?;
/// let single = ninefold::find_next_step(&board, &"se".parse()?).unwrap();
/// let house = single.houses().next().unwrap();
/// assert_eq!((house.number(), house.to_string()), (1, "row 1".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct House(u8);

/// Which of the three a [`House`] is.
///
/// ```
/// let board: ninefold::Board = format!("12345678{:73}", "").parse()?;
/// let single = ninefold::find_next_step(&board, &"se".parse()?).unwrap();
/// let house = single.houses().next().unwrap();
/// assert_eq!(house.kind(), ninefold::HouseKind::Row);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HouseKind {
    /// Three rows by three columns. Boxes are numbered in reading order.
    Box,
    /// Nine cells from top to bottom.
    Column,
    /// Nine cells from left to right.
    Row,
}

/// A set of houses. Bits 0 to 8 are the boxes, 9 to 17 the columns and 18 to 26 the rows.
pub type Houses = Set<House, u32>;

impl Houses {
    /// All 27 houses.
    pub const ALL: Self = Self::from_bits((1 << 27) - 1);
    /// The nine boxes.
    pub const BOXES: Self = Self::from_bits(0x1ff);
    /// The nine columns.
    pub const COLUMNS: Self = Self::from_bits(0x1ff << 9);
    /// The nine rows.
    pub const ROWS: Self = Self::from_bits(0x1ff << 18);

    /// The cells of all these houses.
    #[inline(always)]
    pub fn cells(self) -> Cells {
        self.iter().fold(Cells::EMPTY, |cells, house| cells | house.cells())
    }
}

/// A set of positions within a house, from 0 to 8 in reading order.
pub type Positions = Set<usize, u16>;

impl Positions {
    /// All nine positions.
    pub const ALL: Self = Self::from_bits(0x1ff);
}

impl Member for usize {
    #[inline(always)]
    fn index(self) -> usize {
        self
    }

    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index
    }
}

static MEMBERS: [[Cell; 9]; 27] = {
    let mut table = [[Cell::at(0); 9]; 27];
    let mut index = 0;
    while index < 81 {
        let positions = Cell::at(index).positions();
        let mut kind = 0;
        while kind < 3 {
            let (house, position) = positions[kind];
            table[house.index()][position] = Cell::at(index);
            kind += 1;
        }
        index += 1;
    }
    table
};

static CELLS: [Cells; 27] = {
    let mut table = [Cells::EMPTY; 27];
    let mut slot = 0;
    while slot < 27 * 9 {
        let cell = MEMBERS[slot / 9][slot % 9];
        table[slot / 9] = Cells::from_bits(table[slot / 9].bits() | 1 << cell.index());
        slot += 1;
    }
    table
};

impl House {
    /// Whether this is a box, a column or a row.
    #[inline]
    pub const fn kind(self) -> HouseKind {
        match self.0 {
            0..9 => HouseKind::Box,
            9..18 => HouseKind::Column,
            _ => HouseKind::Row,
        }
    }

    /// The number among the houses of its kind, from 1 to 9.
    #[inline]
    pub const fn number(self) -> u8 {
        self.0 % 9 + 1
    }

    /// The house that owns this bit of [`Houses`].
    #[inline(always)]
    pub(crate) const fn at(index: usize) -> Self {
        debug_assert!(index < 27);
        Self(index as u8)
    }

    /// The house's bit in [`Houses`].
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// A box, counted from 0.
    #[inline(always)]
    pub(crate) const fn block(index: usize) -> Self {
        Self::at(index)
    }

    /// A column, counted from 0.
    #[inline(always)]
    pub(crate) const fn column(index: usize) -> Self {
        Self::at(9 + index)
    }

    /// A row, counted from 0.
    #[inline(always)]
    pub(crate) const fn row(index: usize) -> Self {
        Self::at(18 + index)
    }

    /// The boxes, then the columns, then the rows.
    #[inline(always)]
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..27).map(Self)
    }

    /// The nine cells as a set.
    #[inline(always)]
    pub(crate) const fn cells(self) -> Cells {
        CELLS[self.index()]
    }

    /// The nine cells by position.
    #[inline(always)]
    pub(crate) const fn members(self) -> &'static [Cell; 9] {
        &MEMBERS[self.index()]
    }

    /// The cells at some positions.
    #[inline(always)]
    pub(crate) fn cells_at(self, positions: Positions) -> Cells {
        positions.iter().map(|position| self.members()[position]).collect()
    }
}

impl Member for House {
    #[inline(always)]
    fn index(self) -> usize {
        self.index()
    }

    #[inline(always)]
    fn from_index(index: usize) -> Self {
        Self::at(index)
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind() {
            HouseKind::Box => "box",
            HouseKind::Column => "column",
            HouseKind::Row => "row",
        };
        write!(f, "{kind} {}", self.number())
    }
}

impl fmt::Debug for House {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
