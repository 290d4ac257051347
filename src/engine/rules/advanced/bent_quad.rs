//! WXYZ-wing: a naked quad that is bent round a corner.

use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::BentQuad;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// WXYZ-wing. A hinge and three cells that it sees hold four digits between them, and are not all in
/// one house. If the places of each digit but z all see each other, those digits fill three cells at
/// most. So one is z, which leaves every cell that sees all its places. If not even z can stand twice,
/// the same holds for all four digits.
#[apply(hot)]
pub fn wxyz_wing(board: &Board, sink: &mut Sink) -> Flow {
    let (pairs, mut reported) = (board.cells_with(2), Vec::new());
    let several = board.empty() - board.cells_with(1);
    // Two wings do not see each other, and so share z at most. One of them thus has two candidates.
    for pin in pairs {
        let near = within_four(board, board.marks(pin), several);
        for hinge in near & pin.peers() {
            let held = board.marks(pin) | board.marks(hinge);
            let options = within_four(board, held, near & hinge.peers()).without(pin);
            for far in options - pin.peers() {
                let shared = board.marks(pin) & board.marks(far);
                let has_target = |z| board.places(z).intersects(pin.peers() & far.peers());
                if shared.has_several() || !shared.iter().all(has_target) {
                    continue;
                }
                let held = held | board.marks(far);
                for third in within_four(board, held, options.without(far)) {
                    let wings = Cells::of(pin).with(far).with(third);
                    if let Some(finding) = finding(board, hinge, wings, held | board.marks(third))
                        && !reported.contains(&wings.with(hinge))
                    {
                        sink(finding)?;
                        reported.push(wings.with(hinge));
                    }
                }
            }
        }
    }
    Flow::Continue(())
}

/// Those of `cells` that make no more than four digits with `held`.
#[inline(always)]
fn within_four(board: &Board, held: Digits, cells: Cells) -> Cells {
    let (mut once, mut twice, mut thrice) = (Cells::EMPTY, Cells::EMPTY, Cells::EMPTY);
    for places in (Digits::ALL - held).iter().map(|digit| board.places(digit)) {
        thrice |= twice & places;
        twice |= once & places;
        once |= places;
    }
    cells - [once, twice, thrice][4 - held.len()]
}

#[inline(always)]
fn finding(board: &Board, hinge: Cell, wings: Cells, digits: Digits) -> Option<Finding> {
    let cells = wings.with(hinge);
    let can_repeat = |&digit: &Digit| (board.places(digit) & cells).common_houses().is_empty();
    let loose: Digits = digits.iter().filter(can_repeat).collect();
    if digits.len() < 4 || loose.has_several() {
        return None;
    }
    let mut removals = Candidates::EMPTY;
    for digit in if loose.is_empty() { digits } else { loose } {
        removals[digit] = board.places(digit) & (board.places(digit) & cells).common_peers();
    }
    let shape = BentQuad { hinge, wings, digits, z: loose.first() };
    (!removals.is_empty()).then(|| Finding::remove(removals, Reason::BentQuad(shape)))
}
