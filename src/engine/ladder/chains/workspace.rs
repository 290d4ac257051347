//! One chain search at a time, for graphs of one width.

use super::ancestry::{Derived, each_end};
use super::extension::Extension;
use super::forcing::{self, Forcing};
use super::graph::{Graph, Links, Scope};
use super::lanes::Lanes;
use super::lemma::{self, Lemmas};
use super::loops::{self, Loops};
use super::picker::{Picker, Want};
use super::survey::Survey;
use super::technique::{Level, Technique};
use super::{Depth, Detail, Nesting, proof};
use crate::engine::board::{Candidates, Digits};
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
    loops: Loops<W>,
    lanes: Lanes<W>,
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
fn start<const W: usize>(lanes: &mut Lanes<W>, graph: &Graph<W>) {
    lanes.start(graph, Links::All, graph.of_digits(Digits::ALL));
}

#[apply(hot)]
fn finish<const W: usize>(lanes: &mut Lanes<W>, graph: &Graph<W>) {
    while lanes.advance(graph) {}
}

#[apply(hot)]
fn refute<const W: usize>(lanes: &mut Lanes<W>, graph: &Graph<W>, nodes: usize) -> Candidates {
    // The round that closes a chain need not be taken.
    while lanes.rounds() + 1 < nodes / 2 && lanes.advance(graph) {}
    lanes.doomed().iter().map(|id| graph.candidate(id)).collect()
}

impl<const W: usize> Workspace<W> {
    /// The candidates that a forcing chain of at most so many nodes refutes.
    pub fn refuted(&mut self, scope: Scope, nodes: usize) -> Candidates {
        self.look_at(scope);
        start(&mut self.lanes, &self.graph);
        self.has_lanes = true;
        refute(&mut self.lanes, &self.graph, nodes)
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
                if !std::mem::replace(&mut self.has_lanes, true) {
                    start(lanes, graph);
                }
                forcing::multiple(forcing, graph, lanes, technique, picker);
            }
            Technique::Dynamic(Level::Plain) => forcing::dynamic(forcing, graph, picker),
            Technique::Dynamic(level) => {
                if !std::mem::replace(&mut self.has_lanes, true) {
                    start(lanes, graph);
                }
                finish(lanes, graph);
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
