//! Finding the next inference of a rule set.

use super::RuleSet;
use crate::engine::board::{Board, Candidates, Solutions, solutions, solutions_from};
use crate::engine::costs::Costs;
use crate::engine::ladder::{Detail, Procedure, Rating, Uniqueness, Want};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::{Finding, Flow, Inference, Rule};

/// An inference, and its rating if a scale found it.
pub type Found = (Inference, Option<Rating>);

/// Tries the rules of a set in order, and counts what each costs.
#[derive(Default)]
pub struct Finder {
    /// Made on the first search with a scale, or with its chains.
    procedure: Option<Procedure>,
    detail: Detail,
    barren: Barren,
    /// What the searches have cost.
    pub costs: Costs,
}

/// For each listed rule, the candidates of the last board on which it had nothing.
struct Barren([Candidates; Rule::COUNT]);

impl Default for Barren {
    fn default() -> Self {
        Self([Candidates::EMPTY; Rule::COUNT])
    }
}

impl Finder {
    /// A finder. `detail` matters only to the chains of the scales.
    pub fn new(detail: Detail) -> Self {
        Self { detail, ..Self::default() }
    }

    /// Hands `take` the first inference of the first rule that has one, and its rating if the set is
    /// a scale. Says whether there was one. Returning the inference instead would copy it several times.
    #[inline]
    pub fn next(
        &mut self,
        rules: &RuleSet,
        board: &Board,
        uniqueness: Uniqueness,
        limit: Limit,
        mut take: impl FnMut(Inference, Option<Rating>),
    ) -> Result<bool, Stop> {
        let Some(scale) = rules.scale() else {
            let take = |inference| take(inference, None);
            return Ok(self.next_in_list(rules.rules(), board, uniqueness, take));
        };
        let procedure = self.procedure.get_or_insert_with(|| Procedure::new(self.detail));
        let take = |inference, rating| take(inference, Some(rating));
        procedure.next(scale, board, uniqueness, &mut self.costs, limit, take)
    }

    /// The first inference of the first of some listed rules that has one, in a proper puzzle.
    pub fn first_of(&mut self, rules: &[Rule], board: &Board) -> Option<Inference> {
        let mut first = None;
        self.next_in_list(rules, board, Uniqueness::Assured, |inference| first = Some(inference));
        first
    }

    /// Every instance of each rule, in the order of the rules. For a scale, see [`Procedure::all`].
    pub fn all(
        &mut self,
        rules: &RuleSet,
        board: &Board,
        uniqueness: Uniqueness,
        limit: Limit,
    ) -> Result<Vec<Found>, Stop> {
        if let Some(scale) = rules.scale() {
            let procedure = self.procedure.get_or_insert_with(|| Procedure::new(self.detail));
            let rated = procedure.all(scale, board, uniqueness, limit)?.into_iter();
            return Ok(rated.map(|(inference, rating)| (inference, Some(rating))).collect());
        }
        let mut found = Vec::new();
        for &rule in rules.rules() {
            limit.check()?;
            if rule.entry().is_lent {
                let procedure = self.procedure.get_or_insert_with(|| Procedure::new(self.detail));
                procedure.lend(rule, board, Want::Each, |inference| found.push((inference, None)));
            } else if let Some(search) = rule.entry().search.filter(|_| is_sound(rule, uniqueness))
            {
                let _ = search.run(board, &mut |finding| {
                    found.push((finding.by(rule), None));
                    Flow::Continue(())
                });
            }
        }
        Ok(found)
    }

    #[inline(always)]
    fn next_in_list(
        &mut self,
        rules: &[Rule],
        board: &Board,
        uniqueness: Uniqueness,
        mut take: impl FnMut(Inference),
    ) -> bool {
        for &rule in rules {
            let Some(search) = rule.entry().search.filter(|_| is_sound(rule, uniqueness)) else {
                if let Some(inference) =
                    rule.entry().is_lent.then(|| self.chain(rule, board)).flatten()
                {
                    take(inference);
                    return true;
                }
                continue;
            };
            let mut sink = |finding: Finding| {
                take(finding.by(rule));
                Flow::Break(())
            };
            let barren = &mut self.barren.0[rule.index()];
            if self.costs.measure(&[rule], || search.run_since(board, barren, &mut sink)).is_break()
            {
                self.costs.hit(rule);
                return true;
            }
        }
        false
    }

    /// The shortest chain of a rule that the scales lend to lists.
    #[cold]
    fn chain(&mut self, rule: Rule, board: &Board) -> Option<Inference> {
        let procedure = self.procedure.get_or_insert_with(|| Procedure::new(self.detail));
        let mut best = None;
        self.costs.measure(&[rule], || {
            procedure.lend(rule, board, Want::Best, |inference| best = Some(inference));
        });
        best.inspect(|_| self.costs.hit(rule))
    }
}

#[inline(always)]
fn is_sound(rule: Rule, uniqueness: Uniqueness) -> bool {
    uniqueness == Uniqueness::Assured || !rule.entry().assumes_unique
}

/// Whether the set has uniqueness rules and they are sound here.
///
/// Those of a scale swap only digits that the pencil marks still allow, so it is enough that the marks
/// have one solution. Listed rules may swap digits that are no longer marked, so for them the filled
/// cells must have only one.
pub fn uniqueness(board: &Board, rules: &RuleSet) -> Uniqueness {
    let is_assured = match rules.scale() {
        Some(_) => solutions_from(board) != Solutions::Several,
        None => {
            rules.rules().iter().any(|rule| rule.entry().assumes_unique)
                && solutions(board.grid()) != Solutions::Several
        }
    };
    if is_assured { Uniqueness::Assured } else { Uniqueness::Doubtful }
}
