//! Empty rectangle: a box that turns a strong link round a corner.

use super::links::strong_links;
use crate::engine::board::{Board, Candidates, Cell, Cells, Digits, House, HouseKind, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::EmptyRectangle;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Empty rectangle. A digit's places in a box lie on a row and a column, and need
/// both. A line outside the box has two places, one on an arm of that
/// cross. If that one holds the digit, the box has it on the other arm; if not, the far end holds
/// it. So it leaves the cell of the other arm that sees the far end.
#[apply(hot)]
pub fn empty_rectangle(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    for digit in digits {
        let places = board.places(digit);
        if places.len() < 5 {
            continue;
        }
        for link in strong_links(board, digit, Houses::ALL - Houses::BOXES) {
            if link.ends[0].block() == link.ends[1].block() {
                continue;
            }
            for [near, far] in link.both_ways() {
                let across = |cell: Cell| match link.house.kind() {
                    HouseKind::Row => cell.column_house(),
                    _ => cell.row_house(),
                };
                for target in (places & across(far).cells()) - far.block().cells() {
                    let centre = match link.house.kind() {
                        HouseKind::Row => crossing(target, near),
                        _ => crossing(near, target),
                    };
                    if is_hinge(places, centre) {
                        let (cells, line) = (places & centre.block().cells(), link.house);
                        let shape = EmptyRectangle { digit, cells, centre, line, near, far };
                        let removal = Candidates::of_digit(digit, Cells::of(target));
                        sink(Finding::remove(removal, Reason::EmptyRectangle(shape)))?;
                    }
                }
            }
        }
    }
    Flow::Continue(())
}

#[inline(always)]
fn crossing(on_row: Cell, on_column: Cell) -> Cell {
    on_row.row_house().members()[usize::from(on_column.column()) - 1]
}

/// Whether the places in the box of `centre` all lie on its row and column, but not on just one.
#[inline(always)]
fn is_hinge(places: Cells, centre: Cell) -> bool {
    let off = |line: House| (places & centre.block().cells()) - line.cells();
    let (off_row, off_column) = (off(centre.row_house()), off(centre.column_house()));
    !off_row.intersects(off_column) && !off_row.is_empty() && !off_column.is_empty()
}
