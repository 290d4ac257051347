//! Simulated players, who fill a random cell of the easiest kind on offer.
//!
//! They play side by side, one to each byte of a vector, with 255 for yes and 0 for no. Singles lead
//! to the same position in any order, so when one player is stuck all are, and in the same position.

use std::sync::LazyLock;

use wide::u8x16;

use super::refute::soonest_cell;
use super::rivals::{Rival, rivals};
use crate::engine::board::{Cell, Puzzle};

/// How many players there are.
pub const PLAYERS: usize = 16;

/// Tables by cell have a slot for every byte, which spares the inner loop its bounds checks.
const SLOTS: usize = 256;
const NOBODY: u8x16 = u8x16::ZERO;
const EVERYBODY: u8x16 = u8x16::MAX;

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

struct Players {
    /// The cells that some player has yet to fill.
    open: Vec<Cell>,
    /// The rivals that some player has yet to rule out.
    rivals: Vec<Rival>,
    /// For each cell, who has yet to fill it.
    empty: [u8x16; SLOTS],
    /// Scratch space: for each cell, from whom a rival hides each of its four singles.
    hidden: [[u8x16; 4]; SLOTS],
    /// For each row and each column, how many cells each player has yet to fill. The last cell of a box is a
    /// hidden single there anyway.
    gaps: [u8x16; 18],
    /// For each cell, who can fill it as one of [`Offer`]'s `boxes`, `lines` and `naked`.
    singles: [[u8x16; 3]; 81],
}

/// Plays a puzzle through, and reports each step of each player.
#[inline(always)]
pub fn simulate(puzzle: &Puzzle, mut report: impl FnMut(Offer)) {
    let mut players = Players::new(puzzle);
    for empty in (1..=players.open.len() as u8).rev() {
        if empty % 4 == 0 {
            players.forget_settled();
        }
        let counts = players.find_singles();
        let mut rounds = 0;
        if counts == [NOBODY; 3] {
            players.forget_settled();
            let cell;
            (cell, rounds) = soonest_cell(&players.open, &players.rivals);
            players.fill(cell, EVERYBODY);
        } else {
            players.fill_singles(counts, dice(empty));
        }
        for player in 0..PLAYERS {
            let count = |kind: usize| counts[kind].as_array()[player];
            let (boxes, lines, naked) = (count(0), count(1), count(2));
            report(Offer { empty, boxes, lines, naked, rounds });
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

/// The places of a cell's row and column in [`Players::gaps`].
#[inline(always)]
fn lines(cell: Cell) -> [usize; 2] {
    [usize::from(cell.row()) - 1, usize::from(cell.column()) + 8]
}

/// The players who still have a rival as a candidate.
#[inline(always)]
fn who_holds(rival: &Rival, empty: &[u8x16; SLOTS]) -> u8x16 {
    rival.iter().fold(EVERYBODY, |all, &cell| all & empty[usize::from(cell)])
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

impl Players {
    #[inline(always)]
    fn new(puzzle: &Puzzle) -> Self {
        let open: Vec<_> = puzzle.grid.blanks().iter().collect();
        let (mut empty, mut gaps) = ([NOBODY; SLOTS], [u8x16::ZERO; 18]);
        for cell in &open {
            empty[cell.index()] = EVERYBODY;
            lines(*cell).into_iter().for_each(|line| gaps[line] += u8x16::ONE);
        }
        let (hidden, singles) = ([[NOBODY; 4]; SLOTS], [[NOBODY; 3]; 81]);
        Self { open, rivals: rivals(puzzle), empty, hidden, gaps, singles }
    }

    /// Drops the cells and rivals that are settled for everybody.
    #[inline(always)]
    fn forget_settled(&mut self) {
        keep(&mut self.open, |cell| self.empty[cell.index()].any());
        keep(&mut self.rivals, |rival| who_holds(rival, &self.empty).any());
    }

    /// Fills in `singles`, and counts each kind for each player.
    #[inline(always)]
    fn find_singles(&mut self) -> [u8x16; 3] {
        for rival in &self.rivals {
            let stands = who_holds(rival, &self.empty);
            for (kind, &cell) in rival.iter().enumerate() {
                self.hidden[usize::from(cell)][kind] |= stands;
            }
        }
        let mut counts = [u8x16::ZERO; 3];
        for cell in &self.open {
            let [as_naked, in_box, in_row, in_column] =
                std::mem::replace(&mut self.hidden[cell.index()], [NOBODY; 4]);
            let [row, column] = lines(*cell);
            let gaps = self.gaps[row].min(self.gaps[column]);
            let mut left = self.empty[cell.index()];
            let kinds = [gaps.simd_eq(u8x16::ONE) | !in_box, !(in_row & in_column), !as_naked];
            for (kind, gives) in kinds.into_iter().enumerate() {
                self.singles[cell.index()][kind] = left & gives;
                counts[kind] -= left & gives;
                left &= !gives;
            }
        }
        counts
    }

    /// Has each player fill one cell of the easiest kind that they have.
    #[inline(always)]
    fn fill_singles(&mut self, [boxes, lines, naked]: [u8x16; 3], dice: [u8; PLAYERS]) {
        let needs_lines = boxes.simd_eq(NOBODY);
        let needs_naked = (boxes | lines).simd_eq(NOBODY);
        let mut skips = (boxes | (lines & needs_lines) | (naked & needs_naked)).to_array();
        for (skips, die) in skips.iter_mut().zip(dice) {
            *skips = ((u16::from(*skips) * u16::from(die)) >> 8) as u8;
        }
        let mut skips = u8x16::new(skips);
        for index in 0..self.open.len() {
            let cell = self.open[index];
            let [boxes, lines, naked] = self.singles[cell.index()];
            let offered = boxes | (lines & needs_lines) | (naked & needs_naked);
            self.fill(cell, offered & skips.simd_eq(u8x16::ZERO));
            skips += offered;
        }
    }

    #[inline(always)]
    fn fill(&mut self, cell: Cell, who: u8x16) {
        self.empty[cell.index()] &= !who;
        lines(cell).into_iter().for_each(|line| self.gaps[line] += who);
    }
}
