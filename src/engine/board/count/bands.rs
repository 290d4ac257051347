//! The counter's position, and the branch-free propagation that makes it fast.
//!
//! Each digit's places fill one vector, laid out as in [`crate::engine::board::lanes`].
//!
//! A filled cell simply keeps its one candidate. Every pass treats all nine digits alike, changed
//! or not, since a mispredicted branch costs about as much as the work that it could skip.

use wide::u32x4;

use crate::engine::board::lanes::{
    self, ALL, BAND, ROW_STARTS, next_band, to_cells, to_lanes, whole_rows,
};
use crate::engine::board::{Board, Candidate, Candidates, Cell, Cells, Digit, Digits, Grid};

/// The candidates of a position.
#[derive(Clone, Copy)]
pub struct Bands([u32x4; 9]);

/// What propagation leaves.
pub enum Progress {
    /// There is no solution.
    Broken,
    /// Each cell has one candidate, and they form a solution.
    Solved,
    /// A guess is needed.
    Stuck {
        /// The cells with several candidates.
        open: Cells,
        /// Those with exactly two.
        pairs: Cells,
    },
}

impl Bands {
    /// The givens, and every digit in every other cell.
    #[inline(always)]
    pub fn of_grid(grid: &Grid) -> Self {
        let [blanks, mut places @ ..] = lanes::of_grid(grid);
        places.iter_mut().for_each(|places| *places |= blanks);
        Self(places)
    }

    /// The filled cells and candidates of a board.
    pub fn of_board(board: &Board) -> Self {
        let mut bands = Self::of_grid(board.grid());
        for digit in Digit::all() {
            bands.0[digit.index()] &= to_lanes(board.places(digit) | (Cells::ALL - board.empty()));
        }
        bands
    }

    /// The grid of a solved position.
    #[inline(always)]
    pub fn solution(&self) -> Grid {
        lanes::to_grid(&self.0)
    }

    /// The cells where a digit is a candidate.
    #[inline(always)]
    pub fn places(&self, digit: Digit) -> Cells {
        to_cells(self.0[digit.index()])
    }

    /// Every candidate, and the digit of each filled cell.
    #[inline(always)]
    pub fn candidates(&self) -> Candidates {
        let mut all = Candidates::EMPTY;
        for digit in Digit::all() {
            all[digit] = self.places(digit);
        }
        all
    }

    /// The candidates of a cell.
    #[inline(always)]
    pub fn marks(&self, cell: Cell) -> Digits {
        let (band, bit) = (cell.index() / 27, cell.index() % 27);
        let mut marks = 0;
        for (digit, places) in self.0.iter().enumerate() {
            marks |= (places.as_array()[band] >> bit & 1) << digit;
        }
        Digits::from_bits(marks as u16)
    }

    /// Removes a cell's other candidates. Propagation does the rest.
    #[inline(always)]
    pub fn place(&mut self, Candidate { cell, digit }: Candidate) {
        let (kept, others) = (self.0[digit.index()], !to_lanes(Cells::of(cell)));
        self.0.iter_mut().for_each(|places| *places &= others);
        self.0[digit.index()] = kept;
    }

    /// Removes a candidate.
    #[inline(always)]
    pub fn remove(&mut self, Candidate { cell, digit }: Candidate) {
        self.0[digit.index()] &= !to_lanes(Cells::of(cell));
    }

    /// Applies singles and locked candidates until nothing changes.
    #[inline(always)]
    pub fn propagate(&mut self) -> Progress {
        let [_, mut twice, _] = self.tally();
        loop {
            let before = self.0;
            // One loop for each stage, so that the processor overlaps the nine digits.
            self.0.iter_mut().for_each(|places| *places = fill_rows(*places, !twice));
            self.0.iter_mut().for_each(|places| *places = lock_rows(*places));
            self.0.iter_mut().for_each(|places| *places = lock_columns(*places));
            self.fill_hidden_singles();
            let [once, open, thrice] = self.tally();
            if once != ALL {
                return Progress::Broken;
            }
            let mut changes = u32x4::ZERO;
            before.iter().zip(&self.0).for_each(|(&old, &new)| changes |= old ^ new);
            if changes == u32x4::ZERO {
                return self.settled(open, thrice);
            }
            twice = open;
        }
    }

    #[inline(always)]
    fn settled(&self, open: u32x4, thrice: u32x4) -> Progress {
        // A digit that lacks a place in some house has by now lost all its places.
        if self.0.contains(&u32x4::ZERO) {
            Progress::Broken
        } else if open == u32x4::ZERO {
            Progress::Solved
        } else {
            Progress::Stuck { open: to_cells(open), pairs: to_cells(open & !thrice) }
        }
    }

    /// The cells with at least one, two and three candidates.
    #[inline(always)]
    fn tally(&self) -> [u32x4; 3] {
        let [mut once, mut twice, mut thrice] = [u32x4::ZERO; 3];
        for &places in &self.0 {
            thrice |= twice & places;
            twice |= once & places;
            once |= places;
        }
        [once, twice, thrice]
    }

    /// Gives each digit the cells that are its last in their row. Locking has already made a
    /// digit's last cell in a box or column its last in the row. A cell claimed twice ends up empty.
    #[inline(always)]
    fn fill_hidden_singles(&mut self) {
        let [mut claimed, mut contested] = [u32x4::ZERO; 2];
        let mut own = self.0;
        for own in &mut own {
            // An empty row borrows from the next, but then the position is broken anyway.
            *own &= !whole_rows(*own & (*own - u32x4::splat(ROW_STARTS)));
            contested |= claimed & *own;
            claimed |= *own;
        }
        for (places, own) in self.0.iter_mut().zip(own) {
            *places = (*places & !claimed) | (own & !contested);
        }
    }
}

/// In each row where the digit is the only candidate of some cell, keeps the first such cell alone.
#[inline(always)]
fn fill_rows(places: u32x4, singles: u32x4) -> u32x4 {
    let filled = places & singles;
    let rows = whole_rows(filled);
    let first = filled & !(filled - (rows & u32x4::splat(ROW_STARTS)));
    (places & !rows) | first
}

/// A digit takes three triads of a band, one in each row and each box. So a triad stays only if the
/// other two rows can be matched with the other two boxes, one way or the other.
#[inline(always)]
fn lock_rows(places: u32x4) -> u32x4 {
    let triads = (places | places >> 1 | places >> 2) & u32x4::splat(0o111_111_111);
    let right = rotate::<3, 6>(triads, 0o011_011_011);
    let left = rotate::<6, 3>(triads, 0o001_001_001);
    let next_row = |bits: u32x4| (bits >> 9 | bits << 18) & u32x4::splat(BAND);
    let matched = next_row((right & next_row(left)) | (left & next_row(right)));
    places & ((matched << 3) - matched)
}

/// As [`lock_rows`], for the columns and boxes of each stack.
#[inline(always)]
fn lock_columns(places: u32x4) -> u32x4 {
    let triads = (places | places >> 9 | places >> 18) & u32x4::splat(0o777);
    let right = rotate::<1, 2>(triads, 0o333);
    let left = rotate::<2, 1>(triads, 0o111);
    let matched = next_band((right & next_band(left)) | (left & next_band(right)));
    places & (matched | matched << 9 | matched << 18)
}

/// Rotates fields of `DOWN + UP` bits downwards. `low` marks where bits land without wrapping.
#[inline(always)]
fn rotate<const DOWN: u32, const UP: u32>(bits: u32x4, low: u32) -> u32x4 {
    (bits >> DOWN & u32x4::splat(low)) | (bits & !u32x4::splat(low << DOWN)) << UP
}
