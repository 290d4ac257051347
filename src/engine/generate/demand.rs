//! What a target asks of the rules, and when that clashes with the rest of it.

use std::ops::RangeInclusive;

use super::Impossible;
use super::bounds::{HIGHEST, highest_within, lowest_beyond, with_hardest};
use crate::engine::rating::{Rating, Scale};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;

/// Every WXYZ-wing is an ALS-XZ, which `advanced` tries first.
pub const WXYZ_WING: Rule = Rule::keyed("wxyz-wing");
const ALS_XZ: Rule = Rule::keyed("als-xz");

/// What some rules of a set have to do in a puzzle.
#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    pub role: Role,
    pub set: RuleSet,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One of them is the hardest.
    Hardest,
    /// One of them is used.
    Used,
    /// The set deduces the puzzle, and without them it does not.
    Needed,
    /// They deduce the puzzle.
    Enough,
}

impl Role {
    /// The wish that asks for it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Hardest => "hardest",
            Self::Used => "uses",
            Self::Needed => "needs",
            Self::Enough => "solvable",
        }
    }
}

/// Those of some rules that a set has.
pub fn among(set: &RuleSet, rules: &[Rule]) -> Vec<Rule> {
    let may_guess = set.scale().is_none();
    let has = |&rule: &Rule| set.rules().contains(&rule) || (rule == Rule::GUESS && may_guess);
    rules.iter().copied().filter(has).collect()
}

/// The refusal of a rule that no list can be with and without.
pub fn fixed_procedure(rule: Rule) -> Impossible {
    Impossible::new(format!(
        "{rule} cannot be left out of its set, so ask for it as the hardest rule"
    ))
}

impl Demand {
    /// The demand on those rules of a group that the set has.
    pub fn new(role: Role, set: RuleSet, group: &[Rule]) -> Result<Self, Impossible> {
        let rules = among(&set, group);
        let mut earlier = set.rules().iter().take_while(|&&rule| rule != WXYZ_WING);
        let is_shadowed = earlier.any(|&rule| rule == ALS_XZ);
        match rules[..] {
            [WXYZ_WING] if is_shadowed => Err(Impossible::new(format!(
                "`{}` never uses wxyz-wing, since als-xz comes first and removes the same",
                set.name()
            ))),
            [] => Err(Impossible::new(format!("`{}` does not have {}", set.name(), group[0]))),
            [first, ..]
                if role == Role::Needed && (set.scale().is_some() || first == Rule::GUESS) =>
            {
                Err(fixed_procedure(first))
            }
            _ => Ok(Self { role, set, rules }),
        }
    }

    /// The set's rules without these.
    pub fn others(&self) -> Vec<Rule> {
        self.set.rules().iter().copied().filter(|rule| !self.rules.contains(rule)).collect()
    }

    /// Fails if no puzzle that meets the demand has a rating in `wanted`.
    pub fn check_rating(
        &self,
        wanted: &RangeInclusive<Rating>,
        scale: Scale,
    ) -> Result<(), Impossible> {
        let (set, name) = (&self.set, self.set.name());
        let bounds = |rule: Rule| match self.role {
            Role::Hardest => with_hardest(rule, set, scale),
            Role::Used => *with_hardest(rule, set, scale).start()..=HIGHEST,
            Role::Needed => {
                lowest_beyond(&self.others(), scale)..=highest_within(set.rules(), scale)
            }
            Role::Enough => Rating(0)..=highest_within(set.rules(), scale),
        };
        let overlaps = |&rule: &Rule| {
            let possible = bounds(rule);
            possible.start() <= wanted.end() && wanted.start() <= possible.end()
        };
        let Some(&rule) = self.rules.first().filter(|_| !self.rules.iter().any(overlaps)) else {
            return Ok(());
        };
        let kind = match self.role {
            Role::Hardest => format!("whose hardest rule is {rule}"),
            Role::Used => format!("in which `{name}` uses {rule}"),
            Role::Needed => format!("in which `{name}` needs {rule}"),
            Role::Enough => format!("that `{name}` deduces"),
        };
        let bound = match bounds(rule).into_inner() {
            (lowest, _) if lowest > *wanted.end() => format!("at least {lowest}"),
            (_, highest) => format!("at most {highest}"),
        };
        Err(Impossible::new(format!("a puzzle {kind} rates {bound}")))
    }

    /// Fails if this demands a hardest rule, and `other` a rule that would be harder.
    pub fn check_order(&self, other: &Self) -> Result<(), Impossible> {
        let rules = self.set.rules();
        let place = |rule: &Rule| rules.iter().position(|own| own == rule).unwrap_or(rules.len());
        let is_later = other.rules.iter().map(place).min() > self.rules.iter().map(place).max();
        let why = match (self.role, other.role) {
            (Role::Hardest, Role::Used | Role::Needed)
                if is_later && self.set.scale().is_none() =>
            {
                format!("{} is harder than {}", other.rules[0], self.rules[0])
            }
            (_, Role::Needed | Role::Enough) if self.rules == [Rule::GUESS] => {
                format!("a puzzle that `{}` deduces has no guess", other.set.name())
            }
            _ => return Ok(()),
        };
        Err(Impossible::new(why))
    }
}
