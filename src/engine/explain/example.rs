//! An example of each rule, found afresh in one of the project's own puzzles.

use super::{Hint, Symbols, Walk};
use crate::engine::board::Board;
use crate::engine::limit::Limit;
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
    let hints = Hint::each_from(&start, &set, Limit::default()).map_while(Result::ok);
    let (hint, seq) = hints.zip(1..).find(is_use).or_else(|| {
        let walk = Walk::new(start.clone(), Symbols::DIGITS, set.clone(), Limit::default()).ok()?;
        walk.moments().map(|moment| (moment.hint, moment.seq)).find(is_use)
    })?;
    Some(Example { puzzle, rules, seq, hint })
}
