//! A whole solve, replayed with the position before each step.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::str::FromStr;

use super::{Hint, Replay, Symbols};
use crate::engine::board::{Board, Cells, Solutions, solutions_from};
use crate::engine::limit::{Limit, Stop};
use crate::engine::prose::{counted, grouped};
use crate::engine::rules::Rule;
use crate::engine::solver::{Outcome, RuleSet, Solve, Solver, Step};
use crate::spelling::field;

/// More steps than this explain nothing.
pub(super) const MOST_STEPS: usize = 50_000;

/// One solve from start to end.
#[derive(Clone, Debug)]
pub struct Walk {
    /// The position at the start.
    pub start: Board,
    /// What the puzzle writes for the digits.
    pub symbols: Symbols,
    /// The rules that solved it.
    pub rules: RuleSet,
    /// How many solutions the start has, within its pencil marks.
    pub solutions: Solutions,
    /// The steps, with the links of their chains.
    pub solve: Solve,
}

/// Makes one walk after another with the same rules, reusing its buffers.
pub struct Walker {
    rules: RuleSet,
    solver: Solver,
}

/// Why there is no walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwalked {
    /// The rules guess for too long on a puzzle with so many solutions.
    TooLong(Solutions),
    /// The limit was reached.
    Stopped(Stop),
}

/// A step of a walk, with what led up to it.
pub struct Moment<'a> {
    /// Its number, from 1.
    pub seq: usize,
    /// The step.
    pub step: &'a Step,
    /// The step in its position. For a backtrack, that is the one before its guess.
    pub hint: Hint,
    /// For a backtrack, the number of its guess and the position where the branch failed.
    pub undone: Option<(usize, Box<Board>)>,
    /// What rests on a guess just before the step.
    pub guessed: Guessed,
}

/// The filled cells that rest on an open guess.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guessed {
    /// The guesses themselves.
    pub guesses: Cells,
    /// What was deduced after them.
    pub following: Cells,
}

/// One step of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepChoice {
    /// By its number.
    Number(NonZeroUsize),
    /// See `Walk::hardest`.
    Hardest,
}

impl Walker {
    /// A walker with these rules.
    pub fn new(rules: RuleSet) -> Self {
        let solver = Solver::new(rules.clone()).with_proofs().with_most_steps(MOST_STEPS);
        Self { rules, solver }
    }

    /// Solves a position that was written in `symbols`.
    pub fn walk(&mut self, start: Board, symbols: Symbols, limit: Limit) -> Result<Walk, Unwalked> {
        let solutions = solutions_from(&start);
        let stop = self.solver.solve(&start, limit).err();
        let solve = self.solver.last();
        match stop {
            _ if solve.steps.len() > MOST_STEPS => Err(Unwalked::TooLong(solutions)),
            Some(stop) => Err(Unwalked::Stopped(stop)),
            None => {
                let (rules, solve) = (self.rules.clone(), solve.clone());
                Ok(Walk { start, symbols, rules, solutions, solve })
            }
        }
    }
}

impl Walk {
    /// Solves a position that was written in `symbols`.
    pub fn new(
        start: Board,
        symbols: Symbols,
        rules: RuleSet,
        limit: Limit,
    ) -> Result<Self, Unwalked> {
        Walker::new(rules).walk(start, symbols, limit)
    }

    /// Each step, with the position that it was made in.
    pub fn moments(&self) -> impl Iterator<Item = Moment<'_>> {
        let (mut replay, mut now) = (Replay::new(self.start.clone()), Guessed::default());
        let mut open = Vec::new();
        self.solve.steps.iter().zip(1..).map(move |(step, seq)| {
            let (guessed, mut undone) = (now, None);
            open.extend((step.inference.rule == Rule::GUESS).then_some((seq, now)));
            if let Some(dead) = replay.prepare(step.inference.rule) {
                let guess;
                (guess, now) = open.pop().expect("every backtrack follows its guess");
                undone = Some((guess, dead));
            }
            let fault = undone.as_ref().and_then(|(_, dead)| dead.contradiction());
            let (board, inference) = (replay.board.clone(), step.inference.clone());
            let hint = Hint { board, inference, rating: step.rating, fault };
            replay.apply(&step.inference.effect);
            now = now.after(step);
            Moment { seq, step, hint, undone, guessed }
        })
    }

    /// What rests on a guess at the end.
    pub fn guessed(&self) -> Guessed {
        let path = self.solve.steps.iter().filter(|step| step.on_path);
        path.fold(Guessed::default(), Guessed::after)
    }

    /// The number of the first step on the path that uses the hardest rule, and on a scale reaches ER.
    /// If every guess failed, that of the first guess.
    pub fn hardest(&self) -> Option<usize> {
        let (rule, er) = (self.solve.hardest_rule(self.rules.rules())?, self.solve.rating());
        let is_hardest = |step: &Step| step.inference.rule == rule && step.rating == er;
        let steps = &self.solve.steps;
        let on_path = steps.iter().position(|step| step.on_path && is_hardest(step));
        on_path.or_else(|| steps.iter().position(is_hardest)).map(|index| index + 1)
    }

    /// The chosen step, if there is such a one.
    pub fn moment(&self, choice: StepChoice) -> Option<Moment<'_>> {
        let seq = match choice {
            StepChoice::Number(seq) => seq.get(),
            StepChoice::Hardest => self.hardest()?,
        };
        self.moments().nth(seq - 1)
    }

    /// How the solve ended, in a sentence or two.
    pub fn verdict(&self, symbols: Symbols) -> String {
        if self.solve.outcome == Outcome::Inconsistent {
            let fault = self.solve.board.contradiction().map(|fault| symbols.contradiction(fault));
            let fault = fault.unwrap_or_else(|| "every option fails".into());
            return format!("Contradiction: {fault}. The puzzle has no solution.");
        }
        let steps = counted(self.solve.steps.len() as u64, "step");
        if self.solutions == Solutions::Several {
            return format!("The puzzle has several solutions. This is one, reached in {steps}.");
        }
        let guesses = self.solve.steps.iter().filter(|step| step.inference.rule == Rule::GUESS);
        let guesses = match guesses.count() {
            0 => "no guess".to_owned(),
            1 => "1 guess".to_owned(),
            count => format!("{count} guesses"),
        };
        let rated = self.solve.ratings().map(|ratings| format!(" ER/EP/ED is {ratings}."));
        format!("Solved in {steps} with {guesses}.{}", rated.unwrap_or_default())
    }
}

impl Moment<'_> {
    /// The position that its sentence is about: for a backtrack, the one that failed.
    pub fn board(&self) -> &Board {
        self.undone.as_ref().map_or(&self.hint.board, |(_, dead)| dead)
    }

    /// Whether it is a single, of which most of a solve is made.
    pub fn is_single(&self) -> bool {
        self.step.inference.rule.entry().family == "singles"
    }
}

impl Guessed {
    fn after(mut self, step: &Step) -> Self {
        match step.inference.placement() {
            Some(guess) if step.inference.rule == Rule::GUESS => self.guesses.insert(guess.cell),
            Some(placed) if step.depth > 0 => self.following.insert(placed.cell),
            _ => {}
        }
        self
    }
}

impl FromStr for StepChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("hardest") {
            return Ok(Self::Hardest);
        }
        text.parse().map(Self::Number).map_err(|_| "expected a step's number from 1, or `hardest`")
    }
}

impl Display for Unwalked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = match self {
            Self::Stopped(Stop::Interrupted) => return f.write_str("interrupted"),
            Self::Stopped(_) => {
                return write!(f, "the solve did not finish within {}", field("timeout"));
            }
            Self::TooLong(Solutions::None) => "no solution",
            Self::TooLong(Solutions::One(_)) => "one solution",
            Self::TooLong(Solutions::Several) => "several solutions",
        };
        let most = grouped(MOST_STEPS as u64);
        write!(f, "the puzzle has {count}, but these rules take over {most} steps on it; ")?;
        write!(f, "try {}", field("rules").is("se"))
    }
}
