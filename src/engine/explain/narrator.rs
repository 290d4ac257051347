//! The sentences of one solve after another, with none of what else a walk has.

use super::case::Case;
use super::sentence::sentence;
use super::walk::MOST_STEPS;
use super::{Replay, Symbols, Unwalked};
use crate::engine::board::{Board, Candidate, Puzzle, Solutions};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::{Inference, Reason};
use crate::engine::solver::{RuleSet, Solver, Step};

/// A single is naked, or else hidden or last in one of three kinds of house.
const SINGLES: usize = 7 * 729;

/// Solves puzzles, and tells their steps.
pub struct Narrator {
    solver: Solver,
    /// The sentences of singles. They are most steps, and read the same in any position.
    singles: Vec<Option<Box<str>>>,
}

/// A sentence for each step of a solve.
pub struct Sentences {
    text: String,
    /// Where each starts, and where the last ends.
    bounds: Vec<usize>,
}

impl Narrator {
    /// A narrator with these rules.
    pub fn new(rules: RuleSet) -> Self {
        let solver = Solver::new(rules).with_proofs().with_most_steps(MOST_STEPS);
        Self { solver, singles: vec![None; SINGLES] }
    }

    /// The steps that solve a puzzle, and their sentences.
    pub fn tell(
        &mut self,
        puzzle: &Puzzle,
        limit: Limit,
    ) -> Result<(&[Step], Sentences), Unwalked> {
        let steps = match self.solver.solve_puzzle(puzzle, limit) {
            Ok(solve) => &solve.steps,
            Err(Stop::TooLong) => return Err(Unwalked::TooLong(Solutions::One(puzzle.solution))),
            Err(stop) => return Err(Unwalked::Stopped(stop)),
        };
        let (mut text, mut bounds) = (String::with_capacity(64 * steps.len()), vec![0]);
        bounds.reserve(steps.len());
        // It is brought up to date only for a sentence that is not known.
        let (mut replay, mut replayed) = (Replay::new(Board::new(&puzzle.grid)), 0);
        for (index, Step { inference, .. }) in steps.iter().enumerate() {
            let mut compose = || {
                for Step { inference, .. } in &steps[replayed..index] {
                    replay.prepare(inference.rule);
                    replay.apply(&inference.effect);
                }
                let fault = replay.prepare(inference.rule).and_then(|dead| dead.contradiction());
                let sentence =
                    sentence(Case::new(&replay.board, inference, Symbols::DIGITS), fault);
                replay.apply(&inference.effect);
                replayed = index + 1;
                sentence
            };
            match single_index(inference) {
                Some(single) => {
                    text += self.singles[single].get_or_insert_with(|| compose().into())
                }
                None => text += &compose(),
            }
            bounds.push(text.len());
        }
        Ok((steps, Sentences { text, bounds }))
    }
}

impl Sentences {
    /// That of the step with this index.
    pub fn get(&self, index: usize) -> &str {
        &self.text[self.bounds[index]..self.bounds[index + 1]]
    }
}

fn single_index(inference: &Inference) -> Option<usize> {
    let (Candidate { cell, digit }, form) = match inference.reason {
        Reason::NakedSingle(single) => (single, 0),
        Reason::HiddenSingle(single, house) => (single, 1 + house.kind() as usize),
        Reason::FullHouse(single, house) => (single, 4 + house.kind() as usize),
        _ => return None,
    };
    Some(729 * form + 9 * cell.index() + digit.index())
}
