//! Finding the next inference of a rule set.

use super::RuleSet;
use crate::board::{Board, Solutions, solutions};
use crate::costs::Costs;
use crate::limit::{Limit, Stop};
use crate::rating::Rating;
use crate::rating::se::{Detail, Procedure, Uniqueness};
use crate::rules::Inference;

/// An inference, and its rating if the set is `se`.
pub type Found = (Inference, Option<Rating>);

/// Tries the rules of a set in order, and counts what each costs.
pub struct Finder {
    rules: RuleSet,
    /// Present for the set `se`.
    procedure: Option<Procedure>,
    /// What the searches have cost.
    pub costs: Costs,
}

impl Finder {
    /// A finder for these rules. `detail` matters only to the chains of `se`.
    pub fn new(rules: RuleSet, detail: Detail) -> Self {
        let procedure = rules.is_se().then(|| Procedure::new(detail));
        Self { rules, procedure, costs: Costs::default() }
    }

    /// The rules that it tries.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// The first inference of the first rule that has one.
    #[inline]
    pub fn next(
        &mut self,
        board: &Board,
        uniqueness: Uniqueness,
        limit: Limit,
    ) -> Result<Option<Found>, Stop> {
        let found = if let Some(procedure) = &mut self.procedure {
            let rated = procedure.next(board, uniqueness, &mut self.costs, limit)?;
            rated.map(|(inference, rating)| (inference, Some(rating)))
        } else {
            let rules = self.rules.rules().iter();
            let mut usable = rules
                .filter(|rule| uniqueness == Uniqueness::Assured || !rule.entry().assumes_unique);
            usable.find_map(|&rule| Some((self.costs.measure(&[rule], || rule.find(board))?, None)))
        };
        if let Some((inference, _)) = &found {
            self.costs.hit(inference.rule);
        }
        Ok(found)
    }
}

/// Whether the set has uniqueness rules and they are sound here. Their argument swaps digits in a
/// solution whatever the pencil marks say, so it is the filled cells that must have only one.
pub fn uniqueness(board: &Board, rules: &RuleSet) -> Uniqueness {
    let matters = rules.rules().iter().any(|rule| rule.entry().assumes_unique);
    if matters && solutions(board.grid()) != Solutions::Several {
        Uniqueness::Assured
    } else {
        Uniqueness::Doubtful
    }
}
