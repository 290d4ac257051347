//! Unique and hidden rectangles.
//!
//! Four empty cells in two rows, two columns and two boxes cannot end up with only two digits between
//! them: swapping those would give a second solution. The argument is about the solution and not about
//! the candidates, so it stands when a corner has already lost one of the two digits.

use super::groups::{Group, Groups};
use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Digits, House, Positions};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::{DeadlyLoop, Escape, HiddenRectangle};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Four corners that must not all take a digit of `pair`.
#[derive(Clone, Copy)]
pub struct Rectangle {
    /// The two digits.
    pub pair: Digits,
    /// The four cells.
    pub corners: Cells,
    /// The corner across from the one that the search started from.
    pub opposite: Cell,
}

/// Unique rectangle. One of the corners with further candidates takes one of those
/// extras. The types are:
///
/// 1. There is one such corner, so the pair leaves it.
/// 2. Two on a line have the same single extra, so it leaves every cell that sees both.
/// 3. Two in a house count as one cell that holds the extras, and form a naked subset with
///    other cells.
/// 4. Two in a house are its only places for one digit of the pair, so the other leaves both.
#[apply(hot)]
pub fn unique_rectangle(board: &Board, sink: &mut Sink) -> Flow {
    let pairs = board.cells_with(2);
    let plain = pairs | board.cells_with(1);
    for anchor in pairs {
        let pair = board.marks(anchor);
        let is_floor = |&cell: &Cell| board.marks(cell).is_subset(pair);
        // Every type has a second corner without extras beside the anchor.
        let lines = anchor.row_house().cells() | anchor.column_house().cells();
        if !(plain & lines).without(anchor).iter().any(|cell| is_floor(&cell)) {
            continue;
        }
        each_rectangle(board, anchor, |rectangle| {
            let floor: Cells = rectangle.corners.iter().filter(is_floor).collect();
            if (floor & pairs).first() != Some(anchor) {
                return Flow::Continue(());
            }
            rectangle.each_type(board, rectangle.corners - floor, sink)
        })?;
    }
    Flow::Continue(())
}

/// Hidden rectangle. One corner holds only {x,y}, and x has no place outside the
/// rectangle in the row and column of the opposite corner. A y there would
/// put x in both its neighbours and y in the first corner, so y leaves it.
#[apply(hot)]
pub fn hidden_rectangle(board: &Board, sink: &mut Sink) -> Flow {
    for anchor in board.cells_with(2) {
        each_rectangle(board, anchor, |Rectangle { pair, corners, opposite }| {
            let lines = opposite.row_house().cells() | opposite.column_house().cells();
            for x in pair {
                if (board.places(x) & lines).is_subset(corners) {
                    let reason =
                        Reason::HiddenRectangle(HiddenRectangle { pair, corners, opposite, x });
                    report(board.select(pair.without(x), Cells::of(opposite)), reason, sink)?;
                }
            }
            Flow::Continue(())
        })?;
    }
    Flow::Continue(())
}

/// Visits the rectangles on the two candidates of `anchor`. Each corner holds at least one of them,
/// and sees neither as a placed digit.
#[inline(always)]
pub fn each_rectangle(
    board: &Board,
    anchor: Cell,
    mut visit: impl FnMut(Rectangle) -> Flow,
) -> Flow {
    let pair = board.marks(anchor);
    let [a, b] =
        [pair.bits().trailing_zeros() as usize, pair.bits().ilog2() as usize].map(Digit::at);
    let holders = |house| board.spots(house, a) | board.spots(house, b);
    let is_open = |house| !board.spots(house, a).is_empty() && !board.spots(house, b).is_empty();
    let [_, (own_row, column), (own_column, row)] = anchor.positions();
    let chute = |line: usize| Positions::from_bits(0o7 << (line / 3 * 3));
    for other_row in holders(own_column).without(row) {
        let far_row = House::row(other_row);
        let columns = (holders(own_row) & holders(far_row)).without(column);
        let in_two_boxes = if chute(row).contains(other_row) {
            columns - chute(column)
        } else {
            columns & chute(column)
        };
        for other_column in in_two_boxes {
            let opposite = far_row.members()[other_column];
            if opposite.houses().iter().all(is_open) {
                let sides = [own_row.members()[other_column], far_row.members()[column]];
                let corners = Cells::from_iter(sides).with(anchor).with(opposite);
                visit(Rectangle { pair, corners, opposite })?;
            }
        }
    }
    Flow::Continue(())
}

impl Rectangle {
    /// Reports types 1 to 4. `roof` is the corners with extras.
    #[inline(always)]
    fn each_type(self, board: &Board, roof: Cells, sink: &mut Sink) -> Flow {
        let extras = roof.iter().fold(Digits::EMPTY, |all, c| all | board.marks(c)) - self.pair;
        let shape = DeadlyLoop {
            pair: self.pair,
            cells: self.corners,
            roof,
            extras,
            escape: Escape::OneCell,
        };
        let reason = |escape| Reason::DeadlyLoop(DeadlyLoop { escape, ..shape });
        if roof.len() == 1 {
            return report(board.select(self.pair, roof), reason(Escape::OneCell), sink);
        }
        let shared = roof.common_houses();
        if roof.len() != 2 || shared.is_empty() {
            return Flow::Continue(());
        }
        if extras.len() == 1 {
            report(board.select(extras, roof.common_peers()), reason(Escape::OneDigit), sink)?;
        } else {
            each_subset(board, shape, sink)?;
        }
        for locked in self.pair {
            let is_locked = |house: &House| (board.places(locked) & house.cells()).is_subset(roof);
            if let Some(house) = shared.iter().find(is_locked) {
                let removals = board.select(self.pair.without(locked), roof);
                report(removals, reason(Escape::Locked { digit: locked, house }), sink)?;
            }
        }
        Flow::Continue(())
    }
}

/// Type 3, in each house of the roof. A subset that lies in both houses acts on both.
fn each_subset(board: &Board, shape: DeadlyLoop, sink: &mut Sink) -> Flow {
    let (roof, mut groups) = (shape.roof, Groups::new());
    for house in roof.common_houses() {
        let others = (0..9).filter(|&position| !roof.contains(house.members()[position])).collect();
        let digits_with = |group: Group| group.digits() | shape.extras;
        let is_locked = |group: Group| digits_with(group).len() == group.positions().len() + 1;
        for &group in groups.select(board, house, others, is_locked) {
            let digits = digits_with(group);
            let cells = house.cells_at(group.positions());
            let base = (cells | roof).common_houses();
            let removals = board.select(digits, base.cells() - cells - roof);
            if base.first() == Some(house) && !removals.is_empty() {
                let escape = Escape::NakedSubset { digits, cells, houses: base };
                let reason = Reason::DeadlyLoop(DeadlyLoop { escape, ..shape });
                sink(Finding::remove(removals, reason))?;
            }
        }
    }
    Flow::Continue(())
}

#[inline(always)]
fn report(removals: Candidates, reason: Reason, sink: &mut Sink) -> Flow {
    if removals.is_empty() { Flow::Continue(()) } else { sink(Finding::remove(removals, reason)) }
}
