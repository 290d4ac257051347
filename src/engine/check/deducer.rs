//! Finding what it takes to deduce one given digit, without placing any other.

use std::convert::Infallible;

use crate::engine::board::{Board, Candidate, Candidates};
use crate::engine::ladder::{Procedure, Scale, Want};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::{Effect, Finding, Flow, Inference, Rule};
use crate::engine::solver::RuleSet;

const NAKED_SINGLE: Rule = Rule::keyed("naked-single");
const HIDDEN_SINGLE: Rule = Rule::keyed("hidden-single");
const FULL_HOUSE: Rule = Rule::keyed("full-house");

/// The rules, and what their searches remember.
pub struct Deducer {
    rules: RuleSet,
    /// For each listed rule, the candidates of the last board on which it had nothing.
    barren: Vec<Candidates>,
    /// Made on the first search with a scale, or with its chains.
    procedure: Option<Procedure>,
}

impl Deducer {
    pub fn new(rules: RuleSet) -> Self {
        Self { barren: vec![Candidates::EMPTY; rules.rules().len()], rules, procedure: None }
    }

    /// Removes candidates until a rule places `goal`, which must be the solution's. Gives the latest
    /// in the set's order of the rules that it took, or none if they stall.
    pub fn lead_to(
        &mut self,
        goal: Candidate,
        board: &mut Board,
        limit: Limit,
    ) -> Result<Option<Rule>, Stop> {
        let mut latest = 0;
        loop {
            let found = match self.rules.scale() {
                Some(scale) => self.next_on(scale, goal, board, limit)?,
                None => self.single(goal, board).or_else(|| self.next_listed(goal, board)),
            };
            let Some((rule, effect)) = found else { return Ok(None) };
            let rules = self.rules.rules();
            latest = rules.iter().position(|&own| own == rule).map_or(latest, |at| at.max(latest));
            match effect {
                Effect::Place(_) => return Ok(Some(rules[latest])),
                Effect::Remove(candidates) => board.remove_all(&candidates),
            }
            limit.check()?;
        }
    }

    /// The first of the listed singles that `goal` is.
    fn single(&self, goal: Candidate, board: &Board) -> Option<(Rule, Effect)> {
        let Candidate { cell, digit } = goal;
        let mut houses = cell.positions().into_iter().map(|(house, _)| house);
        let rule = self.rules.rules().iter().find(|&&rule| match rule {
            NAKED_SINGLE => !board.marks(cell).has_several(),
            HIDDEN_SINGLE => houses.clone().any(|house| !board.spots(house, digit).has_several()),
            FULL_HOUSE => houses.any(|house| !(board.empty() & house.cells()).has_several()),
            _ => false,
        });
        rule.map(|&rule| (rule, Effect::Place(goal)))
    }

    /// What the first listed rule removes, unless it proves `goal`, as some chains and patterns can.
    fn next_listed(&mut self, goal: Candidate, board: &Board) -> Option<(Rule, Effect)> {
        let rules = self.rules.rules().iter().zip(&mut self.barren);
        let mut others =
            rules.filter(|(rule, _)| !matches!(**rule, NAKED_SINGLE | HIDDEN_SINGLE | FULL_HOUSE));
        others.find_map(|(&rule, barren)| {
            if rule.entry().is_lent {
                let procedure = self.procedure.get_or_insert_with(Procedure::default);
                let Ok(found) = best_or_each(goal, |want, sieve| {
                    procedure.lend(rule, board, want, |chain| _ = sieve.take(rule, chain.effect));
                    Ok::<_, Infallible>(())
                });
                return found;
            }
            let mut sieve = Sieve::new(goal);
            let mut sink = |finding: Finding| sieve.take(rule, finding.effect);
            let _ = rule.entry().search?.run_since(board, barren, &mut sink);
            if sieve.has_passed_over {
                *barren = Candidates::EMPTY;
            }
            sieve.found
        })
    }

    /// The same on a scale, whose singles stand among its other techniques.
    fn next_on(
        &mut self,
        scale: Scale,
        goal: Candidate,
        board: &Board,
        limit: Limit,
    ) -> Result<Option<(Rule, Effect)>, Stop> {
        let procedure = self.procedure.get_or_insert_with(Procedure::default);
        for (place, _) in scale.ladder() {
            let found = best_or_each(goal, |want, sieve| {
                let take = |hint: Inference, _| sieve.take(hint.rule, hint.effect);
                procedure.search(place, board, want, limit, take)
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// The best hint is what a solve takes. The others are dear, and searched for only if it is of no use.
fn best_or_each<E>(
    goal: Candidate,
    mut search: impl FnMut(Want, &mut Sieve) -> Result<(), E>,
) -> Result<Option<(Rule, Effect)>, E> {
    let mut sieve = Sieve::new(goal);
    search(Want::Best, &mut sieve)?;
    if sieve.found.is_none() && sieve.has_passed_over {
        search(Want::Each, &mut sieve)?;
    }
    Ok(sieve.found)
}

/// Keeps the first effect that removes something or places the goal.
struct Sieve {
    goal: Candidate,
    found: Option<(Rule, Effect)>,
    has_passed_over: bool,
}

impl Sieve {
    fn new(goal: Candidate) -> Self {
        Self { goal, found: None, has_passed_over: false }
    }

    fn take(&mut self, rule: Rule, effect: Effect) -> Flow {
        if matches!(effect, Effect::Place(other) if other != self.goal) {
            self.has_passed_over = true;
            return Flow::Continue(());
        }
        self.found.get_or_insert((rule, effect));
        Flow::Break(())
    }
}
