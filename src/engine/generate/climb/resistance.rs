//! How well a puzzle stands up to trial and error: a measure of hardness that rises in small steps,
//! and takes a hundredth of the time of a rating.

use crate::engine::board::count::{Bands, Progress};
use crate::engine::board::{Candidate, Candidates, Digit, Puzzle};
use crate::engine::hot::{apply, hot};

/// What one false candidate that stays adds.
pub const CANDIDATE: i32 = 16;
/// A round is given up once its trials have cost as much as this many more of them may. Most of the
/// neighbours of a hard puzzle are far easier, and show it at once.
const GRACE: i32 = 20;

/// How a puzzle stands up to trials.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resistance {
    /// How many false candidates are left, on average, once one of them is assumed and followed with
    /// singles and locked candidates. A refuted one leaves none. Those are then removed for another
    /// round, and each round has half the weight of the one before.
    pub score: i32,
    /// Whether the rounds stall. If not, the puzzle seldom rates above 9.4.
    pub stalls: bool,
}

/// A puzzle, when singles and locked candidates stall.
pub struct Trials {
    bands: Bands,
    solution: Candidates,
}

impl Trials {
    /// The start of the trials.
    pub fn new(puzzle: &Puzzle) -> Self {
        let mut bands = Bands::of_grid(&puzzle.grid);
        settle(&mut bands);
        Self { bands, solution: Bands::of_grid(&puzzle.solution).candidates() }
    }

    /// The candidates. Puzzles that have the same are as hard as each other.
    pub fn position(&self) -> Candidates {
        self.bands.candidates()
    }

    /// The resistance, unless its score looks set to be below `floor`.
    pub fn resistance(mut self, floor: i32) -> Option<Resistance> {
        let mut score = 0;
        for halvings in 0.. {
            let needed = (floor - score).max(0) << halvings.min(8);
            let (left, refuted) = round(&self.bands, &self.solution, needed)?;
            if refuted.is_empty() {
                score += left >> halvings.min(16);
                return Some(Resistance { score, stalls: left > 0 });
            }
            score += left >> (halvings + 1).min(16);
            refuted.iter().for_each(|candidate| self.bands.remove(candidate));
            settle(&mut self.bands);
        }
        None
    }
}

#[apply(hot)]
fn settle(bands: &mut Bands) {
    bands.propagate();
}

/// Tries each false candidate. Gives what they leave on average, unless that is less than `needed`,
/// and those that are refuted.
#[apply(hot)]
fn round(bands: &Bands, solution: &Candidates, needed: i32) -> Option<(i32, Candidates)> {
    let untrue = bands.candidates() - *solution;
    let (count, mut refuted) = (untrue.len() as i32, Candidates::EMPTY);
    let (spare, mut lost, mut tried) = (CANDIDATE * count - needed, 0, 0);
    for digit in Digit::all() {
        for cell in untrue[digit] {
            let (mut trial, assumed) = (*bands, Candidate::new(cell, digit));
            trial.place(assumed);
            let left = if let Progress::Broken = trial.propagate() {
                refuted.insert(assumed);
                0
            } else {
                trial.candidates().len() as i32 - 81
            };
            (lost, tried) = (lost + CANDIDATE * (count - left), tried + 1);
            if lost > spare * count.min(tried + GRACE) {
                return None;
            }
        }
    }
    (spare >= 0).then(|| (CANDIDATE * count - lost / count.max(1), refuted))
}
