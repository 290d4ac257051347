//! What a player does with no single left: try wrong candidates until they break.
//!
//! All trials run at once, one to a bit. A trial places its rival, and then in each round all the
//! singles that it has, until a cell has no digit or a digit no place.

use super::rivals::Rival;
use crate::engine::board::Cell;
use crate::engine::hot::{apply, hot};

/// Nobody follows a trial further than this.
pub const MOST_ROUNDS: u8 = 6;

/// A bit for each of the first 256 rivals. A stuck position hardly ever has more.
type Trials = [u64; 4];

const NONE: Trials = [0; 4];
const ALL: Trials = [u64::MAX; 4];

/// For each cell, and for each of the four ways in which a [`Rival`] names it, the trials in which
/// at least one and at least two candidates are in some set.
#[repr(align(64))]
struct Tally([[[Trials; 2]; 4]; 81]);

/// The first cell that refutations make a single, and the rounds that they take. Past
/// [`MOST_ROUNDS`] it is the cell with the fewest rivals left.
#[apply(hot)]
pub fn soonest_cell(open: &[Cell], rivals: &[Rival]) -> (Cell, u8) {
    // A cell's true candidate holds its own digit in all its houses.
    let truths = open.iter().map(|cell| [cell.index() as u8; 4]);
    let candidates: Vec<Rival> = rivals.iter().copied().chain(truths).collect();
    let (mut alive, mut placed) = (vec![ALL; candidates.len()], vec![NONE; candidates.len()]);
    for (index, placed) in placed[..rivals.len().min(256)].iter_mut().enumerate() {
        placed[index / 64] = 1 << (index % 64);
    }
    let (mut tally, mut broken) = (Tally([[[NONE; 2]; 4]; 81]), NONE);
    for round in 1..=MOST_ROUNDS {
        tally.count(open, &candidates, &placed);
        for ((candidate, alive), &placed) in candidates.iter().zip(&mut alive).zip(&placed) {
            let taken = tally.fold(candidate, NONE, |taken, [once, _]| or(taken, once));
            *alive = or(and_not(*alive, taken), placed);
        }
        for truth in &candidates[rivals.len()..] {
            broken = tally.fold(truth, broken, |broken, [_, twice]| or(broken, twice));
        }
        tally.count(open, &candidates, &alive);
        for truth in &candidates[rivals.len()..] {
            broken = tally.fold(truth, broken, |broken, [once, _]| or(broken, and_not(ALL, once)));
        }
        if let (cell, 0) = nearest_cell(open, rivals, broken) {
            return (cell, round);
        }
        for ((candidate, &alive), placed) in candidates.iter().zip(&alive).zip(&mut placed) {
            *placed = and_not(alive, tally.fold(candidate, ALL, |all, [_, twice]| and(all, twice)));
        }
    }
    (nearest_cell(open, rivals, broken).0, MOST_ROUNDS + 1)
}

/// The first cell that the fewest unrefuted rivals keep from being a single, and how many do.
#[inline(always)]
fn nearest_cell(open: &[Cell], rivals: &[Rival], broken: Trials) -> (Cell, u8) {
    let mut standing = [[0; 4]; 81];
    for (index, rival) in rivals.iter().enumerate() {
        let stands = broken.get(index / 64).map_or(1, |bits| (!bits >> (index % 64)) as u8 & 1);
        for (kind, &cell) in rival.iter().enumerate() {
            standing[usize::from(cell)][kind] += stands;
        }
    }
    let fewest = |cell: Cell| standing[cell.index()].into_iter().fold(u8::MAX, u8::min);
    let nearest = open.iter().map(|&cell| (cell, fewest(cell))).min_by_key(|&(_, count)| count);
    nearest.expect("a stuck position has an empty cell")
}

impl Tally {
    #[inline(always)]
    fn count(&mut self, open: &[Cell], candidates: &[Rival], sets: &[Trials]) {
        for cell in open {
            self.0[cell.index()] = [[NONE; 2]; 4];
        }
        for (candidate, &trials) in candidates.iter().zip(sets) {
            for (kind, &cell) in candidate.iter().enumerate() {
                let [once, twice] = &mut self.0[usize::from(cell)][kind];
                *twice = or(*twice, and(*once, trials));
                *once = or(*once, trials);
            }
        }
    }

    /// Folds the four tallies that a candidate is part of.
    #[inline(always)]
    fn fold(
        &self,
        candidate: &Rival,
        mut all: Trials,
        step: impl Fn(Trials, [Trials; 2]) -> Trials,
    ) -> Trials {
        for (kind, &cell) in candidate.iter().enumerate() {
            all = step(all, self.0[usize::from(cell)][kind]);
        }
        all
    }
}

#[inline(always)]
fn or(a: Trials, b: Trials) -> Trials {
    [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]]
}

#[inline(always)]
fn and(a: Trials, b: Trials) -> Trials {
    [a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]]
}

#[inline(always)]
fn and_not(a: Trials, b: Trials) -> Trials {
    and(a, [!b[0], !b[1], !b[2], !b[3]])
}
