//! A position: the digits placed so far and the candidates that are left.

mod build;

use wide::{i8x32, u16x16, u32x4};

use super::lanes::{ALL, to_lanes};
use super::{Candidate, Candidates, Cell, Cells, Digit, Digits, Grid, House, Houses, Positions};

/// A position: the digits placed so far and the candidates that are left.
///
/// It parses from 81 cells (`1` to `9`, and `.`, `0` or a space for a blank) or from 729 pencil
/// marks, nine for each cell. It prints as 81 cells, or with `{:#}` as pencil marks.
///
/// ```
/// use ninefold::{Board, Cell};
///
/// let text = "4...1.......3.9.4..7...5..9....6..21..4.7.6..19..5....9..4...7..3.6.8.......3...6";
/// let board: Board = text.parse()?;
/// let corner = Cell::new(1, 1).unwrap();
/// assert_eq!(board.digit(corner).unwrap().get(), 4);
/// assert_eq!(board.to_string(), text);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
// The candidates are kept three ways, by digit, by cell and by house, because each family of rules
// reads a different one and a removal costs only five bit operations.
#[derive(Clone, Eq)]
pub struct Board {
    places: Candidates,
    marks: [Digits; 81],
    /// At `9 * house + digit`, the bits of the digit's positions. Padded for whole-vector loads.
    spots: [u16; 256],
    /// For each house, how many of its cells are empty. Padded likewise.
    vacancies: [u8; 32],
    grid: Grid,
    empty: Cells,
    /// The cells that were filled at the start, unless [`Board::with_givens`] says otherwise.
    givens: Cells,
    broken: bool,
}

/// Positions are equal if they have the same digits and candidates, however they came about.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, self.places, self.broken) == (other.grid, other.places, other.broken)
    }
}

/// Why a position has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contradiction {
    /// A digit stands twice in a house.
    Repeated(Digit, House),
    /// An empty cell has no candidate.
    NoCandidate(Cell),
    /// A digit has no place in a house that lacks it.
    NoPlace(Digit, House),
}

impl Board {
    /// The digit placed in a cell.
    #[inline]
    pub fn digit(&self, cell: Cell) -> Option<Digit> {
        self.grid.get(cell)
    }

    /// The candidates of a cell in ascending order. A filled cell has none.
    pub fn candidates(&self, cell: Cell) -> impl Iterator<Item = Digit> + use<> {
        self.marks(cell).iter()
    }

    /// Whether every cell is filled and no digit stands twice in a house.
    #[inline]
    pub fn is_solved(&self) -> bool {
        self.empty.is_empty() && !self.broken
    }

    /// The start of a solve: each empty cell holds every digit that its peers lack.
    #[inline]
    pub(crate) fn new(grid: &Grid) -> Self {
        Self::with_lanes(grid, &[ALL; 9])
    }

    /// As [`Board::new`], but each empty cell holds only digits that `allowed` gives it.
    pub(crate) fn with_marks(grid: &Grid, allowed: &[Digits; 81]) -> Self {
        let holders =
            |digit| Cell::all().filter(|cell| allowed[cell.index()].contains(digit)).collect();
        Self::with_lanes(grid, &std::array::from_fn(|digit| to_lanes(holders(Digit::at(digit)))))
    }

    /// As [`Board::new`], but each digit keeps to the cells that `allowed` gives it.
    #[inline]
    pub(crate) fn with_lanes(grid: &Grid, allowed: &[u32x4; 9]) -> Self {
        build::build(grid, allowed)
    }

    /// The same position, in which only those filled cells that are among `givens` were given.
    pub(crate) fn with_givens(self, givens: Cells) -> Self {
        Self { givens: givens - self.empty, ..self }
    }

    /// The cells whose digits the puzzle gave. Where that is not known, all that were filled at the start.
    #[inline(always)]
    pub(crate) fn givens(&self) -> Cells {
        self.givens
    }

    /// The digits placed so far.
    #[inline(always)]
    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cells not yet filled.
    #[inline(always)]
    pub(crate) fn empty(&self) -> Cells {
        self.empty
    }

    /// The candidates of a cell.
    #[inline(always)]
    pub(crate) fn marks(&self, cell: Cell) -> Digits {
        self.marks[cell.index()]
    }

    /// The cells where a digit is a candidate.
    #[inline(always)]
    pub(crate) fn places(&self, digit: Digit) -> Cells {
        self.places[digit]
    }

    /// The positions in a house where a digit is a candidate.
    #[inline(always)]
    pub(crate) fn spots(&self, house: House, digit: Digit) -> Positions {
        Positions::from_bits(self.spots[(9 * house.index() + digit.index()) % 256])
    }

    /// For each digit, the bits of its positions in a house. Lanes past the ninth mean nothing; they
    /// are there so that a search can take a whole vector.
    #[inline(always)]
    pub(crate) fn house_spots<const LANES: usize>(&self, house: House) -> [u16; LANES] {
        *self.spots[9 * house.index()..].first_chunk().expect("the table is padded")
    }

    /// A bit at `9 * house + digit` for each digit with exactly one place in a house.
    #[inline(always)]
    pub(crate) fn lone_spots(&self) -> [u64; 4] {
        let mut lone = [0; 4];
        for (lone, quarter) in lone.iter_mut().zip(self.spots.as_chunks::<64>().0) {
            for (index, &chunk) in quarter.as_chunks::<16>().0.iter().enumerate() {
                let (spots, zero) = (u16x16::new(chunk), u16x16::splat(0));
                let is_lone =
                    (spots & (spots - u16x16::splat(1))).simd_eq(zero) & !spots.simd_eq(zero);
                *lone |= u64::from(is_lone.to_bitmask()) << (index * 16);
            }
        }
        lone
    }

    /// The houses with more than `count` empty cells.
    #[inline(always)]
    pub(crate) fn houses_with_more_than(&self, count: usize) -> Houses {
        let vacancies = i8x32::new(self.vacancies.map(u8::cast_signed));
        Houses::from_bits(vacancies.simd_gt(i8x32::splat(count as i8)).to_bitmask())
    }

    /// Every candidate.
    #[inline(always)]
    pub(crate) fn all_candidates(&self) -> &Candidates {
        &self.places
    }

    /// Whether a candidate is still open.
    #[inline(always)]
    pub(crate) fn has(&self, candidate: Candidate) -> bool {
        self.marks(candidate.cell).contains(candidate.digit)
    }

    /// The open candidates among `digits` in `cells`.
    #[inline(always)]
    pub(crate) fn select(&self, digits: Digits, cells: Cells) -> Candidates {
        let mut found = Candidates::EMPTY;
        for digit in digits {
            found[digit] = self.places(digit) & cells;
        }
        found
    }

    /// The cells with exactly `count` candidates, for a count from 1 to 3.
    #[inline(always)]
    pub(crate) fn cells_with(&self, count: usize) -> Cells {
        let mut more_than = [Cells::EMPTY; 4];
        for places in Digit::all().map(|digit| self.places(digit)) {
            for level in (1..=count).rev() {
                more_than[level] |= more_than[level - 1] & places;
            }
            more_than[0] |= places;
        }
        more_than[count - 1] - more_than[count]
    }

    /// Whether the position shows a [`Contradiction`].
    #[inline(always)]
    pub(crate) fn is_broken(&self) -> bool {
        self.broken
    }

    /// What is wrong with a broken position.
    pub(crate) fn contradiction(&self) -> Option<Contradiction> {
        if let Some((digit, house)) = self.grid.conflict() {
            return Some(Contradiction::Repeated(digit, house));
        }
        if let Some(cell) = (self.empty - self.places.cells()).first() {
            return Some(Contradiction::NoCandidate(cell));
        }
        Houses::ALL.iter().find_map(|house| {
            let placed: Digits =
                house.members().iter().filter_map(|&cell| self.digit(cell)).collect();
            let homeless =
                (Digits::ALL - placed).iter().find(|&digit| self.spots(house, digit).is_empty());
            homeless.map(|digit| Contradiction::NoPlace(digit, house))
        })
    }

    /// Fills a cell with one of its candidates, and removes that digit from the cell's peers.
    #[inline(always)]
    pub(crate) fn place(&mut self, candidate: Candidate) {
        debug_assert!(self.has(candidate));
        let Candidate { cell, digit } = candidate;
        for other in self.marks(cell).without(digit) {
            self.remove(Candidate::new(cell, other));
        }
        for peer in self.places(digit) & cell.peers() {
            self.remove(Candidate::new(peer, digit));
        }
        self.clear(candidate);
        for (house, _) in cell.positions() {
            self.vacancies[house.index() % 32] -= 1;
        }
        self.empty.remove(cell);
        self.grid.set(cell, Some(digit));
    }

    /// Removes an open candidate.
    #[inline(always)]
    pub(crate) fn remove(&mut self, candidate: Candidate) {
        debug_assert!(self.has(candidate));
        self.broken |= self.clear(candidate);
    }

    /// Removes those of `candidates` that are open.
    #[inline]
    pub(crate) fn remove_all(&mut self, candidates: &Candidates) {
        for digit in Digit::all() {
            for cell in candidates[digit] & self.places(digit) {
                self.remove(Candidate::new(cell, digit));
            }
        }
    }

    /// Clears a candidate's bits. Says whether it was the last of its cell or its digit in a house.
    #[inline(always)]
    fn clear(&mut self, Candidate { cell, digit }: Candidate) -> bool {
        self.places[digit].remove(cell);
        self.marks[cell.index()].remove(digit);
        let mut was_last = self.marks(cell).is_empty();
        for (house, position) in cell.positions() {
            let spots = &mut self.spots[(9 * house.index() + digit.index()) % 256];
            *spots &= !(1 << position);
            was_last |= *spots == 0;
        }
        was_last
    }
}
