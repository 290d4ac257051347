//! What is asked of a puzzle: the flags of `generate`, its keywords in Python, and a plan's level.

use std::ops::RangeInclusive;

use super::demand::{Role, WXYZ_WING, among, fixed_procedure};
use super::preset::span;
use super::shape::Givens;
use super::{Impossible, Mask, Preset};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::prose::list;
use crate::engine::rating::{Scale, Tier};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::spelling::field;
use crate::value::{Rules, loose, range, rules};

/// What is asked of a new puzzle. Without a preset, clues, a mask or an effort, it has to be minimal.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[command(next_help_heading = "The puzzles")]
#[serde(default)]
#[non_exhaustive]
pub struct Wishes {
    /// A level: clues, effort and ER together. Other options narrow it
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[serde(deserialize_with = "loose")]
    pub preset: Option<Preset>,
    /// The symmetry of the givens
    #[arg(long, value_name = "KIND", default_value = "none", ignore_case = true)]
    #[serde(deserialize_with = "loose")]
    pub symmetry: Symmetry,
    /// This many givens, such as 26..30
    #[arg(long, value_name = "RANGE", value_parser = range)]
    #[serde(deserialize_with = "loose")]
    pub clues: Option<RangeInclusive<f64>>,
    /// The cells of the givens: 81 characters, or a file of them, with X for a given and . for a blank
    #[arg(long, value_name = "GRID|FILE", allow_hyphen_values = true)]
    #[serde(deserialize_with = "loose")]
    pub mask: Option<String>,
    /// Only this tier
    #[arg(long, ignore_case = true)]
    #[serde(deserialize_with = "loose")]
    pub tier: Option<Tier>,
    /// Only this range of ER, such as 3..4.5, 7.. or 2.3
    #[arg(long, value_name = "RANGE", value_parser = range)]
    #[serde(deserialize_with = "loose")]
    pub rating: Option<RangeInclusive<f64>>,
    /// The scale of the tier and the rating
    #[arg(long, ignore_case = true, default_value_t)]
    #[serde(deserialize_with = "loose")]
    pub scale: Scale,
    /// Only this range of effort, such as ..7 or 8..9.5
    #[arg(long, value_name = "RANGE", value_parser = range)]
    #[serde(deserialize_with = "loose")]
    pub effort: Option<RangeInclusive<f64>>,
    /// Only puzzles whose hardest rule is this one
    #[arg(long, value_name = "RULE", value_parser = rules)]
    #[serde(deserialize_with = "loose")]
    pub hardest: Option<Rules>,
    /// Only puzzles whose solve uses this rule before any guess. May be repeated
    #[arg(long, value_name = "RULE", value_parser = rules)]
    #[serde(deserialize_with = "loose")]
    pub uses: Vec<Rules>,
    /// Only puzzles that the rules deduce with this one, and not without it. May be repeated
    #[arg(long, value_name = "RULE", value_parser = rules)]
    #[serde(deserialize_with = "loose")]
    pub needs: Vec<Rules>,
    /// Only puzzles that these rules deduce with no guess
    #[arg(long, value_name = "SET")]
    #[serde(deserialize_with = "loose")]
    pub solvable: Option<RuleSet>,
    /// The rules that `hardest`, `uses` and `needs` speak of. By default, those of `solvable`, or else
    /// the first set that has the rule, or for `needs` classic with it
    #[arg(long, value_name = "SET")]
    #[serde(deserialize_with = "loose")]
    pub rules: Option<RuleSet>,
}

impl Wishes {
    /// The same wishes, which a puzzle that is not minimal may meet too.
    pub(crate) fn with_any_clues(self) -> Self {
        Self { clues: self.clues.or(Some(0.0..=f64::INFINITY)), ..self }
    }

    /// The same wishes, with the ranges of any preset in its place.
    pub(super) fn without_preset(&self) -> Result<Self, Impossible> {
        let Some(preset) = self.preset else { return Ok(self.clone()) };
        let narrowed = |name, whole: RangeInclusive<f64>, own: &Option<RangeInclusive<f64>>| {
            let Some(own) = own else { return Ok(Some(whole)) };
            let both = whole.start().max(*own.start())..=whole.end().min(*own.end());
            (!both.is_empty()).then_some(Some(both)).ok_or_else(|| {
                let (name, whole) = (field(name), span(&whole));
                Impossible::new(format!(
                    "{name} can only narrow the preset {preset}, which has {whole}"
                ))
            })
        };
        let [clues, effort, rating] = preset.ranges();
        Ok(Self {
            preset: None,
            clues: narrowed("clues", clues, &self.clues)?,
            effort: narrowed("effort", effort, &self.effort)?,
            rating: narrowed("rating", rating, &self.rating)?,
            ..self.clone()
        })
    }

    /// The set that the rules are taken from.
    pub(crate) fn rule_set(&self) -> Result<RuleSet, Impossible> {
        if let Some(set) = self.rules.as_ref().or(self.solvable.as_ref()) {
            return Ok(set.clone());
        }
        // In a larger set, wider rules would nearly always stand in for a needed one.
        if !self.needs.is_empty() || self.groups().any(|(_, group)| group[..] == [WXYZ_WING]) {
            return self.classic_with_own();
        }
        let own = (self.scale != Scale::default()).then(|| self.scale.into());
        let sets = RuleSet::named_sets().filter(|set| set.name() != "singles");
        let has_all = |set: &RuleSet| self.groups().all(|(_, group)| !among(set, group).is_empty());
        own.into_iter().chain(sets).find(has_all).ok_or_else(|| {
            let rules: Vec<_> = self.groups().map(|(_, group)| group[0]).collect();
            let (all, first) = (list(&rules, "and"), rules[0]);
            let listed = field("rules").is(format_args!("classic,{first}"));
            Impossible::new(format!("no named set has {all}; list it, as in {listed}"))
        })
    }

    /// `classic`, and then those of the wished rules that it lacks.
    fn classic_with_own(&self) -> Result<RuleSet, Impossible> {
        let is_unlistable =
            |group: &[Rule]| !group.iter().any(|rule| rule.is_listable()) && group != [Rule::GUESS];
        if let Some((_, group)) = self.groups().find(|(_, group)| is_unlistable(group)) {
            return Err(fixed_procedure(group[0]));
        }
        let classic = RuleSet::default();
        let is_wished = |rule: &Rule| self.groups().any(|(_, group)| group.contains(rule));
        let own = Rule::all().filter(is_wished).filter(|rule| rule.is_listable());
        let keys = own.filter(|rule| !classic.rules().contains(rule)).map(Rule::key);
        let words: Vec<_> = ["classic"].into_iter().chain(keys).collect();
        Ok(words.join(",").parse().expect("rules that search for themselves can be listed"))
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = (Role, &Vec<Rule>)> {
        let uses = self.uses.iter().map(|group| (Role::Used, group));
        let needs = self.needs.iter().map(|group| (Role::Needed, group));
        let hardest = self.hardest.iter().map(|group| (Role::Hardest, group));
        hardest.chain(needs).chain(uses).filter(|(_, group)| !group.is_empty())
    }

    pub(super) fn shape(&self) -> Result<Givens, Impossible> {
        let mask =
            self.mask.as_deref().map(str::parse::<Mask>).transpose().map_err(Impossible::new)?;
        match (mask, &self.clues, &self.effort) {
            (Some(mask), clues, _) => Givens::masked(mask, clues.as_ref(), self.symmetry),
            (None, Some(clues), _) => Givens::counted(clues, self.symmetry),
            (None, None, Some(_)) => self.clone().with_any_clues().shape(),
            (None, None, None) => Ok(Givens::Minimal),
        }
    }
}
