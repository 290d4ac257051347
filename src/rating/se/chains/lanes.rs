//! What follows along static links from every candidate at once, one assumption to a bit lane.
//!
//! Bit `z` of `off(s)` says that assuming `z` true makes `s` false. Links work in both directions,
//! so it says as well that assuming `s` true makes `z` false. Lanes give distances but no paths:
//! they tell the ordered searches where to look.

use super::bits::Bits;
use super::graph::{GROUPS, Graph, Group, Links};

/// In which lanes a group has a true member.
#[derive(Clone, Copy, Default)]
struct Tally<const W: usize> {
    once: Bits<W>,
    twice: Bits<W>,
}

/// A breadth-first search from every candidate. Each round follows a weak link and then a strong one.
#[derive(Default)]
pub struct Lanes<const W: usize> {
    links: Links,
    /// The candidates with a strong link: only they can be in the middle of a chain.
    linked: Vec<u16>,
    tallies: Vec<Tally<W>>,
    on: Vec<Bits<W>>,
    /// For each round so far, a row for each candidate and an empty one for "none".
    off: Vec<Bits<W>>,
    rounds: usize,
    closed: bool,
    refuted: Bits<W>,
}

impl<const W: usize> Lanes<W> {
    /// Assumes each candidate true in its own lane.
    #[inline(always)]
    pub fn start(&mut self, graph: &Graph<W>, links: Links) {
        (self.links, self.rounds, self.closed, self.refuted) = (links, 0, false, Bits::EMPTY);
        self.tallies.resize(GROUPS, Tally::default());
        for (group, tally) in self.tallies.iter_mut().enumerate() {
            *tally = Tally { once: graph.set(Group::at(group)), twice: Bits::EMPTY };
        }
        self.on.resize(graph.len(), Bits::EMPTY);
        self.on.iter_mut().enumerate().for_each(|(id, on)| *on = Bits::of(id));
        self.linked.resize(graph.len() + 1, 0);
        let mut count = 0;
        for id in 0..graph.len() {
            self.linked[count] = id as u16;
            count += usize::from(graph.has_partner(id, links));
        }
        self.linked.truncate(count);
    }

    /// Takes one more round, unless nothing more can follow. Says whether it did.
    #[inline(always)]
    pub fn advance(&mut self, graph: &Graph<W>) -> bool {
        if self.closed {
            return false;
        }
        // A copy of the loops for each kind of link lets the compiler unroll them.
        match self.links {
            Links::Houses => self.round(graph, Links::Houses),
            Links::BivalueCells => self.round(graph, Links::BivalueCells),
            Links::All => self.round(graph, Links::All),
        }
        true
    }

    #[inline(always)]
    fn round(&mut self, graph: &Graph<W>, links: Links) {
        let rows = graph.len() + 1;
        if self.off.len() < (self.rounds + 1) * rows {
            self.off.resize((self.rounds + 1) * rows, Bits::EMPTY);
        }
        let off = &mut self.off[self.rounds * rows..][..rows];
        let (on, tallies) = (&mut self.on[..graph.len()], &mut self.tallies[..GROUPS]);
        let mut refuted = Bits::EMPTY;
        for id in 0..graph.len() {
            let mut seen = Tally::default();
            for group in &graph.groups(id)[links.weak()] {
                seen.once |= tallies[group.index()].once;
                seen.twice |= tallies[group.index()].twice;
            }
            off[id] = seen.twice | (seen.once - on[id]);
            refuted |= seen.twice & Bits::of(id);
        }
        off[graph.len()] = Bits::EMPTY;
        let mut progress = Bits::EMPTY;
        for id in self.linked.iter().map(|&id| usize::from(id)) {
            let forced = graph.partners(id)[links.strong()]
                .iter()
                .fold(Bits::EMPTY, |any, &other| any | off[other]);
            let fresh = forced - on[id];
            on[id] |= fresh;
            progress |= fresh;
            for group in &graph.groups(id)[links.weak()] {
                let tally = &mut tallies[group.index()];
                tally.twice |= tally.once & fresh;
                tally.once |= fresh;
            }
        }
        (self.rounds, self.closed, self.refuted) = (self.rounds + 1, progress.is_empty(), refuted);
    }

    /// Takes rounds until a candidate is refuted, or `rounds` have been taken.
    #[inline(always)]
    pub fn seek(&mut self, graph: &Graph<W>, rounds: usize) {
        while self.refuted.is_empty() && self.rounds < rounds && self.advance(graph) {}
    }

    /// How many rounds have been taken.
    #[inline(always)]
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// The candidates that have made themselves false, by a chain of at most `2 * rounds()` nodes.
    #[inline(always)]
    pub fn refuted(&self) -> Bits<W> {
        self.refuted
    }

    /// The candidates with a strong link.
    #[inline(always)]
    pub fn linked(&self) -> impl Iterator<Item = usize> {
        self.linked.iter().map(|&id| id.into())
    }

    /// The lanes in which a candidate is true.
    #[inline(always)]
    pub fn on(&self, id: usize) -> Bits<W> {
        self.on[id]
    }

    /// The lanes in which a candidate is false after a round, counted from 1.
    #[inline(always)]
    pub fn off(&self, round: usize, id: usize) -> &Bits<W> {
        &self.off[(round - 1) * (self.on.len() + 1) + id]
    }
}
