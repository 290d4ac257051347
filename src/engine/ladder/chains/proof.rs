//! From a contender to an inference, with its links if they are wanted.

use super::Detail;
use super::ancestry::{Derived, each_end};
use super::bits::Bits;
use super::graph::{Graph, Group, Literal};
use super::net::Net;
use super::picker::{Contender, PathNode, Picker, Shape};
use crate::engine::board::{Candidates, Cells, Digits};
use crate::engine::rules::shapes::{Forcing, Form};
use crate::engine::rules::{Branch, Cause, Finding, Inference, Node, Reason};

/// The inference for a contender.
pub fn inference<const W: usize>(
    graph: &Graph<W>,
    nets: &[Net<W>],
    picker: &Picker,
    contender: &Contender,
    detail: Detail,
) -> Inference {
    let branches = match detail {
        Detail::Effects => Vec::new(),
        Detail::Proofs => branches(graph, nets, picker, contender),
    };
    let reason = Reason::Forcing(outline(graph, nets, picker, contender), branches);
    let finding = match &contender.shape {
        Shape::Cycle(_, removals) => Finding::remove(**removals, reason),
        _ if contender.conclusion.is_on() => {
            Finding::place(graph.candidate(contender.conclusion.id()), reason)
        }
        _ => Finding::remove(
            Candidates::from_iter([graph.candidate(contender.conclusion.id())]),
            reason,
        ),
    };
    finding.by(contender.rule)
}

/// The cells, digits and length of a contender, without writing out its links.
fn outline<const W: usize>(
    graph: &Graph<W>,
    nets: &[Net<W>],
    picker: &Picker,
    contender: &Contender,
) -> Forcing {
    let form = match contender.shape {
        Shape::Chain(_) => Form::Chain,
        Shape::Cycle(..) => Form::Cycle,
        Shape::Contradiction => Form::Contradiction,
        Shape::Double(_) => Form::Double,
        Shape::Group(group) => group.house().map_or(Form::Cell, Form::Region),
    };
    let (mut used, mut length) = (Bits::<W>::EMPTY, 0);
    if let Shape::Chain(path) | Shape::Cycle(path, _) = &contender.shape {
        picker.path(path).iter().for_each(|node| used.insert(node.literal.id()));
        length = path.len() - usize::from(form == Form::Chain);
    }
    // The false and the true statements that the current branch has counted.
    let (mut assumed, mut counted, mut waiting) = (None, [Bits::<W>::EMPTY; 2], Vec::new());
    each_end(graph, nets, contender, |end| {
        if assumed.replace(end.assumption) != Some(end.assumption) {
            counted = [Bits::EMPTY; 2];
        }
        let net = &nets[end.assumption.index()];
        waiting.push(end.last);
        while let Some(derived @ (literal, _)) = waiting.pop() {
            let counted = &mut counted[usize::from(literal.is_on())];
            if !counted.has(literal.id()) {
                counted.insert(literal.id());
                used.insert(literal.id());
                let mut parents = Bits::<W>::EMPTY;
                net.each_parent(graph, derived, |id| parents.insert(id));
                length += parents.len();
                waiting.extend(parents.iter().map(|id| net.derived(id)));
            }
        }
    });
    let mut shape =
        Forcing { form, digits: Digits::EMPTY, cells: Cells::EMPTY, length: length as u16 };
    for candidate in used.iter().map(|id| graph.candidate(id)) {
        shape.digits.insert(candidate.digit);
        shape.cells.insert(candidate.cell);
    }
    shape
}

fn branches<const W: usize>(
    graph: &Graph<W>,
    nets: &[Net<W>],
    picker: &Picker,
    contender: &Contender,
) -> Vec<Branch> {
    if let Shape::Chain(path) | Shape::Cycle(path, _) = &contender.shape {
        return vec![path_branch(graph, picker.path(path))];
    }
    let mut ends = Vec::new();
    each_end(graph, nets, contender, |end| ends.push(end));
    // The two ends of a contradiction are in one net, and make one branch.
    let by_net = ends.chunk_by(|one, other| one.assumption == other.assumption);
    let branch = |ends: &[super::ancestry::End]| {
        let mut writer = Writer {
            graph,
            net: &nets[ends[0].assumption.index()],
            written: Vec::new(),
            branch: Vec::new(),
        };
        // Parents first, so that the ends come last unless one rests on the other.
        ends.iter().for_each(|end| drop(writer.parents(end.last)));
        ends.iter().for_each(|end| _ = writer.write(end.last));
        writer.branch
    };
    by_net.map(branch).collect()
}

fn path_branch<const W: usize>(graph: &Graph<W>, path: &[PathNode]) -> Branch {
    let node = |(place, node): (usize, &PathNode)| Node {
        statement: graph.statement(node.literal),
        parents: place.checked_sub(1).into_iter().collect(),
        cause: node.link.filter(|_| place > 0).map_or(Cause::Assumption, Group::cause),
    };
    path.iter().enumerate().map(node).collect()
}

/// Writes statements of a net into a branch, each after its parents.
struct Writer<'a, const W: usize> {
    graph: &'a Graph<W>,
    net: &'a Net<W>,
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
        let (graph, net) = (self.graph, self.net);
        let mut places = Vec::new();
        net.each_parent(graph, derived, |id| places.push(self.write(net.derived(id))));
        places.sort_unstable();
        places.dedup();
        places
    }

    fn cause(&self, derived @ (literal, node): Derived) -> Cause {
        if let Some(inference) =
            self.net.support(self.graph, node).and_then(|support| support.inference.clone())
        {
            return Cause::Rule(inference);
        }
        let parent = Some(usize::from(node.parent)).filter(|&parent| parent < self.graph.len());
        let group = self
            .net
            .forcing_group(self.graph, derived)
            .or_else(|| self.graph.shared_group(parent?, literal.id()));
        group.map_or(Cause::Assumption, Group::cause)
    }
}
