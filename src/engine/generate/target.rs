//! How hard the puzzles should be, and the requests that plainly cannot be met.

use std::ops::RangeInclusive;

use crate::engine::rating::{Rating, Tier, floor};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;

/// What the user asked for.
pub struct Wishes {
    /// The tier.
    pub tier: Option<Tier>,
    /// The range of ER.
    pub rating: Option<RangeInclusive<f64>>,
    /// The hardest rule is one of these.
    pub hardest: Option<Vec<Rule>>,
    /// The set that it is the hardest of.
    pub rules: Option<RuleSet>,
}

/// Wishes that nothing obvious stands against.
pub struct Target {
    /// The range of ER. Both ends are ratings that occur.
    pub(super) rating: Option<RangeInclusive<Rating>>,
    /// A set, and those of its rules that may be the hardest.
    pub(super) hardest: Option<(RuleSet, Vec<Rule>)>,
}

/// Why no puzzle can meet some wishes.
#[derive(Debug, thiserror::Error)]
#[error("impossible request: {0}")]
pub struct Impossible(String);

impl Target {
    /// Combines the wishes, or says why no puzzle meets them.
    pub fn new(wishes: Wishes) -> Result<Self, Impossible> {
        let rating = rating_range(wishes.tier, wishes.rating)?;
        let hardest =
            wishes.hardest.map(|rules| hardest_within(rules, wishes.rules)).transpose()?;
        if let (Some(rating), Some((set, rules))) = (&rating, &hardest) {
            let overlaps = |&rule: &Rule| {
                let possible = ratings_with_hardest(rule, set);
                possible.start() <= rating.end() && rating.start() <= possible.end()
            };
            if !rules.iter().any(overlaps) {
                let (rule, possible) = (rules[0], ratings_with_hardest(rules[0], set));
                let bound = if possible.start() > rating.end() {
                    format!("at least {}", possible.start())
                } else {
                    format!("at most {}", possible.end())
                };
                return Err(Impossible(format!(
                    "a puzzle whose hardest rule is {rule} rates {bound}"
                )));
            }
        }
        Ok(Self { rating, hardest })
    }
}

const LOWEST: Rating = Rating(12);
/// No puzzle is known to rate higher.
pub(super) const HIGHEST: Rating = Rating(119);

/// Whether a minimal puzzle can have this ER. Low on the scale, only some values belong to a technique.
fn occurs(Rating(tenths): Rating) -> bool {
    matches!(tenths, 12 | 15 | 17 | 20 | 23 | 25 | 45..=54 | 56..=62 | 65..)
        || (matches!(tenths, 26..=44) && tenths % 2 == 0)
}

fn rating_range(
    tier: Option<Tier>,
    range: Option<RangeInclusive<f64>>,
) -> Result<Option<RangeInclusive<Rating>>, Impossible> {
    let scale = (LOWEST.0..=HIGHEST.0).map(Rating).filter(|&rating| occurs(rating));
    let in_range =
        |&rating: &Rating| range.as_ref().is_none_or(|range| range.contains(&rating.into()));
    let in_tier = |rating: &Rating| tier.is_none_or(|tier| rating.tier() == tier);
    let ends = |mut ratings: Vec<Rating>| Some(*ratings.first()?..=ratings.pop()?);
    if let Some(wanted) = ends(scale.clone().filter(in_range).filter(in_tier).collect()) {
        return Ok(Some(wanted).filter(|wanted| *wanted != (LOWEST..=HIGHEST)));
    }
    let whole = ends(scale.clone().filter(in_tier).collect()).expect("every tier has ratings");
    let (low, high) = whole.into_inner();
    Err(Impossible(match tier.filter(|_| scale.clone().any(|rating| in_range(&rating))) {
        Some(tier) if low == high => {
            format!("minimal puzzles of the tier {} rate {low}", tier.name())
        }
        Some(tier) => format!("puzzles of the tier {} rate from {low} to {high}", tier.name()),
        None => format!(
            "no minimal puzzle has such a rating; the scale runs from {LOWEST} to {HIGHEST}, with gaps below 6.5"
        ),
    }))
}

/// The set, given or else the first named one that has the rules, and those of them that it has.
fn hardest_within(
    mut rules: Vec<Rule>,
    set: Option<RuleSet>,
) -> Result<(RuleSet, Vec<Rule>), Impossible> {
    let first = rules[0];
    // Each full house completes one of 27 houses, and a minimal puzzle has far more empty cells.
    rules.retain(|&rule| rule != Rule::BACKTRACK && rule != Rule::keyed("full-house"));
    if rules.is_empty() {
        return Err(Impossible(format!("{first} is never the hardest rule of a minimal puzzle")));
    }
    let has = |set: &RuleSet, rule: Rule| {
        set.rules().contains(&rule) || (rule == Rule::GUESS && !set.is_se())
    };
    let mut named = RuleSet::named_sets().filter(|set| set.name() != "singles");
    let Some(set) = set.or_else(|| named.find(|set| rules.iter().any(|&rule| has(set, rule))))
    else {
        return Err(Impossible(format!(
            "no named set has {first}; list it in --rules, as in `--rules classic,{first}`"
        )));
    };
    rules.retain(|&rule| has(&set, rule));
    if rules.is_empty() {
        return Err(Impossible(format!("`{}` does not have {first}", set.name())));
    }
    Ok((set, rules))
}

/// Bounds on the ER of a puzzle whose hardest rule is this. They are safe, and not always tight.
fn ratings_with_hardest(rule: Rule, set: &RuleSet) -> RangeInclusive<Rating> {
    let earlier: Vec<_> = set.rules().iter().copied().take_while(|&other| other != rule).collect();
    let lowest = if set.is_se() { floor(rule) } else { lowest_beyond(&earlier) };
    // These rules solve it, so the rating needs no technique that comes after all of them.
    let top =
        earlier.iter().chain([&rule]).try_fold(LOWEST, |top, &rule| Some(top.max(floor(rule)?)));
    let highest = match top {
        Some(LOWEST) => Rating(15),
        Some(top @ Rating(..=44)) => top,
        Some(Rating(..=54)) => Rating(54),
        _ => HIGHEST,
    };
    lowest.unwrap_or(LOWEST)..=highest
}

/// The lowest ER of a puzzle that these rules cannot solve: that of the first technique that can do
/// more than they can. A direct technique is a special case of the rule that it is named after.
fn lowest_beyond(rules: &[Rule]) -> Option<Rating> {
    let is_covered = |technique: Rule| {
        let key =
            technique.key().trim_start_matches("direct-").replace("full-house", "hidden-single");
        rules.iter().any(|rule| rule.key() == key)
    };
    let se = RuleSet::named_sets().find(RuleSet::is_se)?;
    floor(*se.rules().iter().find(|&&technique| !is_covered(technique))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::board::Board;
    use crate::engine::limit::Limit;
    use crate::engine::rating::Rater;
    use crate::engine::solver::Solver;
    use crate::engine::testing::sample_puzzles;

    #[test]
    fn no_real_puzzle_is_called_impossible() {
        let mut rater = Rater::default();
        for puzzle in sample_puzzles() {
            let (er, empty) = rater.climb_to(&puzzle, Rating(70), Limit::default()).unwrap();
            for set in RuleSet::named_sets().filter(|_| empty == 0) {
                let mut solver = Solver::new(set.clone());
                let solve = solver.solve(&Board::new(&puzzle.grid), Limit::default()).unwrap();
                let hardest = solve.hardest_rule(set.rules()).unwrap();
                let bounds = ratings_with_hardest(hardest, &set);
                assert!(occurs(er) && bounds.contains(&er), "{}: {hardest}, {er}", puzzle.grid);
            }
        }
    }
}
