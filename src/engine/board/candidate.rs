//! A digit in a cell, and sets of those.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::{Cell, Cells, Digit, Digits};

/// A digit in a cell.
///
/// ```
/// use ninefold::{Candidate, Cell, Digit};
///
/// let candidate = Candidate::new(Cell::new(1, 9).unwrap(), Digit::new(4).unwrap());
/// assert_eq!(format!("{} in {}", candidate.digit, candidate.cell), "4 in r1c9");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Candidate {
    /// Where.
    pub cell: Cell,
    /// What.
    pub digit: Digit,
}

impl Candidate {
    /// `digit` in `cell`.
    #[inline(always)]
    pub const fn new(cell: Cell, digit: Digit) -> Self {
        Self { cell, digit }
    }
}

impl fmt::Debug for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.cell, self.digit)
    }
}

/// A set of candidates: one bitboard for each digit, reached by indexing with the digit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Candidates([Cells; 9]);

impl Candidates {
    /// No candidate.
    pub const EMPTY: Self = Self([Cells::EMPTY; 9]);

    /// One digit in each of `cells`.
    #[inline(always)]
    pub fn of_digit(digit: Digit, cells: Cells) -> Self {
        let mut set = Self::EMPTY;
        set[digit] = cells;
        set
    }

    /// Whether there is no candidate.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.cells().is_empty()
    }

    /// Whether `candidate` is in the set.
    #[inline(always)]
    pub fn contains(&self, candidate: Candidate) -> bool {
        self[candidate.digit].contains(candidate.cell)
    }

    /// Adds `candidate`.
    #[inline(always)]
    pub fn insert(&mut self, candidate: Candidate) {
        self[candidate.digit].insert(candidate.cell);
    }

    /// The cells that hold any of these candidates.
    #[inline(always)]
    pub fn cells(&self) -> Cells {
        self.0.iter().fold(Cells::EMPTY, |all, &cells| all | cells)
    }

    /// The digits of any of these candidates.
    #[inline(always)]
    pub fn digits(&self) -> Digits {
        Digit::all().filter(|&digit| !self[digit].is_empty()).collect()
    }

    /// How many candidates there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|cells| cells.len()).sum()
    }

    /// The digits that the set has in one cell.
    #[inline(always)]
    pub fn digits_in(&self, cell: Cell) -> Digits {
        Digit::all().filter(|&digit| self[digit].contains(cell)).collect()
    }

    /// The candidates by cell in reading order, then by digit.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Candidate> + '_ {
        self.cells().iter().flat_map(|cell| {
            self.digits_in(cell).iter().map(move |digit| Candidate::new(cell, digit))
        })
    }
}

impl Index<Digit> for Candidates {
    type Output = Cells;

    #[inline(always)]
    fn index(&self, digit: Digit) -> &Cells {
        &self.0[digit.index()]
    }
}

impl IndexMut<Digit> for Candidates {
    #[inline(always)]
    fn index_mut(&mut self, digit: Digit) -> &mut Cells {
        &mut self.0[digit.index()]
    }
}

impl std::ops::BitOrAssign for Candidates {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        for digit in Digit::all() {
            self[digit] |= other[digit];
        }
    }
}

impl std::ops::BitAnd for Candidates {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|digit| self.0[digit] & other.0[digit]))
    }
}

impl std::ops::Sub for Candidates {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|digit| self.0[digit] - other.0[digit]))
    }
}

impl FromIterator<Candidate> for Candidates {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> Self {
        let mut set = Self::EMPTY;
        candidates.into_iter().for_each(|candidate| set.insert(candidate));
        set
    }
}

impl fmt::Debug for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
