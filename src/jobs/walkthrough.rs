//! One puzzle in any layout, and its solve, with the words and the picture of each step on demand.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use crate::Context;
use crate::adapters::drawing::walkthrough;
use crate::adapters::input::read_position;
use crate::engine::board::{Board, Cell, Digit, Digits, Solutions};
use crate::engine::explain::{StepChoice, Symbols, Walk, json};
use crate::engine::solver::{RuleSet, Solve};
use crate::error::{Error, Result};

/// A position, parsed from text in any layout that `import` reads. It prints as 81 cells or, if it
/// was written with pencil marks, as 729 of those.
#[derive(Clone, Debug)]
pub struct Position {
    board: Board,
    symbols: Symbols,
    /// As they were written: a rating counts a cell with one candidate as open while a peer has that too.
    marks: Option<Box<[Digits; 81]>>,
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = read_position(text).map_err(|fault| Error::input(fault.message))?;
        let mut marks = read.marks;
        for (cell, held) in Cell::all().zip(marks.iter_mut().flat_map(|marks| marks.iter_mut())) {
            *held = read.entered.get(cell).map_or(*held, Digits::of);
        }
        let symbols = Symbols::shown(read.symbols.into_iter().flatten());
        Ok(Self { board: read.board, symbols, marks })
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(marks) = &self.marks else { return write!(f, "{}", self.board) };
        let mark = |held: Digits, digit: Digit| match held.contains(digit) {
            true => char::from(b'0' + digit.get()),
            false => '.',
        };
        let all = marks.iter().flat_map(|&held| Digit::all().map(move |digit| mark(held, digit)));
        f.write_str(&all.collect::<String>())
    }
}

impl Position {
    /// Its digits and candidates.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// A picture of it.
    pub fn svg(&self) -> String {
        walkthrough::position(&self.board, self.symbols).svg()
    }

    /// Solves it. Fails with [`Error::Unmet`] after the timeout.
    pub fn walk(
        &self,
        rules: &RuleSet,
        timeout: Option<Duration>,
        context: &Context,
    ) -> Result<Walkthrough> {
        let limit = context.limit(timeout);
        Ok(Walkthrough(Walk::new(self.board.clone(), self.symbols, rules.clone(), limit)?))
    }
}

/// The solve of a [`Position`]. A step goes by its index in [`Solve::steps`].
#[derive(Clone, Debug)]
pub struct Walkthrough(Walk);

impl Walkthrough {
    /// The outcome, the steps and the final board.
    pub fn solve(&self) -> &Solve {
        &self.0.solve
    }

    /// How many solutions the position has, with 2 for several.
    pub fn solutions(&self) -> u8 {
        match self.0.solutions {
            Solutions::None => 0,
            Solutions::One(_) => 1,
            Solutions::Several => 2,
        }
    }

    /// The argument of each step, in words.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.0.moments().map(|moment| moment.hint.sentence(Symbols::DIGITS))
    }

    /// What `explain --format json` prints.
    pub fn json(&self) -> Vec<u8> {
        json::walk(&self.0, None, None)
    }

    /// The picture of a step, if there is such a one.
    pub fn svg(&self, index: usize) -> Option<String> {
        let moment = self.0.moment(StepChoice::Number(NonZeroUsize::MIN.checked_add(index)?))?;
        Some(walkthrough::step(&self.0, &moment).svg())
    }

    /// A self-contained page that draws one step after another.
    pub fn html(&self) -> String {
        walkthrough::page(&self.0, None, 1)
    }
}
