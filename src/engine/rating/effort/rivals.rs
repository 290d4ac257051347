//! The wrong candidates of a puzzle, each named by the four cells whose singles it hides.

use crate::engine::board::{Cell, Puzzle};

/// A candidate that is not in the solution: its own cell, and then the cells of its box, row and
/// column that really hold its digit.
///
/// It stays a candidate exactly while all four are empty. Meanwhile it keeps the first from being a
/// naked single, and the others from being hidden singles in that box, row and column.
pub type Rival = [u8; 4];

/// The wrong candidates at the start.
pub fn rivals(puzzle: &Puzzle) -> Vec<Rival> {
    let is_empty = |cell: u8| puzzle.grid.values()[usize::from(cell)] == 0;
    let mut holders = [[0; 9]; 27];
    for (cell, &value) in Cell::all().zip(puzzle.solution.values()) {
        for (house, _) in cell.positions() {
            holders[house.index()][usize::from(value - 1)] = cell.index() as u8;
        }
    }
    let (mut rivals, mut count) = (vec![[0; 4]; 729], 0);
    for cell in puzzle.grid.blanks() {
        let own = cell.index() as u8;
        let [(block, _), (row, _), (column, _)] = cell.positions();
        let [in_box, in_row, in_column] =
            [holders[block.index()], holders[row.index()], holders[column.index()]];
        for digit in 0..9 {
            let [a, b, c] = [in_box[digit], in_row[digit], in_column[digit]];
            // Written first and kept second, since a branch here could not be predicted.
            rivals[count] = [own, a, b, c];
            count += usize::from((a != own) & is_empty(a) & is_empty(b) & is_empty(c));
        }
    }
    rivals.truncate(count);
    rivals
}
