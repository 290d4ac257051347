//! Fish: X-wing, swordfish and jellyfish.

use arrayvec::ArrayVec;

use super::choose::each_locked;
use super::screen;
use crate::engine::board::{Board, Candidates, Cells, Digit, Digits, House, Houses, Positions};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::Fish;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Fish. If a digit's places in `N` parallel lines (`base`) lie in `N` crossing lines (`cover`), the
/// base lines use up the cover lines' copies of the digit, so it leaves the rest of the cover lines.
pub fn fish<const N: usize>(board: &Board, sink: &mut Sink) -> Flow {
    fish_of::<N>(board, Digits::ALL, sink)
}

/// [`fish`], for some digits only. Columns are the base first; then by base set, then by digit.
#[apply(hot)]
pub fn fish_of<const N: usize>(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    for (first_base, first_cover) in
        [(House::column(0), House::row(0)), (House::row(0), House::column(0))]
    {
        // No digit has more than 126 sets of four lines.
        let mut found = ArrayVec::<(Positions, Digit, Positions), { 9 * 126 }>::new();
        for digit in screen::fish::<N>(board, first_base, digits) {
            let spots =
                |first: House, line: usize| board.spots(House::at(first.index() + line), digit);
            let mut lines = [0; 9];
            for (line, bits) in lines.iter_mut().enumerate() {
                *bits = spots(first_base, line).bits();
            }
            each_locked(&lines, N, |base, cover| {
                let cover = Positions::from_bits(cover);
                if cover.iter().any(|line| !spots(first_cover, line).is_subset(base)) {
                    found.push((base, digit, cover));
                }
                Flow::Continue(())
            })?;
        }
        found.sort_unstable();
        for &(base, digit, cover) in &found {
            let lines = |set: Positions, first: House| {
                Houses::from_bits(u32::from(set.bits()) << first.index())
            };
            sink(finding(board, digit, lines(base, first_base), lines(cover, first_cover)))?;
        }
    }
    Flow::Continue(())
}

fn finding(board: &Board, digit: Digit, base: Houses, cover: Houses) -> Finding {
    let cells = board.places(digit) & base.cells();
    let targets = (board.places(digit) & cover.cells()) - cells;
    let reason = Reason::Fish(Fish { digit, cells, fins: Cells::EMPTY, base, cover });
    Finding::remove(Candidates::of_digit(digit, targets), reason)
}
