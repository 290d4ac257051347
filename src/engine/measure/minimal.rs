//! Whether a puzzle needs every one of its givens.

use crate::engine::board::count::is_solvable_without;
use crate::engine::board::{Candidate, Candidates, Cell, Cells, Digit, Puzzle};

/// Whether no given can go.
pub fn is_minimal(Puzzle { grid, solution }: &Puzzle) -> bool {
    let solved: Candidates =
        Cell::all().filter_map(|cell| Some(Candidate::new(cell, solution.get(cell)?))).collect();
    let givens = Cells::ALL - grid.blanks();
    solved.iter().filter(|given| givens.contains(given.cell)).all(|given| {
        let mut rest = *grid;
        rest.set(given.cell, None);
        // Two digits that can change places show a second solution far sooner than a search does.
        let can_swap = |other: Digit| {
            is_free(given.cell, solved[given.digit] | solved[other], givens.without(given.cell))
        };
        Digit::all().filter(|&other| other != given.digit).any(can_swap)
            || is_solvable_without(&rest, given)
    })
}

/// Whether the `cells` that are linked to `start`, peer by peer, are clear of the `fixed` ones.
fn is_free(start: Cell, cells: Cells, fixed: Cells) -> bool {
    let (mut unreached, mut waiting) = (cells.without(start), Cells::of(start));
    while let Some(cell) = waiting.first() {
        let linked = cell.peers() & unreached;
        if linked.intersects(fixed) {
            return false;
        }
        (unreached, waiting) = (unreached - linked, waiting.without(cell) | linked);
    }
    true
}
