//! Measuring puzzles against a target. The grade is always that of the puzzle as it stands.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::bounds::HIGHEST;
use super::demand::{Demand, Role};
use super::misfit::{Grade, Misfit};
use super::miss::{BYPASSED, Miss, RULE_WRONG, STEP_MISSING};
use super::shape::{Givens, has_symmetry};
use super::target::Target;
use crate::engine::board::{Board, Cells, Puzzle};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::{Rater, Rating, effort};
use crate::engine::rules::Rule;
use crate::engine::solver::{Finder, Solver};

/// Measures one puzzle after another, reusing its buffers.
pub struct Judge<'a> {
    target: &'a Target,
    limit: Limit<'a>,
    rater: Rater,
    finder: Finder,
    /// For demands on a scale. They all have the same one.
    solver: Option<Solver>,
}

/// How far a list of rules gets without a guess. Rules go by their place in the list.
#[derive(Default)]
struct Deduction {
    hardest: usize,
    /// Whether a wanted rule was used.
    has_used: bool,
    /// The hardest rule that got ahead of a wanted pattern. That is the next best thing to its use.
    sighted: Option<usize>,
    /// How many cells are left.
    empty: u32,
}

impl<'a> Judge<'a> {
    /// A judge that gives up at `limit`.
    pub fn new(target: &'a Target, limit: Limit<'a>) -> Self {
        let (rater, finder) = (Rater::new(target.scale), Finder::default());
        Self { target, limit, rater, finder, solver: None }
    }

    pub(super) fn target(&self) -> &'a Target {
        self.target
    }

    pub(super) fn limit(&self) -> Limit<'a> {
        self.limit
    }

    /// Why a puzzle from anywhere does not meet the target, unless it does. It need not be minimal.
    /// What is `known` of its grade is taken as it stands.
    pub fn misfit(&mut self, puzzle: &Puzzle, known: Grade) -> Result<Option<Misfit>, Stop> {
        let (target, givens) = (self.target, Cells::ALL - puzzle.grid.blanks());
        if let Some(misfit) = target.plain_misfit(givens.len(), known) {
            return Ok(Some(misfit));
        } else if matches!(target.shape, Givens::Mask(mask) if mask.0 != givens) {
            return Ok(Some(Misfit::Mask));
        } else if !has_symmetry(givens, target.symmetry) {
            return Ok(Some(Misfit::Symmetry(target.symmetry)));
        } else if self.by_rules(puzzle)? > 0 {
            return Ok(Some(Misfit::Rules));
        }
        if let (Some(wanted), None) = (&target.rating, known.er)
            && self.by_rating(puzzle, wanted)? > 0
        {
            return Ok(Some(Misfit::Rating(None)));
        }
        let effort = known.effort.or_else(|| target.effort.as_ref().map(|_| effort(puzzle)));
        Ok(target.plain_misfit(givens.len(), Grade { effort, ..known }))
    }

    /// How a puzzle misses the rules, the rating, the number of clues and the effort.
    pub(super) fn miss(&mut self, puzzle: &Puzzle) -> Result<Miss, Stop> {
        let hardness = self.hardness(puzzle)?;
        Ok(self.miss_with(puzzle, hardness))
    }

    /// The same, for a puzzle whose [`Judge::hardness`] is known.
    pub(super) fn miss_with(&self, puzzle: &Puzzle, hardness: u32) -> Miss {
        let clues = puzzle.grid.clues();
        let extra_clues = self.target.shape.extra_clues(clues);
        let mut miss = Miss { clues, extra_clues, ..Miss::by_hardness(hardness) };
        if let Some(wanted) = self.target.effort.as_ref().filter(|_| miss.hardness == 0) {
            let effort = effort(puzzle);
            let gap = (wanted.start() - effort).max(effort - wanted.end());
            miss.effort = (effort, (100.0 * gap).clamp(0.0, 10_000.0).ceil() as u32);
        }
        miss
    }

    /// 0 if the puzzle meets the rules and the rating. Otherwise, the nearer the lower.
    pub(super) fn hardness(&mut self, puzzle: &Puzzle) -> Result<u32, Stop> {
        match (self.by_rules(puzzle)?, &self.target.rating) {
            (0, Some(wanted)) => self.by_rating(puzzle, wanted),
            (distance, _) => Ok(distance),
        }
    }

    /// As [`Judge::hardness`], for the rules alone.
    pub(super) fn by_rules(&mut self, puzzle: &Puzzle) -> Result<u32, Stop> {
        self.limit.check()?;
        let demands = &self.target.demands;
        for (met, demand) in demands.iter().enumerate() {
            let distance = match demand.set.scale() {
                Some(_) => self.by_ladder(puzzle, demand)?,
                None => self.by_list(puzzle, demand)?,
            };
            if distance > 0 {
                return Ok(RULE_WRONG * (demands.len() - met) as u32 + distance);
            }
        }
        for demand in demands.iter().filter(|demand| demand.role == Role::Needed) {
            if self.deduce(puzzle, &demand.others(), &[])?.empty == 0 {
                return Ok(BYPASSED);
            }
        }
        Ok(0)
    }

    fn by_rating(&mut self, puzzle: &Puzzle, wanted: &RangeInclusive<Rating>) -> Result<u32, Stop> {
        let (reached, empty) = self.reach(puzzle, wanted)?;
        let nearest = reached.clamp(*wanted.start(), *wanted.end());
        Ok(match reached.tenths().abs_diff(nearest.tenths()) {
            0 => empty as u32,
            gap => STEP_MISSING + u32::from(gap),
        })
    }

    /// The rating, or if it is not below `wanted` a lower bound on it, and on which side of that it lies.
    pub(super) fn rated(
        &mut self,
        puzzle: &Puzzle,
        wanted: &RangeInclusive<Rating>,
    ) -> Result<(Rating, Ordering), Stop> {
        Ok(match self.reach(puzzle, wanted)? {
            (reached, 0) => (reached, reached.cmp(&reached.clamp(*wanted.start(), *wanted.end()))),
            (reached, _) => (reached.max(Rating(wanted.end().tenths() + 1)), Ordering::Greater),
        })
    }

    /// Rates as far as it takes to compare with `wanted`. Gives the rating so far, and how many cells
    /// are left for steps above the range.
    fn reach(
        &mut self,
        puzzle: &Puzzle,
        wanted: &RangeInclusive<Rating>,
    ) -> Result<(Rating, usize), Stop> {
        if *wanted.end() < HIGHEST {
            return self.rater.climb_to(puzzle, *wanted.end(), self.limit);
        }
        // With no upper end it is enough to see easier techniques fail, which is far quicker.
        let ceiling = Rating(wanted.start().tenths() - 1);
        let (reached, empty) = self.rater.climb_to(puzzle, ceiling, self.limit)?;
        Ok((if empty > 0 { reached.clamp(*wanted.start(), HIGHEST) } else { reached }, 0))
    }

    fn by_ladder(&mut self, puzzle: &Puzzle, demand: &Demand) -> Result<u32, Stop> {
        let Demand { role, set, rules: wanted } = demand;
        let solver = self.solver.get_or_insert_with(|| Solver::new(set.clone()));
        let solve = solver.solve_puzzle(puzzle, self.limit)?;
        if solve.hardest_rule(set.rules()).is_some_and(|rule| wanted.contains(&rule)) {
            return Ok(0);
        }
        let uses = solve.steps.iter().filter(|step| wanted.contains(&step.inference.rule));
        if let Some(best) = uses.map(|step| step.rating).max() {
            let as_hard = solve.steps.iter().filter(|step| step.rating >= best).count();
            return Ok(if *role == Role::Used {
                0
            } else {
                (as_hard as u32).min(STEP_MISSING - 1)
            });
        }
        let place = |rule: Rule| set.rules().iter().position(|&other| other == rule).unwrap_or(0);
        let gaps =
            solve.steps.iter().map(|step| place(step.inference.rule).abs_diff(place(wanted[0])));
        Ok(STEP_MISSING + gaps.min().unwrap_or(0) as u32)
    }

    fn by_list(&mut self, puzzle: &Puzzle, demand: &Demand) -> Result<u32, Stop> {
        let Demand { role, set, rules: wanted } = demand;
        if *role == Role::Enough {
            return Ok(self.deduce(puzzle, wanted, &[])?.empty);
        }
        // If the rules up to the hardest suffice, the whole set would take the same steps.
        let may_guess = wanted.contains(&Rule::GUESS);
        let is_tried = |rule: &Rule| may_guess || *role != Role::Hardest || wanted.contains(rule);
        let rules =
            &set.rules()[..set.rules().iter().rposition(is_tried).map_or(0, |last| last + 1)];
        let Deduction { hardest, has_used, sighted, empty } = self.deduce(puzzle, rules, wanted)?;
        let is_hardest = rules.get(hardest).is_some_and(|rule| wanted.contains(rule));
        let short_of = |place: usize| (rules.len() - place) as u32;
        Ok(match (role, sighted) {
            _ if may_guess && empty > 0 => 0,
            (Role::Hardest, _) if is_hardest => empty,
            (Role::Needed, _) if has_used => empty,
            (Role::Used, _) if has_used => 0,
            (_, Some(place)) => STEP_MISSING + short_of(place),
            _ if empty > 0 => 2 * STEP_MISSING,
            _ => 2 * STEP_MISSING + short_of(hardest),
        })
    }

    fn deduce(
        &mut self,
        puzzle: &Puzzle,
        rules: &[Rule],
        wanted: &[Rule],
    ) -> Result<Deduction, Stop> {
        let (mut board, mut deduction) = (Board::new(&puzzle.grid), Deduction::default());
        while !board.is_solved() {
            let Some(inference) = self.finder.first_of(rules, &board) else { break };
            let place = rules.iter().position(|&rule| rule == inference.rule).unwrap_or(0);
            if inference.rule.entry().family != "singles" {
                self.limit.check()?;
                if deduction.sighted < Some(place) && self.finder.first_of(wanted, &board).is_some()
                {
                    deduction.sighted = Some(place);
                }
            }
            deduction.hardest = deduction.hardest.max(place);
            deduction.has_used |= wanted.contains(&inference.rule);
            inference.effect.apply(&mut board);
        }
        Ok(Deduction { empty: board.empty().len() as u32, ..deduction })
    }
}
