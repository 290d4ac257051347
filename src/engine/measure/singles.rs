//! A position that knows only naked and hidden singles, and finds all of them at once.
//!
//! Each digit's places fill one vector, laid out as in [`crate::engine::board::lanes`]. A filled cell
//! keeps its one candidate, so a single stays a single, and a search must remember those it has placed.

use std::array::from_fn;
use std::ops::{BitOr, Sub};

use wide::u32x4;

use crate::engine::board::lanes::{
    ALL, Count, ROW_STARTS, to_cells, to_every_row, to_lanes, whole_rows,
};
use crate::engine::board::{Candidate, Cells, Digit, Grid};

/// A set of candidates.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Marks([u32x4; 9]);

/// The candidates that are left, and those of them that are placed.
#[derive(Clone, Copy)]
pub struct Position {
    left: Marks,
    placed: Marks,
}

/// A cell has no candidate, a digit has no place in a house, or two placed digits clash.
#[derive(Debug)]
pub struct Broken;

impl Marks {
    /// One candidate.
    #[inline(always)]
    pub fn of(Candidate { cell, digit }: Candidate) -> Self {
        let mut marks = Self::default();
        marks.0[digit.index()] = to_lanes(Cells::of(cell));
        marks
    }

    /// The digits of a grid.
    pub fn of_grid(grid: &Grid) -> Self {
        let mut places = [Cells::EMPTY; 9];
        for (cell, digit) in Cells::ALL.iter().filter_map(|cell| Some((cell, grid.get(cell)?))) {
            places[digit.index()].insert(cell);
        }
        Self(places.map(to_lanes))
    }

    /// Whether there is no candidate.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(u32x4::ZERO, BitOr::bitor) == u32x4::ZERO
    }

    /// Whether `candidate` is in the set.
    #[inline(always)]
    pub fn contains(&self, Candidate { cell, digit }: Candidate) -> bool {
        self.0[digit.index()].as_array()[cell.index() / 27] >> (cell.index() % 27) & 1 == 1
    }

    /// The candidates, by digit.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Candidate> {
        Digit::all().flat_map(move |digit| {
            to_cells(self.0[digit.index()]).iter().map(move |cell| Candidate::new(cell, digit))
        })
    }

    /// The cells with at least one candidate, and those with at least two.
    #[inline(always)]
    fn by_cell(&self) -> Count {
        self.0.iter().fold(Count::of(u32x4::ZERO), |count, &places| count.plus(Count::of(places)))
    }
}

impl BitOr for Marks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|digit| self.0[digit] | other.0[digit]))
    }
}

impl Sub for Marks {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|digit| self.0[digit] & !other.0[digit]))
    }
}

impl Position {
    /// A proper puzzle, when singles stall.
    pub fn expanded(grid: &Grid) -> Self {
        let mut position = Self { left: Marks([ALL; 9]), placed: Marks::default() };
        position.place_all(Marks::of_grid(grid));
        position.settle().expect("a puzzle has a solution");
        position
    }

    /// The digits that are placed.
    pub fn grid(&self) -> Grid {
        let mut grid = Grid::EMPTY;
        self.placed.iter().for_each(|Candidate { cell, digit }| grid.set(cell, Some(digit)));
        grid
    }

    /// The candidates that are placed.
    #[inline(always)]
    pub fn placed(&self) -> Marks {
        self.placed
    }

    /// The candidates of the empty cells.
    #[inline(always)]
    pub fn open(&self) -> Marks {
        self.left - self.placed
    }

    /// Whether a candidate is in an empty cell.
    #[inline(always)]
    pub fn is_open(&self, candidate: Candidate) -> bool {
        self.left.contains(candidate) && !self.placed.contains(candidate)
    }

    /// This position with one more digit placed.
    #[inline(always)]
    pub fn with(mut self, Candidate { cell, digit }: Candidate) -> Self {
        let own = to_lanes(Cells::of(cell));
        self.left.0.iter_mut().for_each(|places| *places &= !own);
        let places = &mut self.left.0[digit.index()];
        *places = (*places & !to_lanes(cell.peers())) | own;
        self.placed.0[digit.index()] |= own;
        self
    }

    /// Removes an open candidate.
    #[inline(always)]
    pub fn remove(&mut self, Candidate { cell, digit }: Candidate) {
        self.left.0[digit.index()] &= !to_lanes(Cells::of(cell));
    }

    /// Places several digits at once. Those that clash all stay, and [`Position::singles`] notices.
    #[inline(always)]
    pub fn place_all(&mut self, digits: Marks) {
        let filled = digits.by_cell().once;
        for (places, new) in self.left.0.iter_mut().zip(digits.0) {
            let in_band = Count::by_column_of_band(new);
            let houses = to_every_row(in_band.across_bands().once | in_band.across_box().once);
            *places = (*places & !(filled | houses | whole_rows(new))) | new;
        }
        self.placed = self.placed | digits;
    }

    /// The naked and hidden singles that are not placed yet.
    #[inline(always)]
    pub fn singles(&self) -> Result<Marks, Broken> {
        let cell = self.left.by_cell();
        let (mut covered, mut clashes, mut singles) = (cell.once, u32x4::ZERO, Marks::default());
        for digit in 0..9 {
            let (places, placed) = (self.left.0[digit], self.placed.0[digit]);
            let in_band = Count::by_column_of_band(places);
            let (column, block) = (in_band.across_bands(), in_band.across_box());
            // An empty row borrows from the next, but then the position is broken anyway.
            let row_twice = whole_rows(places & (places - u32x4::splat(ROW_STARTS)));
            covered &= whole_rows(places) & to_every_row(column.once & block.once);
            clashes |= placed & (cell.twice | row_twice | to_every_row(column.twice | block.twice));
            let has_rivals = cell.twice & row_twice & to_every_row(column.twice & block.twice);
            singles.0[digit] = places & !(has_rivals | placed);
        }
        if covered & !clashes == ALL { Ok(singles) } else { Err(Broken) }
    }

    /// Places singles until there is none.
    #[inline(always)]
    pub fn settle(&mut self) -> Result<(), Broken> {
        loop {
            let singles = self.singles()?;
            if singles.is_empty() {
                return Ok(());
            }
            self.place_all(singles);
        }
    }
}
