//! The 81 cells, and which of them see each other.

use std::fmt;

use super::bitset::{Member, Set};
use super::{House, Houses};

/// One of the 81 cells. It prints as `r3c5`.
///
/// ```
/// let cell = ninefold::Cell::new(2, 7).unwrap();
/// assert_eq!((cell.row(), cell.column(), cell.to_string()), (2, 7, "r2c7".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u8);

/// A set of cells. Bit `9 * row + column` is that cell; bits 81 and up stay clear.
pub type Cells = Set<Cell, u128>;

impl Cells {
    /// The whole grid.
    pub const ALL: Self = Self::from_bits((1 << 81) - 1);

    /// The cells that see every cell of this set.
    #[inline(always)]
    pub fn common_peers(self) -> Self {
        self.iter().fold(Self::ALL, |common, cell| common & cell.peers())
    }

    /// The cells that see one or more of this set, and those that see two or more.
    #[inline(always)]
    pub fn seen_by(self) -> (Self, Self) {
        let tally =
            |(once, twice), cell: Cell| (once | cell.peers(), twice | (once & cell.peers()));
        self.iter().fold((Self::EMPTY, Self::EMPTY), tally)
    }

    /// The houses that hold every cell of this set.
    #[inline(always)]
    pub fn common_houses(self) -> Houses {
        self.iter().fold(Houses::ALL, |common, cell| common & cell.houses())
    }
}

/// For each cell, its box, row and column, and then its position in the box.
static PLACES: [[u8; 4]; 81] = {
    let mut table = [[0; 4]; 81];
    let mut cell = 0;
    while cell < 81 {
        let (row, column) = (cell as u8 / 9, cell as u8 % 9);
        table[cell] = [row / 3 * 3 + column / 3, row, column, row % 3 * 3 + column % 3];
        cell += 1;
    }
    table
};

static PEERS: [Cells; 81] = {
    let mut table = [Cells::EMPTY; 81];
    let mut index = 0;
    while index < 81 {
        let cell = Cell::at(index);
        let houses = cell.block().cells().bits()
            | cell.row_house().cells().bits()
            | cell.column_house().cells().bits();
        table[index] = Cells::from_bits(houses & !(1 << index));
        index += 1;
    }
    table
};

impl Cell {
    /// The cell in this row and column, if both are from 1 to 9.
    pub const fn new(row: u8, column: u8) -> Option<Self> {
        match (row, column) {
            (1..=9, 1..=9) => Some(Self((row - 1) * 9 + column - 1)),
            _ => None,
        }
    }

    /// The row, from 1 to 9.
    #[inline]
    pub const fn row(self) -> u8 {
        PLACES[self.index()][1] + 1
    }

    /// The column, from 1 to 9.
    #[inline]
    pub const fn column(self) -> u8 {
        PLACES[self.index()][2] + 1
    }

    /// The cell with this number in reading order, from 0 to 80.
    #[inline(always)]
    pub(crate) const fn at(index: usize) -> Self {
        debug_assert!(index < 81);
        Self(index as u8)
    }

    /// The number in reading order, from 0 to 80.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// All cells in reading order.
    #[inline(always)]
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..81).map(Self)
    }

    /// The cell's box.
    #[inline(always)]
    pub(crate) const fn block(self) -> House {
        House::block(PLACES[self.index()][0] as usize)
    }

    /// The cell's row.
    #[inline(always)]
    pub(crate) const fn row_house(self) -> House {
        House::row(PLACES[self.index()][1] as usize)
    }

    /// The cell's column.
    #[inline(always)]
    pub(crate) const fn column_house(self) -> House {
        House::column(PLACES[self.index()][2] as usize)
    }

    /// The cell's box, row and column, each with the cell's position there.
    #[inline(always)]
    pub(crate) const fn positions(self) -> [(House, usize); 3] {
        let [block, row, column, in_block] = PLACES[self.index()];
        [
            (House::block(block as usize), in_block as usize),
            (House::row(row as usize), column as usize),
            (House::column(column as usize), row as usize),
        ]
    }

    /// The cell's three houses.
    #[inline(always)]
    pub(crate) fn houses(self) -> Houses {
        Houses::of(self.block()).with(self.row_house()).with(self.column_house())
    }

    /// The 20 other cells that share a house with this one.
    #[inline(always)]
    pub(crate) const fn peers(self) -> Cells {
        PEERS[self.index()]
    }

    /// Whether `other` is another cell in one of this cell's houses.
    #[inline(always)]
    pub(crate) fn sees(self, other: Self) -> bool {
        self.peers().contains(other)
    }
}

impl Member for Cell {
    #[inline(always)]
    fn index(self) -> usize {
        self.index()
    }

    #[inline(always)]
    fn from_index(index: usize) -> Self {
        Self::at(index)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row(), self.column())
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
