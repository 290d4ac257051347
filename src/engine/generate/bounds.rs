//! The ratings that puzzles can have. The bounds are safe, and not always tight.

use std::ops::RangeInclusive;

use super::Impossible;
use super::shape::Givens;
use crate::engine::rating::{Rating, Scale, Tier};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;

/// Full houses alone solve a puzzle only if it is nearly full.
const FULL_HOUSES: Rating = Rating(10);
const LOWEST_MINIMAL: Rating = Rating(12);
/// No puzzle is known to rate higher.
pub const HIGHEST: Rating = Rating(119);

/// Whether a puzzle can have this ER. Low on a scale, only some values belong to a technique.
fn occurs(Rating(tenths): Rating, scale: Scale) -> bool {
    matches!(tenths, 10 | 12 | 15 | 17 | 20 | 23 | 25 | 45..=54 | 56..=62 | 65..)
        || (matches!(tenths, 26..=44) && tenths % 2 == 0)
        || (tenths >= 40 && scale != Scale::Se)
}

/// The ratings that lie in a tier and a range, unless that is all of them. Both ends occur.
pub fn rating_range(
    tier: Option<Tier>,
    range: Option<&RangeInclusive<f64>>,
    scale: Scale,
    shape: &Givens,
) -> Result<Option<RangeInclusive<Rating>>, Impossible> {
    let (lowest, kind) = match shape {
        Givens::Minimal => (LOWEST_MINIMAL, "minimal "),
        _ => (FULL_HOUSES, ""),
    };
    let all = (lowest.0..=HIGHEST.0).map(Rating).filter(|&rating| occurs(rating, scale));
    let in_range = |&rating: &Rating| range.is_none_or(|range| range.contains(&rating.into()));
    let in_tier = |rating: &Rating| tier.is_none_or(|tier| rating.tier() == tier);
    let ends = |mut ratings: Vec<Rating>| Some(*ratings.first()?..=ratings.pop()?);
    if let Some(wanted) = ends(all.clone().filter(in_range).filter(in_tier).collect()) {
        return Ok(Some(wanted).filter(|wanted| *wanted != (lowest..=HIGHEST)));
    }
    let whole = ends(all.clone().filter(in_tier).collect()).expect("every tier has ratings");
    let (low, high) = whole.into_inner();
    Err(Impossible::new(match tier.filter(|_| all.clone().any(|rating| in_range(&rating))) {
        Some(tier) if low == high => {
            format!("{kind}puzzles of the tier {} rate {low}", tier.name())
        }
        Some(tier) => format!("puzzles of the tier {} rate from {low} to {high}", tier.name()),
        None => format!(
            "no {kind}puzzle has such a rating; the scale runs from {lowest} to {HIGHEST}, \
             with gaps below 6.5"
        ),
    }))
}

/// Bounds on the ER of a puzzle whose hardest rule in a set is this.
pub fn with_hardest(rule: Rule, set: &RuleSet, scale: Scale) -> RangeInclusive<Rating> {
    let place = set.rules().iter().position(|&other| other == rule);
    let earlier = &set.rules()[..place.unwrap_or(set.rules().len())];
    let lowest = match set.scale() {
        None => lowest_beyond(earlier, scale),
        Some(own) => scale.floor(rule).filter(|_| own == scale).unwrap_or(FULL_HOUSES),
    };
    lowest..=highest_within(&[earlier, &[rule]].concat(), scale)
}

/// The highest ER of a puzzle that these rules solve: it needs no technique after all of them.
pub fn highest_within(rules: &[Rule], scale: Scale) -> Rating {
    let top = rules.iter().try_fold(LOWEST_MINIMAL, |top, &rule| Some(top.max(scale.floor(rule)?)));
    match (top, scale) {
        (Some(LOWEST_MINIMAL), _) => Rating(15),
        (Some(top @ Rating(..40)), _) | (Some(top @ Rating(..=44)), Scale::Se) => top,
        (Some(Rating(..=54)), Scale::Se) => Rating(54),
        _ => HIGHEST,
    }
}

/// The lowest ER of a puzzle that these rules cannot solve: that of the easiest technique that can do
/// more than they can. A direct technique is a special case of the rule that it is named after.
pub fn lowest_beyond(rules: &[Rule], scale: Scale) -> Rating {
    let is_covered = |technique: &Rule| {
        let key =
            technique.key().trim_start_matches("direct-").replace("full-house", "hidden-single");
        rules.iter().any(|rule| rule.key() == key)
    };
    let beyond = scale.rules().into_iter().filter(|technique| !is_covered(technique));
    beyond.filter_map(|technique| scale.floor(technique)).min().unwrap_or(FULL_HOUSES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::limit::Limit;
    use crate::engine::rating::Rater;
    use crate::engine::solver::Solver;
    use crate::engine::testing::sample_puzzles;

    #[test]
    fn no_real_puzzle_is_called_impossible() {
        for puzzle in sample_puzzles() {
            let rate = |scale| {
                let climb = Rater::new(scale).climb_to(&puzzle, Rating(70), Limit::default());
                climb.ok().filter(|&(_, empty)| empty == 0).map(|(er, _)| (scale, er))
            };
            let ratings: Vec<_> = Scale::ALL.into_iter().filter_map(rate).collect();
            for set in RuleSet::named_sets().filter(|_| ratings.len() == Scale::ALL.len()) {
                let mut solver = Solver::new(set.clone());
                let solve = solver.solve_puzzle(&puzzle, Limit::default()).unwrap();
                let hardest = solve.hardest_rule(set.rules()).unwrap();
                for &(scale, er) in &ratings {
                    let is_possible = with_hardest(hardest, &set, scale).contains(&er);
                    assert!(occurs(er, scale) && is_possible, "{}: {hardest}, {er}", puzzle.grid);
                }
            }
        }
    }
}
