//! One attempt at very hard puzzles, or at puzzles near the user's: a best-first search.
//!
//! It keeps a few puzzles, and again and again changes a clue or two of the highest. Many short climbs
//! from new starts get further than one long one, and their puzzles are no variations of each other.

mod frame;
mod moves;
mod resistance;
mod starts;
mod weigh;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU8;

use fastrand::Rng;

use self::frame::Frame;
use self::moves::{keeps_pattern, neighbours};
use self::resistance::CANDIDATE;
pub use self::starts::Starts;
use self::weigh::{Weigher, Weight};
use super::shape::Givens;
use super::{Attempt, Judge, Target};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Cells, Grid, Puzzle};
use crate::engine::limit::Stop;
use crate::engine::rating::Rating;

/// From this rating on, a target is too far out for short walks among random puzzles.
pub const FAR_OUT: Rating = Rating(92);
/// How many puzzles a climb draws to begin with, and how often it may try.
const DRAWS: usize = 50;
const TRIES: usize = 100 * DRAWS;
/// How many it keeps.
const KEPT: usize = 16;
/// What a puzzle sinks with each move from it, so that others get their turn.
const WEAR: i32 = CANDIDATE / 3;
/// The attempts from one of the user's puzzles give 1, 2, 4 and more, so as to get past those that
/// earlier attempts gave. They double this many times.
const DOUBLINGS: u64 = 8;

/// A puzzle that a climb keeps.
struct Foothold {
    weight: Weight,
    /// The givens that no move has taken out yet.
    untried: Cells,
}

struct Climb<'a, 'j> {
    weigher: Weigher<'a, 'j>,
    random: Rng,
    /// By height.
    kept: BTreeMap<(i32, Grid), Foothold>,
    highest: Option<Weight>,
    /// The moves and the neighbours since the last record or the last puzzle found.
    idle: usize,
    /// How many puzzles it is to find.
    wanted: usize,
}

/// Makes the attempt with this number. `best_rating` rises to the tenths of the best rating so far.
pub fn climb(
    judge: &mut Judge,
    number: u64,
    random: Rng,
    best_rating: &AtomicU8,
) -> Result<Attempt, Stop> {
    let (target, limit) = (judge.target(), judge.limit());
    let (weigher, kept) = (Weigher::new(judge, best_rating), BTreeMap::new());
    let mut climb = Climb { weigher, random, kept, highest: None, idle: 0, wanted: 1 };
    if let Some(starts) = &target.starts {
        let (start, earlier) = starts.of_attempt(number);
        climb.wanted <<= earlier.min(DOUBLINGS);
        climb.offer([start])?;
    } else if let Givens::Mask(mask) = target.shape {
        let drawn = mask.draw(&mut climb.random, limit)?;
        climb.offer(drawn)?;
    } else {
        let (frame, mut random) = (frame_of_attempt(number, target), climb.random.fork());
        climb.offer(
            (0..TRIES).filter_map(|_| frame.draw(target.symmetry, &mut random)).take(DRAWS),
        )?;
    }
    while !climb.is_done() && climb.idle < climb.patience(target) {
        limit.check()?;
        let Some(((height, grid), mut from)) = climb.kept.pop_last() else { break };
        let next = neighbours(&from.weight.puzzle, &mut from.untried, target, &mut climb.random);
        climb.kept.insert((height - WEAR, grid), from);
        climb.idle += 1 + next.len();
        climb.offer(next)?;
    }
    climb.weigher.end(climb.highest.map(|highest| highest.puzzle))
}

/// A tridagon nearly always leads high, but to 26 clues or more and to puzzles that are much alike.
fn frame_of_attempt(number: u64, target: &Target) -> Frame {
    match (target.symmetry, number % 3) {
        (Symmetry::None, 0) if target.shape.extra_clues(26) <= 0 => Frame::Tridagon,
        (Symmetry::None, _) | (_, 0 | 1) => Frame::SkLoop,
        _ => Frame::Bare,
    }
}

impl Climb<'_, '_> {
    /// How long it may be idle. Few moves that keep a pattern give a puzzle. The last tenths of the scale
    /// lie beyond wide plateaus, which are worth crossing once it has a puzzle that was worth rating.
    fn patience(&self, target: &Target) -> usize {
        let has_rated = self.highest.is_some_and(|highest| highest.height > highest.base);
        let wanted = target.far_rating().filter(|_| has_rated);
        let above = wanted.map_or(0, |wanted| wanted.start().tenths().saturating_sub(103));
        (if keeps_pattern(target) { 8000 } else { 2000 }) << (above / 4)
    }

    fn is_done(&self) -> bool {
        self.weigher.found() >= self.wanted
    }

    /// Weighs puzzles until enough are found, and keeps those that are among the highest.
    fn offer(&mut self, puzzles: impl IntoIterator<Item = Puzzle>) -> Result<(), Stop> {
        for puzzle in puzzles {
            let found = self.weigher.found();
            let bases = self.kept.values().map(|kept| kept.weight.base);
            let floor = if self.kept.len() == KEPT { bases.min() } else { None };
            let Some(weight) = self.weigher.weigh(puzzle, floor, &mut self.random)? else {
                continue;
            };
            if self.highest.is_none_or(|highest| weight.height > highest.height) {
                (self.highest, self.idle) = (Some(weight), 0);
            }
            if self.is_done() {
                break;
            } else if self.weigher.found() > found {
                self.idle = 0;
            }
            // Chance breaks ties, and parts the attempts from one start.
            let (height, grid) =
                (weight.height + self.random.i32(0..CANDIDATE), weight.puzzle.grid);
            self.kept
                .insert((height, grid), Foothold { weight, untried: Cells::ALL - grid.blanks() });
            if self.kept.len() > KEPT {
                self.kept.pop_first();
            }
        }
        Ok(())
    }
}
