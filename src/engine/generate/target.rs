//! What the puzzles should be like, and the requests that plainly cannot be met.

use std::ops::RangeInclusive;

use super::Mask;
use super::bounds::rating_range;
use super::demand::{Demand, Part, WXYZ_WING, among, fixed_procedure};
use super::shape::Shape;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::prose::list;
use crate::engine::rating::{Rating, Scale, Tier};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;

/// What is asked of a puzzle. Without clues, a mask or an effort, it has to be minimal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    /// The symmetry of the givens.
    pub symmetry: Symmetry,
    /// The range of their number.
    pub clues: Option<RangeInclusive<f64>>,
    /// Their cells.
    pub mask: Option<Mask>,
    /// The tier.
    pub tier: Option<Tier>,
    /// The range of ER.
    pub rating: Option<RangeInclusive<f64>>,
    /// The scale of the tier and the rating.
    pub scale: Scale,
    /// The range of effort.
    pub effort: Option<RangeInclusive<f64>>,
    /// The group of rules that has the hardest one, unless it is empty.
    pub hardest: Vec<Rule>,
    /// Groups of rules, one of each of which is used before any guess.
    pub uses: Vec<Vec<Rule>>,
    /// Groups of rules without which the other rules cannot deduce it.
    pub needs: Vec<Vec<Rule>>,
    /// The set that those three speak of. By default it is `solvable`, or else [`Wishes::rule_set`] chooses.
    pub rules: Option<RuleSet>,
    /// A set that deduces it with no guess.
    pub solvable: Option<RuleSet>,
}

/// Wishes that nothing obvious stands against.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub(super) symmetry: Symmetry,
    pub(super) shape: Shape,
    pub(super) scale: Scale,
    /// The range of ER. Both ends are ratings that occur.
    pub(super) rating: Option<RangeInclusive<Rating>>,
    pub(super) effort: Option<RangeInclusive<f64>>,
    pub(super) demands: Vec<Demand>,
}

/// Why no puzzle can meet some wishes.
#[derive(Debug, thiserror::Error)]
#[error("impossible request: {0}")]
pub struct Impossible(String);

impl Impossible {
    /// The refusal with this cause.
    pub fn new(why: impl Into<String>) -> Self {
        Self(why.into())
    }
}

impl Wishes {
    /// The same wishes, which a puzzle that is not minimal may meet too.
    pub fn with_any_clues(self) -> Self {
        Self { clues: self.clues.or(Some(0.0..=f64::INFINITY)), ..self }
    }

    /// The set that the rules are taken from.
    pub fn rule_set(&self) -> Result<RuleSet, Impossible> {
        if let Some(set) = self.rules.as_ref().or(self.solvable.as_ref()) {
            return Ok(set.clone());
        }
        // In a larger set, wider rules would nearly always stand in for a needed one.
        if !self.needs.is_empty() || self.groups().any(|(_, group)| group[..] == [WXYZ_WING]) {
            return self.classic_with_own();
        }
        let mut sets: Vec<_> =
            RuleSet::named_sets().filter(|set| set.name() != "singles").collect();
        // A rule that `se` shares with `advanced` has always meant that of `se`.
        sets.sort_by_key(|set| match set.scale() {
            Some(own) if own == self.scale && own != Scale::Se => 0,
            Some(Scale::Se) => 1,
            None if set.name() != "advanced" => 1,
            _ => 2,
        });
        let has_all = |set: &RuleSet| self.groups().all(|(_, group)| !among(set, group).is_empty());
        sets.into_iter().find(has_all).ok_or_else(|| {
            let rules: Vec<_> = self.groups().map(|(_, group)| group[0]).collect();
            let (all, first) = (list(&rules, "and"), rules[0]);
            Impossible(format!(
                "no named set has {all}; list it in --rules, as in `--rules classic,{first}`"
            ))
        })
    }

    /// `classic`, and then those of the wished rules that it lacks.
    fn classic_with_own(&self) -> Result<RuleSet, Impossible> {
        let is_listable = |rule: &Rule| rule.entry().search.is_some();
        let is_unlistable =
            |group: &[Rule]| !group.iter().any(is_listable) && group != [Rule::GUESS];
        if let Some((_, group)) = self.groups().find(|(_, group)| is_unlistable(group)) {
            return Err(fixed_procedure(group[0]));
        }
        let classic = RuleSet::default();
        let is_wished = |rule: &Rule| self.groups().any(|(_, group)| group.contains(rule));
        let own = Rule::all().filter(is_wished).filter(is_listable);
        let keys = own.filter(|rule| !classic.rules().contains(rule)).map(Rule::key);
        let words: Vec<_> = ["classic"].into_iter().chain(keys).collect();
        Ok(words.join(",").parse().expect("rules that search for themselves can be listed"))
    }

    fn groups(&self) -> impl Iterator<Item = (Part, &Vec<Rule>)> {
        let uses = self.uses.iter().map(|group| (Part::Used, group));
        let needs = self.needs.iter().map(|group| (Part::Needed, group));
        let all = [(Part::Hardest, &self.hardest)].into_iter().chain(needs).chain(uses);
        all.filter(|(_, group)| !group.is_empty())
    }

    fn shape(&self) -> Result<Shape, Impossible> {
        match (self.mask, &self.clues, &self.effort) {
            (Some(mask), clues, _) => Shape::masked(mask, clues.as_ref(), self.symmetry),
            (None, Some(clues), _) => Shape::counted(clues, self.symmetry),
            (None, None, Some(_)) => self.clone().with_any_clues().shape(),
            (None, None, None) => Ok(Shape::Minimal),
        }
    }
}

impl Target {
    /// Combines the wishes, or says why no puzzle meets them.
    pub fn new(wishes: &Wishes) -> Result<Self, Impossible> {
        let Wishes { symmetry, scale, .. } = *wishes;
        let shape = wishes.shape()?;
        let rating = rating_range(wishes.tier, wishes.rating.as_ref(), scale, &shape)?;
        // Each full house completes one of 27 houses, and a minimal puzzle has far more empty cells.
        let is_never_hardest = |&rule: &Rule| {
            rule == Rule::BACKTRACK
                || (rule == Rule::keyed("full-house") && shape == Shape::Minimal)
        };
        let hardest =
            wishes.hardest.iter().copied().filter(|rule| !is_never_hardest(rule)).collect();
        let (asked, wishes) = (wishes.hardest.first(), Wishes { hardest, ..wishes.clone() });
        if let Some(rule) = asked.filter(|_| wishes.hardest.is_empty()) {
            return Err(Impossible(format!(
                "{rule} is never the hardest rule of a minimal puzzle"
            )));
        }
        let mut demands = Vec::new();
        for (part, group) in wishes.groups() {
            demands.push(Demand::new(part, wishes.rule_set()?, group)?);
        }
        // A scale solves every known puzzle.
        if let Some(set) = wishes.solvable.clone().filter(|set| set.scale().is_none()) {
            demands.push(Demand { part: Part::Enough, rules: set.rules().to_vec(), set });
        }
        for demand in &demands {
            rating.iter().try_for_each(|rating| demand.check_rating(rating, scale))?;
            demands.iter().try_for_each(|other| demand.check_order(other))?;
        }
        Ok(Self { symmetry, shape, scale, rating, effort: wishes.effort.clone(), demands })
    }

    /// Whether its puzzles are minimal.
    pub fn is_minimal(&self) -> bool {
        self.shape == Shape::Minimal
    }

    /// Whether it asks for a step that singles would get round in a puzzle with many clues.
    pub(super) fn asks_for_hard_steps(&self) -> bool {
        let is_hard = |rule: &Rule| rule.entry().family != "singles";
        let wants_hard_rule =
            |demand: &Demand| demand.part != Part::Enough && demand.rules.iter().all(is_hard);
        self.demands.iter().any(wants_hard_rule)
            || self.rating.as_ref().is_some_and(|rating| *rating.start() > Rating(15))
    }
}
