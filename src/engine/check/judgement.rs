//! What is said of an attempt, and of each of its moves.

use serde::{Serialize, Serializer};

use crate::engine::board::Candidate;
use crate::engine::rules::Rule;

/// What an answer is. Of the first five, it is the first that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds no grid, or no list of moves.
    Unreadable,
    /// A given has become another digit, or a blank.
    ChangedGiven,
    /// A digit is not the solution's.
    Wrong,
    /// A cell is blank.
    Incomplete,
    /// It is the solution.
    Right,
    /// There is no puzzle with exactly one solution to hold it to.
    Unscored,
}

/// What a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveVerdict {
    /// The cell is filled, or a peer holds the digit.
    Illegal,
    /// It is not the solution's digit.
    Wrong,
    /// It is a single, at once or after the rules' removals.
    Deduced,
    /// It is right, but the rules stall before it is a single.
    Guess,
}

/// A judged attempt: a row of the view `attempts`, with its rows of `moves`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// What its grid is.
    pub verdict: Verdict,
    /// How many cells hold another digit than the solution, if a grid was read.
    pub wrong_cells: Option<u8>,
    /// How many cells are blank, if a grid was read.
    pub blank_cells: Option<u8>,
    /// The `seq` of the first illegal or wrong move.
    pub first_fault: Option<u8>,
    /// For moves, how many before any fault were guesses.
    pub guesses: Option<u8>,
    /// The rule that the right digit would have taken in place of the first fault, or `guess`.
    /// There is none if that cell was filled.
    #[serde(serialize_with = "rule_key")]
    pub needed: Option<Rule>,
    /// The moves up to the first illegal or wrong one.
    pub moves: Vec<Move>,
}

/// A judged move: a row of the view `moves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// Its place in the list, from 1.
    pub seq: u8,
    /// Its row, from 1.
    pub row: u8,
    /// Its column, from 1.
    pub col: u8,
    /// Its digit.
    pub digit: u8,
    /// What it is.
    pub verdict: MoveVerdict,
    /// If it is deduced, the latest in the set's order of the rules that it took.
    #[serde(serialize_with = "rule_key")]
    pub rule: Option<Rule>,
}

impl Verdict {
    /// Its name in `attempts.verdict`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::ChangedGiven => "changed-given",
            Self::Wrong => "wrong",
            Self::Incomplete => "incomplete",
            Self::Right => "right",
            Self::Unscored => "unscored",
        }
    }
}

impl MoveVerdict {
    /// Its name in `moves.verdict`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Illegal => "illegal",
            Self::Wrong => "wrong",
            Self::Deduced => "deduced",
            Self::Guess => "guess",
        }
    }
}

impl Move {
    pub(super) fn new(
        seq: u8,
        Candidate { cell, digit }: Candidate,
        verdict: MoveVerdict,
        rule: Option<Rule>,
    ) -> Self {
        Self { seq, row: cell.row(), col: cell.column(), digit: digit.get(), verdict, rule }
    }
}

/// A verdict with nothing counted.
impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        let (wrong_cells, blank_cells, first_fault, guesses, needed, moves) = Default::default();
        Self { verdict, wrong_cells, blank_cells, first_fault, guesses, needed, moves }
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Serialize for MoveVerdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

fn rule_key<S: Serializer>(rule: &Option<Rule>, serializer: S) -> Result<S::Ok, S::Error> {
    rule.map(Rule::key).serialize(serializer)
}
