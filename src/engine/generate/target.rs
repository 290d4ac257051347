//! What the puzzles should be like, and the requests that plainly cannot be met.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::bounds::rating_range;
use super::climb::FAR_OUT;
use super::demand::{Demand, Role};
use super::preset::span;
use super::shape::{Givens, has_symmetry};
use super::{Starts, Wishes};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::board::{Cells, Puzzle};
use crate::engine::rating::{Rating, Scale};
use crate::engine::rules::Rule;

/// Wishes that nothing obvious stands against.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub(super) symmetry: Symmetry,
    pub(super) shape: Givens,
    pub(super) scale: Scale,
    /// The range of ER. Both ends are ratings that occur.
    pub(super) rating: Option<RangeInclusive<Rating>>,
    pub(super) effort: Option<RangeInclusive<f64>>,
    pub(super) demands: Vec<Demand>,
    /// The puzzles that the search starts from, unless it draws its own.
    pub(super) starts: Option<Arc<Starts>>,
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

impl Target {
    /// Combines the wishes, or says why no puzzle meets them.
    pub fn new(wishes: &Wishes) -> Result<Self, Impossible> {
        let mut wishes = wishes.without_preset()?;
        let Wishes { symmetry, scale, .. } = wishes;
        let shape = wishes.shape()?;
        let rating = rating_range(wishes.tier, wishes.rating.as_ref(), scale, &shape)?;
        // Each full house completes one of 27 houses, and a minimal puzzle has far more empty cells.
        let is_never_hardest = |&rule: &Rule| {
            rule == Rule::BACKTRACK
                || (rule == Rule::keyed("full-house") && shape == Givens::Minimal)
        };
        if let Some(hardest) = &mut wishes.hardest {
            if let Some(rule) = hardest.first().filter(|_| hardest.iter().all(is_never_hardest)) {
                return Err(Impossible(format!(
                    "{rule} is never the hardest rule of a minimal puzzle"
                )));
            }
            hardest.retain(|rule| !is_never_hardest(rule));
        }
        let mut demands = Vec::new();
        for (role, group) in wishes.groups() {
            demands.push(Demand::new(role, wishes.rule_set()?, group)?);
        }
        // A scale solves every known puzzle.
        if let Some(set) = wishes.solvable.clone().filter(|set| set.scale().is_none()) {
            demands.push(Demand { role: Role::Enough, rules: set.rules().to_vec(), set });
        }
        for demand in &demands {
            rating.iter().try_for_each(|rating| demand.check_rating(rating, scale))?;
            demands.iter().try_for_each(|other| demand.check_order(other))?;
        }
        Ok(Self { symmetry, shape, scale, rating, effort: wishes.effort, demands, starts: None })
    }

    /// The same target, to be searched for from these puzzles.
    pub fn near(self, starts: Starts) -> Self {
        Self { starts: Some(Arc::new(starts)), ..self }
    }

    /// Whether a puzzle has its mask and its symmetry.
    pub fn has_pattern_of(&self, puzzle: &Puzzle) -> bool {
        let givens = Cells::ALL - puzzle.grid.blanks();
        !matches!(self.shape, Givens::Mask(mask) if mask.0 != givens)
            && has_symmetry(givens, self.symmetry)
    }

    /// Its range of ER, if that is so high that the search has to climb to it.
    pub fn far_rating(&self) -> Option<&RangeInclusive<Rating>> {
        self.rating.as_ref().filter(|rating| *rating.start() >= FAR_OUT)
    }

    /// Whether its attempts are climbs, and not short walks.
    pub fn is_climbed_to(&self) -> bool {
        self.starts.is_some() || self.far_rating().is_some()
    }

    /// The scale of its rating.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The symmetry of its givens.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The part of the target whose effort lies between two values. Its puzzles need not be minimal.
    pub fn between(&self, least: f64, most: f64) -> Self {
        let (low, high) = self.effort.clone().unwrap_or(least..=most).into_inner();
        Self { effort: Some(low.max(least)..=high.min(most)), ..self.clone() }
    }

    /// Whether it asks for a step that singles would get round in a puzzle with many clues.
    pub(super) fn asks_for_hard_steps(&self) -> bool {
        let is_hard = |rule: &Rule| rule.entry().family != "singles";
        let wants_hard_rule =
            |demand: &Demand| demand.role != Role::Enough && demand.rules.iter().all(is_hard);
        self.demands.iter().any(wants_hard_rule)
            || self.rating.as_ref().is_some_and(|rating| *rating.start() > Rating(15))
    }
}

/// Words that differ whenever the puzzles may. Databases know a generated source by them, so a new
/// wish adds words only where it is made, and none of these changes.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "symmetry {}; scale {}", self.symmetry.names()[0], self.scale.name())?;
        match &self.shape {
            Givens::Minimal => write!(f, "; minimal")?,
            Givens::Clues(clues) => write!(f, "; clues {}..{}", clues.start(), clues.end())?,
            Givens::Mask(mask) => write!(f, "; mask {mask}")?,
        }
        if let Some(rating) = &self.rating {
            write!(f, "; rating {}..{}", rating.start(), rating.end())?;
        }
        if let Some(effort) = &self.effort {
            write!(f, "; effort {}", span(effort))?;
        }
        for Demand { role, set, rules } in &self.demands {
            let keys: Vec<_> = rules.iter().map(|rule| rule.key()).collect();
            write!(f, "; {} {} of {}", role.key(), keys.join(","), set.keys())?;
        }
        if let Some(starts) = &self.starts {
            write!(f, "; near {:016x}", starts.digest())?;
        }
        Ok(())
    }
}
