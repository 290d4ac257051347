//! One attempt at a puzzle: a few blind draws, then a walk from the nearest miss.
//!
//! A walk gives at most one puzzle, so no two results are variations of each other. Far ratings, and
//! puzzles near the user's, are left to [`climb`].

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU8;

use fastrand::Rng;

use super::climb::climb;
use super::orbits::{FEWEST, draw, neighbour, padded, spare_clues};
use super::shape::{CLUES, Givens};
use super::{Judge, Mask, Miss};
use crate::engine::board::Puzzle;
use crate::engine::limit::Stop;

/// Enough that common targets are nearly always met by a plain random puzzle.
const DRAWS: usize = 20;
/// A walk is abandoned after this many moves without getting nearer. Many short walks find rare
/// patterns sooner than a few long ones.
const IDLE_MOVES: usize = 250;
/// What a spare clue adds to the distance from the target.
pub(super) const SPARE_CLUE: u32 = 10;
/// The numbers of clues to draw when a puzzle should be easy, and any number will do.
const GENEROUS: RangeInclusive<usize> = 28..=45;
/// How far above the fewest clues allowed a draw goes, if the range has no upper end.
const OPEN_RANGE: usize = 8;
/// The most clues that one move adds or takes away.
const STRIDE: i8 = 4;

/// What came of an attempt.
#[derive(Clone, Debug)]
pub enum Attempt {
    /// These puzzles meet the target. There are several only near the user's puzzles.
    Found(Vec<Puzzle>),
    /// No puzzle did, and the nearest failed in this way.
    Missed(Miss),
}

/// Makes the attempt with this number at the judge's target. If it has to climb, it raises
/// `best_rating` to the tenths of its best rating as it goes.
pub fn attempt(
    judge: &mut Judge,
    number: u64,
    mut random: Rng,
    best_rating: &AtomicU8,
) -> Result<Attempt, Stop> {
    let target = judge.target();
    if target.is_climbed_to() {
        return climb(judge, number, random, best_rating);
    }
    match &target.shape {
        Givens::Minimal => minimal(judge, &mut random),
        Givens::Clues(clues) => counted(judge, clues, &mut random),
        &Givens::Mask(mask) => masked(judge, mask, &mut random),
    }
}

fn minimal(judge: &mut Judge, random: &mut Rng) -> Result<Attempt, Stop> {
    let symmetry = judge.target().symmetry;
    let mut walk = Walk::default();
    while walk.goes_on() {
        let next = match walk.start_of_move(DRAWS) {
            Some(puzzle) => neighbour(&puzzle, symmetry, FEWEST, random),
            None => draw(symmetry, FEWEST, random),
        };
        let Some(next) = next else { continue };
        let distance = judge.hardness(&next)?;
        // Spare clues are dear to find, so they are counted only while they can matter.
        let Some(slack) = walk.miss.hardness.checked_sub(distance) else { continue };
        let spare = spare_clues(next.grid, symmetry).take((slack / SPARE_CLUE) as usize + 1);
        walk.offer(next, Miss::by_hardness(distance + SPARE_CLUE * spare.count() as u32));
    }
    Ok(walk.end())
}

/// Hard steps are found among few clues. Once one is there, clues are added that leave it there.
fn counted(
    judge: &mut Judge,
    clues: &RangeInclusive<usize>,
    random: &mut Rng,
) -> Result<Attempt, Stop> {
    let target = judge.target();
    let (symmetry, is_hard) = (target.symmetry, target.asks_for_hard_steps());
    let mut walk = Walk::default();
    while walk.goes_on() {
        let lacks_step = is_hard && walk.miss.hardness > 0;
        let draws = if is_hard && !lacks_step { 1 } else { DRAWS };
        let next = match walk.start_of_move(draws) {
            None => draw(symmetry, aim_of_draw(walk.draws, clues, is_hard, random), random),
            Some(puzzle) if lacks_step => neighbour(&puzzle, symmetry, FEWEST, random),
            Some(puzzle) => {
                let count = puzzle.grid.clues();
                let aim = count.saturating_add_signed(random.i8(-STRIDE..=STRIDE).into());
                match aim.min(*clues.end()) {
                    aim if aim > count => Some(padded(puzzle, symmetry, aim, random)),
                    aim => neighbour(&puzzle, symmetry, aim, random),
                }
            }
        };
        if let Some(next) = next {
            walk.offer(next, judge.miss(&next)?);
        }
    }
    Ok(walk.end())
}

/// The aim of the draw with this number, from 1. Where few clues may serve, every other draw has few.
fn aim_of_draw(
    number: usize,
    clues: &RangeInclusive<usize>,
    is_hard: bool,
    random: &mut Rng,
) -> usize {
    let (fewest, most) = (*clues.start(), *clues.end());
    let mut between = |low: usize, high: usize| random.u8(low as u8..=high as u8).into();
    match (fewest == *CLUES.start(), is_hard, number % 2) {
        (true, true, _) | (true, false, 1) | (false, true, 0) => FEWEST,
        (true, ..) => most.min(between(*GENEROUS.start(), *GENEROUS.end())),
        _ if most == *CLUES.end() => between(fewest, most.min(fewest + OPEN_RANGE)),
        _ => between(fewest, most),
    }
}

/// A draw is itself a long search here, so there is only one.
fn masked(judge: &mut Judge, mask: Mask, random: &mut Rng) -> Result<Attempt, Stop> {
    let mut walk = Walk::default();
    while walk.goes_on() {
        let next = match walk.start_of_move(1) {
            Some(puzzle) => mask.neighbour(&puzzle, random, judge.limit())?,
            None if walk.draws == 1 => mask.draw(random, judge.limit())?,
            None => break,
        };
        if let Some(next) = next {
            walk.offer(next, judge.miss(&next)?);
        }
    }
    Ok(walk.end())
}

/// The nearest puzzle so far.
#[derive(Default)]
struct Walk {
    nearest: Option<Puzzle>,
    miss: Miss,
    draws: usize,
    /// The moves since it last got nearer.
    idle: usize,
}

impl Walk {
    fn goes_on(&self) -> bool {
        !self.miss.is_hit() && self.idle < IDLE_MOVES
    }

    /// Counts a move and gives the puzzle to move from, or else counts a draw.
    fn start_of_move(&mut self, draws: usize) -> Option<Puzzle> {
        let start = self.nearest.filter(|_| self.draws >= draws);
        *if start.is_some() { &mut self.idle } else { &mut self.draws } += 1;
        start
    }

    fn offer(&mut self, puzzle: Puzzle, miss: Miss) {
        if miss.distance() < self.miss.distance() {
            self.idle = 0;
        }
        // Moving sideways crosses plateaus.
        if miss.distance() <= self.miss.distance() {
            (self.nearest, self.miss) = (Some(puzzle), miss);
        }
    }

    fn end(self) -> Attempt {
        match self.nearest {
            Some(puzzle) if self.miss.is_hit() => Attempt::Found(vec![puzzle]),
            puzzle => Attempt::Missed(Miss { puzzle, ..self.miss }),
        }
    }
}
