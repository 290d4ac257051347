//! How far a puzzle is from the target: the slope that the local search walks down.

use std::ops::RangeInclusive;

use super::target::{HIGHEST, Target};
use crate::engine::board::{Board, Puzzle};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::{Rater, Rating};
use crate::engine::rules::Rule;
use crate::engine::solver::{RuleSet, Solver};

/// Distances below this mean that the wanted step is taken, and that harder ones are needed too.
const STEP_MISSING: u32 = 100;
/// Distances below this mean that the hardest rule is right.
const RULE_WRONG: u32 = 1000;

/// Measures one puzzle after another, reusing its buffers.
pub struct Judge<'a> {
    target: &'a Target,
    limit: Limit<'a>,
    rater: Rater,
    solver: Option<Solver>,
}

impl<'a> Judge<'a> {
    /// A judge that gives up at `limit`.
    pub fn new(target: &'a Target, limit: Limit<'a>) -> Self {
        Self { target, limit, rater: Rater::default(), solver: None }
    }

    /// 0 if the puzzle meets the target. Otherwise, the nearer the lower.
    pub fn distance(&mut self, puzzle: &Puzzle) -> Result<u32, Stop> {
        self.limit.check()?;
        let by_rule = match &self.target.hardest {
            Some((set, wanted)) if set.is_se() => self.by_se_rule(puzzle, set, wanted)?,
            Some((set, wanted)) => by_rule(puzzle, set.rules(), wanted),
            None => 0,
        };
        match &self.target.rating {
            _ if by_rule > 0 => Ok(RULE_WRONG + by_rule),
            Some(wanted) => self.by_rating(puzzle, wanted),
            None => Ok(0),
        }
    }

    fn by_rating(&mut self, puzzle: &Puzzle, wanted: &RangeInclusive<Rating>) -> Result<u32, Stop> {
        // With no upper end it is enough to see easier techniques fail, which is far quicker.
        let is_open = *wanted.end() == HIGHEST;
        let ceiling = if is_open { Rating(wanted.start().tenths() - 1) } else { *wanted.end() };
        let (reached, empty) = self.rater.climb_to(puzzle, ceiling, self.limit)?;
        let nearest = reached.clamp(*wanted.start(), *wanted.end());
        Ok(match reached.tenths().abs_diff(nearest.tenths()) {
            _ if is_open && empty > 0 => 0,
            0 => empty as u32,
            gap => STEP_MISSING + u32::from(gap),
        })
    }

    fn by_se_rule(&mut self, puzzle: &Puzzle, set: &RuleSet, wanted: &[Rule]) -> Result<u32, Stop> {
        let solver = self.solver.get_or_insert_with(|| Solver::new(set.clone()));
        let solve = solver.solve_puzzle(puzzle, self.limit)?;
        if solve.hardest_rule(set.rules()).is_some_and(|rule| wanted.contains(&rule)) {
            return Ok(0);
        }
        let uses = solve.steps.iter().filter(|step| wanted.contains(&step.inference.rule));
        if let Some(best) = uses.map(|step| step.rating).max() {
            let as_hard = solve.steps.iter().filter(|step| step.rating >= best).count();
            return Ok((as_hard as u32).min(STEP_MISSING - 1));
        }
        let place = |rule: Rule| set.rules().iter().position(|&other| other == rule).unwrap_or(0);
        let gaps =
            solve.steps.iter().map(|step| place(step.inference.rule).abs_diff(place(wanted[0])));
        Ok(STEP_MISSING + gaps.min().unwrap_or(0) as u32)
    }
}

/// Solves with the set's rules up to the last wanted one. If those suffice, the whole set would take
/// the same steps.
fn by_rule(puzzle: &Puzzle, rules: &[Rule], wanted: &[Rule]) -> u32 {
    let may_guess = wanted.contains(&Rule::GUESS);
    let last = rules.iter().rposition(|rule| may_guess || wanted.contains(rule));
    let rules = &rules[..last.map_or(0, |last| last + 1)];
    let mut board = Board::new(&puzzle.grid);
    let (mut hardest, mut sighted) = (0, None);
    while !board.is_solved() {
        let mut found =
            rules.iter().enumerate().filter_map(|(place, rule)| Some((place, rule.find(&board)?)));
        let Some((place, inference)) = found.next() else { break };
        // A pattern that is there, but that an easier rule gets ahead of, is the next best thing.
        let is_there = |rule: &Rule| rule.find(&board).is_some();
        if rules[place].entry().family != "singles"
            && sighted < Some(place)
            && wanted.iter().any(is_there)
        {
            sighted = Some(place);
        }
        hardest = hardest.max(place);
        inference.effect.apply(&mut board);
    }
    let empty = board.empty().len() as u32;
    let is_used = rules.get(hardest).is_some_and(|rule| wanted.contains(rule));
    let short_of = |place: usize| (rules.len() - place) as u32;
    match sighted {
        _ if may_guess && empty > 0 => 0,
        _ if is_used => empty,
        Some(place) => STEP_MISSING + short_of(place),
        None if empty > 0 => 2 * STEP_MISSING,
        None => 2 * STEP_MISSING + short_of(hardest),
    }
}
