//! An example of each rule, found afresh in one of the project's own puzzles.

use super::{Hint, Symbols, Walk};
use crate::engine::board::Board;
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;

/// A line for each rule: its key, a puzzle, and a rule set whose solve of that puzzle uses the rule.
const EXAMPLES: &str = include_str!("../../../data/examples.txt");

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
    let (start, set): (Board, RuleSet) = (puzzle.parse().ok()?, rules.parse().ok()?);
    let is_use = |(hint, _): &(Hint, usize)| hint.inference.rule == rule;
    // Hints stop at the example, which spares the rest of a hard solve. But they never guess.
    let (hint, seq) = hints_from(&start, &set).zip(1..).find(is_use).or_else(|| {
        let walk = Walk::new(start.clone(), Symbols::DIGITS, set.clone(), None).ok()?;
        walk.steps().map(|(_, hint)| hint).zip(1..).find(is_use)
    })?;
    Some(Example { puzzle, rules, seq, hint })
}

fn hints_from(start: &Board, rules: &RuleSet) -> impl Iterator<Item = Hint> {
    let mut board = start.clone();
    std::iter::from_fn(move || {
        Hint::next(&board, rules).inspect(|hint| hint.inference.effect.apply(&mut board))
    })
}
