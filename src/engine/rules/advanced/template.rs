//! Templates: the ways to put one digit once in each house.

use crate::engine::board::{Board, Candidates, Cells, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::Layouts;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Template. A layout puts a digit once in every house that lacks it, in places where it is a candidate.
/// The solution is one of the layouts, so a candidate that is in none is false.
pub fn template(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    for digit in digits {
        let unused = unused_places(board, digit);
        if !unused.is_empty() {
            let (used, mut count) = (board.places(digit) - unused, 0);
            let _ = each_layout(used, rows_of(board.places(digit)), Cells::EMPTY, &mut |_| {
                count += 1;
                Flow::Continue(())
            });
            let reason = Reason::Layouts(Layouts { digit, used, unused, count });
            sink(Finding::remove(Candidates::of_digit(digit, unused), reason))?;
        }
    }
    Flow::Continue(())
}

/// The places of a digit that are in no layout.
pub fn unused_places(board: &Board, digit: Digit) -> Cells {
    let places = board.places(digit);
    let (rows, mut unused) = (rows_of(places), places);
    for cell in places {
        if unused.contains(cell) {
            let others = rows - cell.row_house().cells();
            let _ = each_layout(places - cell.peers(), others, Cells::of(cell), &mut |layout| {
                unused -= layout;
                Flow::Break(())
            });
        }
    }
    unused
}

/// The cells of the rows that hold any of `cells`.
fn rows_of(cells: Cells) -> Cells {
    cells.iter().fold(Cells::EMPTY, |rows, cell| rows | cell.row_house().cells())
}

/// Visits each way to extend `taken` by one of the `free` cells in each of the `rows`.
#[apply(hot)]
fn each_layout(
    free: Cells,
    rows: Cells,
    taken: Cells,
    visit: &mut dyn FnMut(Cells) -> Flow,
) -> Flow {
    let Some(row) = rows.first().map(|cell| cell.row_house().cells()) else { return visit(taken) };
    for cell in free & row {
        each_layout(free - cell.peers(), rows - row, taken.with(cell), visit)?;
    }
    Flow::Continue(())
}
