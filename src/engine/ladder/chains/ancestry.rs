//! Walking back from a statement of a net to everything that it rests on.

use super::bits::Bits;
use super::graph::{Graph, Group, Literal};
use super::net::{Derivation, Net, Support};
use super::picker::{Contender, Shape};

/// A statement with its derivation, which for a clash is not among the net's nodes.
pub type Derived = (Literal, Derivation);

/// The end of one branch of a contender: the assumption of its net, and its last statement.
#[derive(Clone, Copy)]
pub struct End {
    /// What the net assumes.
    pub assumption: Literal,
    /// What the branch arrives at.
    pub last: Derived,
}

impl<const W: usize> Net<W> {
    /// The statement that the net makes about a candidate.
    #[inline(always)]
    pub fn derived(&self, id: usize) -> Derived {
        (if self.on.has(id) { Literal::on(id) } else { Literal::off(id) }, self.node(id))
    }

    /// The pattern or inner chain that gave a statement.
    #[inline(always)]
    pub fn support(&self, graph: &Graph<W>, node: Derivation) -> Option<&Support<W>> {
        self.supports.get(usize::from(node.parent).checked_sub(graph.len() + 1)?)
    }

    /// The group that left a true statement no other choice, unless it is assumed.
    #[inline(always)]
    pub fn forcing_group(&self, graph: &Graph<W>, (literal, node): Derived) -> Option<Group> {
        (literal.is_on() && usize::from(node.parent) != graph.len()).then_some(node.group)
    }

    /// Visits the candidates of a statement's parents in order. One may come twice.
    #[inline(always)]
    pub fn each_parent(&self, graph: &Graph<W>, derived: Derived, mut visit: impl FnMut(usize)) {
        let parent = usize::from(derived.1.parent);
        if parent < graph.len() {
            visit(parent);
        }
        if let Some(group) = self.forcing_group(graph, derived) {
            graph.members(group).filter(|&id| id != derived.0.id()).for_each(visit);
        } else if let Some(support) = self.support(graph, derived.1) {
            support.parents.iter().for_each(visit);
        }
    }

    /// Lists `last` and its ancestors breadth-first.
    #[inline(always)]
    pub fn ancestry(&self, graph: &Graph<W>, last: Derived, list: &mut Vec<Derived>) {
        let mut listed = Bits::<W>::EMPTY;
        list.clear();
        list.push(last);
        let mut next = 0;
        while let Some(&derived) = list.get(next) {
            next += 1;
            self.each_parent(graph, derived, |id| {
                if !listed.has(id) {
                    listed.insert(id);
                    list.push(self.derived(id));
                }
            });
        }
    }
}

/// Visits the ends of a contender's branches. `nets` is indexed by assumption.
#[inline(always)]
pub fn each_end<const W: usize>(
    graph: &Graph<W>,
    nets: &[Net<W>],
    contender: &Contender,
    mut visit: impl FnMut(End),
) {
    let reaching = |assumption: Literal, id: usize| End {
        assumption,
        last: nets[assumption.index()].derived(id),
    };
    match contender.shape {
        Shape::Contradiction => {
            let assumption = contender.conclusion.opposite();
            if let Some(last) = nets[assumption.index()].clash {
                let (clash, earlier) =
                    (End { assumption, last }, reaching(assumption, last.0.id()));
                if last.0.is_on() { [clash, earlier] } else { [earlier, clash] }
                    .into_iter()
                    .for_each(visit);
            }
        }
        Shape::Double(id) => {
            visit(reaching(Literal::on(id), contender.conclusion.id()));
            visit(reaching(Literal::off(id), contender.conclusion.id()));
        }
        Shape::Group(group) => graph
            .members(group)
            .for_each(|id| visit(reaching(Literal::on(id), contender.conclusion.id()))),
        Shape::Chain(_) | Shape::Cycle(..) => {}
    }
}
