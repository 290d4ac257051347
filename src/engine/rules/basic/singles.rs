//! Singles: the rules that place a digit.

use crate::engine::board::bitset::Set;
use crate::engine::board::{Board, Candidate, Digit, House};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Naked single. A cell with one candidate must hold it.
pub fn naked(board: &Board, sink: &mut Sink) -> Flow {
    for cell in board.cells_with(1) {
        for digit in board.marks(cell) {
            let candidate = Candidate::new(cell, digit);
            sink(Finding::place(candidate, Reason::NakedSingle(candidate)))?;
        }
    }
    Flow::Continue(())
}

/// Hidden single. A house must hold each digit, so a digit with one place there goes in it.
pub fn hidden(board: &Board, sink: &mut Sink) -> Flow {
    each_hidden(board, |candidate, house| sink(only_place(candidate, house)))
}

/// Visits each hidden single: by house (boxes, columns, rows), then by digit.
#[inline(always)]
pub fn each_hidden(board: &Board, mut visit: impl FnMut(Candidate, House) -> Flow) -> Flow {
    for (word, lone) in board.lone_spots().into_iter().enumerate() {
        for slot in Set::<usize, u64>::from_bits(lone).iter().map(|bit| 64 * word + bit) {
            let (house, digit) = (House::at(slot / 9), Digit::at(slot % 9));
            let position = board.spots(house, digit).bits().trailing_zeros();
            visit(Candidate::new(house.members()[position as usize], digit), house)?;
        }
    }
    Flow::Continue(())
}

/// Full house. The last empty cell of a house takes the digit that the house lacks.
#[inline(always)]
pub fn full_house(board: &Board, sink: &mut Sink) -> Flow {
    for house in board.houses_with_more_than(0) - board.houses_with_more_than(1) {
        for cell in board.empty() & house.cells() {
            for digit in board.marks(cell) {
                let candidate = Candidate::new(cell, digit);
                sink(Finding::place(candidate, Reason::FullHouse(candidate, house)))?;
            }
        }
    }
    Flow::Continue(())
}

/// The finding that a candidate is the only place for its digit in `house`.
#[inline(always)]
pub fn only_place(candidate: Candidate, house: House) -> Finding {
    Finding::place(candidate, Reason::HiddenSingle(candidate, house))
}
