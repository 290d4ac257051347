//! Aligned pair and triple exclusion.
//!
//! Some `cells` cannot take digits that would leave no candidate in a cell that sees them all (an
//! excluder, `special_cells`). A candidate that is in no remaining combination is removed.

use multiversion::multiversion;

use super::patterns::Changes;
use crate::board::{Board, Candidate, Candidates, Cell, Cells, Digits};
use crate::rules::{Finding, Flow, Reason, Sink};

/// Aligned pair exclusion. Excluders have two candidates.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn pair(board: &Board, changes: Changes, sink: &mut Sink) -> Flow {
    each_pair(board, board.cells_with(2), changes, |earlier, later, excluders| {
        let mut possible = [Digits::EMPTY; 2];
        for digit in board.marks(earlier) {
            let partners = allowed(board, later, excluders, Digits::of(digit))
                - seen(earlier, later, Digits::of(digit));
            if !partners.is_empty() {
                possible = [possible[0].with(digit), possible[1] | partners];
            }
        }
        report(board, [earlier, later], possible, excluders, sink)
    })
}

/// Aligned triple exclusion. Excluders have two or three candidates.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn triple(board: &Board, changes: Changes, sink: &mut Sink) -> Flow {
    let small = board.cells_with(2) | board.cells_with(3);
    // The third cell may be the one that changed, so no pair can be left out.
    each_pair(board, small, Changes { cells: Cells::ALL, ..changes }, |earlier, later, common| {
        let pair = Cells::of(earlier).with(later);
        let mut thirds = (small & seeing_two(common)) - pair;
        if !(pair | common).intersects(changes.cells) {
            thirds &= changes.cells;
        }
        for thirds in [thirds & earlier.peers(), (thirds & later.peers()) - earlier.peers()] {
            for third in thirds {
                let (cells, excluders) = ([earlier, later, third], common & third.peers());
                report(board, cells, possible_in_triple(board, cells, excluders), excluders, sink)?;
            }
        }
        Flow::Continue(())
    })
}

/// Visits the pairs of empty cells with two or more of `small` in common, by the later cell and then
/// the earlier, unless none of them has changed.
#[inline(always)]
fn each_pair(
    board: &Board,
    small: Cells,
    changes: Changes,
    mut visit: impl FnMut(Cell, Cell, Cells) -> Flow,
) -> Flow {
    let mut passed = Cells::EMPTY;
    for later in board.empty() {
        let excluders = small & later.peers();
        let mut earlier = passed;
        if !excluders.with(later).intersects(changes.cells) {
            earlier &= changes.cells;
        }
        passed.insert(later);
        if !earlier.is_empty() {
            for earlier in earlier & seeing_two(excluders) {
                visit(earlier, later, excluders & earlier.peers())?;
            }
        }
    }
    Flow::Continue(())
}

/// The cells that see two or more of `cells`.
#[inline(always)]
fn seeing_two(cells: Cells) -> Cells {
    let tally = |(once, twice): (Cells, Cells), cell: Cell| {
        (once | cell.peers(), twice | (once & cell.peers()))
    };
    cells.iter().fold((Cells::EMPTY, Cells::EMPTY), tally).1
}

/// For each of three cells, its digits that are in some possible combination.
#[inline(always)]
fn possible_in_triple(
    board: &Board,
    cells @ [first, second, third]: [Cell; 3],
    excluders: Cells,
) -> [Digits; 3] {
    let all = cells.map(|cell| board.marks(cell));
    let mut possible = [Digits::EMPTY; 3];
    for one in all[0].iter().map(Digits::of) {
        for two in (all[1] - seen(first, second, one)).iter().map(Digits::of) {
            let three = allowed(board, third, excluders, one | two)
                - seen(first, third, one)
                - seen(second, third, two);
            if !three.is_empty() {
                possible = [possible[0] | one, possible[1] | two, possible[2] | three];
            }
        }
    }
    possible
}

/// The digits that the last cell can take without emptying an excluder, once the others have `taken`.
#[inline(always)]
fn allowed(board: &Board, last: Cell, excluders: Cells, taken: Digits) -> Digits {
    excluders.iter().fold(board.marks(last), |allowed, excluder| {
        match board.marks(excluder) - taken {
            left if left.is_empty() => Digits::EMPTY,
            left if left.has_several() => allowed,
            left => allowed - left,
        }
    })
}

#[inline(always)]
fn seen(one: Cell, other: Cell, digit: Digits) -> Digits {
    if one.sees(other) { digit } else { Digits::EMPTY }
}

#[inline(always)]
fn report<const N: usize>(
    board: &Board,
    cells: [Cell; N],
    possible: [Digits; N],
    excluders: Cells,
    sink: &mut Sink,
) -> Flow {
    if cells.map(|cell| board.marks(cell)) == possible {
        return Flow::Continue(());
    }
    let mut removals = Candidates::EMPTY;
    let mut reason = Reason { special_cells: excluders, ..Reason::default() };
    for (cell, possible) in cells.into_iter().zip(possible) {
        (board.marks(cell) - possible)
            .iter()
            .for_each(|digit| removals.insert(Candidate::new(cell, digit)));
        reason.cells.insert(cell);
        reason.digits |= board.marks(cell);
    }
    sink(Finding::remove(removals, reason))
}
