//! Replaying stored steps on a plain board of its own, so that a fault in the solver's board or in
//! a rule cannot hide itself.

use anyhow::{Context, Result, bail, ensure};

use crate::adapters::store::trace::{Kind, Trace};
use crate::engine::board::Puzzle;
use crate::engine::rules::Rule;

const NAKED_SINGLE: Rule = Rule::keyed("naked-single");
const HIDDEN_SINGLE: Rule = Rule::keyed("hidden-single");

/// A cell from 0 to 80, and a digit from 1 to 9.
type Mark = (usize, u8);

#[derive(Clone)]
struct Position {
    digits: [u8; 81],
    /// Bit `d` says that the empty cell may hold `d`.
    marks: [u16; 81],
}

struct Replay<'a> {
    solution: &'a [u8; 81],
    position: Position,
    /// Each open guess, with the position before it.
    guesses: Vec<(Mark, Position)>,
}

/// Fails unless the steps, failed branches included, lead from the givens to the solution.
pub fn replay(puzzle: &Puzzle, trace: &Trace) -> Result<()> {
    let mut position = Position { digits: [0; 81], marks: [0b11_1111_1110; 81] };
    let givens = puzzle.grid.values().iter().copied().enumerate().filter(|&(_, digit)| digit > 0);
    givens.for_each(|given| position.place(given));
    let mut replay = Replay { solution: puzzle.solution.values(), position, guesses: Vec::new() };
    for ((step, candidates), seq) in trace.iter().zip(1..) {
        replay.apply(step, candidates).with_context(|| format!("step {seq} ({})", step.rule))?;
    }
    ensure!(replay.position.digits == *replay.solution, "the steps do not reach the solution");
    Ok(())
}

impl Replay<'_> {
    fn apply(&mut self, step: Kind, candidates: &str) -> Result<()> {
        let marks = parse(candidates).context("its effects cannot be read")?;
        match (step.rule, step.places, &marks[..]) {
            (Rule::GUESS, true, &[guess]) => self.guesses.push((guess, self.position.clone())),
            (Rule::BACKTRACK, false, &[removed]) => self.take_back(removed)?,
            (Rule::GUESS | Rule::BACKTRACK, ..) | (_, true, [_, _, ..]) | (_, _, []) => {
                bail!("it has the wrong kind or number of effects")
            }
            _ => {}
        }
        let on_path = self.guesses.iter().all(|&(guess, _)| self.is_true(guess));
        ensure!(usize::from(step.depth) == self.guesses.len(), "its depth is wrong");
        ensure!(step.on_path == on_path, "on_path is wrong");
        for mark in marks {
            let (cell, digit) = mark;
            let name = || format!("{digit} in r{}c{}", cell / 9 + 1, cell % 9 + 1);
            ensure!(self.position.has(mark), "{} is not a candidate", name());
            let is_sound = !on_path || self.is_true(mark) == step.places;
            ensure!(is_sound, "it contradicts the solution about {}", name());
            ensure!(self.position.bears_out(step.rule, mark), "{} is no such single", name());
            if step.places {
                self.position.place(mark);
            } else {
                self.position.marks[cell] &= !(1 << digit);
            }
        }
        Ok(())
    }

    fn take_back(&mut self, removed: Mark) -> Result<()> {
        let (guess, before) = self.guesses.pop().context("no guess is open")?;
        ensure!(guess == removed, "it does not remove the guess");
        ensure!(self.position.is_contradictory(), "the branch ends in no contradiction");
        self.position = before;
        Ok(())
    }

    fn is_true(&self, (cell, digit): Mark) -> bool {
        self.solution[cell] == digit
    }
}

impl Position {
    fn has(&self, (cell, digit): Mark) -> bool {
        self.marks[cell] & 1 << digit != 0
    }

    fn place(&mut self, (cell, digit): Mark) {
        self.digits[cell] = digit;
        self.marks[cell] = 0;
        for peer in houses(cell).into_iter().flatten() {
            self.marks[peer] &= !(1 << digit);
        }
    }

    /// Singles are simple enough to check in full. Other rules are held only to the solution.
    fn bears_out(&self, rule: Rule, (cell, digit): Mark) -> bool {
        let is_alone = |house: &[usize; 9]| {
            house.iter().all(|&other| other == cell || !self.has((other, digit)))
        };
        match rule {
            NAKED_SINGLE => self.marks[cell].count_ones() == 1,
            HIDDEN_SINGLE => houses(cell).iter().any(is_alone),
            _ => true,
        }
    }

    fn is_contradictory(&self) -> bool {
        let options = |cell: usize| self.marks[cell] | 1 << self.digits[cell] & !1;
        let lacks_a_digit = |house: [usize; 9]| {
            house.into_iter().fold(0, |all, cell| all | options(cell)).count_ones() < 9
        };
        (0..81).any(|cell| options(cell) == 0) || (0..81).flat_map(houses).any(lacks_a_digit)
    }
}

/// The cells of a cell's row, column and box.
fn houses(cell: usize) -> [[usize; 9]; 3] {
    let (row, column) = (cell / 9, cell % 9);
    let corner = row / 3 * 27 + column / 3 * 3;
    [
        std::array::from_fn(|index| row * 9 + index),
        std::array::from_fn(|index| index * 9 + column),
        std::array::from_fn(|index| corner + index / 3 * 9 + index % 3),
    ]
}

fn parse(candidates: &str) -> Option<Vec<Mark>> {
    let mark = |group: &[u8]| match *group {
        [row @ b'1'..=b'9', column @ b'1'..=b'9', digit @ b'1'..=b'9'] => {
            Some((usize::from((row - b'1') * 9 + (column - b'1')), digit - b'0'))
        }
        _ => None,
    };
    candidates.as_bytes().chunks(3).map(mark).collect()
}
