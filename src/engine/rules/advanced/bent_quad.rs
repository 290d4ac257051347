//! WXYZ-wing: a naked quad that is bent round a corner.

use multiversion::multiversion;

use crate::engine::board::{Board, Candidates, Cell, Cells, Digit, Digits};
use crate::engine::rules::shapes::BentQuad;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// WXYZ-wing. A hinge and three cells that it sees hold four digits between them, and are not all in
/// one house. If the places of each digit but z all see each other, those digits fill three cells at
/// most. So one is z, which leaves every cell that sees all its places. If not even z can stand twice,
/// the same holds for all four digits.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn wxyz_wing(board: &Board, sink: &mut Sink) -> Flow {
    let small: Cells =
        board.empty().iter().filter(|&cell| (2..=4).contains(&board.marks(cell).len())).collect();
    for hinge in small {
        let held = board.marks(hinge);
        let mut firsts = within_four(board, held, small & hinge.peers()).iter();
        while let Some(first) = firsts.next() {
            let held = held | board.marks(first);
            let mut seconds = within_four(board, held, firsts.rest()).iter();
            while let Some(second) = seconds.next() {
                let held = held | board.marks(second);
                for third in within_four(board, held, seconds.rest()) {
                    let wings = Cells::of(first).with(second).with(third);
                    report(board, hinge, wings, held | board.marks(third), sink)?;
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
fn report(board: &Board, hinge: Cell, wings: Cells, digits: Digits, sink: &mut Sink) -> Flow {
    let cells = wings.with(hinge);
    let is_hinge = |cell: &Cell| cells.without(*cell).is_subset(cell.peers());
    if digits.len() < 4
        || !cells.common_houses().is_empty()
        || cells.iter().find(is_hinge) != Some(hinge)
    {
        return Flow::Continue(());
    }
    let can_repeat = |&digit: &Digit| (board.places(digit) & cells).common_houses().is_empty();
    let loose: Digits = digits.iter().filter(can_repeat).collect();
    if loose.has_several() {
        return Flow::Continue(());
    }
    let mut removals = Candidates::EMPTY;
    for digit in if loose.is_empty() { digits } else { loose } {
        removals[digit] = board.places(digit) & (board.places(digit) & cells).common_peers();
    }
    if removals.is_empty() {
        return Flow::Continue(());
    }
    sink(Finding::remove(
        removals,
        Reason::BentQuad(BentQuad { hinge, wings, digits, z: loose.first() }),
    ))
}
