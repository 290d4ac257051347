//! Singles: the rules that place a digit.

use crate::board::{Board, Candidate, Cells, Digit, Digits, House, Houses};
use crate::rules::{Finding, Flow, Reason, Sink};

/// Naked single. A cell with one candidate must hold it.
pub fn naked(board: &Board, sink: &mut Sink) -> Flow {
    for cell in board.cells_with(1) {
        for digit in board.marks(cell) {
            let reason =
                Reason { digits: Digits::of(digit), cells: Cells::of(cell), ..Reason::default() };
            sink(Finding::place(Candidate::new(cell, digit), reason))?;
        }
    }
    Flow::Continue(())
}

/// Hidden single. A house (`base`) must hold each digit, so a digit with one place there goes in it.
pub fn hidden(board: &Board, sink: &mut Sink) -> Flow {
    for house in House::all() {
        for digit in Digit::all() {
            if let Some(position) = board.spots(house, digit).only() {
                sink(only_place(Candidate::new(house.members()[position], digit), house))?;
            }
        }
    }
    Flow::Continue(())
}

/// The finding that a candidate is the only place for its digit in `house`.
#[inline(always)]
pub fn only_place(candidate: Candidate, house: House) -> Finding {
    let (digits, cells) = (Digits::of(candidate.digit), Cells::of(candidate.cell));
    Finding::place(
        candidate,
        Reason { digits, cells, base: Houses::of(house), ..Reason::default() },
    )
}
