//! The shared subsets and fish, within the limits that Sudoku Explainer sets and where the board has changed.

use crate::engine::board::{Board, Candidate, Candidates, Cells, Digit, Digits, House, Houses};
use crate::engine::rules::basic::{fish, subsets};
use crate::engine::rules::{Flow, Sink};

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
        let bit = |house: House| u32::from(house.cells().intersects(self.cells)) << house.index();
        Houses::from_bits(House::all().map(bit).sum())
    }
}

/// Naked subsets in houses with at least `2 * N` empty cells.
pub fn naked_subset<const N: usize>(board: &Board, changes: Changes, sink: &mut Sink) -> Flow {
    subsets::naked_in::<N>(board, changes.houses() & board.houses_with_more_than(2 * N - 1), sink)
}

/// Hidden subsets in houses with more than `2 * N` empty cells.
pub fn hidden_subset<const N: usize>(board: &Board, changes: Changes, sink: &mut Sink) -> Flow {
    subsets::hidden_in::<N>(board, changes.houses() & board.houses_with_more_than(2 * N), sink)
}

/// Fish of digits that are missing from at least `2 * N` rows.
pub fn fish<const N: usize>(board: &Board, changes: Changes, sink: &mut Sink) -> Flow {
    let mut open_rows = [0_u16; 16];
    for row in Houses::ROWS {
        let spots = board.house_spots::<16>(row);
        (0..16).for_each(|lane| open_rows[lane] += u16::from(spots[lane] != 0));
    }
    let digits = Digit::all()
        .map(|digit| u16::from(usize::from(open_rows[digit.index()]) >= 2 * N) << digit.index());
    fish::fish_of::<N>(board, changes.digits & Digits::from_bits(digits.sum()), sink)
}
