//! A net: everything that follows from one assumption, derived in the reference's order.

use std::hint::select_unpredictable;

use wide::i32x8;

use super::bits::Bits;
use super::graph::{GROUPS, Graph, Group, Links, Literal, SLOTS};
use super::table::Table;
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

impl Derivation {
    /// As one word, which takes one store where the fields would take four.
    ///
    /// ```text
    /// bit   63..48   47..32   31..16   15..0
    ///       order    group    parent   size
    /// ```
    #[inline(always)]
    fn packed(self) -> u64 {
        let fields = [self.order, self.group.index() as u16, self.parent, self.size];
        fields.into_iter().fold(0, |word, field| word << 16 | u64::from(field))
    }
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

/// The results of a net. The fields that every use reads come first, and so share a cache line or two.
#[derive(Default)]
#[repr(C)]
pub struct Net<const W: usize> {
    /// The candidates found true.
    pub on: Bits<W>,
    /// The candidates found false.
    pub off: Bits<W>,
    /// The statement that ended the net because its opposite was there. It is not in `on` or `off`.
    pub clash: Option<(Literal, Derivation)>,
    /// In a search with patterns, false while `on` and `off` are only bounds, and the rest is not valid.
    pub is_made: bool,
    /// The patterns and inner chains used.
    pub supports: Vec<Support<W>>,
    /// By candidate; valid for those in `on` or `off`. The last takes writes that are not wanted.
    nodes: Table<u64, W>,
}

impl<const W: usize> Net<W> {
    /// How the statement about a candidate in `on` or `off` was derived.
    #[inline(always)]
    pub fn node(&self, id: usize) -> Derivation {
        let field = |place: u32| (self.nodes[id] >> (16 * place)) as u16;
        Derivation {
            size: field(0),
            parent: field(1),
            group: Group::at(field(2).into()),
            order: field(3),
        }
    }
}

/// Whether false candidates leave the grid, so that groups shrink and give new strong links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    /// They stay.
    Static,
    /// They leave.
    Dynamic,
}

/// A group during a net. The high half counts its members less two, and the low half adds up their numbers.
/// So it turns negative when one member is left, and then holds that one's number.
///
/// ```text
/// bit              31..16   15..0
/// members 3 5 9       1       17
/// members 3 9         0       12
/// member 9           -1        9
/// ```
type Tally = i32;

/// The tally of a group that has a true member, or that gives no links. It never turns negative.
const SETTLED: Tally = Tally::MAX;

#[inline(always)]
fn share(id: usize) -> Tally {
    1 << 16 | id as Tally
}

/// The tallies of all groups.
struct Tallies([Tally; SLOTS]);

impl Default for Tallies {
    fn default() -> Self {
        Self([SETTLED; SLOTS])
    }
}

/// Few groups have more members. Repeating a member is quicker than a loop whose length varies.
const FEW: usize = 5;

/// Of each group, its first members. The first fills the list up.
struct Leaders([[u16; FEW]; SLOTS]);

impl Default for Leaders {
    fn default() -> Self {
        Self([[0; FEW]; SLOTS])
    }
}

/// Few candidates have more rivals. A loop of this fixed length is quicker than one that varies.
const USUAL: usize = 10;

/// The candidates that a true one makes false, in order. "None" fills the list up to [`USUAL`].
#[derive(Clone, Copy, Default)]
struct Rivals {
    count: u16,
    ids: [u16; 31],
}

/// A false candidate in the queue: its packed [`Derivation`], with its number in place of the group.
#[derive(Clone, Copy, Default)]
struct Queued(u64);

impl Queued {
    /// What all the false candidates with this derivation share.
    #[inline(always)]
    fn stem(size: u16, parent: usize) -> Self {
        Self(Derivation { size, parent: parent as u16, ..Derivation::default() }.packed())
    }

    #[inline(always)]
    fn with(self, id: usize) -> Self {
        Self(self.0 | (id as u64) << 32)
    }

    #[inline(always)]
    fn id(self) -> usize {
        (self.0 >> 32) as usize
    }
}

/// Makes nets on one graph.
#[derive(Default)]
pub struct Spreader<const W: usize> {
    /// The links that it is ready for on the current graph.
    links: Option<Links>,
    /// Each candidate's weak links, once it has been true in some net.
    rivals: Table<Rivals, W>,
    listed: Bits<W>,
    leaders: Leaders,
    initial: Tallies,
    tallies: Tallies,
    /// For each possible [`Derivation::parent`] of a false statement, the candidates that it rests on.
    lineages: Vec<Bits<W>>,
    /// The parent of each false candidate. The net has them too, but is seldom in the nearest cache.
    parents: Table<u16, W>,
    /// 1 for each candidate that is not yet in the queue. The net's `off` is slower to test.
    unqueued: Table<u8, W>,
    /// The false candidates in order. Those from `head` on are waiting.
    queue: Table<Queued, W>,
    head: usize,
    tail: usize,
    /// Past this place in the queue, every statement is too large to be of use.
    useful: usize,
    largest: usize,
    trues: u16,
}

impl<const W: usize> Spreader<W> {
    /// Forgets the graph that it is ready for.
    pub fn forget_graph(&mut self) {
        self.links = None;
    }

    /// Gets ready for nets on a graph.
    #[inline(always)]
    pub fn prepare(&mut self, graph: &Graph<W>, links: Links) {
        if self.links.replace(links) == Some(links) {
            return;
        }
        let count = graph.len();
        self.initial.0[..GROUPS].fill(-2 * share(0));
        for id in 0..count {
            graph.groups(id).iter().for_each(|group| self.initial.0[group.index()] += share(id));
        }
        self.initial.0[..GROUPS]
            .iter_mut()
            .for_each(|tally| *tally = if *tally < 0 { SETTLED } else { *tally });
        if links == Links::Houses {
            self.initial.0[..81].fill(SETTLED);
        }
        self.listed = Bits::EMPTY;
        for group in (0..GROUPS).map(Group::at) {
            for (place, leader) in self.leaders.0[group.index()].iter_mut().enumerate() {
                *leader = graph.member(group, place) as u16;
            }
        }
        self.lineages.resize(128 * W, Bits::EMPTY);
        self.lineages[count] = Bits::EMPTY;
    }

    /// The candidates that are false if this one is true.
    #[inline(always)]
    fn weak(&self, graph: &Graph<W>, id: usize) -> Bits<W> {
        graph.rivals(id, self.links.unwrap_or_default())
    }

    #[inline(always)]
    fn list_rivals(&mut self, graph: &Graph<W>, id: usize) {
        let (groups, mut left) = (graph.groups(id), self.weak(graph, id));
        let (ids, mut count) = (&mut self.rivals[id].ids, 0);
        for group in groups {
            for other in graph.members(group) {
                ids[count] = other as u16;
                count += usize::from(left.has(other));
            }
            left = left - graph.set(group);
        }
        ids[count.min(USUAL)..USUAL].fill(graph.len() as u16);
        self.rivals[id].count = count as u16;
        self.listed.insert(id);
    }

    /// Starts a net. It may end as soon as every waiting statement has the size `largest` or more.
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
        self.tallies.0[..GROUPS].copy_from_slice(&self.initial.0[..GROUPS]);
        (self.head, self.tail, self.useful, self.trues, self.largest) = (0, 0, 0, 0, largest);
        self.unqueued = Table::filled(1);
        self.unqueued[graph.len()] = 0;
        let id = assumption.id();
        if assumption.is_on() {
            let node = Derivation { size: 1, parent: graph.len() as u16, ..Derivation::default() };
            self.add_true(graph, net, id, node, Bits::of(id));
            self.spread(graph, net, id, node.size);
        } else {
            self.add_false(net, Queued::stem(1, graph.len()).with(id));
        }
    }

    /// Follows the links until nothing is waiting or there is a clash.
    #[inline(always)]
    pub fn propagate(&mut self, graph: &Graph<W>, net: &mut Net<W>, motion: Motion) {
        let mut head = self.head;
        while head < self.useful {
            let id = self.record(net, head);
            head += 1;
            let (groups, mut left) = (graph.groups(id), [0; 4]);
            for (left, group) in left.iter_mut().zip(groups) {
                *left = self.tallies.0[group.index()] - share(id);
                if motion == Motion::Dynamic {
                    self.tallies.0[group.index()] = *left;
                }
            }
            if left[0] | left[1] | left[2] | left[3] < 0 {
                self.conclude(graph, net, id, left);
            }
        }
        self.head = head;
        (head..self.tail).for_each(|place| _ = self.record(net, place));
    }

    /// Copies a derivation from the queue to the net, and gives its candidate.
    #[inline(always)]
    fn record(&mut self, net: &mut Net<W>, place: usize) -> usize {
        let queued = self.queue[place];
        net.nodes[queued.id()] = queued.0 | (place as u64) << 48;
        self.parents[queued.id()] = (queued.0 >> 16) as u16;
        queued.id()
    }

    /// Makes true the last member of each of `trigger`'s groups that has one `left`, then spreads those.
    #[inline(always)]
    fn conclude(
        &mut self,
        graph: &Graph<W>,
        net: &mut Net<W>,
        trigger: usize,
        mut left: [Tally; 4],
    ) {
        let (mut fresh, mut count, groups) = ([(0, 0); 4], 0, graph.groups(trigger));
        loop {
            let (mut last, mut group) = (left[3], groups[3]);
            for kind in [2, 1, 0] {
                last = select_unpredictable(left[kind] < 0, left[kind], last);
                group = select_unpredictable(left[kind] < 0, groups[kind], group);
            }
            let id = usize::from(last as u16);
            self.parents[id] = graph.len() as u16;
            let lineages = &self.lineages[..128 * W];
            let inherit = |all, id| all | lineages[usize::from(self.parents[id]) % (128 * W)];
            let leaders = self.leaders.0[group.index()].map(usize::from);
            let lineage = leaders.into_iter().fold(graph.set(group), inherit);
            let lineage = graph.members(group).skip(FEW).fold(lineage, inherit);
            let node = Derivation {
                size: lineage.len() as u16,
                parent: trigger as u16,
                order: self.trues,
                group,
            };
            if self.unqueued[id] == 0 {
                return self.end(net, Literal::on(id), node);
            }
            self.add_true(graph, net, id, node, lineage);
            fresh[count % 4] = (id, node.size);
            count += 1;
            // A box and a line often leave the same candidate.
            left.iter_mut().for_each(|left| *left = select_unpredictable(*left == last, 0, *left));
            if left[0] | left[1] | left[2] | left[3] >= 0 {
                break;
            }
        }
        for &(id, size) in &fresh[..count] {
            if net.clash.is_none() {
                self.spread(graph, net, id, size);
            }
        }
    }

    /// Ends the net with a statement whose opposite it has.
    #[inline(always)]
    fn end(&mut self, net: &mut Net<W>, literal: Literal, node: Derivation) {
        (net.clash, self.useful) = (Some((literal, node)), 0);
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
        net.nodes[id] = node.packed();
        self.lineages[id] = lineage;
        self.trues += 1;
        graph.groups(id).iter().for_each(|group| self.tallies.0[group.index()] = SETTLED);
    }

    #[inline(always)]
    fn add_false(&mut self, net: &mut Net<W>, queued: Queued) {
        net.off |= Bits::of(queued.id());
        (self.queue[self.tail], self.unqueued[queued.id()]) = (queued, 0);
        self.tail += 1;
        self.useful = self.tail;
    }

    /// Makes false everything weakly linked to a true candidate, whose statement has this size.
    #[inline(always)]
    fn spread(&mut self, graph: &Graph<W>, net: &mut Net<W>, id: usize, size: u16) {
        if !self.listed.has(id) {
            self.list_rivals(graph, id);
        }
        let weak = self.weak(graph, id);
        if !(weak & net.on).is_empty() {
            return self.spread_to_clash(net, id, size);
        }
        let (Rivals { count, ids }, stem) = (&self.rivals[id], Queued::stem(size + 1, id));
        let mut tail = self.tail;
        // Written without a branch, as it is a toss-up whether a candidate is already false.
        let mut visit = |other: u16| {
            self.queue[tail] = stem.with(other.into());
            tail += usize::from(std::mem::take(&mut self.unqueued[other.into()]));
        };
        ids[..USUAL].iter().for_each(|&other| visit(other));
        ids[USUAL..]
            .iter()
            .take(usize::from(*count).saturating_sub(USUAL))
            .for_each(|&other| visit(other));
        net.off |= weak;
        self.tail = tail;
        self.useful = if usize::from(size + 1) < self.largest { tail } else { self.useful };
    }

    #[inline(always)]
    fn spread_to_clash(&mut self, net: &mut Net<W>, id: usize, size: u16) {
        let Rivals { count, ids } = self.rivals[id];
        for other in ids[..count.into()].iter().map(|&id| usize::from(id)) {
            if net.on.has(other) {
                let node = Derivation { size: size + 1, parent: id as u16, ..Default::default() };
                return self.end(net, Literal::off(other), node);
            }
            if !net.off.has(other) {
                self.add_false(net, Queued::stem(size + 1, id).with(other));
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
            support.parents.iter().map(|id| self.lineages[usize::from(self.parents[id])]);
        let lineage = inherited.fold(support.parents, |all, lineage| all | lineage);
        let (stem, before) = (Queued::stem(lineage.len() as u16 + 1, parent), self.tail);
        for id in targets {
            if !net.off.has(id) {
                self.add_false(net, stem.with(id));
            }
        }
        if self.tail > before {
            self.lineages[parent] = lineage;
            net.supports.push(support);
        }
    }

    /// The groups that a stalled net has cut down to two members, and those cut down to three.
    #[inline(always)]
    pub fn shrunk(&self) -> [Bits<{ GROUPS.div_ceil(64) }>; 2] {
        let (now, before) = (self.tallies.0.as_chunks().0, self.initial.0.as_chunks().0);
        let mut sets = [[0; GROUPS.div_ceil(64)]; 2];
        for chunk in 0..GROUPS.div_ceil(8) {
            let (now, before) = (i32x8::new(now[chunk]), i32x8::new(before[chunk]));
            let extras: i32x8 = now >> 16 | now.simd_eq(before);
            for (extra, set) in sets.iter_mut().enumerate() {
                let bits = extras.simd_eq(i32x8::splat(extra as Tally)).to_bitmask();
                set[chunk / 8] |= u64::from(bits) << (chunk % 8 * 8);
            }
        }
        sets.map(Bits::from)
    }

    /// Whether no false candidate is waiting.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.head == self.tail
    }

    /// The candidates found false so far, in order, but for the first so many.
    #[inline(always)]
    pub fn falsified(&self, skipped: usize) -> impl Iterator<Item = usize> {
        self.queue.first(self.tail)[skipped..].iter().map(|queued| queued.id())
    }
}
