//! Finding the next inference of a rule set.

use super::RuleSet;
use crate::engine::board::{Board, Solutions, solutions};
use crate::engine::costs::Costs;
use crate::engine::limit::{Limit, Stop};
use crate::engine::rating::Rating;
use crate::engine::rating::se::{Detail, Procedure, Uniqueness};
use crate::engine::rules::{Finding, Flow, Inference};

/// Tries the rules of a set in order, and counts what each costs.
pub struct Finder {
    /// Made on the first search with the set `se`.
    procedure: Option<Procedure>,
    detail: Detail,
    /// What the searches have cost.
    pub costs: Costs,
}

impl Finder {
    /// A finder. `detail` matters only to the chains of `se`.
    pub fn new(detail: Detail) -> Self {
        Self { procedure: None, detail, costs: Costs::default() }
    }

    /// Hands `take` the first inference of the first rule that has one, and its rating if the set is
    /// `se`. Says whether there was one. Returning the inference instead would copy it several times.
    #[inline]
    pub fn next(
        &mut self,
        rules: &RuleSet,
        board: &Board,
        uniqueness: Uniqueness,
        limit: Limit,
        mut take: impl FnMut(Inference, Option<Rating>),
    ) -> Result<bool, Stop> {
        if rules.is_se() {
            let procedure = self.procedure.get_or_insert_with(|| Procedure::new(self.detail));
            return procedure.next(
                board,
                uniqueness,
                &mut self.costs,
                limit,
                |inference, rating| take(inference, Some(rating)),
            );
        }
        for &rule in rules.rules() {
            let is_sound = uniqueness == Uniqueness::Assured || !rule.entry().assumes_unique;
            let Some(search) = rule.entry().search.filter(|_| is_sound) else { continue };
            let mut sink = |finding: Finding| {
                take(finding.by(rule), None);
                Flow::Break(())
            };
            if self.costs.measure(&[rule], || search(board, &mut sink)).is_break() {
                self.costs.hit(rule);
                return Ok(true);
            }
        }
        Ok(false)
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
