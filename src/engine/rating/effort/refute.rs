//! What a player does with no single left: try wrong candidates until they break.
//!
//! All trials run at once, one to a bit. A trial places its rival, and then in each round all the
//! singles that it has, until a cell has no digit or a digit no place.

use std::iter::repeat_n;

use arrayvec::ArrayVec;

use super::rivals::Rival;
use crate::engine::board::{Cell, Cells};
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

/// The cells that refutations make singles soonest, and the rounds that they take. Past
/// [`MOST_ROUNDS`] they are those with the fewest rivals left.
#[apply(hot)]
pub fn soonest_cells(open: &[Cell], rivals: &[Rival]) -> (Cells, u8) {
    // A cell's true candidate holds its own digit in all its houses.
    let truths = open.iter().map(|cell| [cell.index() as u8; 4]);
    let mut candidates = ArrayVec::<Rival, 729>::new();
    let (mut alive, mut placed) = (ArrayVec::<_, 729>::new(), ArrayVec::<_, 729>::new());
    candidates.extend(rivals.iter().copied().chain(truths));
    alive.extend(repeat_n(ALL, candidates.len()));
    placed.extend(repeat_n(NONE, candidates.len()));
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
        let left = standing(rivals, broken);
        if open.iter().any(|cell| left[cell.index()].contains(&0)) {
            return (nearest_cells(open, rivals, &left), round);
        }
        for ((candidate, &alive), placed) in candidates.iter().zip(&alive).zip(&mut placed) {
            *placed = and_not(alive, tally.fold(candidate, ALL, |all, [_, twice]| and(all, twice)));
        }
    }
    (nearest_cells(open, rivals, &standing(rivals, broken)), MOST_ROUNDS + 1)
}

/// For each cell and way, how many rivals that `broken` leaves standing keep it from being a single.
#[inline(always)]
fn standing(rivals: &[Rival], broken: Trials) -> [[u8; 4]; 81] {
    let mut standing = [[0; 4]; 81];
    for (index, rival) in rivals.iter().enumerate() {
        let stands = broken.get(index / 64).map_or(1, |bits| (!bits >> (index % 64)) as u8 & 1);
        for (kind, &cell) in rival.iter().enumerate() {
            standing[usize::from(cell)][kind] += stands;
        }
    }
    standing
}

/// The cells with the fewest rivals `left`. Of several, a player takes those with the fewest candidates,
/// and then those with the fewest rivals in all. Choosing by their order would give each form of a
/// puzzle another score.
#[inline(always)]
fn nearest_cells(open: &[Cell], rivals: &[Rival], left: &[[u8; 4]; 81]) -> Cells {
    let all = standing(rivals, NONE);
    let (mut nearest, mut least) = (Cells::EMPTY, u32::MAX);
    for &cell in open {
        let (left, all) = (left[cell.index()], all[cell.index()]);
        let fewest = left.into_iter().fold(u8::MAX, u8::min);
        let distance = u32::from_be_bytes([0, fewest, all[0], all.into_iter().sum()]);
        if distance < least {
            (nearest, least) = (Cells::EMPTY, distance);
        }
        if distance == least {
            nearest.insert(cell);
        }
    }
    nearest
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
