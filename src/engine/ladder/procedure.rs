//! Finding the step that a scale takes next.

use super::chains::{Chains, Detail, Quest, Technique, Want};
use super::patterns::Changes;
use super::rungs::{RUNGS, Rung, Search};
use super::{Rating, Scale};
use crate::engine::board::{Board, Candidates, Digits, Solutions, solutions_from};
use crate::engine::costs::Costs;
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::{Flow, Inference, Rule};

/// Whether a position is known to have no more than one solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Uniqueness {
    /// It is, so rules that assume as much are sound.
    Assured,
    /// It may have several.
    Doubtful,
}

/// Searches technique by technique, reusing its buffers. Its answers depend on the board alone.
pub struct Procedure {
    /// For each technique, the candidates of the last board on which it had nothing.
    barren: Box<[Candidates; RUNGS.len()]>,
    chains: Chains,
    detail: Detail,
}

impl Default for Procedure {
    fn default() -> Self {
        Self::new(Detail::Effects)
    }
}

impl Procedure {
    /// A procedure whose chains carry this much detail.
    pub fn new(detail: Detail) -> Self {
        Self {
            barren: Box::new([Candidates::EMPTY; RUNGS.len()]),
            chains: Chains::default(),
            detail,
        }
    }

    /// Hands `take` the first hint of the first technique that has one. Says whether there was one.
    #[inline]
    pub fn next(
        &mut self,
        scale: Scale,
        board: &Board,
        uniqueness: Uniqueness,
        costs: &mut Costs,
        limit: Limit,
        mut take: impl FnMut(Inference, Rating),
    ) -> Result<bool, Stop> {
        for (place, rung) in scale.ladder().filter(|(_, rung)| suits(rung, board, uniqueness)) {
            let mut found = None;
            costs.measure(rung.rules(), || {
                self.search(place, board, Want::Best, limit, |inference, rating| {
                    found = Some(inference.rule);
                    take(inference, rating);
                    Flow::Break(())
                })
            })?;
            if let Some(rule) = found {
                costs.hit(rule);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every hint of every technique; for chains, the best for each effect. Nested levels, which are
    /// slow and prove nearly everything, are searched only while nothing has been found.
    pub fn all(
        &mut self,
        scale: Scale,
        board: &Board,
        uniqueness: Uniqueness,
        limit: Limit,
    ) -> Result<Vec<(Inference, Rating)>, Stop> {
        let mut found = Vec::new();
        for (place, rung) in scale.ladder().filter(|(_, rung)| suits(rung, board, uniqueness)) {
            if is_nested(rung) && !found.is_empty() {
                break;
            }
            self.search(place, board, Want::Each, limit, |inference, rating| {
                found.push((inference, rating));
                Flow::Continue(())
            })?;
        }
        Ok(found)
    }

    /// Reports the chains of a rule that the scales lend to lists, best first.
    pub fn lend(
        &mut self,
        rule: Rule,
        board: &Board,
        want: Want,
        mut report: impl FnMut(Inference),
    ) {
        let technique = Technique::for_list(rule).expect("the catalogue lends only chains");
        let (detail, limit) = (self.detail, Limit::default());
        let quest = Quest { technique, digits: Digits::ALL, want, detail, limit };
        // Without nesting a search is brief, and with no limit it cannot fail.
        let _ = self.chains.search(board, quest, &mut |inference, _| report(inference));
    }

    /// The candidates that a forcing chain or a cell chain rated at most `ceiling` refutes.
    pub fn refuted(&mut self, board: &Board, ceiling: Rating) -> Candidates {
        self.chains.refuted(board, ceiling)
    }

    /// Reports the hints of the technique at `place` in [`RUNGS`], until told to stop.
    #[inline(always)]
    pub fn search(
        &mut self,
        place: usize,
        board: &Board,
        want: Want,
        limit: Limit,
        mut report: impl FnMut(Inference, Rating) -> Flow,
    ) -> Result<(), Stop> {
        let rung = &RUNGS[place];
        let changes = || Changes::between(&self.barren[place], board.all_candidates());
        let mut is_barren = true;
        let mut note = |inference, rating| {
            is_barren = false;
            report(inference, rating)
        };
        match rung.search {
            Search::Singles(rule, search) => {
                let _ = search(board, &mut |finding, rating| note(finding.by(rule), rating));
                return Ok(());
            }
            Search::Graded(rule, search) => {
                _ = search(board, changes(), &mut |finding, rating| note(finding.by(rule), rating))
            }
            Search::Fixed(rule, search) => {
                _ = search(board, changes(), &mut |finding| note(finding.by(rule), rung.floor))
            }
            Search::Late(rule, search) => {
                _ = search(board, changes(), want, &mut |finding| {
                    note(finding.by(rule), rung.floor)
                })
            }
            Search::Chains(technique) => {
                limit.check()?;
                let quest =
                    Quest { technique, digits: changes().digits, want, detail: self.detail, limit };
                self.chains
                    .search(board, quest, &mut |inference, rating| _ = note(inference, rating))?;
            }
        }
        if is_barren {
            self.barren[place] = *board.all_candidates();
        }
        Ok(())
    }
}

/// Whether a technique may be tried.
#[inline(always)]
pub fn suits(rung: &Rung, board: &Board, uniqueness: Uniqueness) -> bool {
    match uniqueness {
        Uniqueness::Assured => true,
        // Where the candidates allow several solutions, these would search for hours and find nothing.
        Uniqueness::Doubtful if is_nested(rung) => solutions_from(board) != Solutions::Several,
        Uniqueness::Doubtful => !rung.rules()[0].entry().assumes_unique,
    }
}

fn is_nested(rung: &Rung) -> bool {
    matches!(rung.search, Search::Chains(technique) if !technique.inner().is_empty())
}
