//! A net: everything that follows from one assumption, derived in the reference's order.

use super::bits::Bits;
use super::graph::{CELL, GROUPS, Graph, Group, Links, Literal};
use crate::engine::rules::Inference;

/// How a statement was first derived.
#[derive(Clone, Copy, Default)]
pub struct Derivation {
    /// How many statements it rests on, itself included.
    pub size: u16,
    /// For a true statement, the false candidate that triggered it. For a false one, the true
    /// candidate that made it so, or `graph.len() + 1 + n` for the `n`th [`Support`].
    /// `graph.len()` for the assumption.
    pub parent: u16,
    /// Ascends in the order of derivation, among the true statements and among the false ones.
    pub order: u16,
    /// For a true statement, the group that left no other choice.
    pub group: Group,
}

/// A use of a pattern or an inner chain within a net.
pub struct Support<const W: usize> {
    /// The candidates that had to be gone for it to apply.
    pub parents: Bits<W>,
    /// For an inner chain, what tells it from others, and its complexity.
    pub chain: Option<(u64, usize)>,
    /// The use in full, when a proof is wanted.
    pub inference: Option<Box<Inference>>,
}

/// The results of a net.
#[derive(Default)]
pub struct Net<const W: usize> {
    /// The candidates found true.
    pub on: Bits<W>,
    /// The candidates found false.
    pub off: Bits<W>,
    /// By candidate; valid for those in `on` or `off`. The last takes writes that are not wanted.
    pub nodes: Vec<Derivation>,
    /// The statement that ended the net because its opposite was there. It is not in `on` or `off`.
    pub clash: Option<(Literal, Derivation)>,
    /// The patterns and inner chains used.
    pub supports: Vec<Support<W>>,
}

/// Whether false candidates leave the grid, so that groups shrink and give new strong links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    /// They stay.
    Static,
    /// They leave.
    Dynamic,
}

/// A group during a net. The low four bits count its members, the next says that it has a true one,
/// and the rest add up their numbers: when one member is left, that is its number.
type Tally = u16;
const SETTLED: Tally = 16;

#[inline(always)]
fn share(id: usize) -> Tally {
    (id as Tally) << 5 | 1
}

/// Makes nets on one graph.
#[derive(Default)]
pub struct Spreader<const W: usize> {
    /// Each candidate's weak links as a set, and in the order of implication at `starts[id]`.
    weak_sets: Vec<Bits<W>>,
    weak_lists: Vec<u16>,
    starts: Vec<u16>,
    links: Links,
    initial: Vec<Tally>,
    tallies: Vec<Tally>,
    /// For each possible [`Derivation::parent`] of a false statement, the candidates that it rests on.
    lineages: Vec<Bits<W>>,
    /// The false candidates in order. Those from `head` on are waiting.
    queue: Vec<u16>,
    head: usize,
    tail: usize,
    /// Past this place in the queue, every statement is too large to be of use.
    useful: usize,
    largest: usize,
    trues: u16,
}

impl<const W: usize> Spreader<W> {
    /// Gets ready for nets on a graph.
    #[inline(always)]
    pub fn prepare(&mut self, graph: &Graph<W>, links: Links) {
        let count = graph.len();
        self.links = links;
        self.initial.clear();
        self.initial.resize(GROUPS, 0);
        self.weak_sets.clear();
        for id in 0..count {
            let groups = graph.groups(id);
            for group in groups {
                self.initial[group.index()] = self.initial[group.index()].wrapping_add(share(id));
            }
            if links == Links::Houses {
                self.initial[groups[CELL].index()] |= SETTLED;
            }
            let linked =
                groups[links.weak()].iter().fold(Bits::EMPTY, |all, &group| all | graph.set(group));
            self.weak_sets.push(linked - Bits::of(id));
        }
        self.list_weak_links(graph);
        self.lineages.resize(2 * count + 2, Bits::EMPTY);
        self.lineages[count] = Bits::EMPTY;
        self.queue.resize(count + 1, 0);
    }

    #[inline(always)]
    fn list_weak_links(&mut self, graph: &Graph<W>) {
        self.weak_lists.resize(28 * graph.len() + 1, 0);
        self.starts.clear();
        let mut end = 0;
        for id in 0..graph.len() {
            self.starts.push(end as u16);
            let groups = graph.groups(id);
            for kind in self.links.weak() {
                // The lines leave out what the box has already given.
                let listed = if kind > 1 { graph.set(groups[1]) } else { Bits::of(id) };
                for other in graph.members(groups[kind]) {
                    self.weak_lists[end] = other as u16;
                    end += usize::from(!listed.has(other));
                }
            }
        }
        self.starts.push(end as u16);
    }

    /// Starts a net. It may end as soon as no statement of size `largest` or less can follow.
    #[inline(always)]
    pub fn assume(
        &mut self,
        graph: &Graph<W>,
        net: &mut Net<W>,
        assumption: Literal,
        largest: usize,
    ) {
        (net.on, net.off, net.clash) = (Bits::EMPTY, Bits::EMPTY, None);
        net.supports.clear();
        if net.nodes.len() <= graph.len() {
            net.nodes.resize(64 * W + 1, Derivation::default());
        }
        self.tallies.clone_from(&self.initial);
        (self.head, self.tail, self.useful, self.trues, self.largest) = (0, 0, 0, 0, largest);
        let id = assumption.id();
        let node = Derivation { size: 1, parent: graph.len() as u16, ..Derivation::default() };
        if assumption.is_on() {
            self.add_true(graph, net, id, node, Bits::EMPTY);
            self.spread(graph, net, id);
        } else {
            self.add_false(net, id, node);
        }
    }

    /// Follows the links until nothing is waiting or there is a clash.
    #[inline(always)]
    pub fn propagate(&mut self, graph: &Graph<W>, net: &mut Net<W>, motion: Motion) {
        while self.head < self.useful && net.clash.is_none() {
            let id = usize::from(self.queue[self.head]);
            self.head += 1;
            let (groups, tallies) = (graph.groups(id), &mut self.tallies[..GROUPS]);
            let (mut left, mut triggers) = ([0; 4], 0);
            for (kind, group) in groups.iter().enumerate() {
                left[kind] = tallies[group.index()].wrapping_sub(share(id));
                if motion == Motion::Dynamic {
                    tallies[group.index()] = left[kind];
                }
                triggers |= u32::from(left[kind] & 31 == 1) << kind;
            }
            if triggers != 0 {
                self.conclude(graph, net, id, left, triggers);
            }
        }
    }

    /// Makes true the last member of each of `trigger`'s groups in `kinds`, then spreads those.
    #[inline(always)]
    fn conclude(
        &mut self,
        graph: &Graph<W>,
        net: &mut Net<W>,
        trigger: usize,
        left: [Tally; 4],
        mut kinds: u32,
    ) {
        let (mut fresh, mut count) = ([0; 4], 0);
        while kinds != 0 {
            let kind = kinds.trailing_zeros() as usize % 4;
            kinds &= kinds - 1;
            let (group, id) = (graph.groups(trigger)[kind], usize::from(left[kind] >> 5));
            if net.on.has(id) {
                continue;
            }
            let mut lineage = graph.set(group) - Bits::of(id);
            for other in graph.members(group) {
                let parent = if other == id { graph.len() } else { net.nodes[other].parent.into() };
                lineage |= self.lineages[parent];
            }
            let node = Derivation {
                size: lineage.len() as u16 + 1,
                parent: trigger as u16,
                order: self.trues,
                group,
            };
            if net.off.has(id) {
                net.clash = Some((Literal::on(id), node));
                return;
            }
            self.add_true(graph, net, id, node, lineage);
            fresh[count] = id;
            count += 1;
        }
        for &id in &fresh[..count] {
            if net.clash.is_none() {
                self.spread(graph, net, id);
            }
        }
    }

    #[inline(always)]
    fn add_true(
        &mut self,
        graph: &Graph<W>,
        net: &mut Net<W>,
        id: usize,
        node: Derivation,
        lineage: Bits<W>,
    ) {
        net.on |= Bits::of(id);
        net.nodes[id] = node;
        self.lineages[id] = lineage | Bits::of(id);
        self.trues += 1;
        graph.groups(id).iter().for_each(|group| self.tallies[group.index()] |= SETTLED);
    }

    #[inline(always)]
    fn add_false(&mut self, net: &mut Net<W>, id: usize, node: Derivation) {
        net.off |= Bits::of(id);
        net.nodes[id] = Derivation { order: self.tail as u16, ..node };
        self.queue[self.tail] = id as u16;
        self.tail += 1;
        self.useful = self.tail;
    }

    /// Makes false everything weakly linked to a true candidate.
    #[inline(always)]
    fn spread(&mut self, graph: &Graph<W>, net: &mut Net<W>, id: usize) {
        let node =
            Derivation { size: net.nodes[id].size + 1, parent: id as u16, ..Derivation::default() };
        let list = usize::from(self.starts[id])..usize::from(self.starts[id + 1]);
        if !(self.weak_sets[id] & net.on).is_empty() {
            return self.spread_to_clash(net, list, node);
        }
        let mut tail = self.tail;
        for &other in &self.weak_lists[list] {
            // Written without a branch, as it is a toss-up whether a candidate is already false.
            let is_new = !net.off.has(other.into());
            let slot = std::hint::select_unpredictable(is_new, other.into(), graph.len());
            net.nodes[slot] = Derivation { order: tail as u16, ..node };
            self.queue[tail] = other;
            tail += usize::from(is_new);
        }
        net.off |= self.weak_sets[id];
        self.tail = tail;
        self.useful = if usize::from(node.size) < self.largest { tail } else { self.useful };
    }

    #[inline(always)]
    fn spread_to_clash(
        &mut self,
        net: &mut Net<W>,
        list: std::ops::Range<usize>,
        node: Derivation,
    ) {
        for place in list {
            let other = usize::from(self.weak_lists[place]);
            if net.on.has(other) {
                net.clash = Some((Literal::off(other), node));
                return;
            }
            if !net.off.has(other) {
                self.add_false(net, other, node);
            }
        }
    }

    /// Queues those of `targets` that are not yet false, as the work of a pattern or an inner chain.
    #[inline(always)]
    pub fn deduce(
        &mut self,
        graph: &Graph<W>,
        net: &mut Net<W>,
        support: Support<W>,
        targets: impl Iterator<Item = usize>,
    ) {
        let parent = graph.len() + 1 + net.supports.len();
        let inherited =
            support.parents.iter().map(|id| self.lineages[usize::from(net.nodes[id].parent)]);
        let lineage = inherited.fold(support.parents, |all, lineage| all | lineage);
        let node = Derivation {
            size: lineage.len() as u16 + 1,
            parent: parent as u16,
            ..Derivation::default()
        };
        let before = self.tail;
        for id in targets {
            if !net.off.has(id) {
                self.add_false(net, id, node);
            }
        }
        if self.tail > before {
            self.lineages[parent] = lineage;
            net.supports.push(support);
        }
    }

    /// The candidates found false so far, in order.
    #[inline(always)]
    pub fn falsified(&self) -> &[u16] {
        &self.queue[..self.tail]
    }
}
