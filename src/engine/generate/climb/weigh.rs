//! How high a puzzle is in a climb, and whether it is one of those that are wanted.
//!
//! For a far rating the height is the [`Resistance`]. Only a puzzle that stands out in that is rated, and
//! gains for each tenth. For any other target, the nearer a puzzle the higher.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::RangeInclusive;
use std::sync::atomic::{self, AtomicU8};

use fastrand::Rng;

use super::moves::stripped;
use super::resistance::{CANDIDATE, Resistance, Trials};
use crate::engine::board::Puzzle;
use crate::engine::generate::orbits::spare_clues;
use crate::engine::generate::search::SPARE_CLUE;
use crate::engine::generate::shape::Givens;
use crate::engine::generate::{Attempt, Judge, Miss, solution_class};
use crate::engine::limit::Stop;
use crate::engine::rating::Rating;

/// The highest rating that is common among the puzzles that trials solve.
const TRIALS_REACH: Rating = Rating(94);
/// The least resistance at which such a puzzle is worth rating.
const PROMISING: i32 = 50 * CANDIDATE;
/// Each tenth of a rating above this one adds [`TENTH`] to the height.
const FOOT: Rating = Rating(85);
const TENTH: i32 = 10 * CANDIDATE;
/// What a clue outside the range takes from it.
const STRAY_CLUE: i32 = 20 * CANDIDATE;
/// How many puzzles are remembered before all are forgotten.
const REMEMBERED: usize = 1 << 18;

/// A puzzle that has been weighed. It may have lost spare clues.
#[derive(Clone, Copy)]
pub struct Weight {
    pub puzzle: Puzzle,
    pub height: i32,
    /// The part of the height that takes no rating.
    pub base: i32,
}

/// Weighs the puzzles of one climb, and collects those that meet the target.
pub struct Weigher<'a, 'j> {
    judge: &'a mut Judge<'j>,
    best_rating: &'a AtomicU8,
    seen: HashSet<u64>,
    /// Each with the class of its solution.
    found: Vec<(Puzzle, u64)>,
    nearest: Miss,
}

impl<'a, 'j> Weigher<'a, 'j> {
    /// One that raises `best_rating` to the tenths of its best rating.
    pub fn new(judge: &'a mut Judge<'j>, best_rating: &'a AtomicU8) -> Self {
        Self {
            judge,
            best_rating,
            seen: HashSet::new(),
            found: Vec::new(),
            nearest: Miss::default(),
        }
    }

    /// How many puzzles have met the target.
    pub fn found(&self) -> usize {
        self.found.len()
    }

    /// Weighs a puzzle, unless one like it has been, or its base is below `floor`.
    pub fn weigh(
        &mut self,
        puzzle: Puzzle,
        floor: Option<i32>,
        random: &mut Rng,
    ) -> Result<Option<Weight>, Stop> {
        let target = self.judge.target();
        let Some(wanted) = target.far_rating() else {
            let puzzle = stripped(puzzle, target, random);
            if !self.is_new(puzzle.grid) {
                return Ok(None);
            }
            let hardness = self.judge.hardness(&puzzle)?;
            return Ok(Some(Weight { puzzle, height: -self.note(&puzzle, hardness), base: 0 }));
        };
        let (trials, clues) = (Trials::new(&puzzle), puzzle.grid.clues());
        if !self.is_new((trials.position(), clues)) {
            return Ok(None);
        }
        let handicap = STRAY_CLUE * target.shape.extra_clues(clues).abs();
        let resistance = trials.resistance(floor.map_or(0, |floor| floor + handicap));
        let Some(Resistance { score, stalls }) = resistance else { return Ok(None) };
        if !stalls && (*wanted.start() > TRIALS_REACH || score < PROMISING) {
            return Ok(Some(Weight { puzzle, height: score - handicap, base: score - handicap }));
        }
        let puzzle = stripped(puzzle, target, random);
        let fewer = puzzle.grid.clues();
        if fewer < clues && !self.is_new((Trials::new(&puzzle).position(), fewer)) {
            return Ok(None);
        }
        let (gain, side) = self.rate(&puzzle, wanted)?;
        // More resistance is of no use to a puzzle that is too hard.
        let base = if side == Ordering::Greater { score.min(PROMISING) } else { score } - handicap;
        Ok(Some(Weight { puzzle, height: base + gain, base }))
    }

    /// What came of the climb. If none of its puzzles was worth rating, the `highest` says how far it got.
    pub fn end(mut self, highest: Option<Puzzle>) -> Result<Attempt, Stop> {
        let unrated = highest.filter(|_| self.found.is_empty() && self.nearest.puzzle.is_none());
        if let (Some(puzzle), Some(wanted)) = (unrated, self.judge.target().far_rating()) {
            self.rate(&puzzle, wanted)?;
        }
        Ok(match self.found.is_empty() {
            true => Attempt::Missed(self.nearest),
            false => Attempt::Found(self.found.into_iter().map(|(puzzle, _)| puzzle).collect()),
        })
    }

    fn is_new(&mut self, key: impl Hash) -> bool {
        if self.seen.len() == REMEMBERED {
            self.seen.clear();
        }
        self.seen.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(key))
    }

    /// What its rating adds to a puzzle's height, and on which side of `wanted` that lies.
    fn rate(
        &mut self,
        puzzle: &Puzzle,
        wanted: &RangeInclusive<Rating>,
    ) -> Result<(i32, Ordering), Stop> {
        let (reached, side) = self.judge.rated(puzzle, wanted)?;
        if side != Ordering::Greater
            && self.judge.target().shape.extra_clues(puzzle.grid.clues()) == 0
        {
            self.best_rating.fetch_max(reached.tenths(), atomic::Ordering::Relaxed);
        }
        let loss =
            match reached.tenths().abs_diff(reached.clamp(*wanted.start(), *wanted.end()).tenths())
            {
                0 => {
                    let hardness = self.judge.by_rules(puzzle)?;
                    self.note(puzzle, hardness)
                }
                gap => {
                    self.approach(puzzle, Miss::by_gap(gap));
                    TENTH * i32::from(gap)
                }
            };
        let top = TENTH * i32::from(wanted.start().tenths() - FOOT.tenths());
        Ok(((top - loss).max(0), side))
    }

    /// Takes a puzzle if it is as wished, given how it misses the rules and the rating. Gives what its
    /// distance from the target takes from its height.
    fn note(&mut self, puzzle: &Puzzle, mut hardness: u32) -> i32 {
        let target = self.judge.target();
        if target.shape == Givens::Minimal {
            hardness += SPARE_CLUE * spare_clues(puzzle.grid, target.symmetry).count() as u32;
        }
        let miss = self.judge.miss_with(puzzle, hardness);
        if miss.is_hit() {
            let class = solution_class(&puzzle.solution);
            let is_known = target.starts.as_ref().is_some_and(|starts| starts.has_class(class));
            if !is_known && self.found.iter().all(|&(_, other)| other != class) {
                self.found.push((*puzzle, class));
            }
        } else {
            self.approach(puzzle, miss);
        }
        let (steps, rest) = miss.distance();
        CANDIDATE * (steps + rest).min(1 << 20) as i32
    }

    fn approach(&mut self, puzzle: &Puzzle, miss: Miss) {
        if miss.distance() < self.nearest.distance() {
            self.nearest = Miss { puzzle: Some(*puzzle), ..miss };
        }
    }
}
