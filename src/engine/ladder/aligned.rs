//! Aligned pair and triple exclusion.
//!
//! Some cells cannot take digits that would leave no candidate in a cell that sees them all (an
//! excluder). A candidate that is in no remaining combination is removed.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::Want;
use super::patterns::Changes;
use crate::engine::board::{Board, Candidate, Candidates, Cell, Cells, Digit, Digits, House};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::shapes::Aligned;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// Aligned pair exclusion. Excluders have two candidates.
#[apply(hot)]
pub fn pair(board: &Board, changes: Changes, sink: &mut Sink) -> Flow {
    if !may_have_pair(board) {
        return Flow::Continue(());
    }
    let bivalue = board.cells_with(2);
    let partners =
        |later: Cell| match (bivalue & later.peers()).with(later).intersects(changes.cells) {
            true => Cells::ALL,
            false => changes.cells,
        };
    each_pair(board, bivalue, partners, |earlier, later, excluders| {
        let mut possible = Pairs::of(board, earlier, later);
        for excluder in excluders {
            possible -= Pairs::using(board.marks(excluder));
        }
        let (firsts, seconds) = possible.digits();
        report(board, [earlier, later], [firsts, seconds], excluders, sink)
    })
}

/// Whether some candidate empties a cell, with the help of the two-candidate cells that it settles.
#[inline(always)]
fn may_have_pair(board: &Board) -> bool {
    let bivalue = board.cells_with(2);
    for digit in Digit::all() {
        let holders = bivalue & board.places(digit);
        for cell in board.places(digit) & holders.seen_by().1 {
            let settled = (holders & cell.peers()).iter().map(|excluder| {
                let other = board.marks(excluder).without(digit).bits().trailing_zeros();
                (Digit::at(other as usize), excluder.peers())
            });
            // Counting each cell's losses is quicker, and rules out nearly all.
            let [mut once, mut twice, mut thrice] =
                [board.places(digit) & cell.peers(), Cells::EMPTY, Cells::EMPTY];
            for (other, peers) in settled.clone() {
                let hit = board.places(other) & peers;
                (once, twice, thrice) = (once | hit, twice | (once & hit), thrice | (twice & hit));
            }
            if ((twice & bivalue) | thrice).without(cell).is_empty() {
                continue;
            }
            let mut left = *board.all_candidates();
            left[digit] -= cell.peers();
            settled.for_each(|(other, peers)| left[other] -= peers);
            if left.cells().with(cell) != board.empty() {
                return true;
            }
        }
    }
    // Only a cell with one candidate is emptied by fewer than two such cells, itself included.
    !board.cells_with(1).is_empty()
}

/// Aligned triple exclusion. Excluders have two or three candidates. For [`Want::Best`], the board must
/// have no subset, XY-wing or XYZ-wing left.
#[apply(hot)]
pub fn triple(board: &Board, changes: Changes, want: Want, sink: &mut Sink) -> Flow {
    let small = board.cells_with(2) | board.cells_with(3);
    // A new triple has a changed cell as one of its three, or as an excluder. The others of the three are
    // within its reach: they see two of its small peers.
    let mut reaches = ArrayVec::<_, 81>::new();
    reaches.extend(
        (small & changes.cells).iter().map(|cell| (cell, (small & cell.peers()).seen_by().1)),
    );
    let partners = |later: Cell| {
        let is_changed = changes.cells.contains(later);
        let mut partners = if is_changed { Cells::ALL } else { changes.cells };
        for &(changed, reach) in if is_changed { &[][..] } else { &reaches } {
            partners |=
                select_unpredictable(changed.sees(later), changed.peers() | reach, Cells::EMPTY);
            partners |= select_unpredictable(reach.contains(later), changed.peers(), Cells::EMPTY);
        }
        // Two cells that share neither a band nor a stack have no peers that a third cell sees too.
        partners & chutes(later)
    };
    let holders = Holders::of(board);
    each_pair(board, small, partners, |earlier, later, common| {
        let pair = Cells::of(earlier).with(later);
        let mut thirds = (small & (earlier.peers() | later.peers())) - pair;
        if want == Want::Best {
            thirds -= within_one_house(earlier, later);
            // What one excluder does alone, a subset or a wing does too.
            thirds &= holders.using_up_two(board, [earlier, later], common);
        } else {
            thirds &= common.seen_by().1;
        }
        if !thirds.is_empty() && !pair.intersects(changes.cells) {
            thirds &= changes.cells | (common & changes.cells).seen_by().0;
        }
        if !thirds.is_empty() {
            thirds -= met_before(small, earlier, later);
        }
        if thirds.is_empty() {
            return Flow::Continue(());
        }
        let pairs = Pairs::of(board, earlier, later);
        for thirds in [thirds & earlier.peers(), thirds - earlier.peers()] {
            for third in thirds {
                let (cells, excluders) = ([earlier, later, third], common & third.peers());
                report(
                    board,
                    cells,
                    possible_in_triple(board, cells, pairs, excluders),
                    excluders,
                    sink,
                )?;
            }
        }
        Flow::Continue(())
    })
}

/// The cells that can supply what a pair lacks of an excluder: each digit, then nothing, then several digits.
struct Holders([Cells; 11]);

impl Holders {
    #[inline(always)]
    fn of(board: &Board) -> Self {
        let mut holders = [Cells::EMPTY; 11];
        Digit::all().for_each(|digit| holders[digit.index()] = board.places(digit));
        holders[9] = Cells::ALL;
        Self(holders)
    }

    /// The third cells that see two `excluders` whose digits they and the pair have between them.
    #[inline(always)]
    fn using_up_two(&self, board: &Board, [earlier, later]: [Cell; 2], excluders: Cells) -> Cells {
        let digits = board.marks(earlier) | board.marks(later);
        let (mut once, mut twice) = (Cells::EMPTY, Cells::EMPTY);
        for excluder in excluders {
            let lacking = board.marks(excluder) - digits;
            let lowest = (lacking.bits() | 1 << 9).trailing_zeros() as usize;
            let thirds =
                excluder.peers() & self.0[select_unpredictable(lacking.has_several(), 10, lowest)];
            (once, twice) = (once | thirds, twice | (once & thirds));
        }
        twice
    }
}

/// The bits of each house's cells, and then none.
static HOUSE_CELLS: [u128; 33] = {
    let (mut table, mut house) = ([0; 33], 0);
    while house < 27 {
        (table[house], house) = (House::at(house).cells().bits(), house + 1);
    }
    table
};

/// The third cells that, with a pair and all its excluders, lie in one house, where subsets find more.
#[inline(always)]
fn within_one_house(earlier: Cell, later: Cell) -> Cells {
    // Two cells share at most a box and a line. The lowest bit of no house is past the last.
    let shared = (earlier.houses() & later.houses()).bits();
    let cells = |houses: u32| HOUSE_CELLS[houses.trailing_zeros() as usize];
    Cells::from_bits(cells(shared) ^ cells(shared & shared.wrapping_sub(1)))
}

/// The cells of a cell's band and of its stack.
#[inline(always)]
fn chutes(cell: Cell) -> Cells {
    const STACK: u128 = 0o007_007_007_007_007_007_007_007_007;
    let block = cell.block().index();
    Cells::from_bits(0o777_777_777 << (block / 3 * 27) | STACK << (block % 3 * 3))
}

/// The third cells with which a pair makes a triple that an earlier pair has made.
#[inline(always)]
fn met_before(small: Cells, earlier: Cell, later: Cell) -> Cells {
    let as_third = |cell: Cell, other: Cell| {
        let before = Cells::from_bits((1 << cell.index()) - 1);
        let reachable = if cell.sees(other) { before } else { before & cell.peers() };
        if small.contains(cell) { reachable } else { Cells::EMPTY }
    };
    as_third(later, earlier) | as_third(earlier, later)
}

/// Visits the pairs of empty cells with two or more of `small` in common, by the later cell and then
/// the earlier, which must be among the later one's `partners`.
#[inline(always)]
fn each_pair(
    board: &Board,
    small: Cells,
    partners: impl Fn(Cell) -> Cells,
    mut visit: impl FnMut(Cell, Cell, Cells) -> Flow,
) -> Flow {
    let mut passed = Cells::EMPTY;
    for later in board.empty() {
        let excluders = small & later.peers();
        let earlier = passed & partners(later);
        passed.insert(later);
        if !earlier.is_empty() {
            for earlier in earlier & excluders.seen_by().1 {
                visit(earlier, later, excluders & earlier.peers())?;
            }
        }
    }
    Flow::Continue(())
}

/// For each of three cells, its digits that are in some possible combination.
#[inline(always)]
fn possible_in_triple(
    board: &Board,
    [first, second, third]: [Cell; 3],
    pairs: Pairs,
    excluders: Cells,
) -> [Digits; 3] {
    let (mut possible, mut thirds) = (Pairs::NONE, Digits::EMPTY);
    let clashing =
        |cell: Cell, digit: Digit| if third.sees(cell) { Digits::of(digit) } else { Digits::EMPTY };
    // A third cell has two or three candidates. Repeating one is quicker than a loop that varies.
    let marks = board.marks(third).bits();
    let digits = [marks.trailing_zeros(), (marks & (marks - 1)).trailing_zeros(), marks.ilog2()];
    let mut left = [pairs; 3];
    for excluder in excluders {
        for (left, digit) in left.iter_mut().zip(digits) {
            *left -= Pairs::using(board.marks(excluder).without(Digit::at(digit as usize)));
        }
    }
    for (mut left, digit) in left.into_iter().zip(digits) {
        let digit = Digit::at(digit as usize);
        left -= Pairs::with_first(clashing(first, digit));
        left -= Pairs::with_second(clashing(second, digit));
        possible.0 |= left.0;
        thirds |= if left.0 == 0 { Digits::EMPTY } else { Digits::of(digit) };
    }
    let (firsts, seconds) = possible.digits();
    [firsts, seconds, thirds]
}

/// Combinations of digits for two cells. Bit `9 * first + second` is one combination.
///
/// ```text
/// bit      127..81   80 .. 72   ...   17 .. 9   8 .. 0
/// first     clear     9 .. 9           2 .. 2   1 .. 1
/// second    clear     9 .. 1           9 .. 1   9 .. 1
/// ```
#[derive(Clone, Copy)]
struct Pairs(u128);

/// For each set of digits, a bit at `9 * digit`.
static SPREAD: [u128; 512] = {
    let mut table = [0; 512];
    let mut digits: usize = 1;
    while digits < 512 {
        table[digits] = table[digits & (digits - 1)] | 1 << (9 * digits.trailing_zeros());
        digits += 1;
    }
    table
};

/// For each set of one or two digits, the combinations that use them all.
static USING: [u128; 512] = {
    let mut table = [0; 512];
    let mut pair = 0;
    while pair < 81 {
        let (first, second) = (1 << (pair / 9), 1 << (pair % 9));
        table[first] |= 1 << pair;
        table[second] |= 1 << pair;
        table[first | second] |= 1 << pair;
        pair += 1;
    }
    table
};

impl Pairs {
    const NONE: Self = Self(0);
    const EQUAL: u128 = ((1 << 90) - 1) / ((1 << 10) - 1);

    /// The combinations that two cells allow.
    #[inline(always)]
    fn of(board: &Board, first: Cell, second: Cell) -> Self {
        let all = Self::with_first(board.marks(first)).0 & Self::with_second(board.marks(second)).0;
        Self(if first.sees(second) { all & !Self::EQUAL } else { all })
    }

    #[inline(always)]
    fn with_first(digits: Digits) -> Self {
        Self(SPREAD[usize::from(digits.bits()) % 512] * 0x1ff)
    }

    #[inline(always)]
    fn with_second(digits: Digits) -> Self {
        Self(SPREAD[0x1ff] * u128::from(digits.bits()))
    }

    /// The combinations that use up all of `digits`, of which there is at least one.
    #[inline(always)]
    fn using(digits: Digits) -> Self {
        Self(USING[usize::from(digits.bits()) % 512])
    }

    /// The digits that occur for the first cell, and for the second.
    #[inline(always)]
    fn digits(self) -> (Digits, Digits) {
        // The last bit of each row that is not empty. Multiplying gathers those of five rows side by side.
        const LOW: u128 = SPREAD[0x1ff] * 0xff;
        const GATHER: u64 = 0x01_01_01_01_01;
        let rows = ((((self.0 & LOW) + LOW) | self.0) >> 8) & SPREAD[0x1ff];
        let gather =
            |rows: u128| ((rows as u64 & ((1 << 45) - 1)).wrapping_mul(GATHER) >> 32) as u16 & 0x1f;
        let halves = (self.0 | self.0 >> 45) as u64 & ((1 << 45) - 1);
        let thirds = halves | halves >> 27;
        let seconds = (thirds | thirds >> 9 | thirds >> 18) as u16 & 0x1ff;
        (Digits::from_bits(gather(rows) | gather(rows >> 45) << 5), Digits::from_bits(seconds))
    }
}

impl std::ops::SubAssign for Pairs {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        self.0 &= !other.0;
    }
}

#[inline(always)]
fn report<const N: usize>(
    board: &Board,
    cells: [Cell; N],
    possible: [Digits; N],
    excluders: Cells,
    sink: &mut Sink,
) -> Flow {
    if (0..N).fold(true, |all, index| all & (board.marks(cells[index]) == possible[index])) {
        return Flow::Continue(());
    }
    let mut removals = Candidates::EMPTY;
    let mut shape = Aligned { cells: Cells::EMPTY, digits: Digits::EMPTY, excluders };
    for (cell, possible) in cells.into_iter().zip(possible) {
        (board.marks(cell) - possible)
            .iter()
            .for_each(|digit| removals.insert(Candidate::new(cell, digit)));
        shape.cells.insert(cell);
        shape.digits |= board.marks(cell);
    }
    sink(Finding::remove(removals, Reason::Aligned(shape)))
}
