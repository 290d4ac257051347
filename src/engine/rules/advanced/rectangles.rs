//! Unique rectangles with extras on a diagonal, and rectangles that are partly filled.

use crate::engine::board::{
    Board, Candidates, Cell, Cells, Digit, Digits, Grid, Houses, Solutions, solutions,
};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::patterns::{Rectangle, each_rectangle};
use crate::engine::rules::shapes::{AvoidableRectangle, DeadlyLoop, Escape};
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Unique rectangles in which two opposite corners have further candidates.
///
/// - Type 5: those two, or three corners, have the same single extra. It leaves every cell that sees
///   them all.
/// - Type 6: the other two hold only the pair, and one of its digits has no other place in the two rows
///   or in the two columns. It then fills one diagonal, and the one with the extras would leave the
///   other digit for the rest. So it leaves the corners with extras.
#[apply(hot)]
pub fn diagonal_rectangle(board: &Board, sink: &mut Sink) -> Flow {
    let pairs = board.cells_with(2);
    for anchor in pairs {
        each_rectangle(board, anchor, |Rectangle { pair, corners, opposite }| {
            let has_extras = |&cell: &Cell| !board.marks(cell).is_subset(pair);
            let roof: Cells = corners.iter().filter(has_extras).collect();
            let is_diagonal = corners.without(anchor).without(opposite).is_subset(roof);
            if !is_diagonal || ((corners - roof) & pairs).first() != Some(anchor) {
                return Flow::Continue(());
            }
            let extras = roof.iter().fold(Digits::EMPTY, |all, c| all | board.marks(c)) - pair;
            let mut report = |digit: Digit, targets: Cells, escape| {
                let removals = Candidates::of_digit(digit, board.places(digit) & targets);
                let reason =
                    Reason::DeadlyLoop(DeadlyLoop { pair, cells: corners, roof, extras, escape });
                if removals.is_empty() {
                    Flow::Continue(())
                } else {
                    sink(Finding::remove(removals, reason))
                }
            };
            if let Some(extra) = extras.only() {
                report(extra, roof.common_peers(), Escape::Diagonal)?;
            }
            let sides = [Houses::ROWS, Houses::COLUMNS]
                .map(|kind| kind & (anchor.houses() | opposite.houses()));
            for digit in pair.iter().filter(|_| !roof.contains(opposite)) {
                let is_confined =
                    |lines: &Houses| (board.places(digit) & lines.cells()).is_subset(corners);
                if let Some(lines) = sides.into_iter().find(is_confined) {
                    report(digit, roof, Escape::XWing { digit, lines })?;
                }
            }
            Flow::Continue(())
        })?;
    }
    Flow::Continue(())
}

/// Avoidable rectangle. Four cells in two rows, two columns and two boxes, none of them a given, cannot
/// end up with only two digits, even if some are already filled: the puzzle would have a second solution.
///
/// - Type 1: three corners are filled, so the fourth loses the digit that would complete the pattern.
/// - Type 2: two on a line are filled, and the others have the same single way out. That digit leaves
///   every cell that sees both.
#[apply(hot)]
pub fn avoidable_rectangle(board: &Board, sink: &mut Sink) -> Flow {
    let solved = Cells::ALL - board.empty() - board.givens();
    for line in Houses::ALL - Houses::BOXES {
        let is_row = Houses::ROWS.contains(line);
        let across = |cell: Cell| if is_row { cell.column_house() } else { cell.row_house() };
        let mut cells = (solved & line.cells()).iter();
        while let Some(first) = cells.next() {
            for second in cells.rest() {
                let (Some(a), Some(b)) = (board.digit(first), board.digit(second)) else {
                    continue;
                };
                // The far side would have `b` across from the first, and `a` across from the second.
                let could_be = |cell: Cell, digit| board.spots(across(cell), digit);
                for position in could_be(first, b) | could_be(second, a) {
                    let far = [first, second].map(|cell| across(cell).members()[position]);
                    let in_two_boxes =
                        (first.block() == second.block()) != (first.block() == far[0].block());
                    if in_two_boxes
                        && let Some((shape, removals)) = avoidable(board, [first, second], far, [a, b])
                        // Type 1 has a filled row and a filled column, and is met from each.
                        && (is_row || shape.extra.is_some())
                        && has_one_solution(board)
                    {
                        sink(Finding::remove(removals, Reason::AvoidableRectangle(shape)))?;
                    }
                }
            }
        }
    }
    Flow::Continue(())
}

/// The rectangle whose `near` side is filled with `a` and `b`, if it removes anything.
#[inline(always)]
fn avoidable(
    board: &Board,
    near: [Cell; 2],
    far: [Cell; 2],
    [a, b]: [Digit; 2],
) -> Option<(AvoidableRectangle, Candidates)> {
    let is_solved =
        |cell, digit| board.digit(cell) == Some(digit) && !board.givens().contains(cell);
    let ways_out = [board.marks(far[0]).without(b), board.marks(far[1]).without(a)];
    let (open, digit, extra) = if is_solved(far[0], b) {
        (Cells::of(far[1]), a, None)
    } else if is_solved(far[1], a) {
        (Cells::of(far[0]), b, None)
    } else {
        let extra = ways_out[0].only().filter(|_| ways_out[0] == ways_out[1])?;
        (Cells::from_iter(far), extra, Some(extra))
    };
    let targets = board.places(digit) & if extra.is_some() { open.common_peers() } else { open };
    let filled = near.into_iter().chain(far).collect::<Cells>() - open;
    let shape = AvoidableRectangle { pair: Digits::of(a).with(b), filled, open, extra };
    (!targets.is_empty()).then(|| (shape, Candidates::of_digit(digit, targets)))
}

/// Whether the givens alone allow no second solution. The filled cells, which the solver asks about,
/// may hold a guess or a player's choice.
fn has_one_solution(board: &Board) -> bool {
    let mut givens = Grid::EMPTY;
    board.givens().iter().for_each(|cell| givens.set(cell, board.digit(cell)));
    solutions(&givens) != Solutions::Several
}
