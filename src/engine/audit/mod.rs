//! Checking a recorded solve without the rules' code.
//!
//! The steps are replayed on a plain board of its own, so that a fault in the solver's board or in a rule
//! cannot hide itself. Each step is proved from its pattern: see [`proof`].

mod deadly;
mod exotic;
mod net;
mod position;
mod proof;
#[cfg(test)]
mod tests;
mod truth;

use std::fmt::Display;

use self::position::{Mark, Named, Position, mark};
use crate::engine::board::{Board, Puzzle};
use crate::engine::rules::{Effect, Inference, Pattern, Rule};

/// What is wrong, in words.
pub type Verdict = Result<(), String>;

/// A step as it was recorded.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Its rule.
    pub rule: Rule,
    /// How many guesses were open.
    pub depth: u8,
    /// Whether it lies outside failed branches.
    pub on_path: bool,
    /// What it changes.
    pub effect: Effect,
    /// Why.
    pub pattern: Pattern,
}

/// A solve that is being replayed.
pub struct Audit<'a> {
    puzzle: &'a Puzzle,
    position: Position,
    /// Each open guess, with the position before it.
    guesses: Vec<(Mark, Position)>,
}

impl<'a> Audit<'a> {
    /// Starts from the givens.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, position: Position::new(&puzzle.grid), guesses: Vec::new() }
    }

    /// Checks the next step, and takes it.
    ///
    /// The pattern of a net leaves out its inner chains, so it may be too small to prove the effect. Then
    /// `find_net` is asked for the whole net. It is not trusted: each link is checked.
    pub fn step(
        &mut self,
        claim: &Claim,
        find_net: impl FnOnce(&Board) -> Option<Inference>,
    ) -> Verdict {
        // Most steps place a digit, and need no list.
        let (marks, places): (&[Mark], _) = match &claim.effect {
            Effect::Place(placed) => (&[mark(*placed)], true),
            removal => (&marks_of(removal).0, false),
        };
        match (claim.rule, places, marks) {
            (Rule::GUESS, true, &[guess]) => self.guesses.push((guess, self.position.clone())),
            (Rule::BACKTRACK, false, &[removed]) => self.take_back(removed)?,
            (Rule::GUESS | Rule::BACKTRACK, ..) | (_, _, []) => {
                return Err("it has the wrong kind or number of effects".into());
            }
            _ => {}
        }
        let on_path = self.guesses.iter().all(|&(guess, _)| self.is_true(guess));
        require(usize::from(claim.depth) == self.guesses.len(), "its depth is wrong")?;
        require(claim.on_path == on_path, "on_path is wrong")?;
        for &mark in marks {
            require(self.position.has(mark), format_args!("{} is not a candidate", Named(mark)))?;
            require(
                !on_path || self.is_true(mark) == places,
                format_args!("it contradicts the solution about {}", Named(mark)),
            )?;
        }
        if ![Rule::GUESS, Rule::BACKTRACK].contains(&claim.rule) {
            self.prove(claim, marks[0], find_net)?;
        }
        for &mark in marks {
            if places { self.position.place(mark) } else { self.position.remove(mark) }
        }
        Ok(())
    }

    /// Fails unless the steps have filled the grid.
    pub fn finish(self) -> Verdict {
        let is_solved = self.position.digits == *self.puzzle.solution.values();
        require(is_solved, "the steps do not reach the solution")
    }

    fn prove(
        &self,
        claim: &Claim,
        first: Mark,
        find_net: impl FnOnce(&Board) -> Option<Inference>,
    ) -> Verdict {
        let position = &self.position;
        if let Some(is_single) = proof::single(position, claim, first) {
            return require(is_single, format_args!("{} is no such single", Named(first)));
        }
        let pattern = &claim.pattern;
        let givens = claim.rule.entry().assumes_unique.then_some(&self.puzzle.grid);
        proof::check_presence(position, claim.rule, pattern, givens)?;
        let is_implied = exotic::implies(position, claim.rule, pattern, &claim.effect);
        if is_implied.unwrap_or_else(|| proof::implies(position, pattern, &claim.effect, givens)) {
            return Ok(());
        }
        let is_the_step = |net: &Inference| {
            let (theirs, effect) = (net.pattern(), &net.effect);
            (theirs.cells, theirs.digits, effect) == (pattern.cells, pattern.digits, &claim.effect)
        };
        let net = pattern.length.and_then(|_| find_net(&position.board())).filter(is_the_step);
        require(
            net.is_some_and(|net| net::holds(position, &net)),
            "its reason does not imply its effect",
        )
    }

    fn take_back(&mut self, removed: Mark) -> Verdict {
        let (guess, before) = self.guesses.pop().ok_or("no guess is open")?;
        require(guess == removed, "it does not remove the guess")?;
        require(self.position.is_contradictory(), "the branch ends in no contradiction")?;
        self.position = before;
        Ok(())
    }

    fn is_true(&self, (cell, digit): Mark) -> bool {
        self.puzzle.solution.values()[cell] == digit
    }
}

/// The candidates of an effect, and whether it places them.
fn marks_of(effect: &Effect) -> (Vec<Mark>, bool) {
    match effect {
        Effect::Place(candidate) => (vec![mark(*candidate)], true),
        Effect::Remove(removed) => (removed.iter().map(mark).collect(), false),
    }
}

/// Fails with `problem` unless something holds.
pub fn require(holds: bool, problem: impl Display) -> Verdict {
    if holds { Ok(()) } else { Err(problem.to_string()) }
}
