//! Two strong links on one digit, end to end: skyscraper, two-string kite and turbot fish.

use super::links::{Link, strong_links};
use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Digits, Houses};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::chains::Path;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Turbot fish. A digit has two places in each of two houses, and one place of each sees the
/// other. Those two cannot both hold it, so one of the far ends does,
/// and the digit leaves every cell that sees both.
pub fn turbot_fish(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    search(board, digits, Shape::Any, sink)
}

/// Skyscraper. A [`turbot_fish`] in two parallel lines that a crossing line joins.
pub fn skyscraper(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    search(board, digits, Shape::Skyscraper, sink)
}

/// Two-string kite. A [`turbot_fish`] in a row and a column that a box joins.
pub fn two_string_kite(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    search(board, digits, Shape::Kite, sink)
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Skyscraper,
    Kite,
    Any,
}

impl Shape {
    /// The houses that may join two links into this shape.
    #[inline(always)]
    fn joints(self, first: Link, second: Link) -> Houses {
        let base = Houses::of(first.house).with(second.house);
        let crossing = [!base.intersects(Houses::ROWS), !base.intersects(Houses::COLUMNS)];
        match (self, crossing) {
            (Self::Any, _) => Houses::ALL,
            (Self::Skyscraper, [true, _]) => Houses::ROWS,
            (Self::Skyscraper, [_, true]) => Houses::COLUMNS,
            (Self::Kite, [false, false]) => Houses::BOXES,
            _ => Houses::EMPTY,
        }
    }
}

#[apply(hot)]
fn search(board: &Board, digits: Digits, shape: Shape, sink: &mut Sink) -> Flow {
    let houses = if shape == Shape::Any { Houses::ALL } else { Houses::ALL - Houses::BOXES };
    for digit in digits {
        // Four cells make the pattern, and it needs a target.
        if board.places(digit).len() < 5 {
            continue;
        }
        let links = strong_links(board, digit, houses);
        for (index, &second) in links.iter().enumerate() {
            for &first in &links[..index] {
                let shared = first.touched & second.touched;
                if shared.is_empty() {
                    continue;
                }
                let joints = shape.joints(first, second) & shared;
                if !joints.is_empty() && !first.cells().intersects(second.cells()) {
                    join(board, shape, digit, [first, second], joints, sink)?;
                }
            }
        }
    }
    Flow::Continue(())
}

#[inline(always)]
fn join(
    board: &Board,
    shape: Shape,
    digit: Digit,
    links: [Link; 2],
    joints: Houses,
    sink: &mut Sink,
) -> Flow {
    for [start, near] in links[0].both_ways() {
        for [far, end] in links[1].both_ways() {
            let cover = joints & near.houses() & far.houses();
            if cover.is_empty() {
                continue;
            }
            let targets = board.places(digit) & start.peers() & end.peers();
            let is_x_wing =
                shape == Shape::Skyscraper && joints.intersects(start.houses() & end.houses());
            if !targets.is_empty() && !is_x_wing {
                sink(finding(digit, links, [start, near, far, end], cover, targets))?;
            }
        }
    }
    Flow::Continue(())
}

fn finding(
    digit: Digit,
    links: [Link; 2],
    [start, near, far, end]: [Cell; 4],
    cover: Houses,
    targets: Cells,
) -> Finding {
    let path = Path::unless(start, digit)
        .so_in(links[0].house, near)
        .so_not(far)
        .so_in(links[1].house, end);
    let reason = Reason::Turbot { chain: path.end(), joints: cover };
    Finding::remove(Candidates::of_digit(digit, targets), reason)
}
