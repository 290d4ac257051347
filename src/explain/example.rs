//! An example of each rule, found afresh in one of the project's own puzzles.

use super::{Hint, Symbols, Walk};
use crate::board::Board;
use crate::limit::Limit;
use crate::rules::Rule;

/// A line for each rule: its key, a puzzle, and a rule set whose solve of that puzzle uses the rule.
const EXAMPLES: &str = include_str!("../../data/examples.txt");

/// The first use of a rule in a solve.
pub struct Example {
    /// The puzzle.
    pub puzzle: &'static str,
    /// The value of `--rules`.
    pub rules: &'static str,
    /// The step's number, from 1.
    pub seq: usize,
    /// The step.
    pub hint: Hint,
}

/// The example of a rule.
pub fn example(rule: Rule) -> Option<Example> {
    let (puzzle, rules) = EXAMPLES.lines().find_map(|line| {
        let (key, rest) = line.split_once(' ')?;
        rest.trim_start().split_once(' ').filter(|_| key == rule.key())
    })?;
    let start: Board = puzzle.parse().ok()?;
    let walk = Walk::new(start, Symbols::DIGITS, rules.parse().ok()?, Limit::default()).ok()?;
    let ((_, hint), seq) =
        walk.steps().zip(1..).find(|((step, _), _)| step.inference.rule == rule)?;
    Some(Example { puzzle, rules, seq, hint })
}
