//! From a hint to an inference, with its links if they are wanted.

use super::Detail;
use super::ancestry::{Derived, each_end};
use super::graph::{Graph, Group, Literal};
use super::picker::{Hint, PathNode, Picker, Shape};
use super::run::Run;
use crate::engine::board::{Candidates, Houses};
use crate::engine::rules::{Branch, Cause, Finding, Inference, Node, Reason};

/// The inference for a hint. Its `variant` is 0 for a chain or a cycle, 1 for a contradiction, 2 for
/// a double, 3 for a cell and 4 for a region (`base`).
pub fn inference<const W: usize>(
    graph: &Graph<W>,
    runs: &[Run<W>],
    picker: &Picker,
    hint: &Hint,
    detail: Detail,
) -> Inference {
    let mut reason = Reason::default();
    match hint.shape {
        Shape::Chain(_) | Shape::Cycle(..) => {}
        Shape::Contradiction => reason.variant = 1,
        Shape::Double(_) => reason.variant = 2,
        Shape::Group(group) => {
            reason.base = group.house().map_or(Houses::EMPTY, Houses::of);
            reason.variant = if reason.base.is_empty() { 3 } else { 4 };
        }
    }
    if detail == Detail::Proofs {
        reason.branches = branches(graph, runs, picker, hint);
        for node in reason.branches.iter().flatten() {
            reason.cells.insert(node.statement.candidate.cell);
            reason.digits.insert(node.statement.candidate.digit);
        }
    }
    let finding = match &hint.shape {
        Shape::Cycle(_, removals) => Finding::remove(**removals, reason),
        _ if hint.conclusion.is_on() => {
            Finding::place(graph.candidate(hint.conclusion.id()), reason)
        }
        _ => {
            Finding::remove(Candidates::from_iter([graph.candidate(hint.conclusion.id())]), reason)
        }
    };
    finding.by(hint.rule)
}

fn branches<const W: usize>(
    graph: &Graph<W>,
    runs: &[Run<W>],
    picker: &Picker,
    hint: &Hint,
) -> Vec<Branch> {
    if let Shape::Chain(path) | Shape::Cycle(path, _) = &hint.shape {
        return vec![path_branch(graph, picker.path(path))];
    }
    let mut ends = Vec::new();
    each_end(graph, runs, hint, |end| ends.push(end));
    // The two ends of a contradiction are in one run, and make one branch.
    let by_run = ends.chunk_by(|one, other| one.assumption == other.assumption);
    let branch = |ends: &[super::ancestry::End]| {
        let mut writer = Writer {
            graph,
            run: &runs[ends[0].assumption.index()],
            written: Vec::new(),
            branch: Vec::new(),
        };
        // Parents first, so that the ends come last unless one rests on the other.
        ends.iter().for_each(|end| drop(writer.parents(end.last)));
        ends.iter().for_each(|end| _ = writer.write(end.last));
        writer.branch
    };
    by_run.map(branch).collect()
}

fn path_branch<const W: usize>(graph: &Graph<W>, path: &[PathNode]) -> Branch {
    let node = |(place, node): (usize, &PathNode)| Node {
        statement: graph.statement(node.literal),
        parents: place.checked_sub(1).into_iter().collect(),
        cause: node.link.filter(|_| place > 0).map_or(Cause::Assumption, Group::cause),
    };
    path.iter().enumerate().map(node).collect()
}

/// Writes statements of a run into a branch, each after its parents.
struct Writer<'a, const W: usize> {
    graph: &'a Graph<W>,
    run: &'a Run<W>,
    written: Vec<Literal>,
    branch: Branch,
}

impl<const W: usize> Writer<'_, W> {
    /// Writes a statement unless it is there, and gives its place.
    fn write(&mut self, derived: Derived) -> usize {
        if let Some(place) = self.written.iter().position(|&literal| literal == derived.0) {
            return place;
        }
        let parents = self.parents(derived);
        self.written.push(derived.0);
        self.branch.push(Node {
            statement: self.graph.statement(derived.0),
            parents,
            cause: self.cause(derived),
        });
        self.branch.len() - 1
    }

    fn parents(&mut self, derived: Derived) -> Vec<usize> {
        let (graph, run) = (self.graph, self.run);
        let mut places = Vec::new();
        run.each_parent(graph, derived, |id| places.push(self.write(run.derived(id))));
        places.sort_unstable();
        places.dedup();
        places
    }

    fn cause(&self, derived @ (literal, node): Derived) -> Cause {
        if let Some(inference) =
            self.run.support(self.graph, node).and_then(|support| support.inference.clone())
        {
            return Cause::Rule(inference);
        }
        let parent = Some(usize::from(node.parent)).filter(|&parent| parent < self.graph.len());
        let group = self
            .run
            .forcing_group(self.graph, derived)
            .or_else(|| self.graph.shared_group(parent?, literal.id()));
        group.map_or(Cause::Assumption, Group::cause)
    }
}
