//! Where a board has changed since a search last found nothing.

use crate::engine::board::{Candidate, Candidates, Cells, Digit, Digits, House, Houses};

/// Where a board differs from one on which a technique had nothing. A new hint has to be there.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    /// The cells whose candidates differ. All, if any has gained one: that may be a new target for any pattern.
    pub cells: Cells,
    /// The digits whose places differ.
    pub digits: Digits,
}

impl Changes {
    /// Where two sets of candidates differ.
    #[inline(always)]
    pub fn between(old: &Candidates, new: &Candidates) -> Self {
        let (mut cells, mut gains, mut digits) = (0, 0, 0);
        for digit in Digit::all() {
            let differing = old[digit].bits() ^ new[digit].bits();
            cells |= differing;
            gains |= differing & new[digit].bits();
            digits |= u16::from(differing != 0) << digit.index();
        }
        let cells = if gains == 0 { Cells::from_bits(cells) } else { Cells::ALL };
        Self { cells, digits: Digits::from_bits(digits) }
    }

    /// Notes that a candidate has gone.
    #[inline(always)]
    pub fn add(&mut self, candidate: Candidate) {
        self.cells.insert(candidate.cell);
        self.digits.insert(candidate.digit);
    }

    /// Notes further changes.
    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.cells |= other.cells;
        self.digits |= other.digits;
    }

    /// The houses with a changed cell.
    #[inline(always)]
    pub fn houses(self) -> Houses {
        if self.cells == Cells::ALL {
            return Houses::ALL;
        }
        let bit = |house: House| u32::from(house.cells().intersects(self.cells)) << house.index();
        Houses::from_bits(House::all().map(bit).sum())
    }
}
