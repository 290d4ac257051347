//! Simulated players, who fill a random cell of the easiest kind on offer.
//!
//! They play side by side, one to each lane of a vector. All that is kept of a player's grid is which
//! digits each house lacks. Singles lead to the same position in any order, so when one player is stuck
//! all are, and in the same position.

#![expect(clippy::needless_range_loop, reason = "one player indexes several tables at once")]

use std::sync::LazyLock;

use super::refute::soonest_cells;
use super::rivals::{Rival, rivals};
use crate::engine::board::{Cell, Digits, Puzzle};

/// How many players there are.
pub const PLAYERS: usize = 16;

/// A number for each player. The compiler makes one instruction of each step of a loop over them.
type Lanes = [u16; PLAYERS];

/// Some [`Lanes`], none of which straddles two lines of the processor's cache.
#[repr(align(32))]
struct Table<const N: usize>([Lanes; N]);

/// Tables by house have this many slots, which spares the inner loops their bounds checks.
const HOUSES: usize = 32;

/// What a player faces at one step. A cell counts under the first kind that gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer {
    /// The empty cells.
    pub empty: u8,
    /// Those that are the last of a house, or a hidden single in their box.
    pub boxes: u8,
    /// Those that are a hidden single in a row or column.
    pub lines: u8,
    /// Those that are a naked single.
    pub naked: u8,
    /// With no single, the rounds of singles that it takes to refute enough to get one.
    pub rounds: u8,
}

/// A cell that some player has yet to fill.
#[derive(Clone, Copy)]
struct Blank {
    cell: Cell,
    /// The numbers of its box, row and column.
    houses: [u8; 3],
    /// The bit of its digit in the solution.
    digit: u16,
}

struct Players {
    blanks: Vec<Blank>,
    /// For each house, the bits of the digits that each player has yet to place there.
    missing: Table<HOUSES>,
    /// For each blank, how easily each player can fill it: 3, 2 or 1 as one of [`Offer`]'s `boxes`,
    /// `lines` or `naked`, and 0 if not at all.
    ease: Table<81>,
    /// The wrong candidates when the players were last stuck.
    rivals: Option<Vec<Rival>>,
}

/// Plays a puzzle through, and reports each step of each player.
#[inline(always)]
pub fn simulate(puzzle: &Puzzle, mut report: impl FnMut(Offer)) {
    let mut players = Players::new(puzzle);
    let mut empty = players.blanks.len() as u8;
    while empty > 0 {
        if empty.is_multiple_of(4) {
            players.forget_filled();
        }
        let counts = players.find_singles();
        if counts[0] == [u16::from(empty); PLAYERS] {
            break;
        }
        let (filled, rounds) = if counts.iter().all(|count| count[0] == 0) {
            players.fill_by_refuting(puzzle)
        } else {
            players.fill_singles(counts, dice(empty));
            (1, 0)
        };
        for player in 0..PLAYERS {
            let count = |kind: usize| counts[kind][player] as u8;
            let (boxes, lines, naked) = (count(0), count(1), count(2));
            report(Offer { empty, boxes, lines, naked, rounds });
        }
        empty -= filled;
    }
    // Once every cell is of the easiest kind it stays so, whichever are filled.
    for empty in (1..=empty).rev() {
        for _ in 0..PLAYERS {
            report(Offer { empty, boxes: empty, lines: 0, naked: 0, rounds: 0 });
        }
    }
}

/// A random byte for each player at one step. Each sixteenth of the range goes to one player, so
/// that their mean is steadier than chance would make it.
pub fn dice(step: u8) -> [u8; PLAYERS] {
    static DICE: LazyLock<[[u8; PLAYERS]; 82]> = LazyLock::new(|| {
        // Knuth's linear congruential generator.
        let mut state = 0_u64;
        let mut below = |limit: usize| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (((state >> 32) * limit as u64) >> 32) as usize
        };
        std::array::from_fn(|_| {
            let mut dice = std::array::from_fn(|player| (16 * player + below(16)) as u8);
            (1..PLAYERS).for_each(|last| dice.swap(last, below(last + 1)));
            dice
        })
    });
    DICE[usize::from(step)]
}

/// Every bit if `is_set`, or else none.
#[inline(always)]
fn mask(is_set: bool) -> u16 {
    u16::from(is_set).wrapping_neg()
}

/// [`Vec::retain`] without a branch to mispredict.
#[inline(always)]
fn keep<T: Copy>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(is_wanted(&item));
    }
    items.truncate(kept);
}

impl Blank {
    #[inline(always)]
    fn houses(self) -> [usize; 3] {
        let slot = |kind: usize| usize::from(self.houses[kind]) % HOUSES;
        [slot(0), slot(1), slot(2)]
    }

    /// The entries of its box, row and column in a table.
    #[inline(always)]
    fn of(self, Table(table): &Table<HOUSES>) -> [Lanes; 3] {
        let [block, row, column] = self.houses();
        [table[block], table[row], table[column]]
    }
}

impl Players {
    #[inline(always)]
    fn new(puzzle: &Puzzle) -> Self {
        let (mut blanks, mut missing) = (Vec::with_capacity(81), [0; HOUSES]);
        for cell in puzzle.grid.blanks() {
            let houses = cell.positions().map(|(house, _)| house.index() as u8);
            let digit = puzzle.solution.get(cell).map_or(Digits::EMPTY, Digits::of).bits();
            let blank = Blank { cell, houses, digit };
            blank.houses().into_iter().for_each(|house| missing[house] |= digit);
            blanks.push(blank);
        }
        let missing = Table(missing.map(|digits| [digits; PLAYERS]));
        Self { blanks, missing, ease: Table([[0; PLAYERS]; 81]), rivals: None }
    }

    /// Drops the cells that everybody has filled.
    #[inline(always)]
    fn forget_filled(&mut self) {
        keep(&mut self.blanks, |blank| {
            let in_box = self.missing.0[blank.houses()[0]];
            in_box.iter().fold(0, |any, digits| any | digits) & blank.digit != 0
        });
    }

    /// Fills in `ease`, and counts each kind of single for each player.
    #[inline(always)]
    fn find_singles(&mut self) -> [Lanes; 3] {
        // For each house, the digits that are a candidate in a wrong cell, and so no hidden single.
        let mut hidden = Table([[0; PLAYERS]; HOUSES]);
        for &blank in &self.blanks {
            let ([block, row, column], mut wrong) = (blank.of(&self.missing), [0; PLAYERS]);
            for player in 0..PLAYERS {
                let marks = block[player] & row[player] & column[player];
                wrong[player] = (marks ^ blank.digit) & mask(marks & blank.digit != 0);
            }
            for house in blank.houses() {
                for player in 0..PLAYERS {
                    hidden.0[house][player] |= wrong[player];
                }
            }
        }
        let mut at_least = [[0_u16; PLAYERS]; 3];
        for (&blank, ease) in self.blanks.iter().zip(&mut self.ease.0) {
            let ([block, row, column], own) = (blank.of(&self.missing), blank.digit);
            let [hidden_in_box, hidden_in_row, hidden_in_column] = blank.of(&hidden);
            for player in 0..PLAYERS {
                let is_empty = mask(block[player] & own != 0);
                // The last cell of a box is a hidden single there anyway.
                let is_last = mask(row[player] == own) | mask(column[player] == own);
                let in_box = is_empty & (is_last | mask(hidden_in_box[player] & own == 0));
                let hidden_in_lines = hidden_in_row[player] & hidden_in_column[player];
                let in_house = in_box | is_empty & mask(hidden_in_lines & own == 0);
                let in_any = in_house | mask(block[player] & row[player] & column[player] == own);
                ease[player] = 0;
                for (count, is_single) in at_least.iter_mut().zip([in_box, in_house, in_any]) {
                    count[player] = count[player].wrapping_sub(is_single);
                    ease[player] = ease[player].wrapping_sub(is_single);
                }
            }
        }
        for player in 0..PLAYERS {
            at_least[2][player] -= at_least[1][player];
            at_least[1][player] -= at_least[0][player];
        }
        at_least
    }

    /// Has each player fill one cell of the easiest kind that they have.
    #[inline(always)]
    fn fill_singles(&mut self, [boxes, lines, naked]: [Lanes; 3], dice: [u8; PLAYERS]) {
        let (mut easiest, mut skips) = ([0; PLAYERS], [0; PLAYERS]);
        for player in 0..PLAYERS {
            let kinds = [(3, boxes[player]), (2, lines[player]), (1, naked[player])];
            let easier = |best, next: (u16, u16)| if next.1 > 0 { next } else { best };
            let (ease, count) = kinds.into_iter().rfold((0, 0), easier);
            easiest[player] = ease;
            skips[player] = ((count * u16::from(dice[player])) >> 8) as i16;
        }
        // A player passes over blanks until more are on offer than are to be skipped.
        let mut passed = [0_u16; PLAYERS];
        for ease in &self.ease.0[..self.blanks.len()] {
            for player in 0..PLAYERS {
                skips[player] -= i16::from(ease[player] == easiest[player]);
                passed[player] += u16::from(skips[player] >= 0);
            }
        }
        for (player, chosen) in passed.into_iter().enumerate() {
            self.fill(self.blanks[usize::from(chosen)], player);
        }
    }

    /// Has everybody fill the cells that refutations give soonest. Gives their count and the rounds.
    #[inline(always)]
    fn fill_by_refuting(&mut self, puzzle: &Puzzle) -> (u8, u8) {
        self.forget_filled();
        let open: Vec<_> = self.blanks.iter().map(|blank| blank.cell).collect();
        let mut is_open = [false; 256];
        open.iter().for_each(|cell| is_open[cell.index()] = true);
        let rivals = self.rivals.get_or_insert_with(|| rivals(puzzle));
        keep(rivals, |rival| {
            rival.iter().fold(true, |all, &cell| all & is_open[usize::from(cell)])
        });
        let (cells, rounds) = soonest_cells(&open, rivals);
        for cell in cells {
            let blank = self.blanks[open.partition_point(|&other| other < cell)];
            (0..PLAYERS).for_each(|player| self.fill(blank, player));
        }
        (cells.len() as u8, rounds)
    }

    #[inline(always)]
    fn fill(&mut self, blank: Blank, player: usize) {
        blank.houses().into_iter().for_each(|house| self.missing.0[house][player] &= !blank.digit);
    }
}
