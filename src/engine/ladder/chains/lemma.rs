//! Inner chains, boiled down to what the net around them needs.

use std::ops::Range;

use super::ancestry::{Derived, each_end};
use super::bits::Bits;
use super::graph::{CELL, GROUPS, Graph, Literal};
use super::net::Net;
use super::picker::{Contender, PathNode, Picker, Shape};
use crate::engine::board::{Candidate, Candidates, Cells};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::Inference;

/// An inner chain. It does not depend on how the working copy came about, so it can be cached.
pub struct Lemma {
    /// The groups that it needs to be as small as they are, by number.
    pub reasons: Bits<{ GROUPS.div_ceil(64) }>,
    /// A 64-bit hash of its statements, branch by branch: equal for chains that count as the same.
    pub identity: u64,
    /// Its complexity, its own inner chains included.
    pub complexity: usize,
    /// The chain in full, when a proof is wanted.
    pub inference: Option<Box<Inference>>,
    removals: Range<u32>,
}

/// The inner chains of a position, best first.
#[derive(Default)]
pub struct Lemmas {
    /// The chains.
    pub list: Vec<Lemma>,
    removals: Vec<Candidate>,
}

impl Lemmas {
    /// Each chain, with what it removes in the order in which that is queued.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&Lemma, &[Candidate])> {
        self.list.iter().map(|lemma| {
            (lemma, &self.removals[lemma.removals.start as usize..lemma.removals.end as usize])
        })
    }

    /// Roughly how much memory they take.
    pub fn bytes(&self) -> usize {
        self.list.capacity() * size_of::<Lemma>()
            + self.removals.capacity() * size_of::<Candidate>()
    }
}

/// The lemmas for the contenders of a finished search.
#[apply(hot)]
pub fn summarise<const W: usize>(
    graph: &Graph<W>,
    nets: &[Net<W>],
    picker: &Picker,
    ancestry: &mut Vec<Derived>,
) -> Lemmas {
    let count = picker.contenders().len();
    let mut lemmas =
        Lemmas { list: Vec::with_capacity(count), removals: Vec::with_capacity(2 * count) };
    for contender in picker.contenders() {
        let start = lemmas.removals.len() as u32;
        list_removals(graph, picker, contender, &mut lemmas.removals);
        let (removals, complexity) =
            (start..lemmas.removals.len() as u32, contender.priority.complexity());
        let mut lemma =
            Lemma { reasons: Bits::EMPTY, identity: 0, complexity, inference: None, removals };
        match &contender.shape {
            Shape::Chain(path) | Shape::Cycle(path, _) => {
                let is_cycle = matches!(contender.shape, Shape::Cycle(..));
                for node in picker.path(path).iter().rev() {
                    lemma.mix_statement(graph, node.literal);
                    if let Some(group) = node.link.filter(|_| is_cycle || node.literal.is_on()) {
                        lemma.reasons.insert(group.index());
                    }
                }
                lemma.mix(END_OF_BRANCH + u64::from(is_cycle));
            }
            Shape::Group(group) => lemma.reasons.insert(group.index()),
            Shape::Contradiction | Shape::Double(_) => {}
        }
        each_end(graph, nets, contender, |end| {
            let net = &nets[end.assumption.index()];
            net.ancestry(graph, end.last, ancestry);
            for &derived in ancestry.iter() {
                lemma.mix_statement(graph, derived.0);
                if let Some(group) = net.forcing_group(graph, derived) {
                    lemma.reasons.insert(group.index());
                }
            }
            lemma.mix(END_OF_BRANCH);
        });
        lemmas.list.push(lemma);
    }
    lemmas
}

/// Above the code of every statement.
const END_OF_BRANCH: u64 = 1 << 12;

impl Lemma {
    #[inline(always)]
    fn mix_statement<const W: usize>(&mut self, graph: &Graph<W>, literal: Literal) {
        let Candidate { cell, digit } = graph.candidate(literal.id());
        self.mix((cell.index() << 5 | digit.index() << 1 | usize::from(literal.is_on())) as u64);
    }

    #[inline(always)]
    fn mix(&mut self, code: u64) {
        let spread = (self.identity ^ (code + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.identity = spread ^ spread >> 29;
    }
}

/// An inner chain that proves a candidate true only removes the others of its cell.
#[inline(always)]
fn list_removals<const W: usize>(
    graph: &Graph<W>,
    picker: &Picker,
    contender: &Contender,
    list: &mut Vec<Candidate>,
) {
    let id = contender.conclusion.id();
    match &contender.shape {
        Shape::Cycle(path, removals) => {
            list.extend(cycle_removals_as_queued(graph, picker.path(path), removals))
        }
        _ if contender.conclusion.is_on() => {
            let others = graph.members(graph.groups(id)[CELL]).filter(|&other| other != id);
            list.extend(others.map(|other| graph.candidate(other)));
        }
        _ => list.push(graph.candidate(id)),
    }
}

fn cycle_removals_as_queued<const W: usize>(
    graph: &Graph<W>,
    cycle: &[PathNode],
    removals: &Candidates,
) -> Vec<Candidate> {
    let mut list = Vec::new();
    let mut listed = Cells::EMPTY;
    // The reference meets the cells from the true nodes, going backwards from the start.
    for node in cycle[..1].iter().chain(cycle[1..].iter().rev()).filter(|node| node.literal.is_on())
    {
        let Candidate { cell, digit } = graph.candidate(node.literal.id());
        for target in (removals[digit] & cell.peers()) - listed {
            listed.insert(target);
            list.extend(
                removals.digits_in(target).iter().map(|digit| Candidate::new(target, digit)),
            );
        }
    }
    sort_as_queued(&mut list);
    list
}

/// Puts one contender's removals in the order of the reference's hash table. Ties stay as they are.
#[inline(always)]
pub fn sort_as_queued(removals: &mut [Candidate]) {
    let cells: Cells = removals.iter().map(|target| target.cell).collect();
    let buckets = if cells.len() > 12 { 32 } else { 16 };
    removals.sort_by_key(|target| target.cell.index() % buckets);
}
