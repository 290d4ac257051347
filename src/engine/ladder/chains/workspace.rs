//! One chain search at a time, for graphs of one width.

use super::ancestry::{Derived, each_end};
use super::extension::Extension;
use super::forcing::{self, Forcing};
use super::graph::{Graph, Group, Links, Scope};
use super::lanes::Lanes;
use super::lemma::{self, Lemmas};
use super::loops::{self, Loops};
use super::picker::{Picker, Want};
use super::priority::{MIXED_CHAIN, longest_with_bonus};
use super::survey::Survey;
use super::technique::{Level, Technique};
use super::{Depth, Detail, Nesting, proof};
use crate::engine::board::{Candidates, Digit, Digits};
use crate::engine::hot::{apply, hot};
use crate::engine::ladder::Rating;
use crate::engine::limit::Stop;
use crate::engine::rules::Inference;

/// The buffers and the results of a search among fewer than `64 * W` candidates.
#[derive(Default)]
pub struct Workspace<const W: usize> {
    graph: Graph<W>,
    /// What `graph` was built from. One technique after another searches the same position.
    built_from: Candidates,
    loops: Box<Loops<W>>,
    lanes: Box<Lanes<W>>,
    /// Whether `lanes` were started on this graph.
    has_lanes: bool,
    forcing: Forcing<W>,
    survey: Survey<W>,
    picker: Picker,
    ancestry: Vec<Derived>,
    inner: Option<Box<Depth>>,
}

#[apply(hot)]
fn build<const W: usize>(graph: &mut Graph<W>, scope: Scope) {
    graph.build(scope);
}

#[apply(hot)]
fn start<const W: usize>(lanes: &mut Lanes<W>, graph: &Graph<W>, is_started: &mut bool) {
    if !std::mem::replace(is_started, true) {
        lanes.start(graph, Links::All, graph.of_digits(Digits::ALL));
    }
}

/// Follows all the links to their end.
#[apply(hot)]
fn finish<const W: usize>(lanes: &mut Lanes<W>, graph: &Graph<W>, is_started: &mut bool) {
    start(lanes, graph, is_started);
    while lanes.advance(graph) {}
}

#[apply(hot)]
fn refute<const W: usize>(lanes: &mut Lanes<W>, graph: &Graph<W>, ceiling: Rating) -> Candidates {
    let nodes = |base: Rating| ceiling.0.checked_sub(base.0).map_or(0, longest_with_bonus);
    // The round that closes a chain need not be taken.
    let rounds = nodes(MIXED_CHAIN) / 2;
    while lanes.rounds() + 1 < rounds && lanes.advance(graph) {}
    let mut refuted = lanes.refuted_in(rounds);
    // A cell chain is taken only where there is no forcing chain or Nishio, so none of those may rate higher.
    let places = Digit::all().map(|digit| graph.of_digits(Digits::of(digit)).len()).max();
    if 2 * graph.len() <= nodes(MIXED_CHAIN)
        && 2 * places.unwrap_or(0) < nodes(Technique::Nishio.base())
    {
        let most = nodes(Technique::Multiple.base());
        for cell in (0..81).map(Group::at).filter(|&cell| graph.size(cell) >= 3) {
            let rounds = most / (2 * graph.size(cell));
            if rounds > 0 {
                let falsified = graph.members(cell).map(|id| *lanes.off(rounds, id));
                refuted |= falsified.reduce(|all, off| all & off).unwrap_or_default();
            }
        }
    }
    refuted.iter().map(|id| graph.candidate(id)).collect()
}

impl<const W: usize> Workspace<W> {
    /// The candidates that a forcing chain or a cell chain rated at most `ceiling` refutes.
    pub fn refuted(&mut self, scope: Scope, ceiling: Rating) -> Candidates {
        self.look_at(scope);
        start(&mut self.lanes, &self.graph, &mut self.has_lanes);
        refute(&mut self.lanes, &self.graph, ceiling)
    }

    /// Finds the contenders of a technique.
    pub fn search(
        &mut self,
        scope: Scope,
        technique: Technique,
        want: Want,
        nesting: &mut Nesting,
    ) -> Result<(), Stop> {
        self.look_at(scope);
        self.picker.reset(want, self.graph.len());
        let Self { graph, loops, lanes, forcing, survey, picker, inner, .. } = self;
        match technique {
            Technique::Loops => self.has_lanes = loops::search(loops, lanes, graph, scope, picker),
            Technique::Nishio => forcing::nishio(forcing, graph, picker),
            Technique::Multiple | Technique::Cells | Technique::Regions => {
                finish(lanes, graph, &mut self.has_lanes);
                forcing::multiple(forcing, graph, lanes, technique, picker);
            }
            Technique::Dynamic(Level::Plain) => forcing::dynamic(forcing, graph, picker),
            Technique::Dynamic(level) => {
                finish(lanes, graph, &mut self.has_lanes);
                forcing::extended(
                    forcing,
                    graph,
                    &mut Extension { level, scope, lanes, survey, inner, nesting },
                    picker,
                )?;
            }
        }
        self.picker.finish(&self.graph);
        Ok(())
    }

    fn look_at(&mut self, scope: Scope) {
        let candidates = scope.board.select(scope.digits, scope.cells);
        if candidates != self.built_from {
            build(&mut self.graph, scope);
            (self.built_from, self.has_lanes) = (candidates, false);
            self.forcing.forget_graph();
        }
    }

    /// Makes the nets behind the contenders again, this time keeping their patterns and inner chains whole.
    pub fn replay(
        &mut self,
        scope: Scope,
        level: Level,
        nesting: &mut Nesting,
    ) -> Result<(), Stop> {
        let mut assumptions = Vec::new();
        for contender in self.picker.contenders() {
            each_end(&self.graph, &self.forcing.nets, contender, |end| {
                assumptions.push(end.assumption)
            });
        }
        assumptions.sort_unstable_by_key(|assumption| assumption.index());
        assumptions.dedup();
        let Self { lanes, survey, inner, .. } = self;
        let mut extension = Extension { level, scope, lanes, survey, inner, nesting };
        assumptions.into_iter().try_for_each(|assumption| {
            self.forcing.follow_extended(&self.graph, assumption, &mut extension)
        })
    }

    /// The contenders found, best first.
    pub fn inferences(&self, detail: Detail) -> impl Iterator<Item = (Inference, Rating)> {
        let inference = move |contender| {
            proof::inference(&self.graph, &self.forcing.nets, &self.picker, contender, detail)
        };
        self.picker
            .contenders()
            .iter()
            .map(move |contender| (inference(contender), contender.priority.rating()))
    }

    /// The contenders found, as inner chains.
    pub fn lemmas(&mut self, detail: Detail) -> Lemmas {
        let mut lemmas =
            lemma::summarise(&self.graph, &self.forcing.nets, &self.picker, &mut self.ancestry);
        if detail == Detail::Proofs {
            for (lemma, (inference, _)) in lemmas.list.iter_mut().zip(self.inferences(detail)) {
                lemma.inference = Some(Box::new(inference));
            }
        }
        lemmas
    }
}
