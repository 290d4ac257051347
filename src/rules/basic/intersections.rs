//! Pointing and claiming: a digit locked where a box and a line cross.

use crate::board::{Board, Candidates, Digit, Digits, House, Houses, Positions};
use crate::rules::{Finding, Flow, Reason, Sink};

/// A digit whose two or three places in `base` all lie in `cover`, which has others.
#[derive(Clone, Copy)]
pub struct Lock {
    /// The locked digit.
    pub digit: Digit,
    /// The house that needs it in the crossing.
    pub base: House,
    /// The house that loses it elsewhere.
    pub cover: House,
}

/// Pointing. A box (`base`) must hold each digit. If all its places for a digit lie on one line
/// (`cover`), the box uses up that line's copy of the digit, so the rest of the line cannot have it.
pub fn pointing(board: &Board, sink: &mut Sink) -> Flow {
    each_pointing(board, |lock| sink(lock.finding(board)))
}

/// Claiming. As [`pointing`], with the line as `base` and the box as `cover`.
pub fn claiming(board: &Board, sink: &mut Sink) -> Flow {
    each_claiming(board, |lock| sink(lock.finding(board)))
}

const THIRDS: [u16; 3] = [0o007, 0o070, 0o700];
const STRIPES: [u16; 3] = [0o111, 0o222, 0o444];

/// Visits each pointing pattern: along columns and then along rows, by digit, by box.
#[inline(always)]
pub fn each_pointing(board: &Board, mut visit: impl FnMut(Lock) -> Flow) -> Flow {
    each_lock(
        board,
        Houses::BOXES,
        STRIPES,
        |block, part| House::column(block % 3 * 3 + part),
        &mut visit,
    )?;
    each_lock(
        board,
        Houses::BOXES,
        THIRDS,
        |block, part| House::row(block / 3 * 3 + part),
        &mut visit,
    )
}

/// Visits each claiming pattern: from columns and then from rows, by digit, by line.
#[inline(always)]
pub fn each_claiming(board: &Board, mut visit: impl FnMut(Lock) -> Flow) -> Flow {
    each_lock(
        board,
        Houses::COLUMNS,
        THIRDS,
        |column, part| House::block(part * 3 + column / 3),
        &mut visit,
    )?;
    each_lock(board, Houses::ROWS, THIRDS, |row, part| House::block(row / 3 * 3 + part), &mut visit)
}

#[inline(always)]
fn each_lock(
    board: &Board,
    bases: Houses,
    parts: [u16; 3],
    crossing: impl Fn(usize, usize) -> House,
    visit: &mut impl FnMut(Lock) -> Flow,
) -> Flow {
    for digit in Digit::all() {
        for (index, base) in bases.iter().enumerate() {
            let spots = board.spots(base, digit);
            // A lone place is a hidden single, and should be recorded as one.
            if !spots.has_several() {
                continue;
            }
            if let Some(part) =
                parts.iter().position(|&part| spots.is_subset(Positions::from_bits(part)))
            {
                let cover = crossing(index, part);
                if board.spots(cover, digit).len() > spots.len() {
                    visit(Lock { digit, base, cover })?;
                }
            }
        }
    }
    Flow::Continue(())
}

impl Lock {
    /// The removal of the digit from the rest of the cover house.
    #[inline]
    pub fn finding(self, board: &Board) -> Finding {
        let places = board.places(self.digit);
        let reason = Reason {
            digits: Digits::of(self.digit),
            cells: places & self.base.cells(),
            base: Houses::of(self.base),
            cover: Houses::of(self.cover),
            ..Reason::default()
        };
        Finding::remove(
            Candidates::of_digit(self.digit, (places & self.cover.cells()) - self.base.cells()),
            reason,
        )
    }
}
