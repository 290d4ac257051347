//! The positions that a solve's steps pass through.

use crate::engine::board::Board;
use crate::engine::rules::{Effect, Rule};
use crate::engine::solver::take_effect;

/// A position, and those that its backtracks would return to.
pub struct Replay {
    /// The position so far.
    pub board: Board,
    before_guesses: Vec<Board>,
}

impl Replay {
    /// One that starts here.
    pub fn new(board: Board) -> Self {
        Self { board, before_guesses: Vec::new() }
    }

    /// Goes to the position in which a step of this rule is made. For a backtrack that is the one
    /// before its guess, and it gives the one that failed.
    #[inline]
    pub fn prepare(&mut self, rule: Rule) -> Option<Box<Board>> {
        if rule == Rule::GUESS {
            self.before_guesses.push(self.board.clone());
        } else if rule == Rule::BACKTRACK {
            let before = self.before_guesses.pop()?;
            return Some(std::mem::replace(&mut self.board, before).into());
        }
        None
    }

    /// Takes the step that was prepared.
    #[inline]
    pub fn apply(&mut self, effect: &Effect) {
        take_effect(effect, &mut self.board);
    }
}
