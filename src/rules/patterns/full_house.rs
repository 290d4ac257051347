//! Full house: the first rule that anyone learns.

use crate::board::{Board, Candidate, House};
use crate::rules::basic::singles::only_place;
use crate::rules::{Flow, Sink};

/// Full house. The last empty cell of a house (`base`) takes the digit that the house lacks.
pub fn full_house(board: &Board, sink: &mut Sink) -> Flow {
    for house in House::all() {
        if let Some(cell) = (board.empty() & house.cells()).only() {
            for digit in board.marks(cell) {
                sink(only_place(Candidate::new(cell, digit), house))?;
            }
        }
    }
    Flow::Continue(())
}
