//! One chain search at a time, for graphs of one width.

use multiversion::multiversion;

use super::ancestry::{Derived, each_end};
use super::extension::Extension;
use super::forcing::{self, Forcing};
use super::graph::{Graph, Links, Scope};
use super::lanes::Lanes;
use super::lemma::{self, Lemmas};
use super::loops::{self, Loops};
use super::picker::{Picker, Want};
use super::technique::{Level, Technique};
use super::{Context, Depth, Detail, proof};
use crate::engine::board::{Candidates, Digits};
use crate::engine::limit::Stop;
use crate::engine::rating::Rating;
use crate::engine::rules::Inference;

/// The buffers and the results of a search among at most `64 * W` candidates.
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
    picker: Picker,
    ancestry: Vec<Derived>,
    inner: Option<Box<Depth>>,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn build<const W: usize>(graph: &mut Graph<W>, scope: Scope) {
    graph.build(scope);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn start<const W: usize>(lanes: &mut Lanes<W>, graph: &Graph<W>) {
    lanes.start(graph, Links::All, graph.of_digits(Digits::ALL));
}

impl<const W: usize> Workspace<W> {
    /// Finds the hints of a technique.
    pub fn search(
        &mut self,
        scope: Scope,
        technique: Technique,
        want: Want,
        context: &mut Context,
    ) -> Result<(), Stop> {
        self.look_at(scope);
        self.picker.reset(want, self.graph.len());
        let Self { graph, loops, lanes, forcing, picker, inner, .. } = self;
        if technique == Technique::Loops || (technique == Technique::Multiple && !self.has_lanes) {
            start(lanes, graph);
            self.has_lanes = true;
        }
        match technique {
            Technique::Loops => loops::search(loops, lanes, graph, scope, picker),
            Technique::Nishio => forcing::nishio(forcing, graph, picker),
            Technique::Multiple => forcing::multiple(forcing, graph, lanes, picker),
            Technique::Dynamic(level) => {
                forcing::dynamic(
                    forcing,
                    graph,
                    &mut Extension { level, scope, inner, context },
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
        }
    }

    /// Makes the runs behind the hints again, this time keeping their patterns and inner chains whole.
    pub fn replay(
        &mut self,
        scope: Scope,
        level: Level,
        context: &mut Context,
    ) -> Result<(), Stop> {
        let mut assumptions = Vec::new();
        for hint in self.picker.hints() {
            each_end(&self.graph, &self.forcing.runs, hint, |end| assumptions.push(end.assumption));
        }
        assumptions.sort_unstable_by_key(|assumption| assumption.index());
        assumptions.dedup();
        let mut extension = Extension { level, scope, inner: &mut self.inner, context };
        assumptions.into_iter().try_for_each(|assumption| {
            self.forcing.follow_extended(&self.graph, assumption, &mut extension)
        })
    }

    /// The hints found, best first.
    pub fn inferences(&self, detail: Detail) -> impl Iterator<Item = (Inference, Rating)> {
        let inference = move |hint| {
            proof::inference(&self.graph, &self.forcing.runs, &self.picker, hint, detail)
        };
        self.picker.hints().iter().map(move |hint| (inference(hint), hint.priority.rating()))
    }

    /// The hints found, as inner chains.
    pub fn lemmas(&mut self, detail: Detail) -> Lemmas {
        let mut lemmas =
            lemma::summarise(&self.graph, &self.forcing.runs, &self.picker, &mut self.ancestry);
        if detail == Detail::Proofs {
            for (lemma, (inference, _)) in lemmas.list.iter_mut().zip(self.inferences(detail)) {
                lemma.inference = Some(Box::new(inference));
            }
        }
        lemmas
    }
}
