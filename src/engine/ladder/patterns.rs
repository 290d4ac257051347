//! The shared subsets and fish, within the limits that Sudoku Explainer sets and where the board has changed.

use crate::engine::board::{Board, Digit, Digits, Houses};
pub use crate::engine::rules::Changes;
use crate::engine::rules::basic::{fish, subsets};
use crate::engine::rules::{Flow, Sink};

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
