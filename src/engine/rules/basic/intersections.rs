//! Pointing and claiming: a digit locked where a box and a line cross.

use crate::engine::board::bitset::Set;
use crate::engine::board::{Board, Candidates, Digit, House};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::Intersection;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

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

/// Where a base house meets one of the three cover houses that cross it.
#[derive(Clone, Copy)]
struct Crossing {
    base: House,
    cover: House,
    /// The bits of the three shared cells' positions in each.
    in_base: u16,
    in_cover: u16,
}

/// Box to column, box to row, column to box and row to box: three crossings for each base house.
const CROSSINGS: [[[Crossing; 3]; 9]; 4] = {
    let unset = Crossing { base: House::at(0), cover: House::at(0), in_base: 0, in_cover: 0 };
    let mut table = [[[unset; 3]; 9]; 4];
    let mut slot = 0;
    while slot < 27 {
        let (band, stack, part) = (slot / 9, slot / 3 % 3, slot % 3);
        let (block, column, row) = (3 * band + stack, 3 * stack + part, 3 * band + part);
        let base = House::block(block);
        let down = Crossing {
            base,
            cover: House::column(column),
            in_base: STRIPES[part],
            in_cover: THIRDS[band],
        };
        let across = Crossing {
            base,
            cover: House::row(row),
            in_base: THIRDS[part],
            in_cover: THIRDS[stack],
        };
        (table[0][block][part], table[1][block][part]) = (down, across);
        (table[2][column][band], table[3][row][stack]) = (down.reversed(), across.reversed());
        slot += 1;
    }
    table
};

impl Crossing {
    const fn reversed(self) -> Self {
        Self { base: self.cover, cover: self.base, in_base: self.in_cover, in_cover: self.in_base }
    }
}

/// Visits each pointing pattern: along columns and then along rows, by digit, by box.
#[inline(always)]
pub fn each_pointing(board: &Board, mut visit: impl FnMut(Lock) -> Flow) -> Flow {
    each_lock::<0>(board, &mut visit)?;
    each_lock::<1>(board, &mut visit)
}

/// Visits each claiming pattern: from columns and then from rows, by digit, by line.
#[inline(always)]
fn each_claiming(board: &Board, mut visit: impl FnMut(Lock) -> Flow) -> Flow {
    each_lock::<2>(board, &mut visit)?;
    each_lock::<3>(board, &mut visit)
}

#[inline(always)]
fn each_lock<const KIND: usize>(board: &Board, visit: &mut impl FnMut(Lock) -> Flow) -> Flow {
    let locked = locked_bases::<KIND>(board);
    // All digits share one loop, and the crossing is counted out, since tests would be mispredicted.
    let all = (0..9).fold(0, |all, digit| all | u128::from(locked[digit]) << (9 * digit));
    for slot in Set::<usize, u128>::from_bits(all) {
        let (digit, crossings) = (Digit::at(slot / 9), &CROSSINGS[KIND][slot % 9]);
        let spots = board.spots(crossings[0].base, digit).bits();
        let is_in = |part: usize| usize::from(spots & crossings[part].in_base != 0);
        let Crossing { base, cover, .. } = crossings[(is_in(1) + 2 * is_in(2)) % 3];
        visit(Lock { digit, base, cover })?;
    }
    Flow::Continue(())
}

/// For each digit, a bit for each base house that locks it. All digits are tested as one vector.
#[apply(hot)]
fn locked_bases<const KIND: usize>(board: &Board) -> [u16; 16] {
    let mut locked = [0; 16];
    let mask = |is_set: bool| u16::from(is_set).wrapping_neg();
    for (index, crossings) in CROSSINGS[KIND].iter().enumerate() {
        let (base, mut targets) = (board.house_spots::<16>(crossings[0].base), [0; 16]);
        for &Crossing { cover, in_base, in_cover, .. } in crossings {
            let cover = board.house_spots::<16>(cover);
            for lane in 0..16 {
                targets[lane] |= mask(base[lane] & !in_base == 0) & cover[lane] & !in_cover;
            }
        }
        for lane in 0..16 {
            // A lone place is a hidden single, and should be recorded as one.
            let several = base[lane] & base[lane].wrapping_sub(1);
            locked[lane] |= mask(targets[lane].min(several) != 0) & 1 << index;
        }
    }
    locked
}

impl Lock {
    /// The lock with its cells.
    #[inline(always)]
    pub fn shape(self, board: &Board) -> Intersection {
        let Self { digit, base, cover } = self;
        Intersection { digit, cells: board.places(digit) & base.cells(), base, cover }
    }

    /// The removal of the digit from the rest of the cover house.
    #[inline]
    fn finding(self, board: &Board) -> Finding {
        let targets = (board.places(self.digit) & self.cover.cells()) - self.base.cells();
        let reason = Reason::Intersection(self.shape(board));
        Finding::remove(Candidates::of_digit(self.digit, targets), reason)
    }
}
